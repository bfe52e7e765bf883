"""Import a class list."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import Endpoint
from gradeserver.api.base.fields import Body
from grading.courses.roster import MOST_BYTES, import_roster
from grading.models import Course


class RosterProblem(TypedDict):
    row: int
    message: str


class RosterReport(TypedDict):
    """Counts of students. With any problem, or in a dry run, they say what would happen and `saved` is false."""

    saved: bool
    added: int
    updated: int
    unchanged: int
    dropped: int
    problems: list[RosterProblem]


class RosterSerializer(Body):
    file = serializers.FileField(help_text="A class list or gradebook, as a spreadsheet or an LMS saves it.")
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would happen.")
    drop_missing = serializers.BooleanField(default=False, help_text="Drop students who aren't in the file.")
    confirmed = serializers.BooleanField(
        default=False, help_text="Where another teacher's course has a username, it is the same person."
    )
    leave_out = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="The usernames, emails or student IDs of rows to skip, such as those of staff.",
    )


class Roster(Endpoint):
    parser_classes = [MultiPartParser]
    heavy_methods = ("POST",)

    @extend_schema(request=RosterSerializer, responses=RosterReport)
    def post(self, request: Request, id: int) -> Response:
        """Import a class list. Importing it again changes nothing."""
        course, body = self.to_change(Course), self.body(RosterSerializer)
        report = import_roster(self.caller.user, course, body.pop("file").read(MOST_BYTES + 1), **body)
        return Response(
            RosterReport(
                saved=not (report.problems or body["dry_run"]),
                added=report.added,
                updated=report.updated,
                unchanged=report.unchanged,
                dropped=report.dropped,
                problems=[{"row": each.row, "message": each.message} for each in report.problems],
            )
        )
