"""A `Plot` in the coordinates of an SVG picture, for figures, feedback and the playground alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from questions.engine.plotting.plot import Line, Plot, Point, Step

WIDTH, HEIGHT = 380, 260  # of the area inside the axes
FAR = 10_000  # browsers drop a line whose end is absurdly far outside the picture
MOST_NUMBERED_STEPS = 13
MOST_TICKS = 6


@dataclass(frozen=True, slots=True)
class Frame:
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    places: int = 1  # decimals in a coordinate

    def place(self, points: Sequence[Point]) -> list[Point]:
        """Where each lies in the picture. That stays finite, whatever a student typed."""
        low, high = np.array([self.x_range, self.y_range], dtype=float).T / 2
        with np.errstate(all="ignore"):
            shares = (np.array(points, dtype=float).reshape(-1, 2) / 2 - low) / (high - low)
        shares = np.where(high == low, 0.5, shares.clip(-1e12, 1e12))
        places = np.column_stack([WIDTH * shares[:, 0], HEIGHT * (1 - shares[:, 1])])
        # Along the same ray, so that a line keeps its direction.
        places *= FAR / np.abs(places).max(axis=1, initial=FAR, keepdims=True)
        return list(zip(*places.round(self.places).T.tolist(), strict=True))

    def outline(self, lines: Sequence[Sequence[Point]]) -> str:
        """The lines as one SVG path."""
        return "".join("M" + " ".join(f"{x:g},{y:g}" for x, y in self.place(line)) for line in lines if line)


@dataclass(frozen=True, slots=True)
class Mark:
    """A tick on an axis, or the number of a step."""

    x: float
    y: float
    text: str


@dataclass(frozen=True, slots=True)
class DrawnRun:
    """One run's steps."""

    kind: str  # "true", "student", or a figure's "run"
    name: str
    steps: Sequence[Step]
    outline: str
    dots: str  # a path of zero-length strokes, which round caps turn into dots
    numbers: Sequence[Mark]
    ball: Point | None  # the last step
    leaves: bool  # whether some step is outside the picture


@dataclass(frozen=True, slots=True)
class Drawing:
    plot: Plot
    landscape: str
    x_ticks: Sequence[Mark]
    y_ticks: Sequence[Mark]
    tracks: Sequence[DrawnRun]


def draw(plot: Plot, true_name: str = "The true path", most_ticks: int = MOST_TICKS) -> Drawing:
    frame = Frame(plot.x_range, plot.y_range)
    left, bottom = plot.x_range[0], plot.y_range[0]
    paths = [("true", true_name, plot.true_path), ("student", "Your steps", plot.student_path)]
    x_ticks = [x for x in ticks(*plot.x_range, most_ticks) if plot.kind != "history" or x.is_integer()]
    y_ticks = ticks(*plot.y_range, most_ticks)
    return Drawing(
        plot,
        _landscape(frame, plot.lines),
        _marks(frame, [(x, bottom) for x in x_ticks], x_ticks),
        _marks(frame, [(left, y) for y in y_ticks], y_ticks),
        [track_of(frame, kind, name, steps) for kind, name, steps in paths if steps],
    )


def _marks(frame: Frame, points: Sequence[Point], values: Sequence[float]) -> list[Mark]:
    return [Mark(*place, figures(value)) for place, value in zip(frame.place(points), values, strict=True)]


def ticks(low: float, high: float, most: int = MOST_TICKS) -> list[float]:
    """Round values in the range, 1, 2 or 5 times a power of ten apart."""
    least = high / most - low / most
    if least < 1e-300:
        return [low]
    gap = round_gap(least)
    return [count * gap for count in range(math.ceil(low / gap), math.floor(high / gap) + 1)]


def round_gap(least: float) -> float:
    """The first of 1, 2 or 5 times a power of ten that is at least this."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)


def figures(value: float | None) -> str:
    return "–" if value is None else f"{value + 0.0:.6g}".replace("-", "−")


@lru_cache(256)
def _landscape(frame: Frame, lines: tuple[Line, ...]) -> str:
    return frame.outline(lines)


def stretches(steps: Sequence[Step]) -> list[list[Point]]:
    """A step that can't be drawn breaks the line."""
    return [
        [step.point for step in stretch if step.point]
        for _, stretch in groupby(steps, lambda step: not step.point)
    ]


def track_of(frame: Frame, kind: str, name: str, steps: Sequence[Step]) -> DrawnRun:
    points = {step.number: step.point for step in steps if step.point}
    placed = [(number, *place) for number, place in zip(points, frame.place([*points.values()]), strict=True)]
    inside = [(number, x, y) for number, x, y in placed if 0 <= x <= WIDTH and 0 <= y <= HEIGHT]
    numbers: list[Mark] = []
    for number, x, y in inside if len(steps) <= MOST_NUMBERED_STEPS else ():
        if all(math.dist((x, y), (other.x, other.y)) > 14 for other in numbers):
            numbers.append(Mark(x, y, str(number)))
    return DrawnRun(
        kind,
        name,
        steps,
        frame.outline(stretches(steps)),
        "".join(f"M{x:g},{y:g}h0" for _, x, y in inside),
        numbers,
        ball=inside[-1][1:] if inside and inside[-1][0] == steps[-1].number else None,
        leaves=len(inside) < len(steps),
    )
