"""Show a Jinja template in a Django one, so that what both kinds of page have is written once."""

from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def jinja_include(context: template.Context, name: str, **values: Any) -> SafeString:
    """It sees only these values, and the page's CSRF token."""
    values["csrf_token"] = context.get("csrf_token")
    return SafeString(render_to_string(name, values, using="jinja2"))


@register.simple_block_tag
def capture(content: str) -> SafeString:
    """`{% capture as name %}` keeps what its body renders, which is escaped already."""
    return SafeString(content)
