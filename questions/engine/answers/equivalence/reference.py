"""A reference formula, with its values at the points where answers will be compared with it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import arb

from questions.engine.answers.equivalence.domains import ANYWHERE, Domains
from questions.engine.answers.equivalence.guards import domain_limits, find_guards
from questions.engine.answers.equivalence.points import Point, first_points, rounded_point, spread_points
from questions.engine.answers.equivalence.regions import RegionSearch
from questions.engine.answers.work import WORK_LIMIT, WorkBudget
from questions.engine.arithmetic.number_types.balls import UndefinedError, WorkingBits
from questions.engine.arithmetic.operations import COMPARISONS
from questions.engine.arithmetic.program import LEAVES, Program
from questions.engine.arithmetic.running import run_balls
from questions.engine.expressions.tree import Expression

BITS = 256
EXACT_BITS = 4096
_CHEAP = LEAVES | {"+", "-", "*", "/", "negate", "abs", "sign", "relu", "max", "min", "when", *COMPARISONS}


@dataclass(frozen=True, slots=True)
class Sample:
    """A point that isn't known to be outside the reference's domain, and the reference's steps there."""

    point: Point
    slots: tuple[arb, ...]


class Reference:
    """A reference formula for one number of rows. What it learns of its own regions is kept for every answer."""

    def __init__(
        self,
        program: Program,
        expression: Expression,
        domain: Expression | None,
        inputs: tuple[str, ...],
        work: WorkBudget | None = None,
        limit: float = WORK_LIMIT,
        domains: Domains = ANYWHERE,
        case: Mapping[str, Fraction] | None = None,
    ) -> None:
        """Finding its points counts against `work`, or else against a `limit` of their own.

        `case` holds the values that `program` was given for the inputs whose domain is a list.
        """
        self.case = case or {}
        self.inputs = inputs = tuple(name for name in inputs if name not in self.case)
        domain = domains.within(inputs, domain)
        self.program = program
        self.result = self.program.add(expression)
        self.required = (self.result,) if domain is None else (self.result, self.program.add(domain))
        self.guards = find_guards(self.program)
        self.limits = domain_limits(self.program)
        self._cost = running_cost(self.program, 0, BITS)
        self._work = work
        self._limit = limit
        self._first_points = [domains.moved_inside(point) for point in first_points(inputs)]
        self._first_point = self._first_points[0]

    def for_answer(self) -> Program:
        """Its own steps, to which an answer's are then added."""
        program = self.program.copy()
        program.odd_roots = True
        return program

    def _key_work(self) -> WorkBudget:
        return self._work or WorkBudget(self._limit, on_key=True)

    @cached_property
    def first_samples(self) -> list[Sample]:
        return self.samples(self._first_points, self._key_work())

    @cached_property
    def region_samples(self) -> list[Sample]:
        if not self.guards:
            return []
        work = self._key_work()
        search = RegionSearch(self.program, self.guards, self.limits, self.inputs, work)
        search.follow([sample.point for sample in self.first_samples])
        return self.samples(search.points(), work)

    @cached_property
    def spread_samples(self) -> list[Sample]:
        return self.samples(spread_points(self.inputs), self._key_work())

    def rounded_samples(self, point: Point, figures: int, work: WorkBudget, bits: int) -> list[Sample]:
        """The point rounded, if that is inside the domain. Most wrong answers fail at the same first point."""
        if figures == 1 and bits == BITS and point is self._first_point:
            return self._whole_samples
        return self.samples([rounded_point(point, figures)], work, bits)

    @cached_property
    def _whole_samples(self) -> list[Sample]:
        return self.samples([rounded_point(self._first_point, 1)], WorkBudget(self._limit, on_key=True))

    def samples(self, points: Iterable[Point], work: WorkBudget, bits: int = BITS) -> list[Sample]:
        found = []
        cost = self._cost if bits == BITS else running_cost(self.program, 0, bits)
        with WorkingBits(bits):
            for point in points:
                work.spend(cost)
                slots: list[arb] = []
                try:
                    run_balls(self.program, point, slots, self.required)
                except UndefinedError:
                    continue
                found.append(Sample(point, tuple(slots)))
        return found


def running_cost(program: Program, start: int, bits: int) -> float:
    """The work of running the steps from `start` on, at one point."""
    steps = program.steps[start:]
    dear = sum([step[0] not in _CHEAP for step in steps])
    growth = (bits / 1024) ** 1.7
    return float(3 + len(steps) * (0.5 + 0.5 * growth) + dear * (3 + 12 * growth))
