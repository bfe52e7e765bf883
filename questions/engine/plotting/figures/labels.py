"""Where a figure's labels go, so that they keep clear of the runs and of each other."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from questions.engine.arithmetic.batch import Array, Mask
from questions.engine.plotting.figures.text_alternative import LABELLED_CONTOURS, FigureContent
from questions.engine.plotting.layout import HEIGHT, WIDTH, DrawnRun, Frame, Mark, figures
from questions.engine.plotting.plot import Line, Point

MARGIN = 14  # between a label and the frame, or the line that it names
ROOM = 30  # that a contour's label needs around it
LETTER_WIDTH, LETTER_HEIGHT = 11, 17


def place_labels(
    frame: Frame, content: FigureContent, tracks: Sequence[DrawnRun]
) -> tuple[list[Mark], list[Mark], list[Mark]]:
    """The notes (the start, and the contours' heights), a letter for each of several runs, and one run's steps."""
    dots = [frame.place([step.point for step in track.steps if step.point]) for track in tracks]
    lines = list(map(_along, dots))
    drawn = [spot for line in lines for spot in line]
    notes: list[Mark] = []
    letters: list[Mark] = []
    numbers: list[Mark] = []
    for step in (step for track in tracks for step in track.numbers):
        number = _beside([(step.x, step.y)], step.text, drawn, numbers)
        if math.dist((number.x, number.y), (step.x, step.y)) < 2 * MARGIN:  # else it might be another step's
            numbers.append(number)
    if content.plot.kind != "history" and tracks and not numbers:
        notes += [_beside([dot], "start", drawn, []) for dot in dots[0][:1] if _is_inside(dot, 0)]
    for track, line in zip(tracks, lines, strict=True):
        if track.name:
            others = [spot for other in lines if other is not line for spot in other]
            letters.append(_beside(line, track.name, others, [*notes, *letters], line))
    return notes + _level_labels(frame, content.levels, drawn, [*notes, *letters, *numbers]), letters, numbers


def _places(marks: Sequence[Mark]) -> list[Point]:
    return [(mark.x, mark.y) for mark in marks]


def _overprints(places: Sequence[Point], text: str, labels: Sequence[Mark]) -> Mask:
    """Whether the text, at each place, would touch one of the labels."""
    xs, ys = np.array(places).T
    touches = np.zeros(len(places), dtype=bool)
    for label in labels:
        reach = LETTER_WIDTH * (len(text) + len(label.text)) / 2 + 4
        touches |= (abs(xs - label.x) < reach) & (abs(ys - label.y) < LETTER_HEIGHT)
    return touches


def _is_inside(place: Point, margin: float = MARGIN) -> bool:
    return margin <= place[0] <= WIDTH - margin and margin <= place[1] <= HEIGHT - margin


def _along(dots: Sequence[Point]) -> list[Point]:
    """Points on the line through these, as far as it is in the picture."""
    if not dots:
        return []
    shares = np.linspace(0, len(dots) - 1, 200)
    xs, ys = (np.interp(shares, range(len(dots)), each).round() for each in zip(*dots, strict=True))
    return [spot for spot in dict.fromkeys(zip(xs.tolist(), ys.tolist(), strict=True)) if _is_inside(spot, 0)]


def _clearance(places: Sequence[Point], taken: Sequence[Point]) -> Array:
    (xs, ys), (other_xs, other_ys) = np.array(places).T, np.array([*taken, (-WIDTH, -HEIGHT)]).T
    found: Array = np.sqrt(((xs[:, None] - other_xs) ** 2 + (ys[:, None] - other_ys) ** 2).min(axis=1))
    return found


def _beside(
    spots: Sequence[Point],
    text: str,
    drawn: Sequence[Point],
    labels: Sequence[Mark],
    own: Sequence[Point] = (),
) -> Mark:
    """A label next to one of the spots: off the other `labels` and its `own` line, and far from what is `drawn`."""
    aside = MARGIN + 3 * len(text)
    sides = [(dx, dy) for dx in (0, aside, -aside) for dy in (-MARGIN, MARGIN, 0) if dx or dy]
    for reach in (1, 2, 3):  # further out only where the other labels leave no room
        around = ((x + reach * dx, y + reach * dy) for x, y in spots[::2] for dx, dy in sides)
        inside = [place for place in around if _is_inside(place, 8)] or [(MARGIN, MARGIN)]
        if places := list(compress(inside, ~_overprints(inside, text, labels))):
            break
    places = places or inside
    merit = _clearance(places, [*drawn, *_places(labels)]) - _clearance(places, spots)
    merit -= WIDTH * (_clearance(places, own) < MARGIN - 3)
    return Mark(*places[int(merit.argmax())], text)


def _level_labels(
    frame: Frame, levels: Mapping[float, Sequence[Line]], runs: Sequence[Point], others: Sequence[Mark]
) -> list[Mark]:
    """Each contour's height, where the next contours leave it most room. It is left out if there is none."""
    near = list(levels.values())[: LABELLED_CONTOURS + 1]
    drawn = [frame.place([point for line in lines for point in line]) for lines in near]
    labels: list[Mark] = []
    for index, (level, points) in enumerate(zip(levels, drawn[:LABELLED_CONTOURS], strict=False)):
        if places := list(filter(_is_inside, points)):
            neighbours = [point for other in drawn[index + 1 : index + 2] for point in other]
            clear = _clearance(places, [*runs, *_places([*others, *labels])]) >= ROOM
            clear &= ~_overprints(places, figures(level), [*others, *labels])
            merit = np.where(clear, _clearance(places, neighbours), -math.inf)
            if clear.any():
                labels.append(Mark(*places[int(merit.argmax())], figures(level)))
    return labels
