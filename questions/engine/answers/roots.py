"""Find where guards change sign, touch 0 or stop being defined, along one line. Floats only suggest places here."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from questions.engine.expressions.arrays import Floats

GuardsAlong = Callable[[Floats], Floats]  # positions (n,) to values (guards, n)

_DECADES = np.concatenate(
    [
        np.arange(-90, -8, 9.0),
        np.arange(-8, -2, 0.5),
        np.arange(-2, 3, 0.0625),
        np.arange(3, 10, 0.25),
        np.arange(10, 200, 9.0),
    ]
)
_SIZES = 1.0137 * 10**_DECADES
_LINE = np.concatenate([-_SIZES[::-1], _SIZES])
_ZOOM = np.linspace(0, 1, 65)
_ZOOMS = 8
_RUNGS = 0.7319 * 10 ** -np.arange(0.5, 12.6, 0.5)
_LADDER = 1 + np.concatenate([-_RUNGS, _RUNGS])
_SAME_ROOT = 1e-11
_MOST_ROOTS = 24
_PASSES = 3


def signs(values: Floats) -> NDArray[np.int8]:
    """-1, 0 or 1, and 2 for NaN."""
    return np.where(np.isnan(values), 2, np.sign(values)).astype(np.int8)


def oddness(positions: Floats) -> Floats:
    """How far values are from an ordinary size."""
    return np.abs(np.log(np.abs(positions)))


def scan(guards: GuardsAlong) -> tuple[Floats, Floats]:
    """Sorted positions that crowd in on both sides of each root, and the sorted roots.

    The crowding is what reveals a second root, however close it is to the first.
    """
    positions, roots = _LINE, np.empty(0)
    with np.errstate(all="ignore"):
        for _ in range(_PASSES):
            which, low, high = _brackets(guards(positions), positions, roots)
            if not len(which):
                break
            found = _zoom(guards, which, low, high)
            roots = np.sort(np.concatenate([roots, found]))
            positions = np.sort(np.concatenate([positions, np.outer(found, _LADDER).ravel()]))
    return positions, roots


def _brackets(values: Floats, positions: Floats, known: Floats) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Each guard and interval with a change of sign or a dip towards 0, other than at 0 or at a known root."""
    sign, size = signs(values), np.abs(values)
    changes = sign[:, 1:] != sign[:, :-1]
    middle = size[:, 1:-1]
    dips = (middle < size[:, :-2]) & (middle <= size[:, 2:]) & ~changes[:, 1:] & ~changes[:, :-1]
    # A dip of a few last digits is rounding noise on a flat stretch.
    dips &= middle < (1 - 1e-13) * np.maximum(size[:, :-2], size[:, 2:])
    (changed, at), (dipped, around) = np.nonzero(changes), np.nonzero(dips)
    which = np.concatenate([changed, dipped])
    low, high = positions[np.concatenate([at, around])], positions[np.concatenate([at + 1, around + 2])]
    new = (low > 0) | (high < 0)
    if len(known):
        slack = _SAME_ROOT * np.abs(known)
        narrow = high - low < 1e3 * _SAME_ROOT * np.abs(low)
        new &= ~(narrow & ((low[:, None] <= known + slack) & (known - slack <= high[:, None])).any(axis=1))
    kept = np.flatnonzero(new)
    kept = kept[np.argsort(oddness(low[kept]), kind="stable")[:_MOST_ROOTS]]
    return which[kept], low[kept], high[kept]


def _zoom(guards: GuardsAlong, which: NDArray[np.intp], low: Floats, high: Floats) -> Floats:
    """Narrow every interval at once: to its first change of sign, or else to its lowest dip."""
    rows, last = np.arange(len(which)), len(_ZOOM) - 1
    for _ in range(_ZOOMS):
        positions = low[:, None] * (high / low)[:, None] ** _ZOOM
        values = guards(positions.ravel()).reshape(-1, len(which), len(_ZOOM))[which, rows]
        sign = signs(values)
        change = (sign != sign[:, :1]).argmax(axis=1)
        centre = np.where(change, change, np.abs(values).argmin(axis=1))
        low = positions[rows, np.maximum(centre - 1, 0)]
        high = positions[rows, np.minimum(centre + (change == 0), last)]
    return (low + high) / 2
