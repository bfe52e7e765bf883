"""Build and change an assignment. Each change is audited, and followed by every total that it moves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from gradeserver.core.assigning import assign
from gradeserver.core.errors import RefusedError
from grading.attempts.deleting import WORKED_ON, delete_work
from grading.attempts.secrecy.seen_solutions import after_recording, guarding_solutions
from grading.models import Assignment, AssignmentItem, Attempt, AttemptItem, AuditRecord, Role
from grading.scoring.locks import hold_attempts
from grading.scoring.stored_totals import recompute
from questions.models import QuestionVersion

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

MOST_ITEMS = 500


@transaction.atomic
def create_assignment(
    actor: User | None, assignment: Assignment, items: Sequence[AssignmentItem] = ()
) -> Assignment:
    """Save a new assignment with its unsaved items, in the order given, and their unsaved groups."""
    assignment.full_clean()
    assignment.save()
    AuditRecord.write(actor, assignment.course_id, f"Created {assignment}")
    _append(assignment, items)
    _check(assignment)
    _require_questions(assignment)
    recompute(assignment)
    return assignment


def add_items(actor: User | None, assignment: Assignment, items: Sequence[AssignmentItem]) -> None:
    with changing(actor, assignment):
        _append(assignment, items)


@contextmanager
def changing(actor: User | None, assignment: Assignment) -> Iterator[None]:
    """Save changes to an assignment, its items or its groups inside this block.

    On leaving it they are checked (`ValidationError` takes them all back), audited and recomputed.
    """
    with after_recording(Assignment.objects.get(pk=assignment.pk)), transaction.atomic():
        stored = Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
        before, versions = _facts(stored), dict(stored.items.values_list("pk", "version"))
        grouping = _grouping(stored)
        hold_attempts(stored.attempts.all())
        # Previews would pin the items as they were.
        delete_work(Attempt.objects.filter(assignment=stored).exclude(member__role=Role.STUDENT))
        yield
        changed = Assignment.objects.get(pk=assignment.pk)
        if changed.attempts.exists():
            _check_dealt(stored, changed, versions)
            offered = [pk for pk, _, _ in _grouping(changed) - grouping]
            changed.items.filter(pk__in=offered).update(offered_at=timezone.now())
        if changed.release_at != stored.release_at:
            changed.released_by_hand = bool(changed.release_at and changed.release_at <= timezone.now())
            changed.save(update_fields=["released_by_hand"])
        changed.full_clean()
        _check(changed)
        if versions or not stored.published:  # one that was stored so can still be changed
            _require_questions(changed)
        after = _facts(changed)
        if differences := [
            f"{name} from {before.get(name, 'absent')} to {after.get(name, 'absent')}"
            for name in before | after
            if before.get(name) != after.get(name)
        ]:
            AuditRecord.write(actor, changed.course_id, f"Changed {stored}: {'; '.join(differences)}")
            recompute(assignment)


def new_item(values: Mapping[str, Any]) -> AssignmentItem:
    return AssignmentItem(**{"tries": values["version"].usual_tries, **values})


def update_assignment(
    actor: User, assignment: Assignment, fields: Mapping[str, Any], despite_solutions: bool = False
) -> None:
    with guarding_solutions(assignment, despite_solutions), changing(actor, assignment):
        assign(assignment, fields)
        assignment.validate_constraints()
        assignment.save(update_fields=list(fields))


def arrange(
    actor: User | None,
    assignment: Assignment,
    fields: Sequence[str],
    items: Sequence[AssignmentItem],
    removed: Sequence[AssignmentItem] = (),
) -> None:
    """Save these fields of the assignment, and its stored and new items with their groups, as one change."""
    with changing(actor, assignment):
        assignment.save(update_fields=fields)
        _remove(removed)
        _save_groups(assignment, items)
        stored, new = [item for item in items if item.pk], [item for item in items if not item.pk]
        # Never the version or the repair, which a regrade may have changed meanwhile.
        AssignmentItem.objects.bulk_update(stored, ["position", "points", "tries", "group"])
        for item in new:
            item.assignment = assignment
        AssignmentItem.objects.bulk_create(new)
        assignment.groups.filter(items=None).delete()


def remove_item(actor: User | None, item: AssignmentItem) -> None:
    with changing(actor, item.assignment):
        _remove([item])


@transaction.atomic
def delete_assignment(actor: User | None, assignment: Assignment) -> None:
    """Papers that were only printed are no work, and go with it."""
    Assignment.objects.select_for_update().filter(pk=assignment.pk).first()  # so that nobody starts meanwhile
    hold_attempts(assignment.attempts.all())
    if assignment.attempts.filter(WORKED_ON).exists():
        raise RefusedError("in_use", "Students have work in this assignment. Unpublish it instead.")
    AuditRecord.write(actor, assignment.course_id, f"Deleted {assignment}")
    delete_work(assignment.attempts.all())
    assignment.delete()


def _append(assignment: Assignment, items: Sequence[AssignmentItem]) -> None:
    last = assignment.items.aggregate(last=Max("position"))["last"] or 0
    for position, item in enumerate(items, start=last + 1):
        item.assignment, item.position = assignment, position
        item.clean_fields(exclude=["assignment", "version", "group"])
    _save_groups(assignment, [item for item in items if item.group and item.group.pk is None])
    AssignmentItem.objects.bulk_create(items)


def _save_groups(assignment: Assignment, items: Sequence[AssignmentItem]) -> None:
    for group in {id(item.group): item.group for item in items if item.group}.values():
        if group.pk is None:
            group.assignment = assignment
        group.save()


def _remove(items: Sequence[AssignmentItem]) -> None:
    if dealt := AttemptItem.objects.filter(item__in=items).first():
        raise RefusedError("in_use", f"Students already have “{dealt}”. Drop it instead: their work is kept.")
    AssignmentItem.objects.filter(pk__in=[item.pk for item in items]).delete()


def _grouping(assignment: Assignment) -> set[tuple[int, int | None, int | None]]:
    """What decides who gets each question."""
    return set(assignment.items.values_list("pk", "group", "group__pick"))


def _check(assignment: Assignment) -> None:
    items = list(assignment.items.select_related("version__question", "group"))
    if len(items) > MOST_ITEMS:
        raise ValidationError({"items": f"An assignment can have at most {MOST_ITEMS} questions."})
    for item in items:
        if item.version.state == QuestionVersion.State.FAILED and assignment.published:
            raise ValidationError({"items": f"“{item}” has no variants: {item.version.error}"})
        if item.group and item.group.assignment_id != assignment.pk:
            raise ValidationError({"items": f"“{item}” is in another assignment's group."})
        if item.group and any(other.group == item.group and other.points != item.points for other in items):
            raise ValidationError({"items": f"The questions in “{item.group.name}” must be worth the same."})


def _require_questions(assignment: Assignment) -> None:
    if assignment.published and not assignment.items.exists():
        raise ValidationError(
            {"items": "Add a question before you publish: a published assignment can't be empty."}
        )


def _check_dealt(before: Assignment, after: Assignment, versions: dict[int, int]) -> None:
    if before.is_practice != after.is_practice:
        raise ValidationError({"mode": "Students have begun, so it can't change to or from practice."})
    if (
        before.mode != after.mode
        and AttemptItem.objects.filter(item__assignment=after, replaced=True).exists()
    ):
        raise ValidationError({"mode": "Students have had fresh numbers, so its kind can't change."})
    if before.course_id != after.course_id:
        raise ValidationError({"course": "Students have begun, so it can't move to another course."})
    for item in after.items.all():
        if versions.get(item.pk, item.version_id) != item.version_id and item.dealt.exists():
            raise ValidationError(
                {"items": f"Students already have “{item}”. Regrade it to change its version."}
            )
    for group in () if after.is_practice else after.groups.all():
        held = (
            AttemptItem.objects.filter(item__group=group, replaced=False)
            .values("attempt")
            .annotate(count=Count("pk"))
        )
        if held.filter(count__gt=group.pick).exists():
            raise ValidationError(
                {"items": f"Some students already have more than {group.pick} of “{group.name}”."}
            )


def _facts(assignment: Assignment) -> dict[str, str]:
    """What the audit compares, by the names that a teacher sees."""
    facts = {
        str(field.verbose_name): "none"
        if (value := field.value_from_object(assignment)) in (None, "")
        else str(value)
        for field in Assignment._meta.fields
        if field.editable and field.name not in ("id", "access_code")
    }
    for item in assignment.items.select_related("version__question", "group"):
        details = [f"{item.points.normalize():f} points", f"{item.tries or 'unlimited'} tries"]
        details += [f"version {item.version.number}", str(item.group or ""), item.get_repair_display()]
        facts[f"“{item}” (item {item.pk})"] = ", ".join(filter(None, details))
    return facts
