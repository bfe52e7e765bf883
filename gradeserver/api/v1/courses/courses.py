"""Courses."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import ANY_SCOPE, Endpoint, Listing
from gradeserver.api.base.fields import Body, Resource
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from gradeserver.core.assigning import assign
from gradeserver.core.views.public_urls import public_url
from grading.courses.copying import MOST_DAYS, copy_course
from grading.courses.deleting import delete_course
from grading.courses.editing import change_course, set_join_link
from grading.courses.syncing import require_free_id, sync_course
from grading.models import Course


class Origins(serializers.ListField):
    """A list outside, and one to a line inside."""

    child = serializers.CharField(max_length=300)

    def run_validation(self, data: Any = empty) -> Any:
        return "\n".join(super().run_validation(data))

    def to_representation(self, data: Any) -> list[str]:
        return list(data.split())


class CourseSerializer(Resource[Course]):
    frame_origins = Origins(
        required=False,
        max_length=20,
        help_text="The sites that may show a launched student's pages in a frame, such as https://app.example.com.",
    )

    class Meta:
        model = Course
        fields = ["id", "title", "time_zone", "external_id", "frame_origins", "archived", "created_at"]


class CopySerializer(Body):
    title = serializers.CharField(max_length=200)
    days = serializers.IntegerField(
        min_value=-MOST_DAYS, max_value=MOST_DAYS, help_text="Every date moves by this."
    )


class JoinLink(TypedDict):
    """Where students join the course by themselves. It is null while that is off."""

    url: str | None


class CourseFilters(Filters):
    paths = {"self": ""}
    searched = ["title"]
    archived = serializers.BooleanField(default=False, help_text="List the archived ones instead.")


class Courses(Listing):
    """The caller's courses."""

    reads = ANY_SCOPE
    serializer_class, filters = CourseSerializer, CourseFilters

    def get_queryset(self) -> QuerySet[Course]:
        return self.caller.courses()

    @extend_schema(responses={200: CourseSerializer, 201: CourseSerializer})
    def post(self, request: Request) -> Response:
        """Create a course. The caller, an administrator or an invited teacher, becomes its teacher.

        If one of the caller's courses has this `external_id`, that one is updated, and the reply is 200.
        """
        self.caller.require_unlimited()
        course, is_new = sync_course(self.caller.user, **self.body())
        return self.reply(course, 201 if is_new else 200)


class OneCourse(Endpoint):
    reads = ANY_SCOPE
    serializer_class = CourseSerializer

    def get(self, request: Request, id: int) -> Response:
        """A course."""
        return self.reply(self.find(self.caller.courses()))

    def patch(self, request: Request, id: int) -> Response:
        """Change a course's settings. Set `archived` to archive or restore it."""
        course, changes = self.to_change(Course), self.body()
        with transaction.atomic():
            if changes.get("external_id", course.external_id) != course.external_id:
                require_free_id(self.caller.user, changes["external_id"])
            return self.reply(change_course(self.caller.user, assign(course, changes)))

    def delete(self, request: Request, id: int) -> Response:
        """Delete a course in which no student has work. Any other gets a 409, and can be archived."""
        course = self.to_change(Course)
        self.caller.require_unlimited()
        delete_course(self.caller.user, course)
        return Response(status=204)


class CopyCourse(Endpoint):
    serializer_class, heavy_methods = CourseSerializer, ("POST",)

    @extend_schema(request=CopySerializer, responses={201: CourseSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Copy a course to next term. Its assignments come unpublished, with fresh numbers and no students."""
        course = self.to_change(Course)
        self.caller.require_unlimited()
        return self.reply(copy_course(self.caller.user, course, **self.body(CopySerializer)), 201)


@extend_schema(responses={200: JoinLink})
class CourseJoinLink(Endpoint):
    post_has_body = False
    reads = (Scope.MANAGE,)

    def get(self, request: Request, id: int) -> Response:
        """A course's join link."""
        code = self.to_change(Course).join_code
        return Response(JoinLink(url=public_url(request, reverse("join", args=[code])) if code else None))

    def post(self, request: Request, id: int) -> Response:
        """Make a new join link. The old one stops working."""
        set_join_link(self.caller.user, self.to_change(Course), on=True)
        return self.get(request, id)

    def delete(self, request: Request, id: int) -> Response:
        """Switch the join link off."""
        set_join_link(self.caller.user, self.to_change(Course), on=False)
        return self.get(request, id)
