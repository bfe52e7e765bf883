"""Markdown with `{{ formula }}` in it. This is plain substitution, never a template engine."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from questions.engine.batch import Lane
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Number, to_text
from questions.engine.numerals import UNDEFINED, for_display
from questions.engine.writing.notation import numeral

SLOT = re.compile(r"\{\{([^{}]*)\}\}")
CODE = re.compile(r"```.*?(?:```|\Z)|`[^`]*(?:`|\Z)", re.DOTALL)
DOLLARS = re.compile(r"(?<!\\)\$+")
AFTER_OPERATOR = re.compile(r"(?:[-+*×·−]|\\times|\\cdot)\s*\Z")
AS_ARGUMENT = re.compile(r"(?:[_^}]\s*|\\[A-Za-z]+)\Z")
UNCLOSED = re.compile(r"\{\{\s[^{}]*(?:\}(?!\})|\Z)")


@dataclass(frozen=True, slots=True)
class Slot:
    formula: Expression
    in_maths: bool
    follows_operator: bool
    is_base: bool
    is_argument: bool

    def fill(self, lane: Lane) -> str:
        value = lane.number(self.formula)
        if value is None:
            return UNDEFINED
        text = numeral(value) if self.in_maths else to_text(Number(for_display(value)))
        # Without brackets, these would read as `w - -3` and `-3^2`.
        if (value < 0 and self.follows_operator) or (self.is_base and not text.replace(".", "").isdigit()):
            text = f"({text})"
        return f"{{{text}}}" if self.is_argument else text


@dataclass(frozen=True, slots=True)
class Template:
    key: str
    pieces: tuple[str | Slot, ...]

    @property
    def formulas(self) -> list[Expression]:
        return [piece.formula for piece in self.pieces if isinstance(piece, Slot)]

    def fill(self, lane: Lane) -> str:
        return "".join(piece if isinstance(piece, str) else piece.fill(lane) for piece in self.pieces)


def read_template(text: str, key: str, read: Callable[[str, str], Expression]) -> Template:
    """`read(text, key)` parses one formula."""
    pieces: list[str | Slot] = []
    end = 0
    for found in SLOT.finditer(text):
        before = text[: found.start()]
        in_maths = len(DOLLARS.findall(CODE.sub("", before))) % 2 == 1
        slot = Slot(
            read(found[1], key),
            in_maths,
            follows_operator=in_maths and bool(AFTER_OPERATOR.search(before[-12:])),
            is_base=text[found.end() : found.end() + 1] == "^",
            is_argument=in_maths and bool(AS_ARGUMENT.search(before[-12:])),
        )
        pieces += [text[end : found.start()], slot]
        end = found.end()
    if UNCLOSED.search(SLOT.sub("", text)):
        raise QuestionError(key, "has a `{{` that is never closed with `}}`")
    return Template(key, (*pieces, text[end:]))
