"""How many bits a comparison needs, so that no term of either formula is lost beside a larger one.

Without this, `w + 10^-100` or `w + exp(-1000w^2)` would pass for `w` at any fixed precision.
"""

import math

from flint import arb

from questions.engine.arithmetic.program import Program
from questions.engine.expressions.functions import FUNCTIONS

_SATURATING = frozenset(name for name, function in FUNCTIONS.items() if function.saturates)
_KEEPS_DETAIL = frozenset({"negate", "abs", "sign", "relu", "sqrt", "cbrt", "ln", "floor", "ceil"})
_ENORMOUS = 10**9


def finest_detail(program: Program, slots: list[arb]) -> float:
    """The most bits by which any term lies below the value that it is part of."""
    sizes = list(map(_size, slots))
    depths: list[float] = []
    for operation, first, second in program.steps[: len(slots)]:
        if operation == "number":
            depth = float(max(first.bit_length(), second.bit_length()))
        elif operation == "input" or operation == "constant":
            depth = 0
        elif second is None:
            depth = depths[first]
            if operation not in _KEEPS_DETAIL:
                depth += abs(sizes[first] or 0)
            if operation in _SATURATING and sizes[first] is not None:
                depth += min(3 * abs(float(slots[first])), _ENORMOUS)
        else:
            depth = max(depths[first], depths[second])
            left, right = sizes[first], sizes[second]
            if operation in ("+", "-") and left is not None and right is not None:
                depth = max(left, right) - min(left - depths[first], right - depths[second])
            elif operation == "power":
                depth += abs(right or 0)
        depths.append(depth)
    return max(depths, default=0)


def _size(ball: arb) -> int | None:
    """About log2 of the ball's size, or None if it may be 0 or isn't known."""
    if ball.rel_accuracy_bits() < 1 or ball.is_zero() or not ball.is_finite():
        return None
    nearest = float(ball)
    if 1e-300 < abs(nearest) < 1e300:
        return math.frexp(nearest)[1]
    mantissa, exponent = ball.mid().man_exp()
    return max(-_ENORMOUS, min(int(exponent) + mantissa.bit_length(), _ENORMOUS))
