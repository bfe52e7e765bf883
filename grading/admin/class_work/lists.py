"""The stock changelist as our lists use it: narrowed by `?course=` and `?assignment=`."""

from operator import attrgetter
from typing import Any, ClassVar, Literal

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from gradeserver.core.views.base_admin import user_of
from grading.admin.scoped import ScopedAdmin
from grading.models import Assignment, Course
from grading.models.access import Record


class RecordList(ScopedAdmin[Record]):
    """Its records change only through use cases, on pages of its own."""

    changed_by: Literal["teacher", "staff", "nobody"] = "nobody"
    assignment_path: ClassVar[str] = "assignment"
    list_per_page = 50
    sortable_by = ()
    ordering = ["-pk"]
    change_list_template = "admin/class_work/list.html"
    explanation = ""
    hides_archived = True

    @admin.display(description="assignment")
    def set_in(self, record: Record) -> str:
        return str(attrgetter(self.assignment_path.replace("__", "."))(record).full_title)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only those that our links use. Django would take any, and some fail in the database."""
        return lookup in ("course", "assignment", "show", "member__id__exact")


class CourseFilter(admin.SimpleListFilter):
    title = parameter_name = "course"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.model.course_path
        courses = Course.objects.for_staff(user_of(request)).order_by("-pk")
        return [
            (str(each.pk), each.title)
            for each in courses
            if not each.archived or str(each.pk) == self.value()
        ]

    def has_output(self) -> bool:
        return bool(self.value()) or len(self.lookup_choices) > 1

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        try:
            return queryset.filter(**{f"{self.path}__pk": self.value()})
        except ValueError as error:
            raise IncorrectLookupParameters(error) from None


class AssignmentFilter(CourseFilter):
    title = parameter_name = "assignment"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.assignment_path
        assignments = Assignment.objects.for_staff(user_of(request)).order_by("-course", "pk")
        course = request.GET.get("course")
        return [
            (str(each.pk), each.full_title)
            for each in assignments.select_related("course").only(
                "title", "course__title", "course__archived"
            )
            if str(each.pk) == self.value()
            or (str(each.course_id) == course if course else not each.course.archived)
        ]
