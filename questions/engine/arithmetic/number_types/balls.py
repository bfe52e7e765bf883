"""Ball arithmetic, where each value comes with a proven bound on its error."""

import threading
from collections.abc import Callable

from flint import arb, ctx

from questions.engine.expressions.functions import Function


class UndefinedError(ArithmeticError):
    """The expression has no real value here."""


class WorkingBits:
    """Work at so many bits. FLINT keeps one precision for the whole process, so threads take turns."""

    _lock = threading.RLock()

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        self._lock.acquire()
        self._before, ctx.prec = ctx.prec, self._bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._before
        self._lock.release()


_NARROW = arb(2) ** -100
_LARGEST_EXPONENT = arb(2) ** 64  # the cost of a power grows with the length of its exponent


def divide(above: arb, below: arb) -> arb:
    if below.is_zero():
        raise UndefinedError("it divides by 0")
    return above / below


def whole_power(base: arb, exponent: arb) -> arb:
    if exponent.is_zero():
        return arb(1)
    if base > 0 or base < 0:
        return base**exponent if abs(exponent) < _LARGEST_EXPONENT else arb.nan()
    if exponent < 0:
        return divide(arb(1), whole_power(base, -exponent))
    # FLINT gives up on a ball that holds 0.
    return base if base.is_zero() else arb(0, base.abs_upper() ** exponent)


def power(base: arb, exponent: arb) -> arb:
    if base < 0:
        if exponent.contains_integer():
            # Such as ln(8)/ln(2). Whoever doubts that it is whole raises the precision.
            return whole_power(base, arb(exponent.unique_fmpz())) if exponent.rad() < _NARROW else arb.nan()
        raise UndefinedError("it takes a fractional power of a negative number")
    if base.is_zero():
        return base if exponent > 0 else divide(arb(1), base)
    return base**exponent if abs(exponent) < _LARGEST_EXPONENT else arb.nan()


def _within_reach(compute: Callable[[arb], arb]) -> Callable[[arb], arb]:
    """Reducing a huge angle takes as many digits of π as the angle has, however few were asked for."""
    return lambda angle: compute(
        angle if abs(angle) < _LARGEST_EXPONENT or abs(angle) < arb(2) ** ctx.prec else arb(0, 4)
    )


def on_its_domain(name: str, function: Function) -> Callable[[arb], arb]:
    outside, compute = function.outside, function.balls
    if function.periodic:
        compute = _within_reach(compute)
    if outside is None:
        return compute

    def checked(argument: arb) -> arb:
        if outside(argument):
            raise UndefinedError(f"it takes {name} outside its domain")
        return compute(argument)

    return checked


def comparison(compare: Callable[[float, float], bool]) -> Callable[[arb, arb], arb]:
    """Balls that overlap give a ball that holds both 0 and 1."""

    def truth(left: arb, right: arb) -> arb:
        sign = (left > right) - (left < right)
        return arb(int(compare(sign, 0))) if sign or left == right else arb(0.5, 0.5)

    return truth


def no_case(_: arb) -> arb:
    raise UndefinedError("none of its cases holds")


class Undefined(arb):
    """The value of a step that has none. That matters only if its case is the one that holds."""

    cause: str


def deferring_errors(name: str, operation: Callable[..., arb]) -> Callable[..., arb]:
    def deferring(*operands: arb) -> arb:
        # A case that doesn't hold, or may not, can't make the whole undefined.
        needed = operands[:1] if name == "when" and not operands[0] > 0 else operands
        for operand in needed:
            if isinstance(operand, Undefined):
                return operand
        try:
            return operation(*operands)
        except UndefinedError as error:
            value = Undefined("nan")
            value.cause = str(error)
            return value

    return deferring
