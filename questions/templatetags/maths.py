"""Markdown with $maths$, and exact points, for every page that shows a question. maths.js typesets the result."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import nh3
from django import template
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from questions.engine.sheets.sheet import PartSheet, Table, fields_in, part_letter
from questions.images.pictures import digest_in
from questions.markdown import alt_text, new_parser, plain_text

KEPT_TEXTS = 8192

register = template.Library()
register.filter(plain_text)


def _image(_: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    """Only a stored image is drawn. Any other would be a request to another site, so it shows as its link."""
    address, alt = str(tokens[index].attrs["src"]), alt_text(tokens[index])
    if digest_in(address):
        return format_html(
            '<img class="sheet-image" src="{}" alt="{}">', reverse("image", args=[address]), alt
        )
    return format_html('<a href="{}">{}</a>', address, alt or address)


_parser = new_parser()
_parser.add_render_rule("image", _image)
# The plugin's <div> would end the paragraph or label that holds it.
_parser.add_render_rule(
    "math_inline_double",
    lambda _, tokens, index, *rest: f'<span class="math block">{escape(tokens[index].content)}</span>',
)
_cleaner = nh3.Cleaner(
    allowed_classes={"span": {"math", "inline", "block"}, "div": {"math", "block"}, "img": {"sheet-image"}},
    url_schemes={"http", "https", "mailto"},
    # Following a link must not take a student off a page that they are typing on.
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


@register.filter
@lru_cache(KEPT_TEXTS)
def markdown(text: str) -> SafeString:
    """Paragraphs, lists, code and displayed maths."""
    return SafeString(_cleaner.clean(_parser.render(text)))


@register.filter
@lru_cache(KEPT_TEXTS)
def markdown_inline(text: str) -> SafeString:
    """One line, for a label or a cell."""
    return SafeString(_cleaner.clean(_parser.renderInline(text)))


@register.filter
@lru_cache(1024)  # a list of questions shows dozens
def points(value: Fraction | Decimal | int | None) -> str:
    """To two places without trailing zeros, or more where two would show 9.999 as 10 or 0.001 as 0."""
    if value is None or isinstance(value, str):  # a template's missing variable is ""
        return "–"
    exact = Fraction(value)
    places = next((n for n in range(2, 9) if round(exact, n).denominator > 1 or exact.denominator == 1), 8)
    scaled = int(abs(exact) * 10**places + Fraction(1, 2))
    return f"{'−' if exact < 0 else ''}{Decimal(scaled).scaleb(-places).normalize():f}"


register.filter(part_letter)


@register.filter
def instructions(part: PartSheet) -> list[SafeString]:
    """Each of a part's instructions once. Where they differ, each names the columns or fields that it is for."""
    table = part.table or Table((), ())
    headings = {
        field: heading
        for row in table.rows
        for heading, cell in zip(table.header, row, strict=True)
        for field in fields_in(cell)
    }
    named: dict[str, dict[str, None]] = {}
    for field in part.fields:
        named.setdefault(field.instruction, {})[headings.get(field, (field.array or field).label)] = None
    return [
        format_html("{}: {}", markdown_inline(", ".join(names)), line) if len(named) > 1 else escape(line)
        for line, names in named.items()
    ]
