"""Evaluate one variant exactly, so that a tie stays a tie and a boundary a boundary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from flint import arb

from questions.engine.arithmetic.number_types.balls import UndefinedError, WorkingBits
from questions.engine.arithmetic.operations import COMPARISONS
from questions.engine.arithmetic.program import Program, cell_name
from questions.engine.arithmetic.running import BALLS, run_balls
from questions.engine.expressions.tree import Expression

Data = Mapping[str, Sequence[Fraction]]

FIGURES = 60
_PRECISIONS = (512, 4096)
_MAX_POWER_OF_TEN = 20_000
_NEGLIGIBLE = arb(2) ** -400


def with_cells(values: Mapping[str, Fraction], data: Data) -> dict[str, Fraction]:
    """The values, and each cell of the data under the name that a program gives it."""
    cells = {cell_name(name, row): cell for name, column in data.items() for row, cell in enumerate(column)}
    return {**values, **cells}


def evaluate_exact(
    expression: Expression, values: Mapping[str, Fraction], data: Data | None = None
) -> Fraction:
    """The value: exact if it is rational, and otherwise to 60 figures. A condition gives 1 or 0.

    Raises UndefinedError if there is no real value, or none of a size that can be written down.
    """
    if data:
        program = Program(with_cells(values, data), tuple(data), len(next(iter(data.values()))))
    else:
        program = Program(values)
    result = program.add(expression)
    if result in program.numbers:
        value = program.numbers[result]
        return Fraction(int(value.p), int(value.q))
    for bits in _PRECISIONS:
        slots: list[arb] = []
        with WorkingBits(bits):
            run_balls(program, {}, slots, (result,), _SNAPPING)
            if slots[result].is_finite() and slots[result].rel_accuracy_bits() > 4 * FIGURES:
                return _rounded(slots[result])
    raise UndefinedError("it is too large, or undefined")


def _rounded(ball: arb) -> Fraction:
    """Rounding in decimal turns a computed 0.4999…9 back into 0.5."""
    if ball.is_zero():
        return Fraction(0)
    digits, _, exponent = ball.mid().str(FIGURES, radius=False).partition("e")
    if abs(int(exponent or 0)) > _MAX_POWER_OF_TEN:
        if exponent.startswith("-"):
            return Fraction(0)
        raise UndefinedError("it is too large")
    return Fraction(digits) * Fraction(10) ** int(exponent or 0)


def _snapping(operation: Callable[..., arb]) -> Callable[..., arb]:
    """A narrow ball that holds a whole number is that number, so that ceil(ln 8 / ln 2) is 3."""

    def snapped(*operands: arb) -> arb:
        ball = operation(*operands)
        whole = ball.unique_fmpz() if not ball.is_exact() and ball.rad() < _NEGLIGIBLE else None
        return ball if whole is None else arb(whole)

    return snapped


def _with_ties(compare: Callable[[int, int], bool]) -> Callable[[arb, arb], arb]:
    """Balls that overlap count as a tie."""
    return lambda left, right: arb(int(compare((left > right) - (left < right), 0)))


_SNAPPING = replace(
    BALLS,
    operations={name: _snapping(operation) for name, operation in BALLS.operations.items()}
    | {symbol: _with_ties(compare) for symbol, compare in COMPARISONS.items()},
)
