"""What the pages about a class's work share: finding a record, paging, and showing a use case's faults."""

from io import BytesIO
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from grading.admin.scoped import course_of, user_of
from grading.models import Course, Membership
from grading.models.access import InCourse, rows_of
from grading.reports.exports.exporting import File

PAGE_SIZE = 50

Record = TypeVar("Record", bound=InCourse)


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


def teaches(request: HttpRequest, course: Course) -> bool:
    return Course.objects.for_teacher(user_of(request)).filter(pk=course.pk).exists()


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def posted(request: HttpRequest) -> Any:
    """A form's data: None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def download(file: File) -> Any:
    return FileResponse(
        BytesIO(file.content), as_attachment=True, filename=file.name, content_type=file.content_type
    )
