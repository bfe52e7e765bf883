"""Search for a point in each region that guards mark out, however narrow or far off it is.

The search runs in floats, and only suggests places to look.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from questions.engine.answers.equivalence.guards import inputs_of
from questions.engine.answers.equivalence.points import Point, grid, nudged_points
from questions.engine.answers.equivalence.roots import Lines, scan, signs
from questions.engine.answers.work import WorkBudget
from questions.engine.arithmetic.number_types.floats import ArrayProgram, Floats
from questions.engine.arithmetic.program import Program

_MOST_REGIONS = 48
_MOST_BESIDE_DIPS = 12
_MOST_ROUNDS = 6
_STARTS = 2  # new regions to go on from, in each round
_KEPT_FOR_COMPARING = 4000


@dataclass(frozen=True, slots=True)
class _Region:
    pattern: bytes  # the guards' signs
    point: Floats  # the most ordinary one seen
    outside: int  # how many of the reference's steps are undefined here
    oddness: float


class RegionSearch:
    """`limits` are the reference's steps that can be undefined: the search is drawn to where none of them is."""

    def __init__(
        self,
        program: Program,
        guards: tuple[int, ...],
        limits: tuple[int, ...],
        inputs: Sequence[str],
        work: WorkBudget,
    ) -> None:
        self._program = program
        self._guards = guards
        self._limits = limits
        self._inputs = inputs
        self._work = work
        self._floats = ArrayProgram(program, guards + limits)
        self._regions: dict[bytes, _Region] = {}
        self._beside_dips: list[Floats] = []
        self._seen: list[Floats] = []
        self._record(grid(len(inputs)))

    def follow(self, inside: Sequence[Point] = ()) -> bool:
        """Scan along each axis from a point `inside` the domain, and then onward from each new region or dip.

        Returns False if the work ran out while a narrow region was still to be followed.
        """
        # The grid has already shown both signs of a guard that is only an input.
        sought = tuple(guard for guard in self._guards if self._program.steps[guard][0] != "input")
        if not sought:
            return True
        axes = [self._inputs.index(name) for name in inputs_of(self._program, sought)]
        common = {sign for pattern in self._regions for sign in enumerate(pattern)}

        def rarity(region: _Region) -> int:
            return len(set(enumerate(region.pattern)) - common)

        starts = [np.array([float(point[name]) for name in self._inputs]) for point in inside[:1]]
        starts = (starts + [region.point for region in self._ranked()])[: min(len(axes), _STARTS)]
        for rounds_left in reversed(range(min(len(axes), _MOST_ROUNDS))):
            before = self._work.left
            lines = Lines(np.repeat(np.array(starts).T, len(axes), axis=1), np.tile(axes, len(starts)))
            with np.errstate(all="ignore"):
                found = scan(lambda points: self._values(sought, points), lines)
            self._beside_dips += list(found.beside_dips.T)
            new = sorted(self._record(found.points), key=lambda region: (region.outside, -rarity(region)))
            starts = [region.point for region in new[:_STARTS]] + list(found.dips.T[:1])
            if not starts or (rounds_left and 2 * self._work.left - before < _KEPT_FOR_COMPARING):
                return not any(map(rarity, new))
        return True

    def points(self) -> list[Point]:
        """A point for each region. If they are too many, each guard still shows each of its signs."""
        shown: set[tuple[int, int]] = set()
        chosen = []
        for place, region in enumerate(self._ranked()):
            if place < _MOST_REGIONS or not shown.issuperset(enumerate(region.pattern)):
                shown.update(enumerate(region.pattern))
                chosen.append(region.point)
        # A guard that only touches 0, as in sqrt(w^2 - 2w + 1), has the same sign on both sides of its kink.
        return nudged_points(self._inputs, np.array(chosen + self._beside_dips[:_MOST_BESIDE_DIPS]).T)

    def nearest_zero(self, count: int) -> list[Point]:
        """The points seen at which all the guards together, and then each one, come closest to 0."""
        seen = np.concatenate(self._seen, axis=1)
        values = self._values(self._guards + self._limits, seen)
        sizes = np.nan_to_num(np.abs(values[: len(self._guards)]), nan=1e300, posinf=1e300)
        costs = np.log1p(np.vstack([sizes.max(axis=0), sizes[:count]])) + _oddness(seen) / 100
        costs += 1000 * np.isnan(values[len(self._guards) :]).any(axis=0)
        best = [*np.argsort(costs[0], kind="stable")[:count], *costs[1:].argmin(axis=1)]
        return nudged_points(self._inputs, seen[:, list(dict.fromkeys(best))])

    def _ranked(self) -> list[_Region]:
        return sorted(self._regions.values(), key=lambda region: (region.outside, region.oddness))

    def _values(self, slots: tuple[int, ...], points: Floats) -> Floats:
        width = points.shape[1]
        self._work.spend(
            40 + self._floats.length * (1 + width / 400) + (len(slots) + len(points)) * width / 400
        )
        computed = self._floats.slots(dict(zip(self._inputs, points, strict=True)))
        values = np.empty((len(slots), width))
        for row, slot in enumerate(slots):
            values[row] = computed[slot]
        return values

    def _record(self, points: Floats) -> list[_Region]:
        """Note the region of each point, and return the regions that are new."""
        self._seen.append(points)
        values = self._values(self._guards + self._limits, points)
        patterns, oddness = signs(values[: len(self._guards)]), _oddness(points)
        self._work.spend(40 + patterns.size / 60)
        order = np.lexsort((oddness, *patterns))
        ordered = patterns[:, order]
        firsts = order[np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])]
        outside = np.isnan(values[len(self._guards) :, firsts]).sum(axis=0)
        self._work.spend(len(firsts) * (4 + len(patterns) / 5))
        new = []
        for first, count in zip(firsts.tolist(), outside.tolist(), strict=True):
            region = _Region(patterns[:, first].tobytes(), points[:, first], count, float(oddness[first]))
            known = self._regions.get(region.pattern)
            if known is None:
                new.append(region)
            if known is None or region.oddness < known.oddness:
                self._regions[region.pattern] = region
        return new


def _oddness(points: Floats) -> Floats:
    """How far each point is from an ordinary size."""
    distance: Floats = np.abs(np.log(np.abs(points))).sum(axis=0)
    return distance
