"""A dealt question, with all that its page shows. Text is Markdown with $maths$."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from typing_extensions import TypedDict

from grading.attempts.answering.answers import sheet_for
from grading.attempts.state import AttemptState
from grading.models import AttemptItem
from questions import engine
from questions.engine.sheets.sheet import (
    ArrayCell,
    Field,
    FieldKind,
    Figure,
    Given,
    Option,
    PartSheet,
    Sheet,
    Table,
    TableCell,
    fields_in,
)


class AnswerField(TypedDict):
    """A box to fill in. A `choice` takes one option's id, and `choices` takes several, joined by commas.

    A number in a vector or a matrix has an `array`: that array's name, label and shape, and its own index from 1.
    """

    name: str
    kind: FieldKind
    label: str
    spoken_label: str
    instruction: str
    options: tuple[Option, ...]
    array: ArrayCell | None


class FieldCell(TypedDict):
    field: str


class WholeArray(TypedDict):
    array: str


class Grid(TypedDict):
    """Data, or the layout of a trace. A cell is given text, or the name of the field or the array to fill in."""

    header: tuple[str, ...]
    rows: list[list[str | FieldCell | WholeArray]]


class Part(TypedDict):
    """`share` is its fraction of the question's marks."""

    name: str
    prompt: str
    share: float
    givens: tuple[Given, ...]
    fields: list[AnswerField]
    table: Grid | None
    hints: tuple[str, ...]


class QuestionSheet(TypedDict):
    """Text is Markdown with $maths$. `parameters` holds only those whose value the sheet shows."""

    title: str
    prompt: str
    parameters: Mapping[str, str]
    fields: list[str]
    givens: tuple[Given, ...]
    data: Grid | None
    figure: Figure | None
    parts: list[Part]


class DealtItem(QuestionSheet):
    """A question with one student's numbers. `tries_left` is null for no limit.

    `item` is the older name of `assignment_item`. `kept` names the fields that keep their marks from an earlier go,
    whatever is sent for them. `replaced` says that a later go has taken this one's place.
    """

    id: str
    assignment_item: str
    item: str
    max_points: float
    dropped: bool
    tries_used: int
    tries_left: int | None
    goes_left: int
    kept: list[str]
    replaced: bool


# Without hints and with them. An entry goes when `questions.versions.variants.pools` lets go of its variant.
_by_variant: list[WeakKeyDictionary[engine.Variant, QuestionSheet]] = [
    WeakKeyDictionary(),
    WeakKeyDictionary(),
]


def dealt_item(state: AttemptState, item: AttemptItem) -> DealtItem:
    return {
        "id": str(item.pk),
        "assignment_item": str(item.item_id),
        "item": str(item.item_id),
        **_members_sheet(item, state.shows_hints),
        "max_points": float(item.item.points),
        "dropped": item.item.repair == item.item.Repair.DROPPED,
        "tries_used": item.tries_used,
        "tries_left": state.tries_left(item),
        "goes_left": state.goes_left(item),
        "kept": item.kept,
        "replaced": item.replaced,
    }


def _members_sheet(item: AttemptItem, hints: bool) -> QuestionSheet:
    variant, sheet = item.posed, sheet_for(item)
    if sheet is not variant.sheet:  # its options have this member's own ids
        return question_sheet(sheet, hints)
    if (known := _by_variant[hints].get(variant)) is None:
        known = _by_variant[hints][variant] = question_sheet(sheet, hints)
    return known


def question_sheet(sheet: Sheet, hints: bool = True) -> QuestionSheet:
    return {
        "title": sheet.title,
        "prompt": sheet.prompt,
        "parameters": dict(sheet.parameters),
        "fields": [field.name for part in sheet.parts for field in part.fields],
        "givens": sheet.givens,
        "data": _grid(sheet.data),
        "figure": sheet.figure,
        "parts": [_part(part, hints) for part in sheet.parts],
    }


def key_as_latex(variant: engine.Variant, key: Mapping[str, str]) -> dict[str, str]:
    return {name: reading.latex for name, reading in variant.read(key).items() if reading.latex}


def _part(part: PartSheet, hints: bool) -> Part:
    return {
        "name": part.name,
        "prompt": part.prompt,
        "share": float(part.share),
        "givens": part.givens,
        "fields": [_field(field) for field in part.fields],
        "table": _grid(part.table),
        "hints": part.hints if hints else (),
    }


def _field(field: Field) -> AnswerField:
    return {
        "name": field.name,
        "kind": field.kind,
        "label": field.label,
        "spoken_label": field.spoken_label,
        "instruction": field.instruction,
        "options": field.options,
        "array": field.array,
    }


def _grid(table: Table | None) -> Grid | None:
    if table is None:
        return None
    return {"header": table.header, "rows": [list(map(_cell, row)) for row in table.rows]}


def _cell(cell: TableCell) -> str | FieldCell | WholeArray:
    if isinstance(cell, str):
        return cell
    field = fields_in(cell)[0]
    return WholeArray(array=field.array.name) if field.array else FieldCell(field=field.name)
