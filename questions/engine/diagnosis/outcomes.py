"""The answers that one way of going wrong leads to, be it a named mistake, an author's or a found slip."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from questions.engine.arithmetic.batch import Arrays, Batch, BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.descent.step import CarryForward
from questions.engine.expressions import Expression, simplify, to_text
from questions.engine.sheets.notation.notation import Notation


@dataclass(frozen=True, eq=False)
class Outcome:
    values: Callable[[Batch, CarryForward | None], Arrays] = (
        lambda batch, carry: {}
    )  # where the fields are numbers
    formulas: Mapping[str, Expression] = field(default_factory=dict)  # where they are formulas
    shaped: Mapping[str, Shaped] = field(default_factory=dict)  # those formulas, where they have arrays

    def formula_text(self, name: str, notation: Notation, variant: BatchVariant) -> str:
        """What a student would type in a field."""
        if shaped := self.shaped.get(name):
            return notation.shaped_as_shown(shaped, variant).text()
        return to_text(simplify(notation.in_letters(self.formulas[name], variant)))
