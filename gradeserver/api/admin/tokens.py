from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from gradeserver.accounts.models import User
from gradeserver.api.access.tokens import issue_token, revoke_token, why_unusable, with_users
from gradeserver.core.views.base_admin import BaseAdmin, View, badge, user_of
from gradeserver.core.views.forms import posted
from gradeserver.core.views.public_urls import public_url
from grading.models import Course
from questions.admin.access import BankField
from questions.models import Bank

from ..models import Scope, Token

LIFETIMES = [(7, "A week"), (30, "30 days"), (90, "90 days"), (180, "180 days"), (365, "A year")]


class TokenForm(forms.ModelForm[Token]):
    days = forms.TypedChoiceField(label="Expires after", choices=LIFETIMES, coerce=int, initial=180)

    class Meta:
        model = Token
        fields = ["name", "course", "read_results", "manage", "act_for_students", "bank"]
        field_classes = {"bank": BankField}

    def __init__(self, user: User, sent: QueryDict | None, course: str | None) -> None:
        super().__init__(sent, instance=Token(user=user), initial={"course": course})
        fields: dict[str, Any] = self.fields
        fields["course"].queryset = Course.objects.for_teacher(user).current().order_by("title")
        fields["bank"].queryset = Bank.objects.editable_by(user).current().order_by("name")
        fields["bank"].empty_label = "None"

    def clean(self) -> None:
        self.instance.expires_at = timezone.now() + timedelta(days=self.cleaned_data.get("days", 0))


@admin.register(Token)
class TokenAdmin(BaseAdmin[Token]):
    """A token is made and revoked, and never changed. Teachers see all of their courses' tokens."""

    list_display = ["name", "state", "reach", "holder", "may", "expiry"]
    fields = ["state", "reach", "holder", "may", "edits", "expiry"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        user = user_of(request)
        tokens = Token.objects.filter(Q(pk__in=Token.objects.for_teacher(user)) | Q(user=user))
        return with_users(tokens).select_related("course").order_by("-pk")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and Course.objects.for_teacher(request.user).exists()

    has_add_permission = has_module_permission

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"revoke": ("<path:object_id>/revoke/", require_POST(self.revoke))}

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        sent = posted(request)
        form = TokenForm(user_of(request), sent, request.GET.get("course"))
        if not form.is_valid():
            return self.page(request, "admin/api/token/new.html", "New API token", form=form)
        # Shown in this reply and never redirected to, so that it reaches no cookie or session.
        text, address = issue_token(form.instance), public_url(request, reverse("api:Courses"))
        return self.page(
            request, "admin/api/token/made.html", "Copy your token now", text=text, address=address
        )

    def revoke(self, request: HttpRequest, object_id: str) -> HttpResponse:
        token = self.get_object(request, object_id)
        revoke_token(user_of(request), token)
        messages.success(request, f"“{token}” is revoked.")
        return redirect("admin:api_token_changelist")

    @admin.display(description="course")
    def reach(self, token: Token) -> str:
        return str(token.course or "All of its user's")

    @admin.display(description="user")
    def holder(self, token: Token) -> str:
        return token.user.username

    @admin.display(description="bank")
    def edits(self, token: Token) -> str:
        return str(token.bank or "None") if token.course_id else "All of its user's"

    def may(self, token: Token) -> str:
        return ", ".join(scope.replace("_", " ") for scope in Scope if scope in token.scopes).capitalize()

    @admin.display(description="expires", ordering="expires_at")
    def expiry(self, token: Token) -> str:
        if token.expires_at is None:
            return "Never"
        return date_format(timezone.localtime(token.expires_at, token.course.zone if token.course else None))

    def state(self, token: Token) -> str:
        reason = why_unusable(token)
        return badge("bad" if reason else "good", capfirst(reason or "works"))
