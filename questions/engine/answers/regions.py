"""Search for a point in each region that the guards mark out, however narrow or far off it is."""

from collections.abc import Sequence

import numpy as np

from questions.engine.answers.guards import Guards, inputs_of
from questions.engine.answers.points import Point, as_points, grid
from questions.engine.answers.roots import oddness, scan, signs
from questions.engine.answers.work import Work
from questions.engine.expressions.arrays import ArrayProgram, Floats
from questions.engine.expressions.program import Program

_MOST_REGIONS = 48
_MOST_BETWEEN_ROOTS = 24
_SPARE_LINES = 8
_SPARE_WORK = 8000  # lines beyond those that must be scanned leave this much for comparing
_JUST_OFF = 1 + 3.719e-10


class RegionSearch:
    def __init__(self, program: Program, guards: tuple[int, ...], inputs: Sequence[str], work: Work) -> None:
        self._program = program
        self._guards = guards
        self._inputs = inputs
        self._work = work
        self._floats = ArrayProgram(program, only=guards)
        self._regions: dict[bytes, Floats] = {}  # by the guards' signs: the most ordinary point seen
        self._between_roots: list[Floats] = []
        self._seen: list[Floats] = []
        self._lines: set[tuple[int, bytes]] = set()
        self._record(grid(len(inputs)))

    def follow(self, hidden: tuple[int, ...], inside: Sequence[Point] = ()) -> None:
        """Scan along the axes for the zeros of these guards, and then onward from each new region or dip.

        `inside` are points of the reference's domain to start from.
        """
        axes = [self._inputs.index(name) for name in inputs_of(self._program, hidden)]
        floats = ArrayProgram(self._program, only=hidden)
        starts = [np.array([float(point[name]) for name in self._inputs]) for point in inside[:1]]
        start = (starts or self._ranked())[0]
        waiting: list[tuple[Floats, int]] = []
        for axis in axes:
            waiting += self._scan(floats, hidden, start, axis, axes)
        waiting += [(point, axis) for point in self._ranked()[:2] for axis in axes]
        lines = len(self._lines) + _SPARE_LINES
        while waiting and len(self._lines) < lines and self._work.left > _SPARE_WORK:
            waiting = self._scan(floats, hidden, *waiting[0], axes) + waiting[1:]

    def points(self) -> list[Point]:
        """A point for each region. If they are too many, each guard still shows each of its signs."""
        ranked = sorted(self._regions.items(), key=_rank)
        shown: set[tuple[int, int]] = set()
        chosen = []
        for place, (pattern, point) in enumerate(ranked):
            if place < _MOST_REGIONS or not shown.issuperset(enumerate(pattern)):
                shown.update(enumerate(pattern))
                chosen.append(point)
        return as_points(self._inputs, np.array(chosen + self._between_roots[:_MOST_BETWEEN_ROOTS]).T)

    def nearest_zero(self, count: int) -> list[Point]:
        """The points seen at which each guard, and then all of them together, come closest to 0."""
        seen = np.concatenate(self._seen, axis=1)
        sizes = np.nan_to_num(
            np.abs(self._values(self._floats, self._guards, seen)), nan=np.inf, posinf=np.inf
        )
        with np.errstate(all="ignore"):
            unusual = oddness(seen).sum(axis=0)
            costs = np.log1p(np.vstack([sizes.max(axis=0), sizes[:count]])) + unusual / 100
        best = [*np.argsort(costs[0], kind="stable")[:count], *costs[1:].argmin(axis=1)]
        return as_points(self._inputs, seen[:, list(dict.fromkeys(best))])

    def _ranked(self) -> list[Floats]:
        return [point for _, point in sorted(self._regions.items(), key=_rank)]

    def _values(
        self, floats: ArrayProgram, slots: tuple[int, ...], columns: Sequence[Floats] | Floats
    ) -> Floats:
        width = max((np.size(column) for column in columns), default=1)
        self._work.spend(30 + (floats.length + len(slots)) * (1.5 + width / 100))
        computed = floats.slots(dict(zip(self._inputs, columns, strict=True)))
        values = np.empty((len(slots), width))
        for row, slot in enumerate(slots):
            values[row] = computed[slot]
        return values

    def _record(self, columns: Floats) -> list[Floats]:
        """Note the region of each point, and return a point from each region that is new."""
        self._seen.append(columns)
        columns = columns[:, np.argsort(oddness(columns).sum(axis=0), kind="stable")]
        patterns = np.ascontiguousarray(signs(self._values(self._floats, self._guards, columns)).T)
        width, packed = len(self._guards), patterns.tobytes()
        differs = np.flatnonzero((patterns[1:] != patterns[:-1]).any(axis=1)) + 1
        firsts = {packed[at * width : (at + 1) * width]: at for at in [*differs[::-1].tolist(), 0]}
        self._work.spend(60 + len(differs) / 3 + len(firsts) * 6)
        new = []
        for pattern, first in firsts.items():
            point = columns[:, first]
            if pattern not in self._regions:
                new.append((pattern, point))
            elif oddness(self._regions[pattern]).sum() <= oddness(point).sum():
                continue
            self._regions[pattern] = point
        return [point for _, point in sorted(new, key=_rank)]

    def _scan(
        self, floats: ArrayProgram, hidden: tuple[int, ...], start: Floats, axis: int, axes: list[int]
    ) -> list[tuple[Floats, int]]:
        """Scan one line, and return the lines that are worth scanning from it."""
        line = axis, start[[other for other in axes if other != axis]].tobytes()
        if line in self._lines:
            return []
        self._lines.add(line)
        positions, roots = scan(
            lambda along: self._values(floats, hidden, [*start[:axis], along, *start[axis + 1 :]])
        )
        columns = np.repeat(start[:, None], len(positions), axis=1)
        columns[axis] = positions
        onward = self._record(columns)
        # A guard that only touches 0, as in sqrt((w-3)^2), has the same sign on both sides of its kink.
        for stretch in np.split(columns, np.searchsorted(positions, roots[:8]), axis=1) if len(roots) else ():
            if stretch.size:
                self._between_roots.append(stretch[:, stretch.shape[1] // 2])
        for root in roots[:2]:
            onward.append(np.where(np.arange(len(start)) == axis, root * _JUST_OFF, start))
        return [(point, other) for point in onward[:3] for other in axes if other != axis]


def region_points(
    program: Program,
    known: Guards,
    new: Guards,
    inputs: Sequence[str],
    work: Work,
    inside: Sequence[Point] = (),
) -> list[Point]:
    """Points in the regions that `new` guards make, together with the `known` ones."""
    search = RegionSearch(program, known.slots + new.slots, inputs, work)
    if new.hidden or known.hidden:
        search.follow(new.hidden + known.hidden, inside)
    return search.points()


def _rank(region: tuple[bytes, Floats]) -> tuple[int, float]:
    """Regions where more is defined come first, and then those at more ordinary places."""
    pattern, point = region
    return pattern.count(2), float(oddness(point).sum())
