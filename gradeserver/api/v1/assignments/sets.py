"""Ready-made sets of shipped questions."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import Endpoint
from gradeserver.api.models import Scope
from grading.courses.syncing import sync_set
from grading.models import Course
from questions.sets import ready_made_sets

from .assignments import AssignmentEndpoint, AssignmentSerializer, SavedAssignmentSerializer


class ReadyMadeSet(TypedDict):
    """`questions` holds slugs in the shipped bank."""

    slug: str
    title: str
    description: str
    mode: str
    questions: list[str]


class ReadyMadeSets(TypedDict):
    results: list[ReadyMadeSet]
    next: None


class SetAssignmentSerializer(AssignmentSerializer):
    """Any other field replaces the set's own setting."""

    set = serializers.CharField(help_text="The set's slug.")

    class Meta(AssignmentSerializer.Meta):
        fields = ["set", *AssignmentSerializer.Meta.fields]
        extra_kwargs = {"title": {"required": False}}


class Sets(Endpoint):
    reads = (Scope.MANAGE,)

    @extend_schema(responses=ReadyMadeSets)
    def get(self, request: Request) -> Response:
        """The ready-made sets."""
        listed = [
            ReadyMadeSet(
                slug=each.slug,
                title=each.title,
                description=each.description,
                mode=each.mode,
                questions=[entry.slug for entry in each.questions],
            )
            for each in ready_made_sets().values()
        ]
        # Their slugs would tell a student which public files an assignment was made from.
        return Response(ReadyMadeSets(results=listed if self.caller.is_teacher else [], next=None))


class AssignSet(AssignmentEndpoint):
    @extend_schema(
        request=SetAssignmentSerializer,
        responses={200: SavedAssignmentSerializer, 201: SavedAssignmentSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Make an assignment of a ready-made set. A known `external_id` updates its settings, and replies 200."""
        course, body = self.to_change(Course), self.body(SetAssignmentSerializer)
        chosen = ready_made_sets().get(body.pop("set"))
        if chosen is None:
            raise serializers.ValidationError({"set": f"The sets are {', '.join(ready_made_sets())}."})
        assignment, is_new = sync_set(self.caller.user, course, chosen, **body)
        return self.reply_saved(assignment, 201 if is_new else 200)
