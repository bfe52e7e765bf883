"""Copy a course to next term."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from gradeserver.core.assigning import assign
from grading.assignments.deadlines import days_later
from grading.assignments.editing import create_assignment
from grading.models import Assignment, AssignmentItem, AuditRecord, Course, Section
from questions.models import QuestionVersion
from questions.versions.publishing import redraw

from .editing import create_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

DATES = ("opens_at", "due_at", "closes_at", "release_at")
MOST_DAYS = 3650

Row = TypeVar("Row", bound=models.Model)


@transaction.atomic
def copy_course(actor: User, course: Course, title: str, days: int) -> Course:
    """A course with the same sections and assignments: unpublished, `days` later, and with fresh variants.

    The actor is its only member.
    """
    if abs(days) > MOST_DAYS:
        raise ValidationError({"days": "The dates can move by at most ten years."})
    new = create_course(
        actor, Course(title=title, time_zone=course.time_zone, frame_origins=course.frame_origins)
    )
    Section.objects.bulk_create(
        Section(course=new, name=each.name) for each in course.sections.order_by("pk")
    )
    redrawn: dict[int, QuestionVersion] = {}
    for assignment in course.assignments.order_by("pk"):
        items = []
        for item in assignment.items.select_related("version__question__newest", "correction__newest"):
            version = _version_for(item)
            if version.pk not in redrawn:
                redrawn[version.pk] = redraw(version)
            items.append(
                _unsaved(item, version=redrawn[version.pk], repair="", correction=None, offered_at=None)
            )
        _copy_assignment(actor, assignment, items, new, days)
    AuditRecord.write(actor, new.pk, f"Copied from {course}, with dates moved by {days} days")
    return new


def _version_for(item: AssignmentItem) -> QuestionVersion:
    """The one that the class had, unless that was found to be wrong and has been corrected since."""
    newest = item.latest_question.version
    return newest if item.repair and newest.state != QuestionVersion.State.FAILED else item.version


def _copy_assignment(
    actor: User, assignment: Assignment, items: list[AssignmentItem], course: Course, days: int
) -> None:
    new = _unsaved(assignment, course=course, published=False, extended=False, last_close_at=None)
    for name in DATES:
        if time := getattr(assignment, name):
            try:
                setattr(new, name, days_later(time, days, new))
            except OverflowError:
                raise ValidationError({"days": f"The dates of {assignment} can't move that far."}) from None
    # Or the new class would be shown the solutions at a time that nobody chose.
    if new.released_by_hand or (new.release_at and new.release_at <= timezone.now()):
        new.release_at, new.released_by_hand = None, False
    new.save()
    groups = {group.pk: _unsaved(group, assignment=new) for group in assignment.groups.all()}
    for group in groups.values():
        group.save()
    for item in items:
        item.group = groups[item.group_id] if item.group_id else None
    create_assignment(actor, new, items)


def _unsaved(row: Row, **changes: object) -> Row:
    """A copy with every field, including any that the model gains later."""
    new = copy(row)
    new.pk, new._state.adding = None, True
    return assign(new, changes)
