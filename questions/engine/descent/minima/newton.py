"""Newton's method on the gradient, which takes a point that is nearly level to the full precision of a key."""

import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask, floats
from questions.engine.arithmetic.number_types.decimals import each, from_floats, to_decimal
from questions.engine.descent.hessian import eigen, hessian, matrix, vector
from questions.engine.expressions import Expression

Gradients = Mapping[str, Expression]


def named(gradients: Gradients, points: Array) -> Arrays:
    return {name: points[:, index] for index, name in enumerate(gradients)}


def newton_step(gradients: Gradients, batch: Batch, points: Array, downhill: bool = False) -> Array:
    """As floats. The gradient is taken in the batch's own precision, so each step gains about 15 figures."""
    slope = _slopes(gradients, batch, points)
    curvatures, directions = eigen(matrix(hessian(gradients), batch.rough, named(gradients, floats(points))))
    along = (slope[:, :, None] * directions).sum(axis=1)
    if downhill:
        along = along / np.maximum(np.abs(curvatures), 1e-12 * np.abs(along) + 1e-300)
    else:
        flat = np.abs(curvatures) <= 1e-12 * np.abs(curvatures).max(axis=1, keepdims=True)
        along = np.where(flat, 0, along / curvatures)
    step: Array = (directions * along[:, None, :]).sum(axis=2)
    return step


def scale_of(points: Array) -> Array:
    found: Array = 1 + np.abs(points).max(axis=1)
    return found


def _shortened(points: Array, places: int, error: float) -> Array:
    """Each weight as the short decimal that it stands for, if it is that close to one."""
    short = np.round(points, places)
    return np.where(np.abs(short - points) < error * scale_of(points)[:, None], short, points)


def _simplest(value: float) -> Decimal:
    """A corner at a simple fraction is at exactly that, so that a tie in the loss there stays a tie."""
    simple = Fraction(value).limit_denominator(1000) if math.isfinite(value) else None
    return (
        to_decimal(simple) if simple is not None and abs(simple - value) < 1e-9 else Decimal(f"{value:.15g}")
    )


def level_point(gradients: Gradients, batch: Batch, points: Array, rounds: int) -> tuple[Array, Mask]:
    """Where Newton's method leads in floats, and whether it is still moving."""
    scale, going = scale_of(points), np.ones(batch.size, dtype=bool)
    for _ in range(rounds):
        step = newton_step(gradients, batch.rough, points)
        points = np.where(going[:, None], points - step, points)
        going &= np.abs(step).max(axis=1) > 1e-13 * scale
        if not going.any():
            break
    return points, going


def polished(gradients: Gradients, batch: Batch, points: Array, reach: Array) -> Array:
    """The nearby point where the gradient is 0. Where there is none within `reach`, the point itself."""
    scale = scale_of(points)
    near, going = level_point(gradients, batch, points, 100)
    exact = from_floats(_shortened(near, 9, 1e-11))
    for _ in range(2):
        step = newton_step(gradients, batch, exact)
        exact = exact - each(Decimal)(step)
    exact = np.where(np.abs(floats(exact)) < 1e-25, batch.whole(0)[:, None], exact)
    arrived = ~going & (np.abs(floats(exact) - points).max(axis=1) <= reach + 1e-7 * scale)
    moved = (near != points).any(axis=1) | (np.abs(_slopes(gradients, batch, exact)) < 1e-20).all(axis=1)
    settled = np.where((reach < 1e-4 * scale)[:, None], _shortened(points, 5, 2e-8), np.nan)
    return np.where((arrived & moved)[:, None], exact, each(_simplest)(settled))


def _slopes(gradients: Gradients, batch: Batch, points: Array) -> Array:
    return floats(vector(gradients, batch, named(gradients, points)))
