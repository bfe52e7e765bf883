"""The addresses of the gradebook and of the pages that it leads to."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from gradeserver.core.views.base_admin import View, user_of
from grading.admin.scoped import ScopedAdmin
from grading.models import Attempt, Course

from . import exports, student, term_end, whole_class

PAGES: dict[str, tuple[str, View]] = {
    "gradebook": ("course/<int:course_id>/", whole_class.gradebook),
    "mistakes": ("course/<int:course_id>/mistakes/", whole_class.mistakes),
    "export": ("course/<int:course_id>/export/", exports.export),
    "copy": ("course/<int:course_id>/copy/", term_end.copy),
    "results": ("assignment/<int:assignment_id>/", whole_class.results),
    "statistics": ("assignment/<int:assignment_id>/statistics/", whole_class.statistics),
    "work": ("assignment/<int:assignment_id>/student/<int:member_id>/", student.work),
    "override": ("assignment/<int:assignment_id>/student/<int:member_id>/override/", student.override),
    "dealt": ("question/<int:item_id>/", student.dealt),
    "student": ("student/<int:member_id>/", student.student),
    "data": ("student/<int:member_id>/data/", term_end.data),
    "erase": ("student/<int:member_id>/erase/", term_end.erase),
}


@admin.register(Attempt)
class AttemptAdmin(ScopedAdmin[Attempt]):
    changed_by = "nobody"

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # a course's own page leads here

    def pages(self) -> dict[str, tuple[str, View]]:
        return {name: (route, partial(view, self)) for name, (route, view) in PAGES.items()}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        courses = Course.objects.for_staff(user_of(request)).current().order_by("-pk")
        return self.page(request, "admin/class_work/gradebooks.html", "Gradebooks", courses=courses)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        attempt = self.get_object(request, object_id)
        return redirect(student.work_url(attempt.assignment, attempt.member))
