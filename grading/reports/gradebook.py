"""The course's marks, as a table of students by assignments."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from gradeserver.core.database.searching import matching
from grading.assignments.deadlines import load_deadlines
from grading.attempts.deleting import WORKED_ON
from grading.models import Assignment, Attempt, Course, Membership, Role, Section
from grading.scoring.course_total import (
    MARK_FIELDS,
    Column,
    CourseTotal,
    Mark,
    columns_for,
    course_total,
    mark_of,
)
from grading.scoring.stored_totals import catch_up


@dataclass(frozen=True, slots=True)
class Row:
    member: Membership
    marks: list[Mark]
    total: CourseTotal

    @property
    def points(self) -> Fraction | None:
        """None for a student who has started nothing."""
        return self.total.points if any(mark.points is not None for mark in self.marks) else None

    @property
    def max_points(self) -> Fraction:
        return self.total.max_points


def class_list(
    course: Course, search: str = "", section: Section | None = None, dropped: bool = False
) -> QuerySet[Membership]:
    """The students, by family name."""
    members = course.members.filter(role=Role.STUDENT, dropped=dropped).select_related("user")
    if section:
        members = members.filter(sections=section)
    members = members.filter(matching(search, Membership.SEARCHED))
    return members.by_name()


def given_assignments(course: Course) -> QuerySet[Assignment]:
    """Those that students have been given, in the order in which they fall due."""
    worked_on = Attempt.objects.filter(WORKED_ON, assignment=OuterRef("pk"))
    given = course.assignments.filter(Q(published=True) | Exists(worked_on))
    return given.order_by(F("due_at").asc(nulls_last=True), "pk")


def columns_of(course: Course) -> list[Column]:
    return list(columns_for(given_assignments(course)).values())


def rows_for(columns: Sequence[Column], members: Sequence[Membership]) -> list[Row]:
    """The marks of a page of students, in a fixed number of queries."""
    assignments, now = [column.assignment for column in columns], timezone.now()
    stored = Attempt.objects.filter(member__in=members, assignment__in=assignments)
    catch_up(stored)
    attempts: dict[tuple[int, int], Any] = {
        (each.member, each.assignment): each
        for each in stored.values_list("member", "assignment", *MARK_FIELDS, named=True)
    }
    deadlines = iter(load_deadlines((assignment, member) for member in members for assignment in assignments))
    rows = []
    for member in members:
        marks = [
            mark_of(each, next(deadlines), attempts.get((member.pk, each.assignment.pk))) for each in columns
        ]
        rows.append(Row(member, marks, course_total(marks, now)))
    return rows
