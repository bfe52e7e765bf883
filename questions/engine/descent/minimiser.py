"""Where a loss is least, and where a run settles, to the full precision of a key."""

from collections.abc import Mapping
from decimal import Decimal

import numpy as np

from questions.engine.batch import Array, Arrays, Batch, floats
from questions.engine.descent.curvature import eigen, hessian, is_quadratic, matrix, pulls, vector
from questions.engine.descent.fate import CONVERGING, fate
from questions.engine.descent.loop import Descent
from questions.engine.expressions import Expression
from questions.engine.precise import each, from_floats, quietly

Gradients = Mapping[str, Expression]
SEARCH_STARTS = (0.3, -0.7, 1.7, -2.3, 6.1, -7.9, 23.0, -31.0)
SEARCH_ROUNDS = 150


def _named(gradients: Gradients, points: Array) -> Arrays:
    return {name: points[:, index] for index, name in enumerate(gradients)}


def _newton_step(gradients: Gradients, batch: Batch, points: Array, downhill: bool = False) -> Array:
    """As floats. The gradient is taken in the batch's own precision, so each step gains about 15 figures."""
    slope = floats(vector(gradients, batch, _named(gradients, points)))
    curvatures, directions = eigen(matrix(hessian(gradients), batch.rough, _named(gradients, floats(points))))
    along = (slope[:, :, None] * directions).sum(axis=1)
    if downhill:
        along = along / np.maximum(np.abs(curvatures), 1e-12 * np.abs(along) + 1e-300)
    else:
        flat = np.abs(curvatures) <= 1e-12 * np.abs(curvatures).max(axis=1, keepdims=True)
        along = np.where(flat, 0, along / curvatures)
    step: Array = (directions * along[:, None, :]).sum(axis=2)
    return step


def _polished(gradients: Gradients, batch: Batch, points: Array, reach: Array) -> Array:
    """The nearby point where the gradient is 0. Where there is none within `reach`, the point to 9 places."""
    scale = 1 + np.abs(points).max(axis=1)
    near = points
    going = np.ones(batch.size, dtype=bool)
    for _ in range(100):
        step = _newton_step(gradients, batch.rough, near)
        near = np.where(going[:, None], near - step, near)
        going &= np.abs(step).max(axis=1) > 1e-13 * scale
        if not going.any():
            break
    short = np.round(near, 9)
    exact = from_floats(np.where(np.abs(short - near) < 1e-11 * scale[:, None], short, near))
    for _ in range(2):
        step = _newton_step(gradients, batch, exact)
        exact = exact - each(Decimal)(step)
    exact = np.where(np.abs(floats(exact)) < 1e-25, batch.whole(0)[:, None], exact)
    arrived = ~going & (np.abs(floats(exact) - points).max(axis=1) <= reach + 1e-7 * scale)
    moved = (near != points).any(axis=1) | (np.abs(_slopes(gradients, batch, exact)) < 1e-20).all(axis=1)
    settled = np.where((reach < 1e-4 * scale)[:, None], np.round(points, 9), np.nan)
    return np.where((arrived & moved)[:, None], exact, from_floats(settled))


def _slopes(gradients: Gradients, batch: Batch, points: Array) -> Array:
    return floats(vector(gradients, batch, _named(gradients, points)))


def limit(descent: Descent, batch: Batch) -> Arrays:
    """Where the run settles, or NaN if it doesn't."""
    outcome = fate(descent, batch)
    with quietly():
        ends = np.where(np.isin(outcome.behaviours, CONVERGING)[:, None], outcome.ends, np.nan)
        return _named(descent.gradients, _polished(pulls(descent), batch, ends, outcome.reach))


def minimiser(loss: Expression | None, gradients: Gradients, batch: Batch) -> Arrays:
    """The one point where the loss is least, or NaN if there is none, or several."""
    with quietly():
        if is_quadratic(gradients) or loss is None:
            curvatures, _ = eigen(matrix(hessian(gradients), batch.rough))
            origin = np.zeros_like(curvatures)
            points = origin - _newton_step(gradients, batch.rough, origin)
            points[~(curvatures[:, 0] > 1e-12 * curvatures[:, -1])] = np.nan
        else:
            points = _lowest(loss, gradients, batch.rough)
        return _named(gradients, _polished(gradients, batch, points, 9e-5 * (1 + np.abs(points).max(axis=1))))


def _lowest(loss: Expression, gradients: Gradients, batch: Batch) -> Array:
    """Search downhill from several starts. Those that get lowest must agree on where."""
    count, width = len(SEARCH_STARTS), len(gradients)
    starts = np.array(
        [
            [SEARCH_STARTS[(row + 3 * column * (row // 2)) % count] for column in range(width)]
            for row in range(count)
        ]
    )
    points, heights, stopped = _search(
        loss, gradients, batch.take(np.repeat(np.arange(batch.size), count)), np.tile(starts, (batch.size, 1))
    )
    points, heights, stopped = (
        points.reshape(-1, count, width),
        heights.reshape(-1, count),
        stopped.reshape(-1, count),
    )
    lanes, best = np.arange(batch.size), heights.argmin(axis=1)
    point, least = points[lanes, best], heights[lanes, best]
    scale = 1 + np.abs(point).max(axis=1)
    level = heights <= (least + 1e-12 * (1 + np.abs(least)))[:, None]
    elsewhere = np.abs(points - point[:, None]).max(axis=2) > 0.02 * scale[:, None]
    single = stopped[lanes, best] & np.isfinite(least) & (scale < 1e6) & ~(level & elsewhere).any(axis=1)
    return np.where(single[:, None], point, np.nan)


def _search(
    loss: Expression, gradients: Gradients, batch: Batch, points: Array
) -> tuple[Array, Array, Array]:
    """Newton's method, kept to a radius that grows while steps succeed and shrinks when one fails."""
    heights = np.nan_to_num(
        batch.evaluate(loss, _named(gradients, points)), nan=np.inf, neginf=-np.inf, posinf=np.inf
    )
    radius = np.ones(batch.size)
    going = np.isfinite(heights)
    for _ in range(SEARCH_ROUNDS):
        lanes = np.flatnonzero(going)
        if not len(lanes):
            break
        some = batch.take(lanes)
        step = _newton_step(gradients, some, points[lanes], downhill=True)
        wanted = np.abs(step).max(axis=1)
        length = np.minimum(wanted, radius[lanes])
        tried = points[lanes] - step * (length / wanted)[:, None]
        height = some.evaluate(loss, _named(gradients, tried))
        lower = height < heights[lanes]
        points[lanes[lower]], heights[lanes[lower]] = tried[lower], height[lower]
        radius[lanes] = np.where(lower, 2 * length, length / 4)
        going[lanes] = radius[lanes] > 1e-12 * (1 + np.abs(points[lanes]).max(axis=1))
    return points, heights, ~going
