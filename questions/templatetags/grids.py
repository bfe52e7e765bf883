"""Lay the fields of a vector or a matrix out as one, on every page that lists fields or answers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from questions.engine.answers.results import Result, Status
from questions.engine.sheets.sheet import ArrayCell, Field, PartSheet

from .maths import markdown_inline

register = template.Library()


class AboutField(Protocol):
    """Such as a box, an answer or a key."""

    @property
    def field(self) -> Field: ...


Item = Field | AboutField


@dataclass(frozen=True, slots=True)
class Grid:
    """The items of one array, or one item that stands alone."""

    items: tuple[Item, ...]

    @property
    def first(self) -> Item:
        return self.items[0]

    @property
    def array(self) -> ArrayCell | None:
        return _field(self.first).array

    @property
    def label(self) -> str:
        return (self.array or _field(self.first)).label

    @property
    def spoken_label(self) -> str:
        return (self.array or _field(self.first)).spoken_label

    @property
    def rows(self) -> list[list[Item | None]]:
        """A vector is a column. None stands where an array lacks an item."""
        height, width = (*(self.array.shape if self.array else ()), 1, 1)[:2]
        rows: list[list[Item | None]] = [[None] * width for _ in range(height)]
        for item in self.items:
            row, column = (*(cell.index if (cell := _field(item).array) else ()), 1, 1)[:2]
            rows[row - 1][column - 1] = item
        return rows


def _field(item: Item) -> Field:
    return item if isinstance(item, Field) else item.field


def grid_html(grid: Grid, caller: Callable[[Item], str]) -> SafeString:
    """In brackets if it is an array. `caller` gives each item's HTML, as the body of Jinja's `call` does."""
    attributes = 'class="sheet-grid"'
    if array := grid.array:
        size = " by ".join(map(str, array.shape)) if len(array.shape) > 1 else f"{array.shape[0]} entries"
        label = escape(f"{grid.spoken_label}, {size}")
        attributes = f'class="sheet-grid sheet-array" role="group" aria-label="{label}"'
    rows = ("".join(f"<span>{caller(item) if item else ''}</span>" for item in row) for row in grid.rows)
    return SafeString(f"<span {attributes}>{''.join(f'<span>{row}</span>' for row in rows)}</span>")


def named_grid_html(grid: Grid, caller: Callable[[Item], str]) -> SafeString:
    return SafeString(
        f'<div class="sheet-named-grid"><span aria-hidden="true">{markdown_inline(grid.label)} =</span>'
        f'<div class="sheet-scroll">{grid_html(grid, caller)}</div></div>'
    )


@register.simple_tag(takes_context=True)
def draw_grid(context: template.Context, grid: Grid, cell: str, named: bool = False) -> SafeString:
    """The template `cell` shows each `item`."""

    def draw_cell(item: Item) -> str:
        with context.push(item=item):
            return piece.render(context)

    piece = template.Engine.get_default().get_template(cell)
    return (named_grid_html if named else grid_html)(grid, draw_cell)


@register.filter
def grids(items: Iterable[Item]) -> list[Grid]:
    groups = groupby(items, lambda item: (_field(item).array or _field(item)).name)
    return [Grid(tuple(group)) for _, group in groups]


@register.filter
def has_arrays(part: PartSheet) -> bool:
    return any(field.array for field in part.fields)


def _results(grid: Grid) -> list[Result]:
    return [result for item in grid.items if (result := getattr(item, "result", None))]


@register.filter
def credited_cells(grid: Grid) -> int:
    return sum(result.credit == 1 for result in _results(grid))


@register.filter
def tally(grid: Grid) -> str:
    """Such as "1 of 4 right, 2 carried forward"."""
    carried = sum(result.status == Status.FOLLOW_THROUGH for result in _results(grid))
    right = f"{credited_cells(grid) - carried} of {len(grid.items)} right"
    return f"{right}, {carried} carried forward" if carried else right


@register.filter
def messages(grid: Grid) -> list[str]:
    """What its verdicts say, once each."""
    return list(dict.fromkeys(result.message for result in _results(grid) if result.message))
