"""A sheet's parts as a form: each field with its text, how that was read, and its last verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.safestring import SafeString

from gradeserver.web.rendering.environment import jinja_template
from grading.attempts.answering.boxes import Edit
from grading.attempts.answering.review import Receipt
from questions.engine import MISTAKES
from questions.engine.answers.results import Reading, Result, Status
from questions.engine.sheets.boxes.pasting import with_arrays_spread
from questions.engine.sheets.sheet import Field, Figure, Given, PartSheet, Sheet, Table, fields_in
from questions.templatetags.grids import Grid

KEPT_PIECES = 4096
# Each status as a student reads it, and the class that colours it.
VERDICTS = {
    Status.CORRECT: ("Right", "success"),
    Status.FOLLOW_THROUGH: ("Carried forward", "info"),
    Status.INCORRECT: ("Wrong", "error"),
    Status.INVALID: ("Unreadable", "error"),
    Status.BLANK: ("Left blank", "warning"),
    Status.AWAITING_STAFF: ("With your teacher", "waiting"),
}


@dataclass(frozen=True, slots=True)
class Box:
    """One field on the page."""

    field: Field
    text: str = ""
    reading: Reading | None = None
    result: Result | None = None
    marked_text: str = ""  # the text that `result` judged
    repeats: bool = False  # an earlier cell of its table or array has the same message
    alike: int = 0  # how many later cells do

    @property
    def id(self) -> str:
        return f"field-{self.field.name}"

    @property
    def picked(self) -> list[str]:
        return self.text.split(",")

    @property
    def is_edited(self) -> bool:
        return self.result is not None and self.text != self.marked_text

    @property
    def verdict(self) -> tuple[str, str] | None:
        if self.result is None:
            return None
        partly = self.result.status == Status.INCORRECT and self.result.part_credit
        return ("Partly right", "warning") if partly else VERDICTS[self.result.status]

    @property
    def mistakes(self) -> list[str]:
        codes = self.result.mistakes if self.result else ()
        return [MISTAKES[code].label for code in codes if code in MISTAKES]

    @property
    def marked_options(self) -> list[str]:
        return [option.text for option in self.field.options if option.id in self.marked_text.split(",")]


@dataclass(frozen=True)
class Manner:
    points: Decimal | None  # the whole question's, where it has any
    locked: bool
    hints: bool
    clearable: bool  # a radio button can't be unticked, and a guess may cost marks
    kept: tuple[str, ...] = ()  # fields that keep an earlier go's mark, and take no answer


class EditForm(forms.Form):
    """The hidden fields with which a page describes its `Edit`."""

    prefix = "form"

    key = forms.CharField(required=False, max_length=64)
    number = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    shown = forms.JSONField(required=False)
    delayed = forms.BooleanField(required=False)

    def clean_shown(self) -> dict[str, str]:
        shown = self.cleaned_data["shown"] or {}
        if not isinstance(shown, dict) or not all(isinstance(text, str) for text in shown.values()):
            raise forms.ValidationError("Give each field's text.")
        return shown


def posted_answers(sheet: Sheet, posted: QueryDict) -> tuple[dict[str, str], Edit]:
    """The text of the fields that were sent, and where it comes from.

    A browser ends lines with CR LF. It sends nothing for an unticked choice, which is known by having been shown.
    """
    form = EditForm(posted)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    given = form.cleaned_data
    edit = Edit(given["key"], given["number"] or 0, given["shown"], given["delayed"])
    typed = {
        field.name: ",".join(posted.getlist(field.name))
        if field.options
        else posted.get(field.name, "").replace("\r\n", "\n")
        for part in sheet.parts
        for field in part.fields
        if field.name in posted or (field.options and field.name in edit.shown)
    }
    # A script numbers its edits, and has already spread out any array that was pasted into one cell.
    return (with_arrays_spread(sheet, typed) if given["number"] is None else typed), edit


def boxes_for(
    sheet: Sheet, answers: Mapping[str, str], readings: Mapping[str, Reading], receipt: Receipt | None
) -> list[tuple[Box, ...]]:
    results = receipt.verdict.results if receipt and receipt.verdict else {}
    return marked_boxes(sheet, answers, readings, results, receipt.answers if receipt else {})


def marked_boxes(
    sheet: Sheet,
    answers: Mapping[str, str],
    readings: Mapping[str, Reading],
    results: Mapping[str, Result],
    marked: Mapping[str, str],
) -> list[tuple[Box, ...]]:
    """Part by part. `marked` is the text that `results` judged."""
    return [
        tuple(
            Box(
                field,
                answers.get(field.name, ""),
                readings.get(field.name),
                results.get(field.name),
                marked.get(field.name, ""),
            )
            for field in part.fields
        )
        for part in sheet.parts
    ]


def readings_html(sheet: Sheet, readings: Mapping[str, Reading]) -> dict[str, str]:
    boxes = chain.from_iterable(boxes_for(sheet, {}, readings, None))
    return {
        box.field.name: jinja_template("web/question/reading.html", box=box) for box in boxes if box.reading
    }


def statement_html(sheet: Sheet) -> SafeString:
    return _statement_html(sheet.prompt, sheet.givens, sheet.data, sheet.figure)


def parts_html(sheet: Sheet, boxes: list[tuple[Box, ...]], manner: Manner) -> list[SafeString]:
    """A class shares its variants, and mostly its answers too, so the same pieces are asked for again and again."""
    several = len(sheet.parts) > 1
    return [
        (_kept_part_html if _is_short(its_boxes) else _part_html)(
            part, index if several else None, its_boxes, manner
        )
        for index, (part, its_boxes) in enumerate(zip(sheet.parts, boxes, strict=True))
    ]


@lru_cache(KEPT_PIECES)
def _statement_html(
    prompt: str, givens: tuple[Given, ...], data: Table | None, figure: Figure | None
) -> SafeString:
    stated = {"prompt": prompt, "givens": givens, "data": data, "figure": figure}
    return jinja_template("questions/statement.html", sheet=stated)


def _part_html(part: PartSheet, index: int | None, boxes: tuple[Box, ...], manner: Manner) -> SafeString:
    by_name = {box.field.name: box for box in boxes}
    rows = [
        [
            Grid(tuple(by_name[field.name] for field in fields_in(cell))) if fields_in(cell) else cell
            for cell in row
        ]
        for row in (part.table.rows if part.table else ())
    ]
    if part.table or any(box.field.array for box in boxes):
        boxes = _with_repeats(boxes)
    context = {"part": part, "index": index, "boxes": boxes, "rows": rows, **vars(manner)}
    context["worth"] = manner.points and Fraction(manner.points) * part.share
    return jinja_template("web/question/part.html", **context)


_kept_part_html = lru_cache(KEPT_PIECES)(_part_html)


def _with_repeats(cells: tuple[Box, ...]) -> tuple[Box, ...]:
    """One slip often spoils many cells, and is explained only at the first."""
    said = [
        (cell.verdict, cell.result.message, cell.result.reveal)
        if cell.result and cell.result.message
        else None
        for cell in cells
    ]
    return tuple(
        replace(cell, repeats=words in said[:place], alike=said[place + 1 :].count(words)) if words else cell
        for place, (cell, words) in enumerate(zip(cells, said, strict=True))
    )


def _is_short(boxes: tuple[Box, ...]) -> bool:
    """Keeping essays would let one student fill the memory."""
    return sum(len(box.text) + len(box.marked_text) for box in boxes) < 500
