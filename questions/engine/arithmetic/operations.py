"""Every operation that a program can hold, and how each arithmetic carries it out."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq

from questions.engine.arithmetic.number_types import balls, decimals
from questions.engine.arithmetic.number_types.decimals import NOUGHT, each
from questions.engine.expressions.functions import FUNCTIONS

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Operation:
    floats: Callable[..., Any]  # on arrays
    decimals: Callable[..., Any]  # on arrays
    balls: Callable[..., arb]
    # Gives None where the result is undefined or irrational, and so leaves it to the balls.
    fractions: Callable[..., fmpq | None] | None = None


def _whole_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base == 0 and exponent < 0:
        return None
    # 0, 1 and -1 pass the check on size with an exponent of any length.
    return base ** int(exponent.p if base.height_bits() > 1 or exponent == 0 else 2 - exponent.p % 2)


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if base < 0 or exponent.q > 64:
        return None
    degree = int(exponent.q)
    root = fmpq(base.p.root(degree), base.q.root(degree))
    return _whole_power(root, fmpq(exponent.p)) if root**degree == base else None


def _comparison(compare: Callable[[Any, Any], Any]) -> Operation:
    return Operation(
        lambda left, right: np.where(np.isnan(left) | np.isnan(right), 0.0, compare(left, right)),
        decimals.comparison(compare),
        balls.comparison(compare),
        lambda left, right: fmpq(int(compare(left, right))),
    )


def _when(holds: Any, value: Any) -> Any:
    return np.where(holds != 0, value, holds)


def _along_rows(total: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    """Only a value with as many axes as a column differs from row to row."""
    return lambda body, column: total(body) if np.ndim(body) == column.ndim else body * len(column)


_MAX = Operation(np.maximum, decimals.extreme(max), arb.max, max)
_MIN = Operation(np.minimum, decimals.extreme(min), arb.min, min)
OPERATIONS = {
    "+": Operation(np.add, decimals.add, operator.add, operator.add),
    "-": Operation(np.subtract, decimals.subtract, operator.sub, operator.sub),
    "*": Operation(np.multiply, operator.mul, operator.mul, operator.mul),
    "/": Operation(np.divide, operator.truediv, balls.divide, lambda x, y: x / y if y != 0 else None),
    "negate": Operation(np.negative, operator.neg, operator.neg, operator.neg),
    "whole power": Operation(np.power, decimals.whole_power, balls.whole_power, _whole_power),
    "power": Operation(np.power, each(decimals.power, 2), balls.power, _power),
    "max": _MAX,
    "min": _MIN,
    "or": _MAX,
    "and": _MIN,
    "when": Operation(_when, _when, lambda holds, value: holds if holds.is_zero() else holds * value),
    "no case": Operation(lambda zero: zero / zero, lambda zero: zero / zero, balls.no_case),
    # numpy's own sum adds a batch of one in another order than a wider one, and no result may depend on its batch.
    "sum": Operation(
        _along_rows(lambda rows: np.add.accumulate(rows)[-1]),
        _along_rows(lambda rows: reduce(decimals.add, rows)),
        balls.no_case,
    ),
    **{symbol: _comparison(compare) for symbol, compare in COMPARISONS.items()},
    **{
        name: Operation(function.floats, decimals.through_balls(name), balls.on_its_domain(name, function))
        for name, function in FUNCTIONS.items()
    },
}
# These functions can be exact, in decimals and in fractions.
OPERATIONS |= {
    name: replace(OPERATIONS[name], decimals=in_decimals, fractions=in_fractions)
    for name, in_decimals, in_fractions in (
        ("sqrt", each(Decimal.sqrt), lambda x: _power(x, fmpq(1, 2))),
        ("abs", operator.abs, operator.abs),
        ("sign", each(lambda x: x.compare(NOUGHT)), lambda x: fmpq((x > 0) - (x < 0))),
        ("relu", each(lambda x: NOUGHT if x < 0 else x), lambda x: max(x, fmpq(0))),
        ("floor", decimals.to_whole(ROUND_FLOOR), lambda x: fmpq(x.floor())),
        ("ceil", decimals.to_whole(ROUND_CEILING), lambda x: fmpq(x.ceil())),
    )
}
