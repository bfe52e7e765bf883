"""A course's tokens and webhooks, for an administrator's program that sets courses up."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.access.caller import Caller
from gradeserver.api.access.tokens import issue_token, revoke_token
from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Id, Reference, Resource
from gradeserver.api.models import Scope, Token, Webhook
from gradeserver.api.webhooks.managing import check_address, check_room, delete_webhook, save_webhook
from gradeserver.core.assigning import assign
from grading.courses.people.members import lock_course
from grading.models import Course


class TokenSerializer(Resource[Token]):
    course = Id(source="course_id", read_only=True)
    scopes = serializers.ListField(child=serializers.ChoiceField([*map(str, Scope)]), min_length=1)
    bank = Reference(
        Caller.editable_banks, required=False, allow_null=True, help_text="One that it may edit."
    )
    days = serializers.IntegerField(
        min_value=1, max_value=365, default=180, write_only=True, help_text="Until it expires."
    )

    class Meta:
        model = Token
        fields = ["id", "course", "name", "scopes", "bank", "days", "created_at", "expires_at", "revoked_at"]
        read_only_fields = ["expires_at"]


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="It is shown only this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class WebhookSerializer(Resource[Webhook]):
    course = Id(source="course_id", read_only=True)

    class Meta:
        model = Webhook
        fields = ["id", "course", "url", "active", "secret", "failures"]

    def validate_url(self, url: str) -> str:
        check_address(url)
        return url


class Provisioning(Endpoint):
    reads = (Scope.MANAGE,)

    def check_permissions(self, request: Request) -> None:
        """What these calls make would outlast a leaked token, so no teacher's token can make them."""
        self.caller.require_unlimited()
        if not self.caller.user.is_superuser:
            raise PermissionDenied("Only an administrator's token can manage tokens and webhooks.")


class Tokens(Provisioning, Listing):
    """A course's tokens."""

    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return self.to_change(Course).api_tokens.all()

    @extend_schema(responses={201: IssuedTokenSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Make a token that reaches only this course. It takes an administrator's token."""
        course, body = self.to_change(Course), self.body()
        expires_at, scopes = timezone.now() + timedelta(days=body.pop("days")), body.pop("scopes")
        token = Token(user=self.caller.user, course=course, expires_at=expires_at, **body)
        assign(token, dict.fromkeys(scopes, True)).clean()
        return Response(IssuedTokenSerializer(assign(token, {"token": issue_token(token)})).data, 201)


class OneToken(Provisioning):
    serializer_class = TokenSerializer

    def delete(self, request: Request, id: int) -> Response:
        """Revoke a course's token."""
        revoke_token(self.caller.user, self.find(Token.objects.exclude(course=None)))
        return Response(status=204)


class Webhooks(Provisioning, Listing):
    """A course's webhooks."""

    serializer_class = WebhookSerializer

    def get_queryset(self) -> QuerySet[Webhook]:
        return self.to_change(Course).webhooks.all()

    @extend_schema(responses={200: WebhookSerializer, 201: WebhookSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a webhook. It takes an administrator's token. An address that the course has already replies 200."""
        course, body = self.to_change(Course), self.body()
        with transaction.atomic():
            known = lock_course(course).webhooks.filter(url=body["url"]).first()
            if known is None:
                check_room(course)
            webhook = assign(known or Webhook(course=course), body)
            save_webhook(self.caller.user, webhook)
        return self.reply(webhook, 200 if known else 201)


class OneWebhook(Provisioning):
    serializer_class = WebhookSerializer

    def patch(self, request: Request, id: int) -> Response:
        """Change a webhook's address, or switch it on or off."""
        webhook = assign(self.to_change(Webhook), self.body())
        save_webhook(self.caller.user, webhook)
        return self.reply(webhook)

    def delete(self, request: Request, id: int) -> Response:
        """Delete a webhook, and its delivery log."""
        delete_webhook(self.caller.user, self.to_change(Webhook))
        return Response(status=204)
