"""Decide whether an answer equals a reference wherever the reference is defined.

Floats only suggest where to look. Every verdict rests on ball arithmetic: a difference is proven, and
agreement is accepted only when it is sharp in each region that was found.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from questions.engine.answers.equivalence.detail import finest_detail
from questions.engine.answers.equivalence.guards import find_guards, steep_places, without_repeats
from questions.engine.answers.equivalence.points import Point
from questions.engine.answers.equivalence.reference import BITS, Reference, Sample, running_cost
from questions.engine.answers.equivalence.regions import RegionSearch
from questions.engine.answers.work import WorkBudget, WorkLimitError
from questions.engine.arithmetic.number_types.balls import UndefinedError, WorkingBits
from questions.engine.arithmetic.program import Program
from questions.engine.arithmetic.running import run_balls
from questions.engine.expressions.tree import Expression

MOST_BITS = 8192
_AGREEING_BITS = 100
_TINY = arb(2) ** -_AGREEING_BITS

Signs = tuple[int | None, ...]  # of the guards; None where a ball can't tell


@dataclass(frozen=True, slots=True)
class Difference:
    point: Point
    expected: arb
    found: arb | UndefinedError
    bits: int
    slots: list[arb]


class Comparison:
    """One answer against one reference."""

    def __init__(
        self, reference: Reference, answer: Expression, work: WorkBudget, program: Program | None = None
    ) -> None:
        """`program` comes from `reference.for_answer`, and is for an answer that already has steps in it."""
        self._reference = reference
        self._work = work
        self._program = program = program or reference.for_answer()
        self._result = program.add(answer)
        self._start = len(reference.program.steps)
        own = find_guards(program, self._start)
        self._guards = without_repeats(program, reference.guards + own) if own else reference.guards
        self._cost = running_cost(program, self._start, BITS)
        self._settled: set[Signs] = set()
        self._doubtful: set[Signs] = set()  # agreeing as far as could be seen, but too steep to be sure
        self._unknown: set[Signs] = set()  # with no usable value, for another reason than steepness

    def difference(self, *, regions: bool = True) -> Difference | None:
        """A point where the two differ, or None if they are equal. Raises WorkLimitError if neither can be shown."""
        reference = self._reference
        if self._result == reference.result:
            return None
        difference = self._try(reference.first_samples)
        if difference or not regions:
            return difference
        if self._guards:
            difference = self._try(reference.region_samples) or self._try(
                reference.spread_samples, settle=False
            )
            difference = difference or self._try_new_regions()
        if difference is None and not self._is_settled():
            difference = self._try_gentle_places()
        if difference is None and not self._is_settled() and not self._is_empty():
            raise WorkLimitError
        return difference

    def _is_empty(self) -> bool:
        """A reference such as a variance may be defined nowhere when the data has one row."""
        return self._program.rows == 1 and not (self._settled or self._doubtful or self._unknown)

    def inputs(self) -> list[str]:
        """Those that either formula uses."""
        used = {name for operation, name, _ in self._program.steps if operation == "input"}
        return [name for name in self._reference.inputs if name in used]

    @property
    def case(self) -> Mapping[str, Fraction]:
        return self._reference.case

    def difference_near(self, difference: Difference, figures: int) -> Difference | None:
        """At the same point, rounded to so many figures."""
        bits = difference.bits
        for sample in self._reference.rounded_samples(difference.point, figures, self._work, bits):
            with WorkingBits(bits):
                return self._evaluate(sample, bits)[1]
        return None

    def _try_new_regions(self) -> Difference | None:
        reference = self._reference
        if self._guards == reference.guards:
            return None
        search = self._search(self._program, self._guards)
        finished = search.follow(
            [sample.point for sample in reference.first_samples + reference.region_samples]
        )
        difference = self._try(reference.samples(search.points(), self._work))
        if difference is None and not finished:
            raise WorkLimitError
        return difference

    def _search(self, program: Program, guards: tuple[int, ...]) -> RegionSearch:
        reference = self._reference
        return RegionSearch(program, guards, reference.limits, reference.inputs, self._work)

    def _try_gentle_places(self) -> Difference | None:
        """Where exponentials and high powers are mild enough for every term to show."""
        program = self._program.copy()
        steep = steep_places(program)
        if not steep:
            return None
        search = self._search(program, steep)
        search.follow()
        return self._try(self._reference.samples(search.nearest_zero(4), self._work))

    def _try(self, samples: list[Sample], *, settle: bool = True) -> Difference | None:
        with WorkingBits(BITS):
            for sample in samples:
                slots, difference = self._evaluate(sample, BITS)
                if difference is None and settle:
                    difference = self._settle(sample, slots)
                if difference is not None:
                    return difference
        return None

    def _evaluate(self, sample: Sample, bits: int) -> tuple[list[arb], Difference | None]:
        self._work.spend(self._cost if bits == BITS else running_cost(self._program, self._start, bits))
        slots = list(sample.slots)
        found: arb | UndefinedError
        try:
            run_balls(self._program, sample.point, slots, (self._result,))
            found = slots[self._result]
        except UndefinedError as error:
            found = error
        expected = slots[self._reference.result]
        if (isinstance(found, UndefinedError) or not found.overlaps(expected)) and self._is_inside(slots):
            return slots, Difference(sample.point, expected, found, bits, slots)
        return slots, None

    def _is_inside(self, slots: list[arb]) -> bool:
        return all(slots[slot].is_finite() for slot in self._reference.required)

    def _settle(self, sample: Sample, slots: list[arb]) -> Difference | None:
        """Raise the precision until the agreement at this point is sharp, unless its region is already settled."""
        bits = BITS
        while (signs := self._signs(slots)) not in self._settled:
            self._work.spend(len(slots))
            detail = finest_detail(self._program, slots)
            wanted = min(2 * detail + _AGREEING_BITS + 28, MOST_BITS)
            if detail + 2 * _AGREEING_BITS > MOST_BITS:
                # Where the reference's own terms are lost to sight, no answer could do better than agree.
                steep = finest_detail(self._program, slots[: self._start]) > detail / 4
                if not (steep and self._is_sharp(slots, 0)):
                    self._doubtful.add(signs)
                return None
            if wanted <= bits and self._is_sharp(slots, detail):
                self._settled.add(signs)
                return None
            if bits == MOST_BITS or (wanted <= bits and bits > 4 * BITS):
                break
            bits = min(max(int(wanted), 3 * bits), MOST_BITS)
            finer = self._reference.samples([sample.point], self._work, bits)
            if not finer:
                return None
            with WorkingBits(bits):
                slots, difference = self._evaluate(finer[0], bits)
            if difference is not None:
                return difference
        self._unknown.add(signs)
        return None

    def _is_sharp(self, slots: list[arb], detail: float) -> bool:
        if len(slots) < len(self._program.steps) or not self._is_inside(slots):
            return False
        expected, found = slots[self._reference.result], slots[self._result]
        if not found.is_finite():
            return False
        if expected.is_zero() or 0 in expected:
            return bool(expected.rad() + found.rad() < _TINY)
        return bool(
            min(expected.rel_accuracy_bits(), found.rel_accuracy_bits()) >= _AGREEING_BITS + detail / 2
        )

    def _signs(self, slots: list[arb]) -> Signs:
        return tuple([_sign(slots[guard]) if guard < len(slots) else None for guard in self._guards])

    def _is_settled(self) -> bool:
        """Whether each doubtful point may lie in a region that another point has settled."""
        return (
            bool(self._settled)
            and self._unknown <= self._settled
            and all(
                any(
                    all(sign in (None, other) for sign, other in zip(signs, sure, strict=True))
                    for sure in self._settled
                )
                for signs in self._doubtful - self._settled
            )
        )


def _sign(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None
