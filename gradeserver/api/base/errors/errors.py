"""The one error format, whatever refused the call."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.core import exceptions as django_errors
from django.db import InterfaceError, OperationalError
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response

from gradeserver.core.errors import RefusedError
from questions.engine.errors import QuestionError

WHOLE_BODY = ("non_field_errors", django_errors.NON_FIELD_ERRORS)
MOST_FIELDS_IN_MESSAGE = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Error:
    """`code` is for programs and `message` for people. In a 400, `fields` holds each faulty field's problems."""

    code: str
    message: str
    fields: dict[str, list[str]] = field(default_factory=dict)


NOT_FOUND = Error("not_found", "There is no such thing, or you may not see it.")


class LengthRequiredError(exceptions.APIException):
    status_code, default_code = 411, "length_required"
    default_detail = "Send the body with a Content-Length header, not in chunks."


class TooLargeError(exceptions.APIException):
    status_code, default_code = 413, "too_large"

    def __init__(self, limit: int) -> None:
        super().__init__(f"The body can have at most {limit:,} bytes.")


def error_reply(error: Exception, context: Mapping[str, Any]) -> Response:
    match error:
        case django_errors.ValidationError():
            return _invalid(error.message_dict if hasattr(error, "error_dict") else error.messages)
        case exceptions.ValidationError():
            return _invalid(error.detail)
        case QuestionError():
            return _invalid_fields((f"spec.{each.key}".rstrip("."), each.cause) for each in error.faults)
        case RefusedError():
            return Response(Error(error.code, str(error)), 409)
        case Http404():
            return Response(NOT_FOUND, 404)
        case django_errors.PermissionDenied():
            return Response(Error("permission_denied", str(error) or "You may not do this."), 403)
        case django_errors.RequestDataTooBig():
            return error_reply(TooLargeError(settings.DATA_UPLOAD_MAX_MEMORY_SIZE), context)
        case django_errors.SuspiciousOperation():
            return Response(Error("bad_request", str(error)), 400)
        case exceptions.APIException():
            return Response(
                Error(str(error.get_codes()), str(error.detail)), error.status_code, headers=_headers(error)
            )
    logger.error("%s %s failed", context["request"].method, context["request"].path, exc_info=error)
    if isinstance(error, OperationalError | InterfaceError):
        return Response(
            Error("unavailable", "The database isn't answering."), 503, headers={"Retry-After": "1"}
        )
    return Response(Error("server_error", "The server failed; its log says where."), 500)


def _headers(error: exceptions.APIException) -> dict[str, str]:
    known = {
        "WWW-Authenticate": getattr(error, "auth_header", None),
        "Retry-After": getattr(error, "wait", None),
    }
    return {name: str(value) for name, value in known.items() if value}


def _invalid(detail: Any) -> Response:
    return _invalid_fields(_flatten(detail, ()))


def _invalid_fields(faults: Iterable[tuple[str, str]]) -> Response:
    fields: dict[str, list[str]] = {}
    for name, message in faults:
        fields.setdefault(name, []).append(message)
    general = fields.pop("", [])
    named = [f"{name}: {messages[0]}" for name, messages in fields.items()][:MOST_FIELDS_IN_MESSAGE]
    return Response(Error("invalid", " ".join([*general, *named]), fields), 400)


def _flatten(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each message with its field's dotted name, such as `items.0.points`."""
    if isinstance(detail, Mapping):
        for name, inner in detail.items():
            yield from _flatten(inner, path if name in WHOLE_BODY else (*path, str(name)))
    elif isinstance(detail, list):
        for place, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(place)))
    else:
        yield ".".join(path), str(detail)
