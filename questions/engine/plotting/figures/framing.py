"""What a figure takes in. Its edges are round numbers, so that they say nothing exact about the variant."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from questions.engine.arithmetic.batch import Array, as_points
from questions.engine.descent.minima.minimiser import minimiser
from questions.engine.parts.display.figure import FigurePlan
from questions.engine.plotting.drawing import LossSurface, Range, near, span, tidy
from questions.engine.plotting.layout import HEIGHT, WIDTH, round_gap
from questions.engine.plotting.plot import Line, Point, Step

Runs = Sequence[Sequence[Step]]
USUAL_REACH = 3  # on each side, where there is only one point to go by
FAR_SIDE = 0.5  # how far past the minimum the picture goes, as a share of the way there
FURTHEST = 3  # a run is cut off once it is so many times further from the start than the minimum is


def weight_ranges(figure: FigurePlan, surface: LossSurface, runs: Runs) -> list[Range]:
    """They hold the start, the minimum and the runs. Two weights get one scale, so that angles are true."""
    batch, weights = surface.batch, surface.weights
    given = {
        weight: (float(low.of(batch)[0]), float(high.of(batch)[0]))
        for weight, (low, high) in figure.ranges.items()
    }
    if len(given) < len(weights):
        points = _landmarks(figure, surface, runs)
        middles, widths = (points.max(axis=0) + points.min(axis=0)) / 2, 1.3 * np.ptp(points, axis=0)
        sides = np.array([WIDTH, HEIGHT][: len(weights)])
        scale = (widths / sides).max() or 2 * USUAL_REACH / sides.min()
        for weight, middle, side in zip(weights, middles, sides, strict=True):
            given.setdefault(weight, (middle - scale * side / 2, middle + scale * side / 2))
    return [_rounded(given[weight]) for weight in weights]


def _landmarks(figure: FigurePlan, surface: LossSurface, runs: Runs) -> Array:
    model, batch = figure.model, surface.batch
    least: Array = as_points(minimiser(figure.loss, model.gradients, batch))[0]
    starts = [[float(batch.evaluate(each)[0]) for each in model.starts.values()]] if model.starts else []
    steps = np.array([step.weights for run in runs for step in near(tuple(run))] or starts)
    if not np.isfinite(least).all():
        if len(steps) > 1:
            return steps
        reach = max(USUAL_REACH / 1.3, np.abs(steps).max(initial=0))
        return np.outer([-reach, reach], np.ones(len(least)))
    if not len(steps):
        return least[None]
    way = least - steps[0]
    if way.any():
        kept = np.abs(steps - steps[0]).max(axis=1) <= FURTHEST * np.abs(way).max()
        kept[:2] |= len(runs) == 1  # or a run that diverges would be only its start
        steps = steps[kept]
    return np.vstack([steps, least + FAR_SIDE * way])


def curve_range(lines: Sequence[Line], runs: Runs, across: Range) -> Range:
    """Up to the highest step, or else most of the curve, so that a steep wall doesn't flatten the rest."""
    heights = np.array([y for line in lines for _, y in line])
    steps = (step.point for run in runs for step in run if step.point)
    marked = [y for x, y in steps if across[0] <= x <= across[1]]
    bulk = np.quantile(heights, [0, 0.9]) if len(heights) else heights
    return _rounded(span(np.concatenate([bulk, marked]), 0.1))


def history_range(runs: Runs) -> Range:
    """All of the tamest run, and enough of a run that climbs to show that it does."""
    losses = [found for run in runs if (found := [step.loss for step in run if step.loss is not None])]
    if not losses:
        return 0.0, 1.0
    start, low, highs = losses[0][0], min(map(min, losses)), list(map(max, losses))
    high = min(max(highs), max(min(highs), start + 0.75 * (start - low)))
    return _rounded(span(np.array([low, high]), 0.07))


def cropped(line: Sequence[Point], x_range: Range, y_range: Range) -> list[Line]:
    """The pieces of a line that are in the picture. What lies outside could still be read in its source."""
    pieces: list[list[Point]] = []
    for start, end in pairwise(line):
        enters, leaves = 0.0, 1.0
        for a, b, (low, high) in zip(start, end, (x_range, y_range), strict=True):
            if a != b:
                first, last = sorted([(low - a) / (b - a), (high - a) / (b - a)])
                enters, leaves = max(enters, first), min(leaves, last)
            elif not low <= a <= high:
                leaves = -1
        if enters < leaves:
            if enters or not pieces or pieces[-1][-1] != start:
                pieces.append([_between(start, end, enters)])
            pieces[-1].append(_between(start, end, leaves))
    return list(map(tuple, pieces))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] * (1 - share) + end[0] * share, start[1] * (1 - share) + end[1] * share


def _rounded(ends: Range) -> Range:
    low, high = ends
    unit = round_gap((high - low) / 100)
    return tidy(math.floor(tidy(low / unit)) * unit), tidy(math.ceil(tidy(high / unit)) * unit)
