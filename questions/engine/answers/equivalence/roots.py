"""Find where guards change sign, dip towards 0 or stop being defined, along many lines at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from questions.engine.arithmetic.number_types.floats import Floats

Indices = NDArray[np.intp]
Guards = Callable[[Floats], Floats]  # points (inputs, n) to values (guards, n)

_DECADES = np.concatenate(
    [
        np.arange(*run)
        for run in ((-98, -8, 9.0), (-8, -2, 0.5), (-2, 3, 0.0625), (3, 10, 0.25), (10, 150, 9.0))
    ]
)
_SIZES = 1.0137 * 10**_DECADES
_LINE = np.concatenate([-_SIZES[::-1], _SIZES])
_RUNGS = 0.7319 * 10 ** -np.arange(0, 12.1, 0.125)
_LADDER = 1 + np.concatenate([-_RUNGS, _RUNGS[::-1]])
_ZOOM = np.linspace(0, 1, 65)
_ZOOMS = 8
_WIDE_ZOOMS = 2  # these step by ratios, since a first interval can span many powers of ten
_MOST_ROOTS = 24
_KEPT = 5  # every fifth point is enough to show the regions, once each root has its ladder


@dataclass(frozen=True, slots=True)
class Lines:
    """Lines parallel to the axes, each through one point."""

    through: Floats  # (inputs, lines)
    axes: Indices

    def points(self, positions: Floats) -> Floats:
        """From positions (lines, n) to points (inputs, lines, n)."""
        points = np.repeat(self.through[:, :, None], positions.shape[1], axis=2)
        points[self.axes, np.arange(len(self.axes))] = positions
        return points

    def chosen(self, which: Indices) -> "Lines":
        return Lines(self.through[:, which], self.axes[which])


@dataclass(frozen=True, slots=True)
class Scan:
    points: Floats  # (inputs, n): all along the lines, and crowding in on both sides of each root
    dips: Floats  # (inputs, n): where a guard comes near 0 and keeps its sign, the nearest first
    beside_dips: Floats  # (inputs, n): on either side of each


def signs(values: Floats) -> NDArray[np.int8]:
    """-1, 0 or 1, and 2 for NaN."""
    return np.where(np.isnan(values), 2, np.sign(values)).astype(np.int8)


def scan(guards: Guards, lines: Lines) -> Scan:
    """Scan the lines, and then a ladder of ever closer points around each root, where a second root may hide."""
    inputs = len(lines.through)
    positions = np.broadcast_to(_LINE, (len(lines.axes), len(_LINE)))
    points = [lines.points(positions)]
    dips, beside, depths = [np.empty((inputs, 0))], [np.empty((inputs, 0))], [np.empty(0)]
    for _ in range(2):
        guard, line, low, high = _brackets(_along(guards, points[-1]), positions)
        if not len(line):
            break
        lines = lines.chosen(line)
        roots, depth = _zoom(guards, lines, guard, low, high)
        positions = np.sort(np.outer(roots, _LADDER), axis=1)
        points.append(lines.points(positions))
        dipped, middle = np.flatnonzero(~np.isnan(depth)), len(_RUNGS)
        dips.append(points[-1][:, dipped, middle])
        beside += [points[-1][:, dipped, middle + rung] for rung in (-25, 24)]
        depths.append(depth[dipped])
    return Scan(
        np.concatenate([block[..., ::_KEPT].reshape(inputs, -1) for block in points], axis=1),
        np.concatenate(dips, axis=1)[:, np.argsort(np.concatenate(depths), kind="stable")],
        np.concatenate(beside, axis=1),
    )


def _along(guards: Guards, points: Floats) -> Floats:
    return guards(points.reshape(len(points), -1)).reshape(-1, *points.shape[1:])


def _brackets(values: Floats, positions: Floats) -> tuple[Indices, Indices, Floats, Floats]:
    """The guard, line and ends of each interval with a change of sign or a dip, the most ordinary first."""
    sign, size = signs(values), np.abs(values)
    changes = sign[..., 1:] != sign[..., :-1]
    left, middle, right = size[..., :-2], size[..., 1:-1], size[..., 2:]
    dips = (middle < left) & (middle <= right) & ~changes[..., 1:] & ~changes[..., :-1]
    # A dip of a few last digits is rounding noise on a flat stretch.
    dips &= middle < (1 - 1e-13) * np.maximum(left, right)
    # The middle of a line is 0, and that of a ladder is the root already found.
    centre = positions.shape[1] // 2
    changes[..., centre - 1] = dips[..., centre - 2 : centre] = False
    guard, line, start = np.concatenate([np.nonzero(changes), np.nonzero(dips)], axis=1)
    end = start + 1 + (np.arange(len(start)) >= np.count_nonzero(changes))
    low, high = positions[line, start], positions[line, end]
    # Each guard takes its turn, so that the many roots of a sine can't crowd out another's only one.
    order = np.lexsort((np.abs(np.log(np.abs(low))), guard))
    turn = np.arange(len(order)) - np.searchsorted(guard[order], guard[order])
    kept = order[np.argsort(turn, kind="stable")[: max(_MOST_ROOTS, len(values))]]
    return guard[kept], line[kept], low[kept], high[kept]


def _zoom(guards: Guards, lines: Lines, guard: Indices, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Narrow each interval to its first change of sign, or else its lowest dip. Also gives each dip's depth."""
    rows, last = np.arange(len(guard)), len(_ZOOM) - 1
    for zoom in range(_ZOOMS):
        if zoom < _WIDE_ZOOMS:
            positions = low[:, None] * np.exp(np.outer(np.log(high / low), _ZOOM))
        else:
            positions = low[:, None] + (high - low)[:, None] * _ZOOM
        values = _along(guards, lines.points(positions))[guard, rows]
        sign = signs(values)
        change = (sign != sign[:, :1]).argmax(axis=1)
        centre = np.where(change, change, np.abs(values).argmin(axis=1))
        low = positions[rows, np.maximum(centre - 1, 0)]
        high = positions[rows, np.minimum(centre + (change == 0), last)]
    crossed = sign[:, 0] != sign[:, last]
    return (low + high) / 2, np.where(crossed, np.nan, np.abs(values[rows, centre]))
