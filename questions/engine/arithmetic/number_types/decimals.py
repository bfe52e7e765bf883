"""Arithmetic on arrays of 50-figure decimals, so that float noise never reaches a key.

Classroom numbers are then exact, and the rest are right to far more figures than are kept.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

from questions.engine.arithmetic.number_types.balls import WorkingBits
from questions.engine.arithmetic.numerals import KEPT
from questions.engine.expressions.functions import FUNCTIONS

Decimals = NDArray[np.object_]

WORKING = Context(prec=50, Emax=20_000, Emin=-20_000, traps=[])
NAN, NOUGHT, UNIT = Decimal("NaN"), Decimal(0), Decimal(1)
CANCELLED = 38  # a sum that is so many figures smaller than its terms is only their rounding error
LARGEST_ANGLE = 10**24  # past it, 50 figures no longer say where in its period an angle lies
UNBOUNDED = ("ln", "cbrt", "arcsinh", "arccosh")  # these still grow where floats have overflowed
CONSTANTS = {"e": WORKING.exp(UNIT), "pi": Decimal("3.1415926535897932384626433832795028841971693993751")}


@contextmanager
def quietly() -> Iterator[None]:
    """Overflow and undefined values are normal results here, in decimals and floats alike."""
    with localcontext(WORKING), np.errstate(all="ignore"):
        yield


def from_floats(values: NDArray[np.float64]) -> Decimals:
    return each(lambda value: Decimal(f"{value:.15g}"))(values)


def each(function: Callable[..., Any], operands: int = 1) -> Callable[..., NDArray[Any]]:
    """A function of single values, applied across arrays."""
    across: Callable[..., NDArray[Any]] = np.frompyfunc(function, operands, 1)
    return across


_exponent, _is_finite = each(Decimal.adjusted), each(Decimal.is_finite)


def _cancelling(operation: Callable[[Any, Any], Any]) -> Callable[[Decimals, Decimals], Decimals]:
    def cancelling(left: Decimals, right: Decimals) -> Decimals:
        total: Decimals = operation(left, right)
        noise = _exponent(total) + CANCELLED < _exponent(left)
        if not np.count_nonzero(noise):
            return total
        # 0, infinity and NaN have exponents too, which say nothing of their size.
        return np.where(noise & (left != 0) & (_is_finite(total) == 1), np.array(NOUGHT), total)

    return cancelling


add, subtract = _cancelling(operator.add), _cancelling(operator.sub)


def comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Decimals, Decimals], Decimals]:
    def truth(left: Decimals, right: Decimals) -> Decimals:
        gap = subtract(left, right)
        return np.where(compare(gap, NOUGHT) & (gap == gap), np.array(UNIT), np.array(NOUGHT))

    return truth


def _in_balls(compute: Callable[..., arb], *operands: Decimal) -> Decimal:
    result = compute(*(arb(str(operand)) for operand in operands))
    return WORKING.create_decimal(result.mid().str(50, radius=False)) if result.is_finite() else NAN


def through_balls(name: str) -> Callable[[Decimals], Decimals]:
    function = FUNCTIONS[name]

    @lru_cache(maxsize=256)
    def one(value: Decimal) -> Decimal:
        if function.periodic and not abs(value) < LARGEST_ANGLE:
            return NAN
        if not (abs(value) < 10**9 or ((function.periodic or name in UNBOUNDED) and value.is_finite())):
            return Decimal(float(function.floats(np.float64(value))))
        result = _in_balls(function.balls, value)
        # What is left of sin(π) or ln(1) is the argument's rounding error.
        noise = (function.periodic or name == "ln") and result.adjusted() + CANCELLED < min(
            value.adjusted(), 0
        )
        return NOUGHT if noise and result.is_finite() else result

    def transcendental(values: Decimals) -> Decimals:
        with WorkingBits(200):
            return each(one)(values)

    return transcendental


def power(base: Decimal, exponent: Decimal) -> Decimal:
    whole = exponent.to_integral_value()
    if KEPT.plus(exponent) == whole:
        return base**whole if whole else UNIT
    if not (base > 0 and base.is_finite() and abs(exponent) < 10**9):
        return base**exponent
    with WorkingBits(200):
        return _in_balls(operator.pow, base, exponent)


def whole_power(base: Decimals, exponent: Decimals) -> Decimals:
    return base * base if exponent[0] == 2 else each(power, 2)(base, exponent)


def extreme(pick: Callable[..., Decimal]) -> Callable[..., Decimals]:
    return each(lambda left, right: NAN if left.is_nan() or right.is_nan() else pick(left, right), 2)


def to_whole(rounding: str) -> Callable[..., Decimals]:
    return each(lambda value: KEPT.plus(value).to_integral_value(rounding))


def to_decimal(number: Fraction) -> Decimal:
    return WORKING.divide(number.numerator, number.denominator)
