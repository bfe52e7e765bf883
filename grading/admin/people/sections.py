from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from gradeserver.core.errors import RefusedError
from gradeserver.core.views.base_admin import View, user_of
from grading.courses.people.sections import delete_section, save_section
from grading.models import Course, Membership, Role, Section

from .filters import CourseFilter
from .within import WithinCourseAdmin, chosen_course


class MembersField(forms.ModelMultipleChoiceField[Membership]):
    def label_from_instance(self, obj: Membership) -> str:
        return f"{obj.name} ({obj.user.username})" if obj.name else obj.user.username


class Ticks(forms.CheckboxSelectMultiple):
    template_name = "grading/people/ticks.html"


class SectionForm(forms.ModelForm[Section]):
    course: Course
    members = MembersField(None, required=False, widget=Ticks)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.course = self.course
        present = list(self.instance.members.values_list("pk", flat=True)) if self.instance.pk else []
        if isinstance(field := self.fields.get("members"), MembersField):
            offered = self.course.members.filter(
                Q(role=Role.STUDENT, dropped=False) | Q(pk__in=present)
            ).select_related("user")
            field.queryset, field.initial = offered.by_name(), present

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        others = self.course.sections.exclude(pk=self.instance.pk).values_list("name", flat=True)
        if name.casefold() in map(str.casefold, others):
            raise ValidationError("The course has a section of that name already.")
        return name


@admin.register(Section)
class SectionAdmin(WithinCourseAdmin[Section]):
    list_title = "Sections"
    form = SectionForm
    list_filter = [CourseFilter]
    ordering = ["name"]
    change_list_template = "grading/people/sections.html"
    change_form_template = "grading/people/section.html"

    def pages(self) -> dict[str, tuple[str, View]]:
        return {"remove": ("<path:object_id>/remove/", require_POST(self.remove))}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Section]:
        size = Count("members", filter=Q(members__dropped=False))
        return super().get_queryset(request).select_related("course").annotate(member_count=size)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return ["name", "size"] if chosen_course(request) else ["name", "size", "course"]

    def get_fields(self, request: HttpRequest, obj: Section | None = None) -> list[Any]:
        return ["name", "members" if obj is None or self.has_change_permission(request, obj) else "size"]

    @admin.display(description="members", ordering="member_count")
    def size(self, section: Any) -> int:
        return int(section.member_count)

    def get_readonly_fields(self, request: HttpRequest, obj: Section | None = None) -> list[str]:
        return ["size"]

    def save_model(self, request: HttpRequest, obj: Section, form: Any, change: bool) -> None:
        save_section(user_of(request), obj, form.cleaned_data["members"])

    def remove(self, request: HttpRequest, object_id: str) -> HttpResponse:
        section = self.get_object_to_change(request, object_id)
        try:
            delete_section(user_of(request), section)
        except RefusedError as error:
            self.message_user(request, str(error), "error")
        else:
            self.message_user(request, f"{section} is deleted. Its members stay in the course.", "success")
        return self.to_list(section)
