"""Find the record that an address names, among those of the user's courses."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from gradeserver.core.views.base_admin import user_of
from grading.admin.scoped import course_of, teaches
from grading.models import Course, Membership
from grading.models.access import Record, rows_of


def find(request: HttpRequest, model: type[Record], pk: int | str, teachers_only: bool = False) -> Record:
    """A record of one of the user's courses, whose time zone is then in force for the request."""
    if not str(pk).isdecimal() or len(str(pk)) > 18:
        raise Http404
    record = get_object_or_404(rows_of(model).for_staff(user_of(request)), pk=pk)
    course = course_of(record)
    if teachers_only and not teaches(request, course):
        raise PermissionDenied("Only the course's teachers can do this.")
    timezone.activate(course.zone)
    return record


def find_student(request: HttpRequest, pk: int | str, course: Course | None = None) -> Membership:
    member = find(request, Membership, pk)
    if not member.is_student or (course and member.course_id != course.pk):
        raise Http404
    return member
