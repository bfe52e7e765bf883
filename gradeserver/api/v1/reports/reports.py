"""Points by question, the gradebook, statistics and the audit trail."""

from collections.abc import Sequence

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Id, Resource, number
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from gradeserver.api.v1.attempts.attempts import Working
from gradeserver.api.v1.courses.members import StudentFilters
from gradeserver.core.errors import RefusedError
from grading.attempts.state import state_of
from grading.models import Assignment, Attempt, AuditRecord, Course, Membership, Role
from grading.reports.class_mistakes import ClassMistake, class_mistakes
from grading.reports.gradebook import columns_of, rows_for
from grading.reports.statistics import Band, QuestionStatistics, question_statistics
from grading.scoring.loading import load_total_inputs
from grading.scoring.totals import total


class AttemptPoints(TypedDict):
    """`items` is by the id of the assignment's item. A dropped question has no entry.

    `sittings` has the points of each sitting in order, and `items` are those of the sitting that counts.
    """

    points: float | None
    max_points: float
    items: dict[str, float]
    sittings: list[float]


class GradebookMark(TypedDict):
    assignment: str
    points: float | None
    max_points: float
    excused: bool
    overridden: bool


class GradebookRow(TypedDict):
    member: str
    student: str
    points: float | None
    max_points: float
    marks: list[GradebookMark]


class CommonAnswer(TypedDict):
    """The answers to one field that come from one `mistake`. Where that is null, those with the same `text`.

    `example` is an attempt's item that has this `text`, since each student's numbers differ.
    """

    field: str
    mistake: str | None
    text: str
    students: int
    example: str


class MistakeMade(TypedDict):
    """`share` is of those who answered, and `example` is an attempt's item in which it was made."""

    code: str
    label: str
    students: int
    share: float
    example: str


class MistakeInItem(TypedDict):
    assignment: str
    assignment_item: str
    code: str
    label: str
    students: int


class CourseMistake(TypedDict):
    """One kind of mistake, with the questions in which most students made it."""

    kind: str
    label: str
    students: int
    items: list[MistakeInItem]


class CourseStatistics(TypedDict):
    mistakes: list[CourseMistake]


class ItemStatistics(TypedDict):
    """Scores run from 0 to 1, before lateness and overrides.

    `discrimination` is the correlation with the student's other questions. `strong_students_fail` is the usual
    sign of a wrong key.
    """

    item: str
    title: str
    dealt: int
    answered: int
    mean_score: float | None
    first_try_score: float | None
    distribution: list[Band]
    discrimination: float | None
    strong_students_fail: bool
    mistakes: list[MistakeMade]
    wrong_answers: list[CommonAnswer]


class AssignmentStatistics(TypedDict):
    results: list[ItemStatistics]
    next: None


class AuditRecordSerializer(Resource[AuditRecord]):
    actor = serializers.CharField(source="actor.username", read_only=True, allow_null=True)
    member = Id(source="member_id", read_only=True, allow_null=True)

    class Meta:
        model = AuditRecord
        fields = ["id", "created_at", "actor", "member", "text"]


class AuditFilters(Filters):
    paths = {"member": "member__"}


class Points(Working):
    @extend_schema(responses=AttemptPoints)
    def get(self, request: Request, id: int) -> Response:
        """An attempt's points by question. Staff see them at once, and the student once they are released."""
        attempt = self.find(self.caller.work_to_read(Attempt).select_related("assignment", "member"))
        if not (self.caller.sees_as_staff(attempt) or state_of(attempt).shows_feedback):
            raise RefusedError("not_released", "The marks haven't been released yet.")
        earned = total(load_total_inputs([attempt])[0])
        items = {str(pk): float(points) for pk, points in earned.by_item.items()}
        return Response(
            AttemptPoints(
                points=number(earned.points),
                max_points=float(earned.max_points),
                items=items,
                sittings=[float(each.points) for each in earned.sittings],
            )
        )


@extend_schema(responses=GradebookRow)
class Gradebook(Listing):
    """Each student's marks in all of a course's assignments."""

    reads = (Scope.READ,)
    filters = StudentFilters

    def get_queryset(self) -> QuerySet[Membership]:
        self.course = self.to_view(Course)
        return self.course.members.filter(role=Role.STUDENT).select_related("user")

    def present(self, page: Sequence[Membership]) -> list[GradebookRow]:
        return [
            {
                "member": str(row.member.pk),
                "student": row.member.user.username,
                "points": number(row.points),
                "max_points": float(row.max_points),
                "marks": [
                    {
                        "assignment": str(mark.column.assignment.pk),
                        "points": number(mark.points),
                        "max_points": float(mark.max_points),
                        "excused": mark.excused,
                        "overridden": mark.overridden,
                    }
                    for mark in row.marks
                ],
            }
            for row in rows_for(columns_of(self.course), page)
        ]


class Statistics(Endpoint):
    reads, heavy_methods = (Scope.READ,), ("GET",)

    @extend_schema(responses=AssignmentStatistics)
    def get(self, request: Request, id: int) -> Response:
        """How the class did on each question of an assignment."""
        questions = question_statistics(self.to_view(Assignment))
        return Response(AssignmentStatistics(results=[_statistics(each) for each in questions], next=None))


def _statistics(question: QuestionStatistics) -> ItemStatistics:
    return {
        "item": str(question.item.pk),
        "title": question.item.version.question.title,
        "dealt": question.dealt,
        "answered": question.answered,
        "mean_score": question.mean_score,
        "first_try_score": question.first_try_score,
        "distribution": question.distribution,
        "discrimination": question.discrimination,
        "strong_students_fail": question.strong_students_fail,
        "mistakes": [
            {
                "code": each.code,
                "label": each.label,
                "students": each.students,
                "share": each.share,
                "example": str(each.example),
            }
            for each in question.mistakes
        ],
        "wrong_answers": [
            {
                "field": each.field.name,
                "mistake": each.mistake or None,
                "text": each.text.typed or ", ".join(each.text.options),
                "students": each.students,
                "example": str(each.example),
            }
            for each in question.wrong_answers
        ],
    }


class ClassStatistics(Endpoint):
    reads, heavy_methods = (Scope.READ,), ("GET",)

    @extend_schema(responses=CourseStatistics)
    def get(self, request: Request, id: int) -> Response:
        """The class's commonest mistakes, over all of a course's assignments."""
        mistakes = class_mistakes(self.to_view(Course))
        return Response(CourseStatistics(mistakes=[_course_mistake(each) for each in mistakes]))


def _course_mistake(mistake: ClassMistake) -> CourseMistake:
    return {
        "kind": mistake.kind,
        "label": mistake.label,
        "students": mistake.students,
        "items": [
            {
                "assignment": str(place.item.assignment_id),
                "assignment_item": str(place.item.pk),
                "code": place.code,
                "label": place.label,
                "students": place.students,
            }
            for place in mistake.places
        ],
    }


class AuditTrail(Listing):
    """Every staff change to a course's grades, dates and class list."""

    reads = (Scope.READ,)
    serializer_class, filters = AuditRecordSerializer, AuditFilters

    def get_queryset(self) -> QuerySet[AuditRecord]:
        return self.to_view(Course).audit_records.select_related("actor")
