"""Assignments."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import ANY_SCOPE, Endpoint, Listing
from gradeserver.api.base.fields import DespiteSolutions, Id, Reference, Resource
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from grading.assignments.editing import MOST_ITEMS, delete_assignment, update_assignment
from grading.assignments.publishing import past_dates
from grading.courses.syncing import sync_assignment
from grading.models import Assignment, AssignmentItem, Course

from .items import AddedItemSerializer, NewItemSerializer, item_values

SHOWN_TO_STUDENTS = [
    *(
        "id",
        "external_id",
        "course",
        "title",
        "instructions",
        "mode",
        "published",
        "opens_at",
        "due_at",
        "closes_at",
    ),
    *("late_credit", "time_limit", "counts", "feedback", "solutions", "negative_marking"),
    *("fresh_numbers", "goes", "sittings", "sitting_counts"),
]
STAFF_ONLY = ["release_at", "shuffle", "access_code"]


class AssignmentSerializer(Resource[Assignment]):
    """Only staff get `items`, `release_at` and `shuffle`, and only managers `access_code`.

    `counts`, `feedback` and `solutions` give the rule in force. Send an empty string for the mode's usual one.
    """

    course = Id(source="course_id", read_only=True)

    class Meta:
        model = Assignment
        fields = [*SHOWN_TO_STUDENTS, *STAFF_ONLY]

    def to_representation(self, instance: Assignment) -> dict[str, Any]:
        in_force = {name: getattr(instance, f"{name}_rule") for name in ("counts", "feedback", "solutions")}
        return super().to_representation(instance) | in_force


class FullAssignmentSerializer(AssignmentSerializer):
    course = Reference(lambda caller: caller.taught(Course))
    items = NewItemSerializer(many=True, required=False, max_length=MOST_ITEMS)  # type: ignore[call-arg]

    class Meta(AssignmentSerializer.Meta):
        fields = [*AssignmentSerializer.Meta.fields, "items"]


class SavedAssignmentSerializer(FullAssignmentSerializer):
    warnings = serializers.SerializerMethodField(help_text="Such as that it is published, and already due.")

    class Meta(FullAssignmentSerializer.Meta):
        fields = [*FullAssignmentSerializer.Meta.fields, "warnings"]

    def get_warnings(self, assignment: Assignment) -> list[str]:
        return [past] if assignment.published and (past := past_dates(assignment)) else []


class CreatedAssignmentSerializer(SavedAssignmentSerializer):
    items = AddedItemSerializer(many=True)  # type: ignore[assignment]


class AssignmentChangeSerializer(DespiteSolutions, AssignmentSerializer):
    class Meta(AssignmentSerializer.Meta):
        fields = [*AssignmentSerializer.Meta.fields, "despite_solutions"]


class AssignmentFilters(Filters):
    paths = {"course": "course__", "self": ""}
    searched = ["title"]
    mode = serializers.ChoiceField(Assignment.Mode.values, required=False)
    published = serializers.BooleanField(required=False)


def _load_items(assignments: Sequence[Assignment]) -> None:
    items = AssignmentItem.objects.select_related("version__question").defer("version__source")
    prefetch_related_objects(assignments, Prefetch("items", items))


class AssignmentEndpoint(Endpoint):
    reads = ANY_SCOPE
    serializer_class = FullAssignmentSerializer

    def reply_saved(self, assignment: Assignment, status: int = 200) -> Response:
        _load_items([assignment])
        return Response(SavedAssignmentSerializer(assignment).data, status)

    def present(self, page: Sequence[Assignment]) -> list[dict[str, Any]]:
        _load_items(page)
        staffed = (
            set() if self.caller.only_acts else set(self.caller.staffed(Course).values_list("pk", flat=True))
        )
        shown = []
        for assignment, data in zip(page, self.get_serializer(page, many=True).data, strict=True):
            if Scope.MANAGE not in self.caller.scopes:
                del data["access_code"]
            shown.append(
                data if assignment.course_id in staffed else {name: data[name] for name in SHOWN_TO_STUDENTS}
            )
        return shown


class Assignments(AssignmentEndpoint, Listing):
    """The assignments in the caller's courses. A student gets the published ones.

    Those of an archived course are listed only when `course` or `external_id` asks for them.
    """

    filters = AssignmentFilters

    def get_queryset(self) -> QuerySet[Assignment]:
        is_asked = not {"course", "external_id"}.isdisjoint(self.request.query_params)
        return (
            self.caller.assignments()
            if is_asked
            else self.caller.assignments().filter(course__archived=False)
        )

    @extend_schema(responses={200: CreatedAssignmentSerializer, 201: CreatedAssignmentSerializer})
    def post(self, request: Request) -> Response:
        """Create an assignment. By default it is a homework with no dates and instant feedback; the best try counts.

        If the course has one with this `external_id`, that one is updated, and the reply is 200.
        """
        body = self.body()
        items = [item_values(each) for each in body.pop("items")] if "items" in body else None
        assignment, is_new = sync_assignment(self.caller.user, items=items, **body)
        return Response(CreatedAssignmentSerializer(assignment).data, 201 if is_new else 200)


class OneAssignment(AssignmentEndpoint):
    def get(self, request: Request, id: int) -> Response:
        """An assignment. A student's own dates, with any extension, are in its `standing`."""
        return Response(self.present([self.find(self.caller.assignments())])[0])

    @extend_schema(request=AssignmentChangeSerializer, responses=SavedAssignmentSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change, publish or release an assignment. Totals follow at once."""
        assignment, changes = self.to_change(Assignment), self.body(AssignmentChangeSerializer)
        despite_solutions = changes.pop("despite_solutions", False)
        update_assignment(self.caller.user, assignment, changes, despite_solutions)
        return self.reply_saved(self.find(self.caller.assignments()))

    def delete(self, request: Request, id: int) -> Response:
        """Delete an assignment that no student has begun."""
        delete_assignment(self.caller.user, self.to_change(Assignment))
        return Response(status=204)
