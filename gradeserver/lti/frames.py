from collections.abc import Callable

from django.http import HttpRequest, HttpResponse


def frame_middleware(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    return view
