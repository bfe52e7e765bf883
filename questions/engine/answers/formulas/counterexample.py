"""Word a point at which an answer fails, in numbers that a student can check by hand."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb

from questions.engine.answers.equivalence.comparison import Comparison, Difference
from questions.engine.answers.equivalence.points import COEFFICIENT, Point
from questions.engine.answers.work import WorkLimitError
from questions.engine.arithmetic.number_types.balls import UndefinedError, WorkingBits
from questions.engine.expressions.printing.latex import matrix_to_latex, name_to_latex
from questions.engine.expressions.syntax.wording import listed
from questions.engine.spec.model.shaped_model import array_of

_FIGURES = 10


@dataclass(frozen=True, slots=True)
class Entry:
    """One entry of an array, and its slot in the reference and in the answer."""

    place: str
    expected: int
    found: int


def counterexample(
    comparison: Comparison,
    difference: Difference,
    entries: Sequence[Entry] = (),
    shapes: Mapping[str, tuple[int, ...]] | None = None,
) -> tuple[str, str]:
    """A sentence with the student's value, and one that gives the true value away."""
    difference = _roundest(comparison, difference)
    case = {name: float(value) for name, value in comparison.case.items()}
    place = _place({**difference.point, **case}, [*comparison.inputs(), *case], shapes or {})
    at = f"At {place}, your" if place else "Your"
    found, expected, slots = difference.found, difference.expected, difference.slots
    where = ""
    with WorkingBits(difference.bits):
        if entries and not isinstance(found, UndefinedError):
            entry = min(entries, key=lambda each: slots[each.found].overlaps(slots[each.expected]))
            found = slots[entry.found]
            expected = slots[entry.expected]
            where = entry.place and f" in {entry.place}"
        right = _value(expected, _FIGURES)
        if isinstance(found, UndefinedError):
            message = f"{at} formula has no value, because {found}. The right one has a value."
            return message, "" if entries[1:] else f"The right value there is {right}."
        theirs = _value(found, _FIGURES)
        reveal = f"The right value there is {right}."
        if theirs.removeprefix("about ") == right.removeprefix("about "):
            reveal += f" Yours differs from it by {_value(found - expected, 3)}."
        return f"{at} formula gives {theirs}{where}, which is not the right value.", reveal


def _roundest(comparison: Comparison, difference: Difference) -> Difference:
    """The same failure at a rounder point. One of another kind there may be only a hole, so it won't do."""
    with suppress(WorkLimitError):
        for figures in (1, 2, 3, 4, 6, 8, 11, 14):
            nearby = comparison.difference_near(difference, figures)
            if nearby is not None and type(nearby.found) is type(difference.found):
                return nearby
    return difference


def _place(point: Point, inputs: list[str], shapes: Mapping[str, tuple[int, ...]]) -> str:
    """An array is shown whole, even if only some of its entries are used."""
    values: dict[str, list[str]] = {array_of(name): [] for name in inputs if name[0] != COEFFICIENT}
    for name, value in point.items():
        if (owner := array_of(name)) in values:
            values[owner].append(_coordinate(value))
    return listed(
        [
            f"${name_to_latex(name)} = {_written(cells, name in point, shapes.get(name, ()))}$"
            for name, cells in values.items()
        ]
    )


def _written(cells: list[str], is_number: bool, shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return cells[0] if is_number else f"({', '.join(cells)})"
    return matrix_to_latex(cells[start : start + shape[1]] for start in range(0, len(cells), shape[1]))


def _coordinate(value: arb | float | str) -> str:
    return _latex(value if isinstance(value, str) else repr(float(value)))


def _value(ball: arb, figures: int) -> str:
    if 0 in ball:
        return "$0$"
    nearest = float(ball)
    digits = (
        f"{nearest:.{figures}g}" if 1e-300 < abs(nearest) < 1e300 else ball.mid().str(figures, radius=False)
    )
    return f"${_latex(digits)}$" if ball.overlaps(arb(digits)) else f"about ${_latex(digits)}$"


def _latex(decimal: str) -> str:
    digits, _, exponent = decimal.partition("e")
    digits = digits.lstrip("+")
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    if not exponent:
        return digits
    exponent = re.sub(r"^\+?(-?)0*", r"\1", exponent)
    if len(exponent) == 1 and len(digits.lstrip("-").replace(".", "")) <= int(exponent):
        return f"{float(decimal):.0f}"
    if len(exponent) > 20:
        exponent = _latex(arb(exponent).mid().str(3, radius=False))
    return rf"{digits} \times 10^{{{exponent}}}"
