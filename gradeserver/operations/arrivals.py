"""Note when each request arrives, before it waits its turn. Then no queue can make an answer late."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.http import HttpRequest
from django.utils import timezone

WORKING_THREADS = 4  # each holds a database connection
MOST_WAITING = 1000  # in one process. Any more wait in the web server, and are stamped as there is room
LARGEST_STAMPED_BODY = 128 * 1024  # it waits in memory
_STAMP = "gradeserver.arrived_at"


def queued(site: WSGIApplication) -> WSGIApplication:
    """The server gives each request a thread that only waits. A few others do the work, in order of arrival."""
    workers = ThreadPoolExecutor(WORKING_THREADS, "requests")

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = environ.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) <= LARGEST_STAMPED_BODY:
            # The body comes first, or a student could open a request in time and finish it at leisure.
            environ["wsgi.input"] = BytesIO(environ["wsgi.input"].read(int(length)))
            environ[_STAMP] = timezone.now()
        return workers.submit(site, environ, start_response).result()

    return application


def arrival_of(request: HttpRequest) -> datetime | None:
    """None if it wasn't stamped, and so counts from when it is handled."""
    return request.META.get(_STAMP)
