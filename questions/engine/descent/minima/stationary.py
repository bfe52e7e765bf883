"""Every point at which a loss of one or two weights is level, and what kind each is.

A polynomial's roots are found exactly, with a resultant for two weights. Any other factor is scanned.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product

import numpy as np
from flint import fmpq_poly

from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.arithmetic.number_types.balls import UndefinedError, WorkingBits
from questions.engine.arithmetic.number_types.decimals import quietly, to_decimal
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.numerals import significant, to_fraction
from questions.engine.arithmetic.symbolic.polynomials import Polynomial, polynomial, ring_of
from questions.engine.descent.hessian import hessian
from questions.engine.descent.in_letters import Formulas, determinant, factors_of
from questions.engine.expressions import Expression, Name, differentiate, names, product_of, sum_of
from questions.engine.expressions.tree import ZERO
from questions.engine.spec.domains import Domain

FIGURES = 50
NOUGHT = Fraction(1, 10**30)
BESIDE = Fraction(1, 10**7)  # how far to each side of a point its slope is looked at
# Closest together near 0, out to ±1,000, and off centre so that no point is a round number.
GRID = np.sinh(np.linspace(-7.6, 7.61, 6000))
MOST_POINTS = 9


class Kind(StrEnum):
    MINIMUM = "minimum"
    MAXIMUM = "maximum"
    SADDLE = "saddle"  # neither. With one weight, it is a point of inflection


@dataclass(frozen=True, slots=True)
class Stationary:
    place: tuple[Fraction, ...]
    kind: Kind


class UnlistedError(Exception):
    """The points can't be listed. The message says why, to the author."""


def stationary_points(
    loss: Expression | None, gradients: Formulas, ranges: Mapping[str, Domain[Fraction]]
) -> list[Stationary]:
    """In order of place. The formulas have no letters but the weights."""
    weights = list(gradients)
    if len(weights) == 1:
        candidates = [
            {root for factor in factors_of(gradients[weights[0]]) for root in _roots(factor, weights[0])}
        ]
    else:
        candidates = [set(_real_roots(found)) for found in eliminated(gradients)]
    points = {}
    for place in product(*map(sorted, candidates)):
        at = dict(zip(weights, place, strict=True))
        with suppress(UndefinedError):
            inside = all(ranges[name].holds(to_fraction(to_decimal(at[name]))) for name in ranges.keys() & at)
            if inside and all(abs(evaluate_exact(slope, at)) < NOUGHT for slope in gradients.values()):
                evaluate_exact(loss or ZERO, at)
                points[tuple(to_fraction(to_decimal(value)) for value in place)] = _kind(gradients, at)
    if len(points) > MOST_POINTS:
        raise UnlistedError(f"the loss has more than {MOST_POINTS} stationary points")
    return [Stationary(place, kind) for place, kind in points.items()]


def eliminated(gradients: Formulas) -> list[Polynomial]:
    """For each of two weights, a polynomial in it alone that is 0 at every stationary point."""
    ring = ring_of(sum_of(map(Name, gradients)), list(gradients))
    try:
        first, second = (polynomial(product_of(factors_of(slope)), ring) for slope in gradients.values())
    except ValueError:
        raise UnlistedError("with two weights, the gradient has to come down to polynomials") from None
    if not first.gcd(second).is_constant() or 0 in (first, second):
        raise UnlistedError("the gradient may be 0 along a whole curve")
    return [
        first.gcd(second) if first.is_constant() or second.is_constant() else first.resultant(second, other)
        for other in reversed(list(gradients))
    ]


def _real_roots(found: Polynomial) -> Iterator[Fraction]:
    powers = {sum(exponents): coefficient for exponents, coefficient in found.terms()}
    plain: Polynomial = fmpq_poly([powers.get(power, 0) for power in range(max(powers) + 1)])
    with WorkingBits(256):
        for root, _ in plain.complex_roots():
            if root.imag.is_zero():
                yield Fraction(root.real.mid().str(FIGURES, radius=False))


def _roots(factor: Expression, weight: str) -> Iterator[Fraction]:
    """These, and perhaps others."""
    if factor == ZERO:
        raise UnlistedError("the loss is level everywhere")
    if not names(factor):
        return
    try:
        found = polynomial(factor, ring_of(factor))
    except ValueError:
        # A factor that only touches 0, as 1 − cos w does, is found where its own slope crosses 0.
        yield from _crossings(factor, weight, is_gradient=True)
        yield from _crossings(differentiate(factor, weight), weight, is_gradient=False)
    else:
        yield from _real_roots(found)


def _crossings(formula: Expression, weight: str, is_gradient: bool) -> Iterator[Fraction]:
    def signs(points: Array) -> Array:
        return np.sign(Batch(len(points), {weight: points}, precise=False).evaluate(formula))

    with quietly():
        seen = signs(GRID)
        if is_gradient and ((seen == 0) & (np.abs(GRID) < 10)).any():
            raise UnlistedError("the loss is level along a whole stretch")
        places = np.flatnonzero(seen[:-1] * seen[1:] < 0)
        low, high = GRID[places], GRID[places + 1]
        for _ in range(45 if len(places) else 0):
            middle = (low + high) / 2
            stays = signs(middle) == seen[places]
            low, high = np.where(stays, middle, low), np.where(stays, high, middle)
    slope = differentiate(formula, weight)
    for start in low.tolist():
        root = Fraction(start)
        if abs((simple := root.limit_denominator(1000)) - root) < 1e-12:
            yield simple
        with suppress(UndefinedError, ZeroDivisionError):
            for _ in range(2):
                step = evaluate_exact(formula, {weight: root}) / evaluate_exact(slope, {weight: root})
                root = significant(root - step, FIGURES)
            if abs(root - simple) > 1e-12:
                yield root


def _kind(gradients: Formulas, at: Mapping[str, Fraction]) -> Kind:
    if len(at) == 1:
        [(weight, place)] = at.items()
        left, right = (
            evaluate_exact(gradients[weight], {weight: place + side * BESIDE}) > 0 for side in (-1, 1)
        )
        return Kind.SADDLE if left == right else Kind.MINIMUM if right else Kind.MAXIMUM
    matrix = hessian(gradients)
    product_of_curvatures = evaluate_exact(determinant(matrix), at)
    if abs(product_of_curvatures) < NOUGHT:
        raise UnlistedError("the Hessian is singular at a stationary point, so it doesn't tell its kind")
    if product_of_curvatures < 0:
        return Kind.SADDLE
    return Kind.MINIMUM if evaluate_exact(matrix[0][0], at) > 0 else Kind.MAXIMUM
