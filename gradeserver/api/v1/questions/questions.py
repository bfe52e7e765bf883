"""Questions and their versions."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.access.caller import Caller
from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Body, Id, Reference, Resource
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from questions import engine
from questions.models import Bank, Question, QuestionQuerySet, QuestionVersion
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question, add_version, copy_version, delete_question


@extend_schema_field({"$ref": "#/components/schemas/QuestionFile"})
class Spec(serializers.DictField):
    """A question file: JSON outside, and its YAML text inside."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"help_text": "The question file, as JSON.", **options})

    def to_internal_value(self, data: Any) -> Any:
        return engine.dump_spec(super().to_internal_value(data))

    def to_representation(self, value: Any) -> dict[str, Any]:
        return engine.read_spec(value)


class VersionSerializer(Resource[QuestionVersion]):
    question = Id(source="question_id", read_only=True)
    spec = Spec(source="source")
    warnings = serializers.ListField(child=serializers.CharField(), read_only=True)
    problems = serializers.ListField(
        child=serializers.CharField(),
        read_only=True,
        help_text="What an upgrade has found wrong. It still marks.",
    )

    class Meta:
        model = QuestionVersion
        fields = ["id", "question", "number", "state", "error", "warnings", "problems", "created_at", "spec"]
        read_only_fields = ["number", "state", "error"]


class QuestionSerializer(Resource[Question]):
    bank = Id(source="bank_id", read_only=True)
    topics = serializers.ListField(child=serializers.CharField(), source="topic_list", read_only=True)
    version = Id(source="newest_id", read_only=True, help_text="The newest.")
    state = serializers.ChoiceField(QuestionVersion.State.values, source="version.state", read_only=True)
    error = serializers.CharField(
        source="version.error", read_only=True, help_text="Why it failed, if it did."
    )
    warnings = serializers.ListField(child=serializers.CharField(), source="version.warnings", read_only=True)

    class Meta:
        model = Question
        fields = [
            "id",
            "bank",
            "slug",
            "title",
            "topics",
            "difficulty",
            "version",
            "state",
            "error",
            "warnings",
        ]
        read_only_fields = fields


class QuestionWithSpecSerializer(QuestionSerializer):
    spec = Spec(source="version.source", read_only=True)

    class Meta(QuestionSerializer.Meta):
        fields = [*QuestionSerializer.Meta.fields, "spec"]


class DestinationSerializer(Body):
    bank = Reference(
        Caller.editable_banks, required=False, allow_null=True, help_text="By default, the caller's first."
    )


class NewQuestionSerializer(DestinationSerializer):
    spec = Spec()


class QuestionFilters(Filters):
    bank = Id(required=False)
    slug = serializers.CharField(required=False)
    topic = serializers.CharField(required=False)
    difficulty = serializers.CharField(required=False)
    state = serializers.ChoiceField(QuestionVersion.State.values, required=False, source="newest__state")
    searched = ["title"]


class Authoring(Endpoint):
    """A question's file gives its key away, so even reading one needs the scope to manage."""

    reads = (Scope.MANAGE,)
    heavy_methods: tuple[str, ...] = ("POST",)

    def question_to_edit(self) -> Question:
        question = self.find(self.caller.questions())
        if not self.caller.editable_banks().filter(pk=question.bank_id).exists():
            raise PermissionDenied("The shipped bank is read-only. Copy the question to a bank of your own.")
        return question

    def usual_bank(self) -> Bank:
        if not self.caller.course_id:
            return default_bank(self.caller.user)
        if bank := self.caller.editable_banks().first():
            return bank
        raise PermissionDenied("This token was made without a bank, so it can't add questions.", "scope")


class Questions(Authoring, Listing):
    """The questions in the caller's banks and the shipped bank. An archived bank's are listed only by `bank`."""

    serializer_class, filters = QuestionSerializer, QuestionFilters

    def get_queryset(self) -> QuerySet[Question]:
        return self.caller.questions()

    def narrow(self, rows: QuerySet[Question], lookups: dict[str, Any]) -> QuerySet[Question]:
        if topic := lookups.pop("topic", None):
            rows = cast("QuestionQuerySet", rows).on_topic(topic)
        return rows.filter(**lookups) if "bank" in lookups else rows.filter(**lookups, bank__archived=False)

    @extend_schema(request=NewQuestionSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request) -> Response:
        """Add a question. A worker then makes its variants, and `state` becomes `ready` or `failed`."""
        body = self.body(NewQuestionSerializer)
        return self.reply(
            add_question(body.get("bank") or self.usual_bank(), body["spec"], self.caller.user), 201
        )


class OneQuestion(Authoring):
    serializer_class = QuestionWithSpecSerializer

    def get(self, request: Request, id: int) -> Response:
        """A question, with the state and file of its newest version."""
        return self.reply(self.find(self.caller.questions()))

    def delete(self, request: Request, id: int) -> Response:
        """Delete a question that no assignment uses."""
        delete_question(self.question_to_edit())
        return Response(status=204)


class CopyQuestion(Authoring):
    serializer_class = QuestionSerializer

    @extend_schema(request=DestinationSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Copy a question to one of the caller's banks, where it can be edited."""
        question, bank = self.find(self.caller.questions()), self.body(DestinationSerializer).get("bank")
        return self.reply(copy_version(question.version, bank or self.usual_bank(), self.caller.user), 201)


class Versions(Authoring, Listing):
    """A question's versions."""

    serializer_class = VersionSerializer

    def get_queryset(self) -> QuerySet[QuestionVersion]:
        return self.find(self.caller.questions()).versions.filter(redraw=False)

    @extend_schema(responses={201: VersionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a version. Assignments keep the version that they have until they are regraded."""
        return self.reply(add_version(self.question_to_edit(), self.body()["source"], self.caller.user), 201)
