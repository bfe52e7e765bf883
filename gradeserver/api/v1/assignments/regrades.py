"""Mark a corrected question's stored answers again: preview, then apply or discard, and undo."""

from fractions import Fraction

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Body, Id, Resource
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from gradeserver.api.v1.questions.questions import Authoring
from grading.models import Assignment, AssignmentItem, Regrade, RegradeChange
from grading.regrades.actions import (
    NOT_ASSIGNED,
    apply_regrade,
    discard_regrade,
    preview_regrade,
    undo_regrade,
)
from grading.regrades.mistake_feedback import LONGEST_MESSAGE, give_feedback
from questions.models import Question


class RegradeSerializer(Resource[Regrade]):
    """`raised`, `lowered` and `unchanged` count students, as if lowering were allowed."""

    assignment = Id(source="assignment_id", read_only=True)
    question = Id(source="version.question_id", read_only=True)
    version = Id(source="version_id", read_only=True)

    class Meta:
        model = Regrade
        fields = ["id", "assignment", "question", "version", "state", "error", "allow_lower"]
        fields += ["raised", "lowered", "unchanged", "created_at"]
        read_only_fields = fields


class NewRegradeSerializer(Body):
    question = Id(help_text="An item's question, or its `correction/`. Its newest version is used.")


class FeedbackSerializer(Body):
    code = serializers.CharField(help_text="The mistake's, as the statistics give it.")
    say = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_MESSAGE)
    credit = serializers.FloatField(
        default=0, min_value=0, max_value=1, help_text="The share of the field's marks, from 0 to 1."
    )


class ApplySerializer(Body):
    allow_lower = serializers.BooleanField(default=False, help_text="When applying: let marks go down too.")


class RegradeChangeSerializer(Resource[RegradeChange]):
    member = Id(source="attempt.member_id", read_only=True)
    student = serializers.CharField(source="attempt.member.user.username", read_only=True)
    before = serializers.FloatField(read_only=True)
    after = serializers.FloatField(read_only=True)

    class Meta:
        model = RegradeChange
        fields = ["member", "student", "before", "after"]


class RegradeChangeFilters(Filters):
    paths = {"member": "attempt__member__"}


class Regrades(Listing):
    """An assignment's regrades."""

    serializer_class = RegradeSerializer

    def get_queryset(self) -> QuerySet[Regrade]:
        return self.to_view(Assignment).regrades.select_related("version")

    @extend_schema(request=NewRegradeSerializer, responses={201: RegradeSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Preview a regrade. A worker finds who would rise and fall; no grade changes yet."""
        assignment, wanted = self.to_change(Assignment), self.body(NewRegradeSerializer)["question"]
        question = Question.objects.filter(pk=wanted).first()
        if question is None:
            raise ValidationError({"question": NOT_ASSIGNED})
        return self.reply(preview_regrade(assignment, question), 201)


class GiveFeedback(Authoring):
    serializer_class = RegradeSerializer

    @extend_schema(request=FeedbackSerializer, responses={201: RegradeSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Give a mistake from the item's statistics a message or part marks, and preview the regrade."""
        item, body = self.to_change(AssignmentItem), self.body(FeedbackSerializer)
        banks, credit = self.caller.editable_banks(), Fraction(str(body["credit"]))
        regrade = give_feedback(
            self.caller.user, item, body["code"], body["say"], credit, banks, self.usual_bank
        )
        return self.reply(regrade, 201)


class OneRegrade(Endpoint):
    serializer_class = RegradeSerializer

    def get(self, request: Request, id: int) -> Response:
        """A regrade's state and counts."""
        return self.reply(self.to_view(Regrade))


class RegradeChanges(Listing):
    """The students whose total a regrade moves, if lowering is allowed."""

    reads = (Scope.READ,)
    serializer_class, filters = RegradeChangeSerializer, RegradeChangeFilters

    def get_queryset(self) -> QuerySet[RegradeChange]:
        return self.to_view(Regrade).changes.select_related("attempt__member__user")


@extend_schema(request=ApplySerializer)
class ApplyRegrade(Endpoint):
    serializer_class = RegradeSerializer

    def post(self, request: Request, id: int) -> Response:
        """Apply a previewed regrade. `state` goes through `applying` to `applied`."""
        regrade = self.to_change(Regrade)
        apply_regrade(self.caller.user, regrade, self.body(ApplySerializer)["allow_lower"])
        return self.reply(regrade)


@extend_schema(request=ApplySerializer)
class UndoRegrade(Endpoint):
    serializer_class = RegradeSerializer

    def post(self, request: Request, id: int) -> Response:
        """Undo an applied regrade. `state` goes through `applying` to `undone`."""
        regrade = self.to_change(Regrade)
        self.body(ApplySerializer)
        undo_regrade(self.caller.user, regrade)
        return self.reply(regrade)


class DiscardRegrade(Endpoint):
    post_has_body = False
    serializer_class = RegradeSerializer

    def post(self, request: Request, id: int) -> Response:
        """Discard a regrade that hasn't been applied. `state` becomes `discarded`."""
        regrade = self.to_change(Regrade)
        discard_regrade(regrade)
        return self.reply(regrade)
