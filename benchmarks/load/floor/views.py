import hashlib

from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from .models import Key, Row


@api_view(["POST"])
def insert(request: Request) -> Response:
    key = Key.objects.get(digest=hashlib.sha256(request.headers["Authorization"].encode()).hexdigest())
    return Response({"id": Row.objects.create(key=key, answers=request.data["answers"]).pk}, status=202)


urlpatterns = [path("", insert)]
