"""Courses and their sections."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from grading.courses import create_course
from grading.models import Course

from ..endpoint import ANY_SCOPE, Endpoint, Listing
from ..fields import Resource
from ..paging import Filters


class CourseSerializer(Resource[Course]):
    class Meta:
        model = Course
        fields = ["id", "title", "time_zone", "created_at"]


class CourseFilters(Filters):
    search = serializers.CharField(required=False, source="title__icontains", help_text="Part of the title.")


class Courses(Listing):
    """The caller's courses."""

    reads = ANY_SCOPE
    serializer_class, filters = CourseSerializer, CourseFilters

    def get_queryset(self) -> QuerySet[Course]:
        return self.caller.courses()

    @extend_schema(responses={201: CourseSerializer})
    def post(self, request: Request) -> Response:
        """Create a course. The caller, an administrator or an invited teacher, becomes its teacher."""
        self.caller.require_unlimited()
        return self.reply(create_course(self.caller.user, Course(**self.body())), 201)


class OneCourse(Endpoint):
    reads = ANY_SCOPE
    serializer_class = CourseSerializer

    def get(self, request: Request, id: int) -> Response:
        """A course."""
        return self.reply(self.find(self.caller.courses()))
