"""The questions in an assignment, and groups of them from which each student is dealt a few."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.access.caller import Caller
from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import DespiteSolutions, Id, Reference, Resource
from gradeserver.api.v1.questions.questions import Authoring, QuestionWithSpecSerializer
from gradeserver.core.assigning import assign
from grading.assignments.editing import add_items, changing, new_item, remove_item
from grading.attempts.secrecy.seen_solutions import guarding_solutions, students_who_saw
from grading.models import Assignment, AssignmentItem, ItemGroup
from grading.regrades.actions import question_to_correct
from questions.models import QuestionVersion


class ItemSerializer(Resource[AssignmentItem]):
    question = Id(source="version.question_id", read_only=True)
    title = serializers.CharField(source="version.question.title", read_only=True)
    version = Reference(
        lambda caller: QuestionVersion.objects.filter(question__in=caller.questions()),
        required=False,
        help_text="By default, the question's newest. Once students have it, only a regrade changes it.",
    )
    group = Reference(lambda caller: caller.taught(ItemGroup), required=False, allow_null=True)

    class Meta:
        model = AssignmentItem
        fields = ["id", "question", "title", "version", "position", "points", "tries", "group", "repair"]


class NewItemSerializer(ItemSerializer):
    question = Reference(Caller.questions, source="version.question")
    version = Id(source="version_id", read_only=True)  # type: ignore[assignment]

    class Meta(ItemSerializer.Meta):
        extra_kwargs = {
            "position": {"read_only": True},
            "tries": {"help_text": "Null for no limit. By default 3, or 1 if it is all single choices."},
        }


class AddedItemSerializer(ItemSerializer):
    solution_seen_by = serializers.SerializerMethodField(
        help_text="Where students share an answer to it: how many have seen that in another assignment."
    )

    class Meta(ItemSerializer.Meta):
        fields = [*ItemSerializer.Meta.fields, "solution_seen_by"]

    def get_solution_seen_by(self, item: AssignmentItem) -> int:
        return students_who_saw(item)


class ItemChangeSerializer(DespiteSolutions, ItemSerializer):
    class Meta(ItemSerializer.Meta):
        fields = [*ItemSerializer.Meta.fields, "despite_solutions"]


class GroupSerializer(Resource[ItemGroup]):
    assignment = Id(source="assignment_id", read_only=True)

    class Meta:
        model = ItemGroup
        fields = ["id", "assignment", "name", "pick"]


def item_values(body: Mapping[str, Any]) -> dict[str, Any]:
    """With its question's newest version."""
    return {**body, "version": body["version"]["question"].version}


class Items(Listing):
    """An assignment's questions. `position` gives their order."""

    serializer_class = ItemSerializer

    def get_queryset(self) -> QuerySet[AssignmentItem]:
        return self.to_view(Assignment).items.select_related("version__question")

    @extend_schema(request=NewItemSerializer, responses={201: AddedItemSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a question to the end of an assignment."""
        assignment, item = self.to_change(Assignment), new_item(item_values(self.body(NewItemSerializer)))
        add_items(self.caller.user, assignment, [item])
        return Response(AddedItemSerializer(item).data, 201)


class OneItem(Endpoint):
    serializer_class = ItemChangeSerializer

    def patch(self, request: Request, id: int) -> Response:
        """Change an assignment's question. `repair` gives everyone full marks for it, or drops it."""
        item, changes = self.to_change(AssignmentItem), self.body()
        if changes.get("version", item.version).question_id != item.version.question_id:
            raise ValidationError({"version": "Choose a version of the same question."})
        guard = guarding_solutions(item.assignment, changes.pop("despite_solutions", False))
        with guard, changing(self.caller.user, item.assignment):
            assign(item, changes).save(update_fields=changes)
        return self.reply(item)

    def delete(self, request: Request, id: int) -> Response:
        """Remove a question that no student has been dealt."""
        remove_item(self.caller.user, self.to_change(AssignmentItem))
        return Response(status=204)


class CorrectItem(Authoring):
    post_has_body = False
    serializer_class = QuestionWithSpecSerializer

    def post(self, request: Request, id: int) -> Response:
        """The question in which to correct an item: its own, or a copy, made once, if the caller can't edit that.

        Add a version to it, then name it in a regrade.
        """
        item, banks = self.to_change(AssignmentItem), self.caller.editable_banks()
        return self.reply(question_to_correct(self.caller.user, item, banks, self.usual_bank))


class Groups(Listing):
    """An assignment's groups."""

    serializer_class = GroupSerializer

    def get_queryset(self) -> QuerySet[ItemGroup]:
        return self.to_view(Assignment).groups.all()

    @extend_schema(responses={201: GroupSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a group. Each student is dealt `pick` of the items whose `group` it is."""
        group = ItemGroup(assignment=self.to_change(Assignment), **self.body())
        with changing(self.caller.user, group.assignment):
            group.save()
        return self.reply(group, 201)


class OneGroup(Endpoint):
    serializer_class = GroupSerializer

    def patch(self, request: Request, id: int) -> Response:
        """Change a group."""
        group, changes = self.to_change(ItemGroup), self.body()
        with changing(self.caller.user, group.assignment):
            assign(group, changes).save(update_fields=changes)
        return self.reply(group)

    def delete(self, request: Request, id: int) -> Response:
        """Remove a group. Every student who can still answer then gets all of its questions."""
        group = self.to_change(ItemGroup)
        with changing(self.caller.user, group.assignment):
            group.delete()
        return Response(status=204)
