import os
import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.template import engines
from django.urls import get_resolver

from .background.processes import collect_garbage_less, end_with_parent
from .background.waking import start_waking
from .operations.backups.serving_lock import hold_while_serving
from .operations.serving.arrivals import queued

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gradeserver.settings")
end_with_parent()
if connection.vendor == "sqlite":
    # REST framework imports psycopg if it can, which takes 9 MB. This is Python's way to mark a module as absent.
    sys.modules.setdefault("psycopg", None)  # type: ignore[arg-type]
site = queued(get_wsgi_application())
hold_while_serving()
start_waking()
get_resolver().check()  # imports every view now, so that no student's request waits for it
for name in (jinja := engines["jinja2"]).env.list_templates():  # type: ignore[attr-defined]
    jinja.get_template(name)  # which compiles it, likewise
collect_garbage_less()
# After each query, a request waits this long for a thread that is computing. Python's 5 ms adds up to a stall.
sys.setswitchinterval(0.0005)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if settings.GRADESERVER_URL.startswith("https:"):
        # A proxy that sends no X-Forwarded-Proto would otherwise be redirected to itself for ever.
        environ["wsgi.url_scheme"] = "https"
    return site(environ, start_response)
