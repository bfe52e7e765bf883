"""Totals as staff see them: by assignment, and as a feed of changes."""

from collections.abc import Sequence

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import ID_PATTERN, id_text, number
from gradeserver.api.base.filters import Filters, from_attempt
from gradeserver.api.changes import ChangedResult, changed_result, with_students
from gradeserver.api.models import Scope
from gradeserver.api.v1.courses.members import StudentFilters
from gradeserver.core.views.public_urls import public_url
from grading.models import Assignment, Attempt, Membership, Role
from grading.reports.results import results_with_states
from grading.scoring.feed.following import changed_since


class StudentResult(TypedDict):
    """`points` is null if not started or excused. `pending` counts answers not yet graded.

    `released` says whether the student may see their marks now, and `final` that only staff can change them.
    """

    member: str
    student: str
    attempt: str | None
    points: float | None
    max_points: float
    pending: int
    awaiting_staff: int
    excused: bool
    released: bool
    final: bool


class Changes(TypedDict):
    """Keep `cursor` for the next call. `next` is null once there is nothing more for now."""

    results: list[ChangedResult]
    next: str | None
    cursor: str


class FeedFilters(Filters):
    cursor = serializers.RegexField(f"^(0|{ID_PATTERN})$", default="0", help_text="From the last reply.")
    paths = from_attempt()


@extend_schema(responses=StudentResult)
class Results(Listing):
    """Each student's total on an assignment, released or not."""

    reads = (Scope.READ,)
    filters = StudentFilters

    def get_queryset(self) -> QuerySet[Membership]:
        self.assignment = self.to_view(Assignment)
        return Membership.objects.filter(course=self.assignment.course_id, role=Role.STUDENT).select_related(
            "user"
        )

    def present(self, page: Sequence[Membership]) -> list[StudentResult]:
        return [
            {
                "member": str(result.member.pk),
                "student": result.member.user.username,
                "attempt": id_text(result.attempt.pk if result.attempt else None),
                "points": number(result.points),
                "max_points": float(result.max_points),
                "pending": result.pending,
                "awaiting_staff": result.awaiting_staff,
                "excused": result.excused,
                "released": state.shows_feedback,
                "final": state.attempt.entry.get("final", False),
            }
            for result, state in results_with_states(self.assignment, page)
        ]


class Feed(Endpoint):
    reads, filters = (Scope.READ,), FeedFilters

    @extend_schema(responses=Changes)
    def get(self, request: Request) -> Response:
        """Totals that changed since a cursor. It never skips one; a total that changed twice comes once."""
        lookups = self.query()
        limit, cursor = lookups.pop("limit"), lookups.pop("cursor")
        changed = changed_since(int(cursor), self.caller.staffed(Attempt).filter(**lookups))
        ahead = list(with_students(changed)[: limit + 1])
        page = ahead[:limit]
        cursor = str(page[-1].sequence) if page else cursor
        onward = replace_query_param(public_url(request, request.get_full_path()), "cursor", cursor)
        return Response(
            Changes(
                results=list(map(changed_result, page)), next=onward if ahead[limit:] else None, cursor=cursor
            )
        )
