"""A list's pages."""

import re
from typing import Any

from rest_framework import pagination, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.core.views.public_urls import public_url

from .fields import ID_PATTERN


class Pages(pagination.CursorPagination):
    """Oldest first, so that a row added during a walk neither repeats nor hides another."""

    ordering = "pk"
    page_size_query_param = None

    def decode_cursor(self, request: Request) -> pagination.Cursor | None:
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            cursor = pagination.Cursor(offset=0, reverse=False, position=None)
        if cursor and (cursor.reverse or not re.fullmatch(ID_PATTERN, str(cursor.position))):
            raise serializers.ValidationError({"cursor": "Follow `next` exactly as it was given."})
        self.base_url = public_url(request, request.get_full_path())
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {"results": schema, "next": {"type": ["string", "null"], "format": "uri"}}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[Any]:
        return []  # `Filters` has them
