"""Choose each update's rate by looking at the loss along the step: exactly, or by backtracking."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask, floats, undefined_unless
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.minima.newton import polished
from questions.engine.expressions import Add, Expression, Multiply, Name, differentiate, substitute
from questions.engine.limits import MAX_BACKTRACKS

RATE = "#rate"
RATES = np.concatenate([[0], 2 ** np.arange(-24, 24, 0.25)])  # among which the dips are looked for
DIPS = 3  # the nearest ones, of which the lowest is taken
SECTIONS = np.linspace(0, 1, 17)[:, None, None]
ROUNDS = 13  # of cutting a dip into sections, which bring it to the precision of floats


def direction_of(weight: str) -> str:
    return f"#direction {weight}"


@lru_cache(maxsize=256)
def along(loss: Expression, weights: tuple[str, ...]) -> tuple[Expression, Expression]:
    """The loss after a step of RATE in some direction, and its derivative by RATE."""
    moved = {name: Add((Name(name), Multiply((Name(RATE), Name(direction_of(name)))))) for name in weights}
    height = substitute(loss, moved)
    return height, differentiate(height, RATE)


@dataclass(frozen=True, slots=True)
class TriedRate:
    """One rate that backtracking tries."""

    rate: Array
    height: Array
    bound: Array
    passes: Mask


@dataclass(frozen=True, eq=False)
class LineSearch:
    """Use it `quietly`. `line` holds each weight and its `direction_of`. A step that leads uphill has no rate."""

    loss: Expression
    weights: tuple[str, ...]
    batch: Batch

    def line(self, w: Array, direction: Array) -> Arrays:
        return dict(zip([*self.weights, *map(direction_of, self.weights)], [*w, *direction], strict=True))

    def exact(self, line: Arrays) -> Array:
        """The rate above 0 at which the loss is least; or 0, where the line starts level."""
        nought = self.batch.whole(0)
        slope = self._slope({**line, RATE: nought})
        if self._curvature:
            curvature = self._curvature(line)
            rate = undefined_unless(curvature > 0, -slope / curvature)
        else:
            rate = self._lowest_dip({name: floats(values) for name, values in line.items()})
            if self.batch.precise:
                slopes = {RATE: along(self.loss, self.weights)[1]}
                rate = polished(slopes, self.batch.given(line), rate[:, None], 1e-9 * rate)[:, 0]
        return np.where(slope == 0, nought, undefined_unless(slope < 0, rate))

    def tries(self, line: Arrays, slope: Array, first: Array, shrink: Array, c: Array) -> Iterator[TriedRate]:
        """Ever smaller rates, against Armijo's condition. `slope` is the gradient times the direction."""
        start = self._height({**line, RATE: self.batch.whole(0)})
        rate = first
        for _ in range(MAX_BACKTRACKS):
            at = {**line, RATE: rate}
            height, bound = self._height(at), start + c * rate * slope
            passes = floats(height - bound) <= (1e-40 if self.batch.precise else 1e-14) * np.abs(
                floats(start)
            )
            if not self.batch.precise and (tiny := np.abs(rate * slope) < 1e-8 * np.abs(start)).any():
                # Floats can't tell such heights apart, but the slopes at the two ends give the fall.
                passes = np.where(tiny, (slope + self._slope(at)) / 2 <= (c - 1e-9) * slope, passes)
            yield TriedRate(rate, height, bound, passes)
            rate = rate * shrink

    def backtracked(self, line: Arrays, slope: Array, first: Array, shrink: Array, c: Array) -> Array:
        waiting = floats(slope) <= 0
        found = undefined_unless(np.zeros_like(waiting), first)
        for attempt in self.tries(line, slope, first, shrink, c):
            found = np.where(waiting & attempt.passes, attempt.rate, found)
            waiting = waiting & ~attempt.passes
            if not waiting.any():
                break
        return found

    def _lowest_dip(self, line: Arrays) -> Array:
        height, slope = self._rough

        def falling(rates: Array) -> Mask:
            found: Mask = np.broadcast_to(slope({**line, RATE: rates}) < 0, rates.shape)
            return found

        slopes = slope({**line, RATE: np.repeat(RATES[:, None], self.batch.size, axis=1)})
        # A slope that stays at 0 is a level floor, or one too gentle for floats. Neither has one lowest point.
        rises = ~(slopes <= 0)
        turns = (slopes[:-2] < 0) & ~(slopes[1:-1] < 0) & (rises[1:-1] | rises[2:])
        places = np.argsort(~turns, axis=0, kind="stable")[:DIPS]
        low, high = RATES[places], RATES[places + 1]
        for _ in range(ROUNDS):
            last = np.maximum(np.argmin(falling(low + (high - low) * SECTIONS), axis=0), 1)
            low, high = (low + (high - low) * SECTIONS.ravel()[end] for end in (last - 1, last))
        heights = height({**line, RATE: high})
        heights = np.where(np.take_along_axis(turns, places, axis=0) & ~np.isnan(heights), heights, np.inf)
        least = heights.min(axis=0)
        nearest = np.argmax(heights <= least + 1e-12 * np.abs(least), axis=0)
        return np.where(np.isfinite(least), high[nearest, np.arange(self.batch.size)], np.nan)

    @cached_property
    def _height(self) -> Callable[..., Array]:
        return self.batch.function(along(self.loss, self.weights)[0])

    @cached_property
    def _slope(self) -> Callable[..., Array]:
        return self.batch.function(along(self.loss, self.weights)[1])

    @cached_property
    def _curvature(self) -> Callable[..., Array] | None:
        """Where it is the same all along the line."""
        _, slope = along(self.loss, self.weights)
        return self.batch.function(differentiate(slope, RATE)) if is_quadratic({RATE: slope}) else None

    @cached_property
    def _rough(self) -> list[Callable[..., Array]]:
        return [self.batch.rough.function(formula) for formula in along(self.loss, self.weights)]
