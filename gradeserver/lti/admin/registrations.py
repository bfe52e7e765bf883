"""An administrator's pages: which LMSs are trusted, and the keys that they check."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from gradeserver.core.views.base_admin import BaseAdmin, View, user_of
from gradeserver.core.views.public_urls import public_url
from gradeserver.lti.registration import keys, registering
from gradeserver.lti.scheduler import end_pause

from ..models import Registration, RegistrationLink


class LinkForm(forms.ModelForm[RegistrationLink]):
    class Meta:
        model = RegistrationLink
        fields = ["name"]


class RegistrationForm(forms.ModelForm[Registration]):
    class Meta:
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("deployments", "frame_addresses")}


@admin.register(Registration)
class RegistrationAdmin(BaseAdmin[Registration]):
    form = RegistrationForm
    list_display = ["name", "issuer", "client_id", "state"]
    ordering = ["name"]
    fieldsets = [
        (None, {"fields": ["name", "enabled"]}),
        (
            "From the LMS",
            {"fields": ["issuer", "client_id", "deployments", "login_url", "token_url", "keys_url"]},
        ),
        ("Seldom needed", {"classes": ["collapse"], "fields": ["token_audience", "frame_addresses"]}),
    ]
    change_list_template = "lti/admin/registrations.html"

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"connect": ("connect/", self.connect), "keys": ("keys/", self.keys)}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and user_of(request).is_superuser

    def has_view_permission(self, request: HttpRequest, obj: Registration | None = None) -> bool:
        return self.has_module_permission(request)

    has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Registration | None = None) -> bool:
        """One that courses use is turned off instead, since it is their people's way in."""
        return self.has_module_permission(request) and obj is not None and not obj.courses.exists()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Registration]:
        self._require_administrator(request)
        return super().get_queryset(request)

    def _require_administrator(self, request: HttpRequest) -> None:
        if not self.has_module_permission(request):
            raise PermissionDenied("Only an administrator can register an LMS.")

    def save_model(self, request: HttpRequest, obj: Registration, form: Any, change: bool) -> None:
        obj.keys, obj.keys_fetched_at = {}, None
        obj.save(update_fields=[*form.fields, "keys", "keys_fetched_at"] if change else None)
        end_pause(obj.pk)

    def state(self, registration: Registration) -> str:
        if not registration.enabled:
            return "Off"
        if not registration.outage and (failing := registration.courses.exclude(outage="")).exists():
            return f"Calls fail for {failing.count()} of its courses. {failing.values_list('outage', flat=True)[0]}"
        return registration.outage or ("On" if registration.deployments else "Needs a deployment ID")

    def connect(self, request: HttpRequest) -> HttpResponse:
        self._require_administrator(request)
        form, link = LinkForm(request.POST if "make" in request.POST else None), ""
        if form.is_valid():
            link = public_url(request, reverse("lti:register", args=[registering.issue_link(form.instance)]))
        if "withdraw" in request.POST:
            RegistrationLink.objects.all().delete()
            return redirect(request.path)
        return self.page(
            request,
            "lti/admin/connect.html",
            "Connect an LMS",
            form=form,
            link=link,
            days=registering.LINK_LIFETIME.days,
            unused=RegistrationLink.objects.filter(expires_at__gt=timezone.now()).order_by("pk"),
            addresses=registering.Addresses.of(request),
        )

    def keys(self, request: HttpRequest) -> HttpResponse:
        self._require_administrator(request)
        if request.method == "POST":
            keys.rotate_key(at_once="at_once" in request.POST)
            messages.success(request, "A new key is published.")
            return redirect(request.path)
        signing = keys.signing_key()
        rows = [(key, keys.public_jwk(key)["kid"]) for key in keys.published_keys()]
        return self.page(request, "lti/admin/keys.html", "Signing keys", rows=rows, signing=signing)
