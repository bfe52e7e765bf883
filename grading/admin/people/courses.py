"""A course's page, which leads to everything else about it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from gradeserver.core.views.base_admin import FlagFilter, View, user_of
from gradeserver.core.views.public_urls import public_url
from grading.courses.deleting import delete_course, refusal_to_delete
from grading.courses.editing import change_course, create_course, set_join_link
from grading.courses.people.members import shut_out
from grading.models import Course, Role
from grading.models.access import on_class_list
from grading.models.courses import time_zones

from ..scoped import ScopedAdmin
from .roster_import import import_page


class CourseForm(forms.ModelForm[Course]):
    class Meta:
        model = Course
        fields = ["title", "time_zone", "frame_origins"]
        widgets = {
            "frame_origins": forms.Textarea({"rows": 2}),
            "time_zone": forms.Select(choices=[(name, name.replace("_", " ")) for name in time_zones()]),
        }

    class Media:
        js = ["grading/people.js"]


@admin.register(Course)
class CourseAdmin(ScopedAdmin[Course]):
    form = CourseForm
    list_display = ["title", "students", "time_zone"]
    list_filter = [FlagFilter]
    search_fields = ["title"]
    ordering = ["-created_at"]
    change_form_template = "grading/people/course.html"

    def pages(self) -> dict[str, tuple[str, View]]:
        return {
            "import": ("<path:object_id>/import/", self.import_class_list),
            "archive": ("<path:object_id>/archive/", require_POST(self.archive)),
            "join_link": ("<path:object_id>/join-link/", require_POST(self.join_link)),
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Course]:
        on_list = on_class_list("members__")
        return super().get_queryset(request).annotate(student_count=Count("members", filter=on_list))

    @admin.display(ordering="student_count")
    def students(self, course: Any) -> int:
        return int(course.student_count)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return user_of(request).can_create_courses

    def save_model(self, request: HttpRequest, obj: Course, form: Any, change: bool) -> None:
        (change_course if change else create_course)(user_of(request), obj)

    def response_add(self, request: HttpRequest, obj: Course, post_url_continue: Any = None) -> HttpResponse:
        messages.success(request, f"{obj} is ready. Next, add its students and an assignment.")
        return redirect("admin:grading_course_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Course) -> HttpResponse:
        messages.success(request, "The course's settings are saved.")
        return redirect("admin:grading_course_change", obj.pk)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if course := context["original"]:
            members = course.members.filter(dropped=False)
            context |= {
                "shut_out": shut_out(course).count(),
                "staff": members.exclude(role=Role.STUDENT).select_related("user").order_by("-role", "pk"),
                "section_count": course.sections.count(),
                "assignment_count": course.assignments.count(),
                "join_url": course.join_code
                and public_url(request, reverse("join", args=[course.join_code])),
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def import_class_list(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return import_page(self, request, self.get_object_to_change(request, object_id))

    def join_link(self, request: HttpRequest, object_id: str) -> HttpResponse:
        course, on = self.get_object_to_change(request, object_id), "off" not in request.POST
        set_join_link(user_of(request), course, on)
        messages.success(request, "The new join link is below." if on else "The join link is off.")
        return redirect("admin:grading_course_change", course.pk)

    def archive(self, request: HttpRequest, object_id: str) -> HttpResponse:
        course = self.get_object_to_change(request, object_id)
        course.archived = "restore" not in request.POST
        change_course(user_of(request), course)
        messages.success(request, f"{course} is {'archived' if course.archived else 'restored'}.")
        return redirect("admin:grading_course_change", course.pk)

    def delete_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        course, user = self.get_object_to_change(request, object_id), user_of(request)
        refusal = refusal_to_delete(course)
        if request.method == "POST" and not refusal:
            delete_course(user, course)
            messages.success(request, f"Deleted “{course}”.")
            # It may have been all that let a co-teacher into these pages.
            return redirect("admin:grading_course_changelist" if user.can_create_courses else "home")
        context = {"course": course, "refusal": refusal, "assignments": course.assignments.count()}
        return self.page(request, "grading/people/delete_course.html", f"Delete {course}", **context)
