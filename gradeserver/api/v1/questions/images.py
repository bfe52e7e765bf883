"""The images that questions show."""

from typing import Any

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.api.base.endpoint import ANY_SCOPE, Endpoint
from gradeserver.api.base.fields import Body
from gradeserver.api.models import Scope
from grading.attempts.secrecy.images import shows_image
from grading.models import AttemptItem
from questions.images.storing import image_response, upload_image

from .questions import Authoring


class UploadedImage(TypedDict):
    """A question shows it with `![alt text](name)`."""

    name: str


class ImageSerializer(Body):
    file = serializers.FileField(help_text="A PNG, JPEG, GIF or WebP image.")


class Images(Authoring):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImageSerializer, responses={201: UploadedImage})
    def post(self, request: Request) -> Response:
        """Upload an image. It is kept for a week, or for good once a saved question shows it."""
        if not self.caller.is_teacher:
            raise PermissionDenied("Only a teacher can upload an image.")
        return Response(UploadedImage(name=upload_image(self.body(ImageSerializer)["file"])), 201)


class OneImage(Endpoint):
    reads = ANY_SCOPE

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str) -> Any:
        """An image that a text names. A student gets it only once they may read that text."""
        is_author = Scope.MANAGE in self.caller.scopes and self.caller.is_teacher
        if not is_author and not shows_image(self.caller.work_to_list(AttemptItem), name):
            raise Http404
        return image_response(request, name)
