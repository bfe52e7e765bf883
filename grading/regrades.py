"""Mark a corrected question's stored answers again: preview, apply, undo."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction

from questions import engine, pools
from questions.models import Question

from . import tasks
from .errors import RefusedError
from .models import Assignment, AssignmentItem, AuditRecord, Regrade, RegradeDraft

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

State = Regrade.State


def preview_regrade(assignment: Assignment, question: Question) -> Regrade:
    """Have a worker find who would rise and fall under the question's newest version. It changes no grade."""
    pinned = dict(assignment.items.filter(version__question=question).values_list("pk", "version"))
    if not pinned:
        raise ValidationError({"question": "The assignment doesn't have this question."})
    regrade = Regrade(
        assignment=assignment, version=question.version, pinned={str(k): v for k, v in pinned.items()}
    )
    corrected = pools.question_of(question.version.pk)
    for version_id in set(pinned.values()):
        if obstacle := engine.regrade_obstacle(pools.question_of(version_id), corrected):
            regrade.state, regrade.error = State.FAILED, obstacle
    # An earlier preview can still be applied without its drafts, by marking again.
    RegradeDraft.objects.filter(regrade__assignment=assignment, regrade__version__question=question).delete()
    regrade.save()
    tasks.walk_regrades.delay()
    return regrade


@transaction.atomic
def apply_regrade(actor: User, regrade: Regrade, allow_lower: bool = False) -> None:
    """Move the assignment to the new version, and have a worker regrade all that was marked under the old."""
    items = _lock(regrade, State.PREVIEWED, "Only a regrade that has been previewed can be applied.")
    if {str(item.pk): item.version_id for item in items} != regrade.pinned:
        raise RefusedError("stale", "The assignment has changed since this preview. Preview it again.")
    AssignmentItem.objects.filter(pk__in=regrade.pinned).update(version=regrade.version)
    regrade.allow_lower = allow_lower
    lowering = "lowering marks where due" if allow_lower else "lowering nobody"
    _begin_walk(actor, regrade, f"Regraded {regrade.version} in {regrade.assignment}, {lowering}")


@transaction.atomic
def undo_regrade(actor: User, regrade: Regrade) -> None:
    items = _lock(regrade, State.APPLIED, "Only a regrade that has been applied can be undone.")
    later = regrade.assignment.regrades.filter(
        version__question=regrade.version.question_id, state=State.APPLIED, pk__gt=regrade.pk
    )
    if later.exists() or any(item.version_id != regrade.version_id for item in items):
        raise RefusedError(
            "stale", "This question has been regraded again since. Undo the later regrade first."
        )
    for item in items:
        item.version_id = regrade.pinned[str(item.pk)]
        item.save(update_fields=["version"])
    regrade.undoing = True
    _begin_walk(actor, regrade, f"Undid the regrade of {regrade.version} in {regrade.assignment}")


def _lock(regrade: Regrade, state: str, otherwise: str) -> list[AssignmentItem]:
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=regrade.assignment_id)
    regrade.refresh_from_db()
    if regrade.state != state:
        raise RefusedError("wrong_state", otherwise)
    if assignment.regrades.filter(
        state=State.APPLYING, version__question=regrade.version.question_id
    ).exists():
        raise RefusedError("busy", "Another regrade of this question is still being applied.")
    return list(assignment.items.filter(pk__in=regrade.pinned))


def _begin_walk(actor: User, regrade: Regrade, audit: str) -> None:
    regrade.state, regrade.last_attempt, regrade.walked = State.APPLYING, 0, 0
    regrade.save()
    AuditRecord.write(actor, regrade.assignment.course_id, audit)
    tasks.walk_regrades.delay()
