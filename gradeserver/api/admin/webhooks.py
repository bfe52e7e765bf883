import json
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from gradeserver.core.errors import RefusedError
from gradeserver.core.views.base_admin import View, badge, user_of
from grading.admin.scoped import ScopedAdmin
from grading.models.access import Record, rows_of

from ..models import Delivery, Webhook
from ..webhooks.managing import check_address, check_room, delete_webhook, resend, save_webhook, send_test


class TeachersAdmin(ScopedAdmin[Record]):
    """A webhook sends marks out of the course, so assistants don't see it."""

    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        return rows_of(self.model).for_teacher(user_of(request)).order_by("-pk")


class WebhookForm(forms.ModelForm[Webhook]):
    url = forms.URLField(
        label="Address",
        max_length=1000,
        assume_scheme="https",
        help_text="Each changed total and event in the course is posted here, even before students can see it.",
        widget=forms.URLInput({"class": "vURLField"}),
    )

    def clean_url(self) -> str:
        check_address(self.cleaned_data["url"])
        return str(self.cleaned_data["url"])

    def clean_course(self) -> Any:
        check_room(self.cleaned_data["course"])
        return self.cleaned_data["course"]


@admin.register(Webhook)
class WebhookAdmin(TeachersAdmin[Webhook]):
    form = WebhookForm
    list_display = ["url", "state", "course", "log"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        working = Exists(Webhook.objects.working().filter(pk=OuterRef("pk")))
        return super().get_queryset(request).annotate(working=working).select_related("course")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and self.has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Webhook | None = None) -> bool:
        return self.has_change_permission(request, obj)

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[Any]:
        return ["course", "url", "active", "signing_secret", "state", "log"] if obj else ["course", "url"]

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        return ["course", "signing_secret", "state", "log"] if obj else []

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        save_webhook(user_of(request), obj)

    def response_post_save_add(self, request: HttpRequest, obj: Webhook) -> Any:
        return redirect("admin:api_webhook_change", obj.pk)  # where its secret is

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [f"{each.url}, and its delivery log" for each in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        delete_webhook(user_of(request), obj)

    def response_change(self, request: HttpRequest, obj: Webhook) -> HttpResponse:
        """The test comes after saving, so that it goes to the address in the box."""
        if "_test" not in request.POST:
            return super().response_change(request, obj)
        try:
            send_test(obj)
        except RefusedError as error:
            messages.error(request, str(error))
            return redirect("admin:api_webhook_change", obj.pk)
        messages.success(request, f"The webhook is saved, and a test message is on its way to {obj.host}.")
        return redirect(_log_of(obj))

    def signing_secret(self, webhook: Webhook) -> str:
        return format_html("<code>{}</code>", webhook.secret)

    def state(self, webhook: Webhook) -> str:
        if not webhook.active and webhook.failures:
            return badge("bad", "Stopped: the address replied that it is gone")
        if not webhook.active:
            return badge("", "Off")
        if not vars(webhook)["working"]:
            return badge("bad", "Stopped: its teacher has left. Save it to take it over")
        return badge("warn", "Failing") if webhook.failures else badge("good", "On")

    @admin.display(description="deliveries")
    def log(self, webhook: Webhook) -> str:
        return format_html('<a href="{}">Delivery log</a>', _log_of(webhook))


@admin.register(Delivery)
class DeliveryAdmin(TeachersAdmin[Delivery]):
    changed_by = "nobody"
    list_display = ["about", "progress", "made", "webhook", "tries", "outcome", "last_failure"]
    list_filter = ["state", "webhook"]
    fields = [
        "webhook",
        "made",
        "progress",
        "tries",
        "last_tried",
        "outcome",
        "failed_tries",
        "next_try",
        "message_id",
        "message",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        related = ("webhook__course", "attempt__member__user", "attempt__assignment")
        return super().get_queryset(request).select_related(*related)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # it is reached from a webhook

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"resend": ("<path:object_id>/resend/", require_POST(self.resend))}

    def resend(self, request: HttpRequest, object_id: str) -> HttpResponse:
        delivery = self.get_object(request, object_id)
        try:
            resend(delivery)
            messages.success(request, "It is being sent again.")
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect("admin:api_delivery_change", delivery.pk)

    @admin.display(ordering="pk")
    def made(self, delivery: Delivery) -> str:
        return _time(delivery, delivery.created_at)

    def last_tried(self, delivery: Delivery) -> str:
        return _time(delivery, delivery.tried_at)

    def next_try(self, delivery: Delivery) -> str:
        return _time(delivery, delivery.next_try_at)

    def last_failure(self, delivery: Delivery) -> str:
        return str(delivery.failures[-1][2]) if delivery.failures else "–"

    def failed_tries(self, delivery: Delivery) -> str:
        tries = ((_time(delivery, datetime.fromisoformat(at)), *rest) for at, *rest in delivery.failures)
        return format_html_join("", "<div>{}, to {}: {}</div>", tries) or "None"

    def about(self, delivery: Delivery) -> str:
        return str(delivery)

    @admin.display(description="state")
    def progress(self, delivery: Delivery) -> str:
        looks = {
            Delivery.State.DELIVERED: "good",
            Delivery.State.FAILED: "bad",
            Delivery.State.WAITING: "warn",
        }
        return badge(looks.get(Delivery.State(delivery.state), ""), delivery.get_state_display())

    def message(self, delivery: Delivery) -> str:
        return format_html(
            '<pre class="scroll">{}</pre>',
            json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False),
        )


def _time(delivery: Delivery, time: datetime | None) -> str:
    return (
        date_format(timezone.localtime(time, delivery.webhook.course.zone), "RECEIPT_FORMAT") if time else "–"
    )


def _log_of(webhook: Webhook) -> str:
    return f"{reverse('admin:api_delivery_changelist')}?webhook__id__exact={webhook.pk}"
