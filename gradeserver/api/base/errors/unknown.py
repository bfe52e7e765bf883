"""An address under /api/ that no call has."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt

from .errors import NOT_FOUND


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    if not request.path_info.endswith("/") and resolve(f"{request.path_info}/").func is not unknown:
        # Unlike Django's own redirect, a 308 keeps the method and the body.
        return HttpResponsePermanentRedirect(
            request.get_full_path(force_append_slash=True), preserve_request=True
        )
    return JsonResponse(asdict(NOT_FOUND), status=404)
