"""Send a student straight in to an assignment."""

from datetime import datetime

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.access.launches import make_launch
from gradeserver.core.views.public_urls import public_url

from .attempts import StudentSerializer, Working


class LaunchLink(TypedDict):
    """Send the student's browser to `url`, or put it in a frame on one of the course's `frame_origins`."""

    url: str
    expires_at: datetime


class Launches(Working):
    @extend_schema(request=StudentSerializer, responses={201: LaunchLink})
    def post(self, request: Request, id: int) -> Response:
        """Make an address that signs a student in to this assignment, once. The session reaches only this course."""
        attempt = self.attempt_by(self.body(StudentSerializer).get("student"))
        launch, path = make_launch(self.caller, attempt.assignment, attempt.member)
        return Response(LaunchLink(url=public_url(request, path), expires_at=launch.expires_at), 201)
