from typing import Any, cast

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from gradeserver.accounts.models import User
from grading.models import Course

from .navigation import navigation
from .overview import overview


class StaffSite(admin.AdminSite):
    site_header = site_title = "gradeserver"
    enable_nav_sidebar = False

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        if not user.is_authenticated:
            return False
        if "is_course_staff" not in request.__dict__:  # the admin asks several times in one page
            request.__dict__["is_course_staff"] = (
                user.can_create_courses or Course.objects.for_staff(user).exists()
            )
        return bool(request.__dict__["is_course_staff"])

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        return context | {"navigation": navigation(context["available_apps"], request.path)}

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        context = {
            **self.each_context(request),
            "title": "Home",
            "overview": overview(cast(User, request.user)),
        }
        return TemplateResponse(request, "admin/overview.html", context)

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        """Everyone signs in at one page. Sending a signed-in student there would go round for ever."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"), settings.LOGIN_URL)
        if self.has_permission(request):
            return redirect("admin:index")
        return TemplateResponse(request, "admin/teachers_only.html", status=403)

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return redirect("password_change")

    def app_index(
        self, request: HttpRequest, app_label: str, extra_context: dict[str, Any] | None = None
    ) -> Any:
        return redirect("admin:index")
