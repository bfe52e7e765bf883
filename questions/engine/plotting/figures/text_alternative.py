"""A figure in words and tables, for a student who can't see it.

It says what anyone could read off the picture, about as closely, and draws no conclusion from it. So it can answer
whatever the picture can, and nothing more.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from questions.engine.expressions.syntax.wording import listed
from questions.engine.plotting.drawing import LossSurface, Range
from questions.engine.plotting.layout import figures, round_gap, ticks
from questions.engine.plotting.plot import Line, Plot, Point, Step
from questions.engine.sheets.sheet import Readings

FINEST = 100  # a reading is no finer than one part in so many of its axis
BETWEEN_CONTOURS = 5  # nor than one in so many of the way to the next contour
LABELLED_CONTOURS = 6  # the lowest ones. The rest go on in the same steps
CURVE_READINGS, GRID_READINGS = 24, 10  # at most, along an axis


@dataclass(frozen=True)
class FigureContent:
    """Everything in a figure, in the loss's own coordinates."""

    plot: Plot
    surface: LossSurface
    runs: Mapping[str, Sequence[Step]]  # by letter. One that is alone has none, and may be just the start
    levels: Mapping[float, Sequence[Line]]  # the contours, by height


def summary(content: FigureContent) -> str:
    across, up = content.plot.labels
    text = {
        "curve": f"A graph of the loss against {across}",
        "contours": f"A contour plot of the loss, with {across} across and {up} up",
        "history": "A graph of the loss against the number of updates",
    }[content.plot.kind]
    if len(content.runs) > 1:
        return f"{text}, showing runs {listed(list(content.runs))} from the same start."
    if content.runs:
        return f"{text}, showing {'one run' if _has_updates(content) else 'the start'}."
    return f"{text}."


def text_alternative(content: FigureContent) -> tuple[str, tuple[Readings, ...]]:
    plot = content.plot
    axes = zip(plot.labels, (plot.x_range, plot.y_range), strict=True)
    shown = [f"{label} from {figures(low)} to {figures(high)}" for label, (low, high) in axes]
    sentences = [
        summary(content),
        f"It covers {listed(shown)}. Values are read off it, so they are approximate.",
    ]
    tables = []
    if _has_updates(content):
        tables.append(_run_table(content))
    elif content.runs.get(""):
        sentences.append(f"The start is at {_point(plot, content.runs[''][0].point)}.")
    if plot.kind == "curve":
        sentences += [_course(plot, line) for line in plot.lines]
        tables.append(_curve_table(content))
    if content.levels:
        tables += [_contour_table(content), _height_table(content)]
    return " ".join(sentences), tuple(tables)


def _has_updates(content: FigureContent) -> bool:
    return any(len(steps) > 1 for steps in content.runs.values())


def _reading(value: float | None, axis: Range, unit: float = 0) -> str:
    low, high = axis
    if value is None or np.isnan(value):
        return "not drawn"
    if not low - 1e-9 * (high - low) <= value <= high + 1e-9 * (high - low):
        return f"below {figures(low)}" if value < low else f"above {figures(high)}"
    unit = unit or round_gap((high - low) / FINEST)
    return figures(round(value / unit) * unit)


def _point(plot: Plot, point: Point | None) -> str:
    if point is None:
        return "not drawn"
    return f"({_reading(point[0], plot.x_range)}, {_reading(point[1], plot.y_range)})"


def _run_table(content: FigureContent) -> Readings:
    plot, is_history = content.plot, content.plot.kind == "history"

    def cell(steps: Sequence[Step], number: int) -> str:
        step = next((step for step in steps if step.number == number), None)
        if step is None or step.point is None:
            return "not drawn"
        return _reading(step.loss, plot.y_range) if is_history else _point(plot, step.point)

    what = "loss" if is_history else "point ({}, {})".format(*plot.labels)
    last = max(step.number for steps in content.runs.values() for step in steps)
    return Readings(
        f"The {what} after each update",
        ("Updates", *(f"Run {letter}".strip() for letter in content.runs)),
        tuple((str(row), *(cell(steps, row) for steps in content.runs.values())) for row in range(last + 1)),
    )


def _course(plot: Plot, line: Line) -> str:
    """Where one piece of a curve turns, as far as that can be seen."""
    low, high = plot.y_range
    seen = [(x, min(max(y, low), high)) for x, y in line]
    turns = [0]
    for index in range(1, len(seen)):
        change = seen[index][1] - seen[turns[-1]][1]
        heading = seen[turns[-1]][1] - seen[turns[-2]][1] if len(turns) > 1 else 0
        if change * heading > 0:
            turns[-1] = index
        elif abs(change) > (high - low) / FINEST:
            turns.append(index)
    legs = [
        f"{'rises' if seen[end][1] > seen[start][1] else 'falls'} to {_point(plot, line[end])}"
        for start, end in pairwise(turns)
    ]
    if turns[-1] < len(line) - 1 and low < seen[-1][1] < high:
        legs.append(f"is level as far as {_point(plot, line[-1])}")
    return f"From {_point(plot, line[0])}, the curve {', then '.join(legs) or 'is off the picture'}."


def _curve_table(content: FigureContent) -> Readings:
    plot = content.plot
    xs = ticks(*plot.x_range, most=CURVE_READINGS)
    heights = content.surface.heights(np.array(xs)[:, None])
    rows = tuple((figures(x), _reading(y, plot.y_range)) for x, y in zip(xs, heights, strict=True))
    return Readings("Points on the curve", plot.labels, rows)


def _contour_table(content: FigureContent) -> Readings:
    def rows() -> Iterator[tuple[str, ...]]:
        for level, lines in islice(content.levels.items(), LABELLED_CONTOURS):
            for line in lines:
                ends = [pick(line, key=lambda point: point[axis]) for axis in (0, 1) for pick in (min, max)]
                shape = "a ring" if line[0] == line[-1] else "cut by the edge"
                yield (figures(level), shape, *(_point(content.plot, end) for end in ends))

    caption = "How far the lowest contours reach, as ({}, {})".format(*content.plot.labels)
    return Readings(caption, ("Loss", "Shape", "Left", "Right", "Bottom", "Top"), tuple(rows()))


def _height_table(content: FigureContent) -> Readings:
    plot, levels = content.plot, list(content.levels)
    xs, ys = (ticks(*axis, most=GRID_READINGS) for axis in (plot.x_range, plot.y_range))
    axis = levels[0], levels[-1]
    unit = round_gap((levels[1] - levels[0]) / BETWEEN_CONTOURS) if len(levels) > 1 else 1
    rows = []
    for y in reversed(ys):
        heights = content.surface.heights(np.array([(x, y) for x in xs]))
        rows.append((figures(y), *(_reading(height, axis, unit) for height in heights)))
    across, up = plot.labels
    header = (up, *(f"{across} = {figures(x)}" for x in xs))
    return Readings("The loss on a grid, judged from the contours", header, tuple(rows))
