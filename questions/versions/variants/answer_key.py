"""A variant's right answers, as a teacher reads them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase

from questions import engine
from questions.engine.sheets.sheet import Field, Sheet
from questions.engine.variants.accepted import accepted


@dataclass(frozen=True, slots=True)
class KeyLine:
    part: int  # from 0
    field: Field
    text: str  # Markdown with $maths$

    @property
    def value(self) -> str:
        """Without the range that passes, which an array's cell shows underneath."""
        return self.text.partition(" (accept ")[0]

    @property
    def passing(self) -> str:
        return self.text.partition(" (accept ")[2].removesuffix(")")


def key_lines(variant: engine.Variant, sheet: Sheet, key: Mapping[str, str]) -> list[KeyLine]:
    """`sheet` and `key` are the variant's own, or one student's, whose options are in another order."""
    return [
        KeyLine(
            index,
            field,
            accepted(variant, field.name) or answer_text(variant, field, key.get(field.name, "")),
        )
        for index, part in enumerate(sheet.parts)
        for field in part.fields
    ]


def answer_text(variant: engine.Variant, field: Field, answer: str) -> str:
    """An answer typeset, with options lettered in the field's order."""
    if field.options:
        lettered = zip(ascii_uppercase, field.options, strict=False)
        picked = [each.strip() for each in answer.split(",")]
        return "; ".join(f"**{letter}.** {option.text}" for letter, option in lettered if option.id in picked)
    if field.kind == "text":
        return "; ".join(variant.question.rubric(field.name))
    latex = variant.read({field.name: answer})[field.name].latex
    return f"${latex}$" if latex else answer
