"""Exceptions that staff make: extensions, overrides, excusing, reopening, and marks given by a person."""

from fractions import Fraction

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Body, DespiteSolutions, Id, Reference, Resource
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from gradeserver.core.assigning import assign
from grading.assignments.extensions import grant_extension, withdraw_extension
from grading.assignments.overrides import excuse, override
from grading.attempts.trying_again.reopening import reopen
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    Extension,
    Membership,
    Override,
    Section,
    Submission,
)
from grading.scoring.marking.manual_grading import LONGEST_COMMENT, mark_field, retry

# So that 0.3333333333333333 is a third, and three of them make a whole mark.
FINEST_CREDIT = 10_000


class ExtensionSerializer(DespiteSolutions, Resource[Extension]):
    """For a `member` or a `section`. Where several apply, the most generous counts."""

    assignment = Id(source="assignment_id", read_only=True)
    member = Reference(lambda caller: caller.staffed(Membership), required=False, allow_null=True)
    section = Reference(lambda caller: caller.staffed(Section), required=False, allow_null=True)

    class Meta:
        model = Extension
        fields = [
            "id",
            "assignment",
            "member",
            "section",
            "days",
            "due_at",
            "extra_minutes",
            "extra_tries",
            "reason",
            "despite_solutions",
        ]


class OverrideSerializer(Resource[Override]):
    """The newest counts. With no `item` it sets the whole assignment, and null `points` withdraws an earlier one."""

    member = Reference(lambda caller: caller.staffed(Membership), source="attempt.member")
    item = Reference(lambda caller: caller.staffed(AssignmentItem), required=False, allow_null=True)
    beyond_limits = serializers.BooleanField(
        required=False, write_only=True, help_text="Confirms points below 0 or above the maximum."
    )

    class Meta:
        model = Override
        fields = ["id", "member", "item", "points", "beyond_limits", "reason", "created_at"]
        extra_kwargs = {"points": {"required": True}}


class ExcusalSerializer(Body):
    member = Reference(lambda caller: caller.staffed(Membership))
    excused = serializers.BooleanField(default=True, help_text="False takes it back.")


class MarkSerializer(Body):
    field = serializers.CharField()
    credit = serializers.FloatField(min_value=0, max_value=1, help_text="The share of the field's marks.")
    comment = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_COMMENT)


class ExtensionFilters(Filters):
    paths = {"member": "member__"}
    section = Id(required=False, help_text="The section that it was given to.")


class OverrideFilters(Filters):
    paths = {"member": "attempt__member__", "attempt": "attempt__", "assignment_item": "item__"}


def _grant(call: Endpoint, extension: Extension) -> Extension:
    body = call.body()
    despite_solutions = body.pop("despite_solutions", False)
    return grant_extension(call.caller.user, assign(extension, body), despite_solutions)


class Extensions(Listing):
    """An assignment's extensions."""

    serializer_class, filters = ExtensionSerializer, ExtensionFilters

    def get_queryset(self) -> QuerySet[Extension]:
        return self.to_view(Assignment).extensions.all()

    @extend_schema(responses={201: ExtensionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Give a student or a section more time or tries. Any late penalty goes at once."""
        return self.reply(_grant(self, Extension(assignment=self.to_view(Assignment))), 201)


class OneExtension(Endpoint):
    serializer_class = ExtensionSerializer

    def patch(self, request: Request, id: int) -> Response:
        """Change an extension."""
        return self.reply(_grant(self, self.to_view(Extension)))

    def delete(self, request: Request, id: int) -> Response:
        """Withdraw an extension."""
        withdraw_extension(self.caller.user, self.to_view(Extension))
        return Response(status=204)


class Overrides(Listing):
    """The points that staff have set in an assignment."""

    reads = (Scope.READ,)
    serializer_class, filters = OverrideSerializer, OverrideFilters

    def get_queryset(self) -> QuerySet[Override]:
        return Override.objects.filter(attempt__assignment=self.to_view(Assignment)).select_related("attempt")

    @extend_schema(responses={201: OverrideSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Set a student's points for one question, or for the whole assignment."""
        assignment, body = self.to_view(Assignment), self.body()
        member = body.pop("attempt")["member"]
        return self.reply(override(self.caller.user, assignment, member, **body), 201)


class Excuse(Endpoint):
    serializer_class = ExcusalSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Excuse a student from an assignment."""
        excuse(self.caller.user, self.to_view(Assignment), **self.body())
        return Response(status=204)


class Reopen(Endpoint):
    @extend_schema(request=DespiteSolutions, responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Take back a student's handing in. Their clock has kept running."""
        reopen(self.caller.user, self.to_view(Attempt), **self.body(DespiteSolutions))
        return Response(status=204)


class MarkField(Endpoint):
    serializer_class = MarkSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Mark one field of a submission, such as an explanation that is `awaiting_staff`."""
        submission, body = self.to_view(Submission), self.body()
        credit = Fraction(body["credit"]).limit_denominator(FINEST_CREDIT)
        mark_field(self.caller.user, submission, body["field"], credit, body["comment"])
        return Response(status=204)


class RetrySubmission(Endpoint):
    post_has_body = False

    @extend_schema(responses={204: None})
    def post(self, request: Request, id: int) -> Response:
        """Have a `stuck` submission graded again now, without its growing wait. Any other is left alone."""
        retry(self.to_view(Submission))
        return Response(status=204)
