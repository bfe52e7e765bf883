"""A course's sections. A member's `sections` says who is in them."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Id, Resource
from gradeserver.core.assigning import assign
from grading.courses.people.sections import delete_section, save_section
from grading.models import Course, Section


class SectionSerializer(Resource[Section]):
    course = Id(source="course_id", read_only=True)

    class Meta:
        model = Section
        fields = ["id", "course", "name"]


class Sections(Listing):
    """A course's sections."""

    serializer_class = SectionSerializer

    def get_queryset(self) -> QuerySet[Section]:
        return self.to_view(Course).sections.all()

    @extend_schema(responses={201: SectionSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a section."""
        return self.reply(
            save_section(self.caller.user, Section(course=self.to_change(Course), **self.body())), 201
        )


class OneSection(Endpoint):
    serializer_class = SectionSerializer

    def patch(self, request: Request, id: int) -> Response:
        """Rename a section."""
        return self.reply(save_section(self.caller.user, assign(self.to_change(Section), self.body())))

    def delete(self, request: Request, id: int) -> Response:
        """Delete a section. Its members stay in the course."""
        delete_section(self.caller.user, self.to_change(Section))
        return Response(status=204)
