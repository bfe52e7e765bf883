"""Quicker stand-ins for `include` and `url`, for the pages that a whole class opens at once."""

from collections.abc import Hashable

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from gradeserver.core.views.public_urls import path_with_id, plain_path

MOST_CACHED = 4096
LONGEST_CACHED = 3000  # characters. Keeping essays would let one student fill the memory

register = template.Library()
_pieces: dict[Hashable, SafeString] = {}


@register.simple_tag
def cached_include(name: str, **values: Hashable) -> SafeString:
    """The template sees only these immutable values, so equal ones give the same text, whoever asks."""
    key = (name, *values.items())
    if (html := _pieces.get(key)) is None:
        html = render_to_string(name, values)
        if len(_pieces) >= MOST_CACHED:
            _pieces.clear()
        if len(html) <= LONGEST_CACHED:
            _pieces[key] = html
    return html


@register.simple_tag
def cached_url(route: str, pk: int | None = None) -> str:
    return plain_path(route) if pk is None else path_with_id(route, pk)
