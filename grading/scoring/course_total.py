"""The one rule for a student's total in a course: on their own page, in the gradebook, in exports and in the API."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from django.utils import timezone

from grading.assignments.deadlines import Deadlines
from grading.attempts.state import AttemptState
from grading.models import Assignment, Attempt

from .loading import load_items
from .totals import chosen_items, max_points
from .tries import ZERO

RULE = (
    "Work not done counts as 0 once it is due, or from the start if it has no date. Excused work is left out."
)


@dataclass(frozen=True, slots=True)
class Column:
    assignment: Assignment
    max_points: Fraction


def columns_for(assignments: Iterable[Assignment]) -> dict[int, Column]:
    """By id, of those that earn points."""
    marked = {each.pk: each for each in assignments if not each.is_practice}
    items = load_items(marked)
    return {pk: Column(each, max_points(each, chosen_items(items[pk]))) for pk, each in marked.items()}


@dataclass(frozen=True, slots=True)
class Mark:
    """One student's points in one assignment."""

    column: Column
    deadlines: Deadlines
    max_points: Fraction  # their own, which a dropped or added question can set apart from the column's
    points: Fraction | None = None  # None if not started, or excused
    excused: bool = False
    answered: bool = False  # or overridden, or handed in
    overridden: bool = False  # as a whole, or in any question

    def counts(self, now: datetime) -> bool:
        if self.excused:
            return False
        if self.answered or self.points:
            return True
        if due := self.deadlines.due_at or self.deadlines.closes_at:
            return now > due
        # With no date it would never fall due, and skipping it would cost nothing.
        return self.column.assignment.published and now >= (self.deadlines.opens_at or now)


# All that `mark_of` reads, since loading whole attempts would slow an export.
MARK_FIELDS = ("points", "max_points", "excused", "overridden", "answered_at", "finished_at")


def mark_of(column: Column, deadlines: Deadlines, attempt: Attempt | None) -> Mark:
    if attempt is None:
        return Mark(column, deadlines, column.max_points)
    answered = bool(attempt.answered_at or attempt.finished_at)
    return Mark(
        column, deadlines, attempt.max_points, attempt.points, attempt.excused, answered, attempt.overridden
    )


@dataclass(frozen=True, slots=True)
class CourseTotal:
    points: Fraction
    max_points: Fraction


def course_total(marks: Iterable[Mark], now: datetime) -> CourseTotal:
    counted = [mark for mark in marks if mark.counts(now)]
    return CourseTotal(
        sum((mark.points for mark in counted if mark.points), ZERO),
        sum((mark.max_points for mark in counted), ZERO),
    )


def shown_total(states: Sequence[AttemptState], columns: Mapping[int, Column]) -> CourseTotal:
    """The same, over the results that the student may see. Only unsaved attempts need one of `columns`."""
    marks = []
    for each in states:
        attempt, assignment = each.attempt, each.attempt.assignment
        if assignment.published and not assignment.is_practice and each.shows_feedback:
            column = Column(assignment, attempt.max_points) if attempt.pk else columns[assignment.pk]
            marks.append(mark_of(column, each.deadlines, attempt if attempt.pk else None))
    return course_total(marks, timezone.now())
