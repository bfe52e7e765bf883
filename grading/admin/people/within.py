"""What the pages of members and of sections share: they are about one course, named by `?course=`."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from gradeserver.core.views.base_admin import user_of
from grading.admin.scoped import teaches
from grading.models import Course
from grading.models.access import Record

from ..scoped import ScopedAdmin, course_of


def chosen_course(request: HttpRequest) -> Course | None:
    """The course in the address, or else the user's only current one."""
    if "chosen_course" not in request.__dict__:
        courses = Course.objects.for_staff(user_of(request))
        found: list[Course] = []
        with suppress(ValueError):
            chosen = request.GET.get("course")
            found = list((courses.filter(pk=int(chosen)) if chosen else courses.current())[:2])
        request.__dict__["chosen_course"] = found[0] if len(found) == 1 else None
    course: Course | None = request.__dict__["chosen_course"]
    return course


class WithinCourseAdmin(ScopedAdmin[Record]):
    list_title: str
    preserve_filters = False
    hides_archived = True

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # reached from the course's page

    def has_add_permission(self, request: HttpRequest) -> bool:
        asked = request.resolver_match and request.resolver_match.url_name
        own_page = str(asked).startswith(f"grading_{self.opts.model_name}_")  # every page's menu asks too
        return own_page and teaches(request, chosen_course(request))

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        context = {"course": chosen_course(request), "title": self.list_title}
        return super().changelist_view(request, context)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if chosen_course(request) is None:
            self.message_user(request, "Choose the course first.", "info")
            return redirect("admin:grading_course_changelist")
        return super().add_view(request, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Record | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.course = course_of(obj) if obj else chosen_course(request)
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        record = context["original"]
        course = course_of(record) if record else chosen_course(request)
        context |= {
            "course": course,
            "teaches": teaches(request, course),
            "list_title": self.list_title,
            "show_save_and_add_another": record is None,
        }
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Record, post_url_continue: Any = None) -> HttpResponse:
        self.message_user(request, f"{obj} is added.", "success")
        return redirect(request.get_full_path()) if "_addanother" in request.POST else self.to_list(obj)

    def response_change(self, request: HttpRequest, obj: Record) -> HttpResponse:
        self.message_user(request, f"{obj} is saved.", "success")
        return self.to_list(obj)

    def to_list(self, record: Record) -> HttpResponse:
        changelist = reverse(f"admin:grading_{self.opts.model_name}_changelist")
        return redirect(f"{changelist}?course={course_of(record).pk}")
