"""Students' pages are Jinja templates, which render several times as fast as Django's. Escaping is on."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template import defaultfilters
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.formats import localize
from django.utils.safestring import SafeString
from jinja2 import ChainableUndefined, Environment
from markupsafe import Markup

from gradeserver.core.views.public_urls import path_with_id, plain_path
from gradeserver.operations.templatetags.demo_tour import demo_tour
from questions.engine.plotting.layout import figures
from questions.engine.sheets.sheet import part_letter
from questions.markdown import plain_text
from questions.templatetags import grids, maths

from . import wording

FILTERS: list[Callable[..., object]] = [
    *(defaultfilters.capfirst, defaultfilters.pluralize, defaultfilters.yesno, localize),
    *(maths.markdown, maths.markdown_inline, maths.points, maths.instructions, plain_text, part_letter),
    *(grids.grids, grids.has_arrays, grids.tally, grids.messages),
    *(wording.moment, wording.exact_moment, wording.duration, wording.percent, wording.topic_name),
    *(wording.svg, wording.has_losses, wording.step_rows, figures),
]


def environment(**options: Any) -> Environment:
    """As in Django's templates, a missing value is false and prints nothing."""
    options.update(undefined=ChainableUndefined, keep_trailing_newline=True)
    jinja = Environment(**options)
    jinja.filters |= {function.__name__: function for function in FILTERS}
    jinja.globals.update(
        url=url,
        static=cache(static),
        django_template=django_template,
        fixed_django_template=cache(django_template),
        draw_grid=grids.grid_html,
        draw_named_grid=grids.named_grid_html,
        demo_tour=demo_tour,
    )
    return jinja


def page_context(request: HttpRequest) -> dict[str, Any]:
    """Every page has a form, and all of its forms share one token."""
    token = get_token(request)
    return {
        "user": request.user,
        "messages": get_messages(request),
        "csrf_token": token,
        "csrf_input": Markup('<input type="hidden" name="csrfmiddlewaretoken" value="{}">').format(token),
    }


def url(route: str, pk: int | None = None) -> str:
    return plain_path(route) if pk is None else path_with_id(route, pk)


def django_template(name: str, **values: object) -> SafeString:
    """For a piece that teachers' pages show too. It sees only these values."""
    return render_to_string(name, values, using="django")


def jinja_template(name: str, **values: object) -> SafeString:
    return SafeString(render_to_string(name, values, using="jinja2"))
