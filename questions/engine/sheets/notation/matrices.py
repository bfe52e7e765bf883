"""Vectors and matrices of numbers, in LaTeX."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from questions.engine.arithmetic.numerals import for_display
from questions.engine.arrays import Shape
from questions.engine.expressions.printing.latex import matrix_to_latex
from questions.engine.sheets.notation.notation import equals, numeral
from questions.engine.spec.model.shaped_model import by_array, shape_up_to

FIGURES = 5  # of an entry that has to be rounded. A matrix of longer ones doesn't fit a page


def laid_out(entries: Sequence[str], shape: Shape) -> str:
    """From the entries row by row. A vector is a column."""
    width = len(entries) // int(shape[0]) if shape else 1
    rows = (entries[start : start + width] for start in range(0, len(entries), width))
    return matrix_to_latex(rows) if shape else entries[0]


def array_equals(values: Sequence[Fraction | None], shape: Shape) -> str:
    """As `equals`, for a number or an array."""
    if not shape:
        return equals(values[0])
    shown = [value and for_display(value, FIGURES) for value in values]
    sign = "=" if shown == list(values) else r"\approx"
    return f"{sign} {laid_out(list(map(numeral, shown)), shape)}"


def equations(values: Mapping[str, Fraction | None], letter: Callable[[str], str]) -> list[str]:
    """One for each number or array, from the values of their entries."""
    return [
        f"{letter(name)} {array_equals([values[each] for each in entries], shape_up_to(entries[-1]))}"
        for name, entries in by_array(values).items()
    ]
