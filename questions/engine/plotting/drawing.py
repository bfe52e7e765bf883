"""A loss's curve or contours, with paths on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.arithmetic.number_types.decimals import from_floats
from questions.engine.descent.loop import Path
from questions.engine.expressions import Expression
from questions.engine.plotting.layout import round_gap
from questions.engine.plotting.plot import Line, Plot, Step

Range = tuple[float, float]
CURVE_POINTS = 161
GRID_POINTS = 61
CONTOURS = 12
EVEN_CONTOURS = 20  # at most
RUNAWAY = 40  # a run is out of the picture once it is so many times further away than its first step
LARGEST = 1e100


def tidy(value: float, figures: int = 12) -> float:
    return float(f"{value:.{figures}g}") + 0.0


def span(values: Array, margin: float) -> Range:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    extra = (
        margin * (high - low)
        if high - low > 1e-6 * max(abs(low), abs(high), 1e-6)
        else max(1.0, 0.1 * abs(high))
    )
    return tidy(low - extra, 9), tidy(high + extra, 9)


def _line(points: Array) -> Line:
    return tuple((tidy(x, 9), tidy(y, 9)) for x, y in points.round(12).tolist())


@dataclass(frozen=True, eq=False)
class LossSurface:
    """A loss with every number in it but the weights."""

    loss: Expression
    weights: tuple[str, ...]
    batch: Batch  # of one

    def heights(self, points: Array, precisely: bool = False) -> Array:
        """At points shaped (count, weights). NaN where the loss is undefined or too large to draw."""
        batch = (self.batch if precisely else self.batch.rough).take(np.zeros(len(points), dtype=int))
        at = from_floats(points) if batch.precise else points
        found = batch.evaluate(self.loss, dict(zip(self.weights, at.T, strict=True))).astype(float)
        return np.where(np.abs(found) < LARGEST, found, np.nan)

    def curve(self, x_range: Range) -> tuple[Line, ...]:
        xs = np.linspace(*x_range, CURVE_POINTS)
        points = np.column_stack([xs, self.heights(xs[:, None])])
        pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 1])))
        return tuple(line for piece in pieces if len(line := _line(piece[~np.isnan(piece[:, 1])])) > 1)

    def contours(self, x_range: Range, y_range: Range) -> tuple[Line, ...]:
        """By quantiles, so that the rings spread over the picture however steep the loss is."""
        shares = (np.arange(1, CONTOURS + 1) / (CONTOURS + 0.5)) ** 2
        found = self._contours(x_range, y_range, lambda heights: np.unique(np.nanquantile(heights, shares)))
        return tuple(line for lines in found.values() for line in lines)

    def even_contours(
        self, x_range: Range, y_range: Range, start: float | None
    ) -> dict[float, tuple[Line, ...]]:
        """By height. The heights are round and evenly spaced, so that closer rings mean a steeper slope.

        They go on past `start`, the height at which any run begins.
        """

        def levels(heights: Array) -> Iterable[float]:
            low, high = np.nanmin(heights), np.nanmax(heights)
            if high - low <= 1e-9 * abs(high):
                return ()
            bulk = (np.nanquantile(heights, 0.75) - low) or (high - low)
            # In a narrow bowl they are closer, up to a point, so that one ring is whole.
            rim = np.nanmin([high, *heights[[0, -1]].flat, *heights[:, [0, -1]].flat]) - low
            climb = 0 if start is None else min(start, high) - low
            gap = round_gap(max(np.clip(rim / 2.5 or bulk, bulk / 25, bulk / 10), climb / CONTOURS))
            first = np.floor(low / gap + 0.1) + 1  # not a speck around the minimum
            return [tidy(level) for level in gap * (first + np.arange(EVEN_CONTOURS))]

        return self._contours(x_range, y_range, levels)

    def _contours(
        self, x_range: Range, y_range: Range, levels: Callable[[Array], Iterable[float]]
    ) -> dict[float, tuple[Line, ...]]:
        xs, ys = np.meshgrid(np.linspace(*x_range, GRID_POINTS), np.linspace(*y_range, GRID_POINTS))
        heights = self.heights(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
        if np.isnan(heights).all():
            return {}
        generator = contour_generator(xs, ys, heights, line_type="Separate")
        found = {level: generator.lines(level) for level in levels(heights)}
        return {
            level: tuple(_line(np.asarray(line)) for line in lines) for level, lines in found.items() if lines
        }

    def steps(self, path: Path) -> tuple[Step, ...]:
        """Cut short where the run blows up."""
        finite = {
            number: point
            for number, point in sorted(path.items())
            if all(abs(each) < LARGEST for each in point)
        }
        if not finite:
            return ()
        steps = []
        for (number, point), height in zip(
            finite.items(), self.heights(np.array(list(finite.values())), True), strict=True
        ):
            weights = tuple(map(tidy, point))
            loss = tidy(height) if not np.isnan(height) else None
            if len(weights) == 2:
                steps.append(Step(number, weights, loss, (weights[0], weights[1])))
            else:
                across = weights[0] if len(weights) == 1 else float(number)
                steps.append(Step(number, weights, loss, None if loss is None else (across, loss)))
        return tuple(steps)

    def plot(
        self,
        ranges: tuple[Range, Range],
        lines: tuple[Line, ...],
        true: tuple[Step, ...],
        own: tuple[Step, ...] = (),
    ) -> Plot:
        weights = self.weights
        if len(weights) == 2:
            return Plot("contours", weights, (weights[0], weights[1]), *ranges, lines, true, own)
        if len(weights) == 1:
            return Plot("curve", weights, (weights[0], "loss"), *ranges, lines, true, own)
        return Plot("history", weights, ("updates", "loss"), *ranges, lines, true, own)

    def fitted(
        self, true: tuple[Step, ...], own: tuple[Step, ...], landmark: tuple[float, ...] | None
    ) -> Plot:
        """Framed to hold both paths and the landmark, but not the far end of a run that diverges."""
        steps = [*near(true), *near(own)]
        points = np.array([step.weights for step in steps] + ([landmark] if landmark else []), dtype=float)
        losses = np.array([step.loss for step in steps if step.loss is not None])
        if len(self.weights) > 2:
            last = max(step.number for step in (*true, *own))
            return self.plot(((0.0, float(max(last, 1))), span(losses, 0.08)), (), true, own)
        x_range = span(points[:, 0], 0.3)
        if len(self.weights) == 2:
            y_range = span(points[:, 1], 0.3)
            return self.plot((x_range, y_range), self.contours(x_range, y_range), true, own)
        lines = self.curve(x_range)
        heights = np.array([y for line in lines for _, y in line])
        # The middle nine tenths of the curve, so that a pole or a steep wall doesn't flatten the rest.
        middle = np.quantile(heights, [0.03, 0.9]) if len(heights) else heights
        return self.plot((x_range, span(np.concatenate([losses, middle]), 0.08)), lines, true, own)


def near(steps: tuple[Step, ...]) -> list[Step]:
    """Without the far end of a run that diverges."""
    if not steps:
        return []
    distances = [
        max(abs(a - b) for a, b in zip(step.weights, steps[0].weights, strict=True)) for step in steps
    ]
    first = next((distance for distance in distances if distance), 0.0)
    reach = RUNAWAY * max(first, 0.25 * max(map(abs, steps[0].weights)), 0.25)
    highest = RUNAWAY**2 * (1 + abs(steps[0].loss or 0))
    kept = [step for step, distance in zip(steps, distances, strict=True) if distance <= reach and step.point]
    return [step for step in kept if abs(step.loss or 0) <= highest] or [steps[0]]
