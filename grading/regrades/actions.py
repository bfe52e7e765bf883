"""Mark a corrected question's stored answers again: preview, then apply or discard, and undo."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from gradeserver.core.errors import RefusedError
from gradeserver.core.workers.queues import wake_after_commit
from grading.models import Assignment, AssignmentItem, AuditRecord, Regrade, RegradeDraft
from questions import engine
from questions.models import Bank, Question, QuestionVersion
from questions.versions.publishing import copy_version
from questions.versions.variants import pools

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

State = Regrade.State
NOT_ASSIGNED = "The assignment doesn't have this question."


@transaction.atomic
def question_to_correct(
    actor: User, item: AssignmentItem, editable: QuerySet[Bank], own_bank: Callable[[], Bank]
) -> Question:
    """The item's question if it is in an `editable` bank, and otherwise a copy that the item remembers."""
    item = AssignmentItem.objects.select_for_update(no_key=True).get(pk=item.pk)
    if not editable.filter(pk=item.latest_question.bank_id).exists():
        own = item.version.question
        # Of the version that students have: a newer one may ask something else.
        item.correction = (
            None
            if editable.filter(pk=own.bank_id).exists()
            else copy_version(item.version, own_bank(), actor)
        )
        item.save(update_fields=["correction"])
    return item.latest_question


def using(question: Question) -> Q:
    """The items that a regrade can move to this question's newest version."""
    return Q(version__question=question) | Q(correction=question)


def regrades_of(assignment: Assignment, item_ids: Collection[int | str]) -> list[Regrade]:
    """The regrades of any of these items, newest first, under whichever question."""
    wanted = {str(pk) for pk in item_ids}
    regrades = assignment.regrades.select_related("version").order_by("-pk")
    return [each for each in regrades if not wanted.isdisjoint(each.pinned)]


def preview_regrade(assignment: Assignment, question: Question) -> Regrade:
    """Have a worker find who would rise and fall under the question's newest version. It changes no grade."""
    pinned = dict(assignment.items.filter(using(question)).values_list("pk", "version"))
    if not pinned:
        raise ValidationError({"question": NOT_ASSIGNED})
    return prepare_regrade(assignment, pinned, question.version)


def prepare_regrade(assignment: Assignment, pinned: Mapping[int, int], version: QuestionVersion) -> Regrade:
    """The preview of moving some items to `version`. `pinned` gives the version that each item has now."""
    regrade = Regrade(assignment=assignment, version=version, pinned={str(k): v for k, v in pinned.items()})
    corrected = pools.question_of(version.pk)
    for version_id in set(pinned.values()):
        if obstacle := engine.regrade_obstacle(pools.question_of(version_id), corrected):
            regrade.state, regrade.error = State.FAILED, obstacle
    # An earlier preview can still be applied without its drafts, by marking again.
    RegradeDraft.objects.filter(regrade__in=regrades_of(assignment, pinned)).delete()
    regrade.save()
    wake_after_commit("grading.tasks.walk_regrades")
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
def discard_regrade(regrade: Regrade) -> None:
    """Put a preview away. A worker that is still preparing it stops. The corrected question stays in its bank."""
    Assignment.objects.select_for_update(no_key=True).get(pk=regrade.assignment_id)  # as applying it does
    regrade.refresh_from_db()
    if not regrade.can_be_discarded and regrade.state != State.DISCARDED:
        raise RefusedError("wrong_state", "This regrade has been applied, so it can't be discarded.")
    regrade.state = State.DISCARDED
    regrade.save(update_fields=["state"])
    regrade.drafts.all().delete()
    regrade.changes.all().delete()


@transaction.atomic
def undo_regrade(actor: User, regrade: Regrade) -> None:
    items = _lock(regrade, State.APPLIED, "Only a regrade that has been applied can be undone.")
    later = any(
        each.state == State.APPLIED and each.pk > regrade.pk
        for each in regrades_of(regrade.assignment, regrade.pinned)
    )
    if later or any(item.version_id != regrade.version_id for item in items):
        raise RefusedError(
            "stale", "This question has been regraded again since. Undo the later regrade first."
        )
    earlier = set(regrade.pinned.values())
    if QuestionVersion.objects.filter(pk__in=earlier).count() < len(earlier):
        raise RefusedError("stale", "The question that it had before has been deleted.")
    for item in items:
        _require_numbers_fit(item, regrade.pinned[str(item.pk)])
        item.version_id = regrade.pinned[str(item.pk)]
        item.save(update_fields=["version"])
    regrade.undoing = True
    _begin_walk(actor, regrade, f"Undid the regrade of {regrade.version} in {regrade.assignment}")


def _require_numbers_fit(item: AssignmentItem, earlier_id: int) -> None:
    """Whoever began after the regrade has the new version's numbers, which the earlier one must be able to use."""
    if item.dealt.filter(variant__version=item.version_id).exists() and (
        engine.regrade_obstacle(pools.question_of(item.version_id), pools.question_of(earlier_id))
    ):
        raise RefusedError(
            "stale",
            "Students have begun since, with numbers that the earlier version can't use. "
            "Correct the question again and regrade instead.",
        )


def _lock(regrade: Regrade, state: str, otherwise: str) -> list[AssignmentItem]:
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=regrade.assignment_id)
    regrade.refresh_from_db()
    if regrade.state != state:
        raise RefusedError("wrong_state", otherwise)
    if any(each.state == State.APPLYING for each in regrades_of(assignment, regrade.pinned)):
        raise RefusedError("busy", "Another regrade of this question is still being applied.")
    return list(assignment.items.filter(pk__in=regrade.pinned))


def _begin_walk(actor: User, regrade: Regrade, audit: str) -> None:
    regrade.state, regrade.last_attempt, regrade.walked = State.APPLYING, 0, 0
    regrade.save()
    AuditRecord.write(actor, regrade.assignment.course_id, audit)
    wake_after_commit("grading.tasks.walk_regrades")
