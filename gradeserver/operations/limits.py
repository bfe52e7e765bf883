from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def upload_limit_middleware(view: View) -> View:
    """Refuse a large body unread. Django limits forms, but would spool any size of file to disk first."""

    def limited(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_SIZE and not request.path.startswith("/api/"):
            text = f"That is too large: an upload can be at most {settings.MAX_UPLOAD_SIZE >> 20} MB.\n"
            return HttpResponse(text, status=413, content_type="text/plain")
        return view(request)

    return limited
