"""Mark a learning rate by running it, to see whether it meets a goal."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from questions.engine.answers import number_reading, read_number
from questions.engine.answers.results import FOR_STAFF, Reading, Result, Status
from questions.engine.arithmetic.batch import Array, Batch, BatchVariant, Mask, as_points, exact, floats
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.arithmetic.numerals import exact_text, significant
from questions.engine.descent.convergence.convergence import (
    CONVERGING,
    UNSETTLED,
    Behaviour,
    convergence_of,
    lands_within,
)
from questions.engine.descent.convergence.curvature import as_quadratic
from questions.engine.descent.convergence.guesses import SWEEP
from questions.engine.descent.step import Descent
from questions.engine.errors import InputError
from questions.engine.expressions import kinks
from questions.engine.marking.behaviours import WORDS
from questions.engine.marking.numbers.numbers import check_label
from questions.engine.parts.lowest_point import lowest_point
from questions.engine.parts.part import Marker, Part, Response
from questions.engine.parts.reading.context import key_of
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.sheets.notation.notation import numeral, updates

TRIED = "#rate"
NEEDS = {  # of the ratio, and so of the rate
    Behaviour.CONVERGES: ("|r| < 1", "0 < {rate} < {two}"),
    Behaviour.OSCILLATES: ("-1 < r < 0", "{one} < {rate} < {two}"),
    Behaviour.CYCLES: ("r = -1", "{rate} = {two}"),
    Behaviour.DIVERGES: ("r < -1", "{rate} > {two}"),
}


@dataclass(frozen=True)
class DistanceGoal:
    """The goal of being within a distance of the minimiser after some updates."""

    within: NumericSetting
    steps: NumericSetting


@dataclass(frozen=True, eq=False)
class RateMarker(Marker):
    kind = "number"
    is_usable = True

    goal: Behaviour | DistanceGoal
    trial: Descent  # at the rate TRIED
    closed_form: bool  # whether the curvature tells what the run does

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        return "Any rate that works, as a decimal or a fraction"

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return exact_text(key_of(variant, name))

    def read(self, part: Part, name: str, text: str) -> Reading:
        try:
            check_label(part, name, text)
        except InputError as error:
            return Reading(problem=str(error))
        return number_reading(text)

    def own_answer(self, part: Part, response: Response, name: str) -> Fraction:
        return read_number(response.answers[name])

    def is_trivial(self, part: Part, response: Response, name: str) -> bool:
        return self.own_answer(part, response, name) <= 0

    def attempt(self, batch: Batch, rates: Array) -> tuple[Mask, Array]:
        """Whether each variant's rate meets the goal, and what it did: a behaviour, or a distance."""
        batch, goal = batch.given({TRIED: rates}), self.goal
        if isinstance(goal, DistanceGoal):
            target = as_points(lowest_point(self.trial, batch))
            return lands_within(self.trial, batch, target, goal.within.of(batch), goal.steps.of(batch))
        behaviours = convergence_of(self.trial, batch).behaviours
        return np.isin(behaviours, CONVERGING if goal is Behaviour.CONVERGES else [goal]), behaviours

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        try:
            check_label(part, name, text)
            rate = read_number(text)
        except InputError as error:
            return Result(Status.INVALID, str(error))
        example = exact(key_of(response.variant, name))
        reveal = f"One rate that works is ${numeral(example)}$." if example else ""
        if rate <= 0:
            return Result(Status.INCORRECT, "A learning rate must be more than 0.", reveal=reveal)
        [met], [outcome] = self.attempt(response.variant.alone, np.array([to_decimal(rate)]))
        if isinstance(self.goal, Behaviour) and outcome == UNSETTLED:
            if not self._only_crawls(response.variant, rate):
                return FOR_STAFF
            met, outcome = self.goal is Behaviour.CONVERGES, Behaviour.CONVERGES
        message = f"At this rate, the run {self.ending(response.variant, outcome)}."
        return Result(Status.CORRECT, message) if met else Result(Status.INCORRECT, message, reveal=reveal)

    def _only_crawls(self, variant: BatchVariant, rate: Fraction) -> bool:
        """On a smooth loss, plain descent at a tiny rate does slowly what it does at the next rate that settles."""
        faster = floats(SWEEP[to_decimal(rate) < SWEEP])
        if not (self.trial.method.is_plain and len(faster)) or any(map(kinks, self.trial.gradients.values())):
            return False
        _, outcomes = self.attempt(variant.alone.rough.take([0] * len(faster)), faster)
        return next(filter(None, outcomes), UNSETTLED) == Behaviour.CONVERGES

    def ending(self, variant: BatchVariant, outcome: Any) -> str:
        """What `attempt` found, in words."""
        if isinstance(self.goal, Behaviour):
            return WORDS[outcome]
        if not outcome < 1e12:
            return "blows up, or leaves the loss's domain"
        rounded = significant(Fraction(round(outcome, 10)), 3)
        steps = int(self.goal.steps.of(variant.alone)[0])
        return f"is about ${numeral(rounded)}$ from the minimiser after {updates(steps)}"

    def exact_range(self, part: Part, variant: BatchVariant) -> str:
        """The rates that meet the goal, in Markdown, where the curvature decides them; or else nothing."""
        steepest = exact(as_quadratic(self.trial, variant.alone).steepest[0]) if self.closed_form else None
        if not (isinstance(self.goal, Behaviour) and steepest and steepest > 0):
            return ""
        ends = {"one": numeral(1 / steepest), "two": numeral(2 / steepest)}
        return f"${NEEDS[self.goal][1].format(rate=part.source.notation.rate, **ends)}$"
