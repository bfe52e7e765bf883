"""The filters beside a class list."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from gradeserver.core.views.base_admin import user_of
from grading.courses.people.members import NO_WAY_IN
from grading.models import Course, Role
from grading.models.access import on_class_list

from .within import chosen_course


class CourseFilter(admin.SimpleListFilter):
    title = parameter_name = "course"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        """Once a course is chosen, the page is that course's, and offers no others."""
        if chosen_course(request):
            return []
        courses = Course.objects.for_staff(user_of(request)).current().order_by("-pk")
        return [(str(course.pk), course.title) for course in courses]

    def has_output(self) -> bool:
        return True  # or Django wouldn't apply it

    @property
    def template(self) -> str:  # type: ignore[override]
        return "admin/filter.html" if self.lookup_choices else "grading/people/no_filter.html"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(course=chosen_course(request)) if self.value() else queryset


class SectionFilter(admin.SimpleListFilter):
    title = parameter_name = "section"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        course = chosen_course(request)
        return [(str(each.pk), each.name) for each in course.sections.order_by("name")] if course else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return (
            queryset.filter(sections=self.value())
            if self.value() in dict(self.lookup_choices)
            else queryset.none()
        )


class WhoFilter(admin.SimpleListFilter):
    title, parameter_name = "kind", "show"
    KINDS = {
        "students": ("Students", on_class_list()),
        "staff": ("Staff", ~Q(role=Role.STUDENT) & Q(dropped=False)),
        "waiting": ("Can't sign in yet", NO_WAY_IN),
        "extra-time": ("Extra time", Q(time_factor__gt=1)),
        "dropped": ("Dropped", Q(dropped=True)),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.KINDS.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(self.KINDS.get(self.value() or "", ("", Q()))[1])
