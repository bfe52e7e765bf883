"""The closed form, such as 2√2 or 1/(2e), that a computed number stands for."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from flint import fmpz, fmpz_mat

from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.numerals import LARGEST_DENOMINATOR, TERMINATING, significant
from questions.engine.expressions import (
    Add,
    Call,
    Constant,
    Divide,
    Expression,
    Multiply,
    Negate,
    Number,
    Power,
    number,
    simplify,
)
from questions.engine.expressions.tree import ONE, E

# A number is known to 26 figures. Whole numbers that take 14 figures in all, and that explain 24 of those, are
# no accident.
AGREEMENT, MOST_FIGURES = 10**24, 14
ROOT_E, PI = Call("sqrt", (E,)), Constant("pi")
_POWERS_OF_E: tuple[Expression, ...] = (
    E,
    ROOT_E,
    *(Power(E, Number(Fraction(power))) for power in (2, 3, 4)),
)
_CONSTANTS: tuple[Expression, ...] = (
    *_POWERS_OF_E,
    *(Divide(ONE, power) for power in _POWERS_OF_E),
    PI,
    *(Call("ln", (Number(Fraction(whole)),)) for whole in (2, 3, 5)),
)
_EXPONENTS = sorted({Fraction(above, below) for above in range(-6, 7) for below in range(1, 7)} - {0})


def is_rational(value: Fraction) -> bool:
    """Whether a computed number is exactly this fraction, and not the first figures of something else."""
    return value.denominator <= LARGEST_DENOMINATOR or significant(value, TERMINATING) == value


@lru_cache(maxsize=4096)
def closed_form(value: Fraction) -> Expression | None:
    """A fraction, a surd, a root, a logarithm or a power of e; or p + qc for a well-known constant c."""
    if is_rational(value):
        return number(value)
    return next(map(simplify, _forms(value)), None) if 1e-6 < abs(value) < 1e6 else None


def _forms(value: Fraction) -> Iterator[Expression]:
    if found := _relation([value * value, value, Fraction(1)]):
        yield _surd(value, *found)
    if cube := _ratio(value**3):
        yield _signed(value, Call("cbrt", (_fraction(abs(cube)),)))
    for constant in _CONSTANTS:
        if (found := _relation([value, _value(constant), Fraction(1)])) and found[0]:
            times, plus = (Fraction(-each, found[0]) for each in found[1:])
            yield Add((_fraction(plus), Multiply((_fraction(times), constant))))
    if power := _ratio(_of("ln", abs(value))):
        yield _signed(value, Call("exp", (_fraction(power),)))
    for root in range(1, 7) if abs(value) < 20 else ():
        if inside := _ratio(_of("exp", abs(value) * root)):
            yield _signed(value, Divide(Call("ln", (_fraction(inside),)), Number(Fraction(root))))
    for exponent in _EXPONENTS:
        if multiple := _ratio(value / _value(power_of_e := Call("exp", (_fraction(exponent),)))):
            yield Multiply((_fraction(multiple), power_of_e))


def _surd(value: Fraction, a: int, b: int, c: int) -> Expression:
    """The root of ax² + bx + c that is `value`, as p + q√n."""
    middle = Fraction(-b, 2 * a)
    factors = [(int(prime), power) for prime, power in fmpz(b * b - 4 * a * c).factor()]
    times = Fraction(math.prod(prime ** (power // 2) for prime, power in factors), 2 * abs(a))
    root = Call("sqrt", (Number(Fraction(math.prod(prime for prime, power in factors if power % 2))),))
    return Add((_fraction(middle), _signed(value - middle, Multiply((_fraction(times), root)))))


def _signed(value: Fraction, size: Expression) -> Expression:
    return Negate(size) if value < 0 else size


def _fraction(value: Fraction) -> Expression:
    return number(value, decimal=False)


@cache
def _value(constant: Expression) -> Fraction:
    return evaluate_exact(constant, {})


def _of(function: str, value: Fraction) -> Fraction:
    return evaluate_exact(Call(function, (Number(value),)), {})


def _ratio(value: Fraction) -> Fraction | None:
    found = _relation([value, Fraction(1)])
    return Fraction(-found[1], found[0]) if found and found[0] else None


def _relation(values: Sequence[Fraction]) -> list[int] | None:
    """Small whole numbers that combine the values to 0, found by lattice reduction."""
    scale = AGREEMENT / max(abs(value) for value in values)
    rows = [
        [*(int(place == other) for other in range(len(values))), round(value * scale)]
        for place, value in enumerate(values)
    ]
    found = [int(entry) for entry in fmpz_mat(rows).lll().tolist()[0][:-1]]
    terms = [whole * value for whole, value in zip(found, values, strict=True)]
    small = math.prod(abs(whole) or 1 for whole in found) < 10**MOST_FIGURES
    return (
        found
        if small and abs(sum(terms, Fraction(0))) * AGREEMENT < 10 * max(abs(term) for term in terms)
        else None
    )
