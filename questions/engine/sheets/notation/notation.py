"""How a question's letters and formulas are written, on its sheet and in its solutions alike."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.numerals import for_display
from questions.engine.arithmetic.symbolic.closed_forms import closed_form, is_rational
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import rewritten, size_of, spread
from questions.engine.descent.optimizers import SETTINGS
from questions.engine.expressions import (
    Expression,
    Name,
    Number,
    name_to_latex,
    names,
    number,
    simplify,
    substitute,
    to_latex,
)
from questions.engine.expressions.printing.unicode import latex_to_unicode, with_greek
from questions.engine.expressions.syntax.spelling.vocabulary import split_name
from questions.engine.expressions.tree import ROW_COUNT
from questions.engine.spec.model.model import Model
from questions.engine.spec.model.shaped_model import ShapedModel, grad

SPECIAL = r"[$\\{}_^%&#~]"


@lru_cache(maxsize=4096)
def numeral(number: Fraction | None) -> str:
    return r"\text{undefined}" if number is None else to_latex(Number(for_display(number)))


@lru_cache(maxsize=4096)
def equals(number: Fraction | None) -> str:
    """`= 0.7`, or `≈ 6.683772` where the number had to be rounded."""
    sign = "=" if number is None or for_display(number) == number else r"\approx"
    return f"{sign} {numeral(number)}"


def in_closed_form(value: Fraction | None) -> str:
    """`2√2`, or a decimal where no closed form is known."""
    closed = None if value is None or is_rational(value) else closed_form(value)
    return to_latex(closed) if closed else numeral(value)


def exactly(value: Fraction | None, and_rounded: bool = False) -> str:
    """As `equals`, but `= 2√2` for 2.828…"""
    if (closed := in_closed_form(value)) == numeral(value):
        return equals(value)
    return f"= {closed} {equals(value)}" if and_rounded else f"= {closed}"


def updates(count: int) -> str:
    return "1 update" if count == 1 else f"{count} updates"


def label_in_latex(label: str) -> str:
    """An author's label, which is Markdown: its words become \\text."""
    pieces = enumerate(label.split("$"))
    return "".join(
        piece if place % 2 else rf"\text{{{re.sub(SPECIAL, ' ', piece)}}}" for place, piece in pieces if piece
    )


def label_in_words(label: str) -> str:
    pieces = (latex_to_unicode(piece) if place % 2 else piece for place, piece in enumerate(label.split("$")))
    return " ".join(re.sub(SPECIAL, " ", "".join(pieces)).split())


def numbers_in(formula: Expression, letters: Iterable[str], variant: BatchVariant) -> Expression:
    """The formula with this variant's numbers in place of `letters`, tidied."""
    values = {name: variant.number(Name(name)) or 0 for name in names(formula).intersection(letters)}
    return simplify(substitute(formula, values)) if values else formula


@dataclass(frozen=True)
class Notation:
    model: Model
    rate: str  # LaTeX

    def with_greek(self, text: str) -> str:
        """For plain words that name the question's letters, which the page shows as θ and not as `theta`."""
        return with_greek(text, {*self.model.letters, *self.model.per_row, *self.model.shaped.shapes})

    @cached_property
    def loss_letter(self) -> str:
        return name_to_latex(self.model.loss_letter)

    @cached_property
    def row_count(self) -> str:
        return name_to_latex(self.model.row_count)

    @cached_property
    def numbered(self) -> frozenset[str]:
        return frozenset(self.model.parameters) - self.model.lettered

    @cached_property
    def _step_above(self) -> bool:
        return bool(self.model.arrays) or any(split_name(name)[1] for name in self.model.weights)

    def latex(self, formula: Expression, symbols: Mapping[str, str] | None = None) -> str:
        return to_latex(formula, self.model.per_row, self._with_row_count(symbols))

    def _with_row_count(self, symbols: Mapping[str, str] | None) -> Mapping[str, str] | None:
        return {ROW_COUNT: self.row_count, **(symbols or {})} if self.model.columns else symbols

    def as_shown(self, formula: Expression, variant: BatchVariant) -> Expression:
        return numbers_in(formula, self.numbered, variant)

    def in_letters(self, formula: Expression, variant: BatchVariant) -> Expression:
        """With a number for whatever the sheet shows no letter for, earlier answers included."""
        return numbers_in(formula, variant.batch.values.keys() - self.model.lettered, variant)

    def with_values(self, formula: Shaped, letters: Iterable[str], variant: BatchVariant) -> Shaped:
        """With this variant's numbers for those of `letters` that have any, be they numbers or arrays."""
        shaped, values = self.model.shaped, {}
        for name in formula.names.intersection(letters):
            if (entries := shaped.entries(name))[0] in variant.batch.values:
                found = [number(variant.number(Name(entry)) or Fraction(0)) for entry in entries]
                values[name] = Shaped.of_entries(found, shaped.lengths(shaped.shapes.get(name, ())))
        if not values:
            return formula
        return Shaped(
            rewritten(formula.substituted(values).tree, lambda part: spread(simplify(part), size_of(part)))
        )

    def shaped_as_shown(self, formula: Shaped, variant: BatchVariant) -> Shaped:
        return self.with_values(formula, self.numbered, variant)

    def shown_latex(
        self, formula: Shaped, variant: BatchVariant, symbols: Mapping[str, str] | None = None
    ) -> str:
        return self.shaped_as_shown(formula, variant).latex(self._with_row_count(symbols), self.model.per_row)

    def step_symbols(self, shaped: ShapedModel) -> dict[str, str]:
        """For the steps of a backward pass."""
        return {grad(name): self.slope(name) for name in shaped.defined}

    def at_step(self, letter: str, step: int | str) -> str:
        """w₁ after one update; but where a letter has a subscript already, the step goes above."""
        return f"{letter}^{{({step})}}" if self._step_above or "_" in letter else f"{letter}_{{{step}}}"

    def weight(self, name: str, step: int | str) -> str:
        return self.at_step(name_to_latex(name), step)

    def of_weight(self, letter: str, weight: str, step: int | str) -> str:
        """A gradient's or a state's letter, marked with its weight if there are several."""
        several = weight and self.model.shaped.weights != (weight,)
        return self.at_step(f"{letter}_{{{name_to_latex(weight)}}}" if several else letter, step)

    def slope(self, name: str) -> str:
        if name in self.model.shaped.weights and self.model.shaped.shapes[name]:
            return rf"\nabla_{{{name_to_latex(name)}}} {self.loss_letter}"
        return self.with_own_d(rf"\frac{{\partial {self.loss_letter}}}{{\partial {name_to_latex(name)}}}")

    def with_own_d(self, latex: str) -> str:
        """With one weight, a derivative is written as at school."""
        return latex if len(self.model.weights) > 1 else re.sub(r"\\partial ?", "d", latex)

    def loss(self, step: int | str | None = None) -> str:
        letters = [
            name_to_latex(name) if step is None else self.weight(name, step)
            for name in self.model.shaped.weights
        ]
        return f"{self.loss_letter}({', '.join(letters)})" if letters else self.loss_letter

    def setting(self, name: str) -> str:
        if name == "lr":
            return self.rate
        return SETTINGS[name].latex if name in SETTINGS else name_to_latex(name)
