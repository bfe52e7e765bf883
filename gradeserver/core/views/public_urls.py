from functools import cache

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def public_url(request: HttpRequest, path: str) -> str:
    """A link that leaves the site. With no public address, only loopback hosts get this far."""
    return settings.GRADESERVER_URL + path if settings.GRADESERVER_URL else request.build_absolute_uri(path)


@cache
def plain_path(route: str) -> str:
    """`reverse` for a route that takes nothing, where every page needs it."""
    return reverse(route)


def path_with_id(route: str, pk: int) -> str:
    """`reverse` for a route that takes one id, where a reply holds dozens."""
    before, after = _around_id(route)
    return f"{before}{pk}{after}"


@cache
def _around_id(route: str) -> tuple[str, str]:
    before, _, after = reverse(route, args=[0]).rpartition("0")
    return before, after
