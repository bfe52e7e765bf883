"""Banks, and who may edit them."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Body, Resource, Username
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from questions.models import Bank
from questions.versions.banks import change_bank, create_bank, delete_bank, share_bank, unshare_bank


class BankSerializer(Resource[Bank]):
    editors: Any = serializers.SlugRelatedField("username", many=True, read_only=True)

    class Meta:
        model = Bank
        fields = ["id", "name", "shipped", "archived", "editors"]


class BankFilters(Filters):
    archived = serializers.BooleanField(default=False, help_text="List the archived ones instead.")


class EditorSerializer(Body):
    username = Username(max_length=150)


class BankEndpoint(Endpoint):
    reads = (Scope.MANAGE,)
    serializer_class = BankSerializer

    def bank_to_edit(self) -> Bank:
        bank = self.find(self.caller.banks())
        self.caller.require_unlimited()
        if bank.shipped:
            raise PermissionDenied("The shipped bank is read-only.")
        return bank


class Banks(BankEndpoint, Listing):
    """The caller's banks and the shipped bank."""

    filters = BankFilters

    def get_queryset(self) -> QuerySet[Bank]:
        return self.caller.banks().prefetch_related("editors")

    @extend_schema(responses={201: BankSerializer})
    def post(self, request: Request) -> Response:
        """Create a bank, with the caller as its editor."""
        self.caller.require_unlimited()
        return self.reply(create_bank(editor=self.caller.user, **self.body()), 201)


class OneBank(BankEndpoint):
    def get(self, request: Request, id: int) -> Response:
        """A bank."""
        return self.reply(self.find(self.caller.banks()))

    def patch(self, request: Request, id: int) -> Response:
        """Rename a bank. Set `archived` to archive or restore it."""
        return self.reply(change_bank(self.caller.user, self.bank_to_edit(), **self.body()))

    def delete(self, request: Request, id: int) -> Response:
        """Delete a bank of the caller's own, with its questions, if no assignment uses any of them."""
        delete_bank(self.caller.user, self.bank_to_edit())
        return Response(status=204)


@extend_schema(request=EditorSerializer)
class ShareBank(BankEndpoint):
    def post(self, request: Request, id: int) -> Response:
        """Let another teacher use and edit a bank."""
        bank = self.bank_to_edit()
        share_bank(bank, self.body(EditorSerializer)["username"])
        return self.reply(bank)


@extend_schema(request=EditorSerializer)
class UnshareBank(BankEndpoint):
    def post(self, request: Request, id: int) -> Response:
        """Take an editor off a bank. Their assignments keep the versions that they have."""
        bank = self.bank_to_edit()
        editor = bank.editors.filter(folded_username=self.body(EditorSerializer)["username"]).first()
        if editor is None:
            raise serializers.ValidationError({"username": "The bank has no editor with that username."})
        unshare_bank(self.caller.user, bank, editor)
        return self.reply(bank)
