"""The admin class that every course's records share: who sees and changes them, and in which time zone."""

from __future__ import annotations

from functools import wraps
from typing import Any, Literal, cast

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db import models
from django.forms import ModelChoiceField, ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern
from django.utils import timezone

from gradeserver.core.errors import RefusedError
from gradeserver.core.views.base_admin import BaseAdmin, View, user_of
from grading.models import Course
from grading.models.access import CourseRows, InCourse, Record, rows_of

NARROWING = {"course", "course__id__exact", "assignment", "member__id__exact"}


def course_of(record: InCourse) -> Course:
    if isinstance(record, Course):
        return record
    reached: Any = record
    for name in record.course_path.split("__"):
        reached = getattr(reached, name)
    return cast(Course, reached)


def teaches(request: HttpRequest, course: Course | None) -> bool:
    return course is not None and Course.objects.for_teacher(user_of(request)).filter(pk=course.pk).exists()


class ScopedAdmin(BaseAdmin[Record]):
    """Staff see their own courses' records and no others: in lists, dropdowns and direct links alike."""

    changed_by: Literal["teacher", "staff", "nobody"] = "teacher"
    hides_archived = False  # its list leaves out archived courses' records, unless its address asks for some

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Record]:
        rows = rows_of(self.model).for_staff(user_of(request))
        if self.hides_archived and self.is_list(request) and NARROWING.isdisjoint(request.GET):
            rows = rows.current()
        return rows.order_by(*self.get_ordering(request))

    def changeable(self, request: HttpRequest, model: type[Any]) -> CourseRows[Any]:
        rows, user = rows_of(model), user_of(request)
        return rows.for_staff(user) if self.changed_by == "staff" else rows.for_teacher(user)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Record:
        """The record, with its course's time zone now in force for the request."""
        record = super().get_object(request, object_id, from_field)
        timezone.activate(course_of(record).zone)
        return record

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Record | None = None) -> bool:
        if self.changed_by == "nobody":
            return False
        # The admin asks many times in one page.
        known = request.__dict__.setdefault("changeable_courses", {})
        if self.changed_by not in known:
            known[self.changed_by] = set(self.changeable(request, Course).values_list("pk", flat=True))
        return bool(known[self.changed_by]) if obj is None else course_of(obj).pk in known[self.changed_by]

    def get_form(
        self, request: HttpRequest, obj: Record | None = None, change: bool = False, **kwargs: Any
    ) -> type[ModelForm[Record]]:
        form = super().get_form(request, obj, change, **kwargs)
        for field in form.base_fields.values():
            choices = field.queryset if isinstance(field, ModelChoiceField) else None
            if choices is not None and issubclass(choices.model, InCourse):
                allowed = self.changeable(request, choices.model)
                allowed = allowed.in_course(course_of(obj).pk) if obj else allowed
                cast("ModelChoiceField[Any]", field).queryset = choices & allowed
        return form

    def get_urls(self) -> list[URLPattern]:
        patterns = super().get_urls()
        for pattern in patterns:
            pattern.callback = _as_page(pattern.callback)
        return patterns


class ScopedFilter(admin.RelatedFieldListFilter):
    """Django's filter on a relation would name every teacher's courses, and every account."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> Any:
        if issubclass(field.related_model, InCourse):
            known = rows_of(field.related_model).for_staff(user_of(request)).current().values("pk")
        else:
            known = model_admin.get_queryset(request).values(f"{self.field_path}__pk")
        ordering = self.field_admin_ordering(field, request, model_admin)
        return field.get_choices(include_blank=False, limit_choices_to={"pk__in": known}, ordering=ordering)

    def has_output(self) -> bool:
        return bool(self.used_parameters) or super().has_output()  # or Django wouldn't apply it


admin.FieldListFilter.register(lambda field: field.remote_field, ScopedFilter, take_priority=True)


def _as_page(view: View) -> View:
    """Keep a course's time zone to this request, and show a use case's refusal as a message."""

    @wraps(view)
    def page(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with timezone.override(None):
            try:
                response = view(request, *args, **kwargs)
            except (RefusedError, ValidationError) as error:
                messages.error(request, " ".join(getattr(error, "messages", [str(error)])))
                return HttpResponseRedirect(request.get_full_path() if request.method == "POST" else "../")
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return page
