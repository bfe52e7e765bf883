"""Files of marks, for a spreadsheet or an LMS's grade import."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.api.base.endpoint import Endpoint
from gradeserver.api.base.fields import Id, Reference, Resource
from gradeserver.api.models import Scope
from gradeserver.core.views.downloads import download
from grading.models import Course, Export, Section
from grading.reports.exports.exporting import CONTENT_TYPES, file_of, queue_export


class ExportSerializer(Resource[Export]):
    course = Id(source="course_id", read_only=True)
    section = Reference(lambda caller: caller.staffed(Section), required=False, allow_null=True)
    headings = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Only these assignments, by id, each with its column's heading in the LMS or an empty one.",
    )

    class Meta:
        model = Export
        fields = [
            "id",
            "course",
            "layout",
            "file_type",
            "section",
            "headings",
            "state",
            "students",
            "written",
        ]
        read_only_fields = ["state", "students", "written"]


class Exporting(Endpoint):
    reads = writes = (Scope.READ,)
    serializer_class = ExportSerializer


class Exports(Exporting):
    heavy_methods = ("POST",)

    @extend_schema(responses={201: ExportSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Have a worker export a course's marks. A course keeps its ten newest exports."""
        return self.reply(queue_export(Export(course=self.to_view(Course), **self.body())), 201)


class OneExport(Exporting):
    def get(self, request: Request, id: int) -> Response:
        """An export's state. Once it is `ready`, fetch its `file/`."""
        return self.reply(self.find(self.caller.staffed(Export).defer("content")))


class ExportFile(Exporting):
    @extend_schema(
        responses={(200, kind.split(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()}
    )
    def get(self, request: Request, id: int) -> Any:
        """An export's file."""
        return download(*file_of(self.to_view(Export)))
