"""Search for the lowest point of a loss that isn't quadratic, in floats."""

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.descent.minima.newton import Gradients, level_point, named, newton_step, scale_of
from questions.engine.expressions import Add, Expression, Multiply, Name, differentiate, kinks
from questions.engine.expressions.inspecting import smoothed
from questions.engine.expressions.tree import node_count

SEARCH_STARTS = (0.3, -0.7, 1.7, -2.3, 6.1, -7.9, 23.0, -31.0)
GRID_LINES = {1: 2000, 2: 60}  # along each weight, by the number of weights
GRID_ROWS = 8  # of data, at most
GRID_VARIANTS = 50  # at a time, to bound the memory
DIPS = 4
SEARCH_ROUNDS = 150
FLAT_ROUNDS = 250
LARGEST_SMOOTHED = 400  # each max inside another doubles the formula
ROUNDING = "#rounding"
KINK_WIDTHS = (1e-1, 1e-3, 1e-5, 1e-7, 1e-9, 1e-11)


def lowest_found(loss: Expression, gradients: Gradients, batch: Batch) -> Array:
    """Search downhill from several starts. Those that get lowest must agree on where."""
    starts = _starts(loss, gradients, batch)
    _, count, width = starts.shape
    tiled, points = batch.take(np.repeat(np.arange(batch.size), count)), starts.reshape(-1, width)
    if width > 1 and kinks(loss):
        points = _along_kinks(loss, gradients, tiled, points)
    ends, heights, stopped = _search(loss, gradients, tiled, points)
    ends = ends.reshape(starts.shape)
    heights, stopped = heights.reshape(-1, count), stopped.reshape(-1, count)
    variants, best = np.arange(batch.size), heights.argmin(axis=1)
    point, least = ends[variants, best], heights[variants, best]
    scale = scale_of(point)
    level = heights <= (least + 1e-12 * (1 + np.abs(least)))[:, None]
    apart = 0.002 if kinks(loss) else 0.02  # a smooth floor can be too flat for floats to find its middle
    elsewhere = np.abs(ends - point[:, None]).max(axis=2) > apart * scale[:, None]
    single = stopped[variants, best] & np.isfinite(least) & (scale < 1e6) & ~(level & elsewhere).any(axis=1)
    # On a floor as flat as that of (w − 2)^6 + 1, floats can't tell heights apart, but the gradient still can.
    bottom, going = level_point(gradients, batch, np.where(single[:, None], point, np.nan), FLAT_ROUNDS)
    no_higher = batch.evaluate(loss, named(gradients, bottom)) <= least + 1e-15 * np.abs(least)
    return np.where(single[:, None], np.where((no_higher & ~going)[:, None], bottom, point), np.nan)


def _starts(loss: Expression, gradients: Gradients, batch: Batch) -> Array:
    """Fixed points, and the deepest dips on a grid where one is affordable. Shaped (variants, starts, weights)."""
    rows, columns = np.indices((len(SEARCH_STARTS), len(gradients)))
    fixed = np.take(SEARCH_STARTS, rows + 3 * columns * (rows // 2), mode="wrap")
    starts = np.tile(fixed, (batch.size, 1, 1))
    if len(gradients) not in GRID_LINES or any(len(column) > GRID_ROWS for column in batch.data.values()):
        return starts
    groups = np.array_split(np.arange(batch.size), -(-batch.size // GRID_VARIANTS))
    dips = np.concatenate([_dips(loss, gradients, batch.take(variants)) for variants in groups])
    return np.concatenate([starts, dips], axis=1)


def _dips(loss: Expression, gradients: Gradients, batch: Batch) -> Array:
    width = len(gradients)
    # Closest together near 0, and off centre so that none lands on a kink.
    line = np.sinh(np.linspace(-5.3, 5.31, GRID_LINES[width]))
    grid = np.stack(np.meshgrid(*[line] * width), axis=-1)
    points = grid.reshape(-1, width)
    heights = batch.evaluate(loss, named(gradients, points[:, :, None])).reshape(*grid.shape[:-1], -1)
    heights = np.where(np.isnan(heights), np.inf, heights)
    is_dip = np.all(
        [heights <= np.roll(heights, shift, axis) for axis in range(width) for shift in (1, -1)], axis=0
    )
    depths = np.where(is_dip, heights, np.inf).reshape(len(points), -1)
    deepest = np.argpartition(depths, range(DIPS), axis=0)[:DIPS]
    # Where there are fewer dips than that, the deepest stands in for the rest.
    deepest = np.where(np.take_along_axis(depths, deepest, axis=0) < np.inf, deepest, deepest[0])
    found: Array = points[deepest.T]
    return found


def _along_kinks(loss: Expression, gradients: Gradients, batch: Batch, points: Array) -> Array:
    """A search stalls where its way down runs along a kink, so round the kinks off, less and less.

    Each variant is also tilted a little, towards where it starts, so that on a level floor the variants end apart.
    """
    tilts = {f"#tilt {name}": name for name in gradients}
    smooth = Add(
        (
            smoothed(loss, Name(ROUNDING)),
            *(Multiply((Name(tilt), Name(name))) for tilt, name in tilts.items()),
        )
    )
    if node_count(smooth) > LARGEST_SMOOTHED:
        return np.full_like(points, np.nan)
    slopes = {name: differentiate(smooth, name) for name in gradients}
    away = -points / np.abs(points).max(axis=1, keepdims=True)
    for width in KINK_WIDTHS:
        values = {ROUNDING: np.full(batch.size, width), **dict(zip(tilts, away.T * width / 100, strict=True))}
        points, _, _ = _search(smooth, slopes, batch.given(values), points)
    return points


def _search(
    loss: Expression, gradients: Gradients, batch: Batch, points: Array
) -> tuple[Array, Array, Array]:
    """Newton's method, kept to a radius that grows while steps succeed and shrinks when one fails."""
    heights = np.nan_to_num(
        batch.evaluate(loss, named(gradients, points)), nan=np.inf, neginf=-np.inf, posinf=np.inf
    )
    radius = np.ones(batch.size)
    going = np.isfinite(heights)
    for _ in range(SEARCH_ROUNDS):
        variants = np.flatnonzero(going)
        if not len(variants):
            break
        some = batch.take(variants)
        step = newton_step(gradients, some, points[variants], downhill=True)
        wanted = np.abs(step).max(axis=1)
        length = np.minimum(wanted, radius[variants])
        tried = points[variants] - step * (length / wanted)[:, None]
        height = some.evaluate(loss, named(gradients, tried))
        lower = height < heights[variants]
        points[variants[lower]], heights[variants[lower]] = tried[lower], height[lower]
        radius[variants] = np.where(lower, 2 * length, length / 4)
        going[variants] = radius[variants] > 1e-12 * scale_of(points[variants])
    return points, heights, ~going
