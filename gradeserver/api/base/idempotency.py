"""`Idempotency-Key`: a call that is sent again gets its first reply, and does nothing more."""

import hashlib
import json
from collections.abc import Callable

import pydantic_core
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from rest_framework.request import Request
from rest_framework.response import Response

from gradeserver.core.errors import RefusedError
from gradeserver.forms.resending.once import KeyReusedError, StillRunningError, once

HEADER = "Idempotency-Key"
LONGEST_KEY = 255


def key_of(request: Request) -> str:
    key: str = request.META.get("HTTP_IDEMPOTENCY_KEY", "")
    if len(key) > LONGEST_KEY or "\0" in key:
        raise ValidationError({HEADER: f"Give text of at most {LONGEST_KEY} characters."})
    return key


def reply_once(request: Request, call: Callable[[], Response]) -> Response:
    def act() -> tuple[int, object]:
        response = call()
        return response.status_code, pydantic_core.to_jsonable_python(response.data, inf_nan_mode="null")

    # The token's text keeps callers' keys apart, and is the secret that the stored reply is encrypted with.
    token = request.META["HTTP_AUTHORIZATION"].split()[-1]
    try:
        (status, data), is_repeat = once(f"{token} {request.path} {key_of(request)}", _content(request), act)
    except KeyReusedError as error:
        reason = "with another body" if error.outcome else "by a call that was cut short. See what it made"
        raise RefusedError("key_reused", f"This key was already used {reason}.") from None
    except StillRunningError:
        raise RefusedError("in_progress", "The first call with this key is still running.") from None
    return Response(data, status, headers={"Idempotent-Replayed": "true"} if is_repeat else None)


def _content(request: Request) -> str:
    body = request.data
    return json.dumps(
        dict(body.lists()) if isinstance(body, QueryDict) else body, sort_keys=True, default=_digest
    )


def _digest(upload: UploadedFile[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    return digest.hexdigest()
