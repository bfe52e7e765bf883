"""Where the loss is least, where descent settles, and how many updates it takes to get close."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from questions.engine.asks.ask import Ask, Secret
from questions.engine.asks.context import Amount, key_name
from questions.engine.asks.numeric import NumericAsk
from questions.engine.asks.precision import EXACT, ToleranceSpec
from questions.engine.asks.rates import curvature_lines, ratio_lines
from questions.engine.asks.running import run_flaws
from questions.engine.batch import Array, Arrays, Batch, Lane, exact, floats
from questions.engine.board import Board, display, only
from questions.engine.descent.curvature import bowl, has_closed_form, is_quadratic
from questions.engine.descent.fate import updates_needed
from questions.engine.descent.loop import Carry, Descent, first_row, run
from questions.engine.descent.minimiser import limit, minimiser
from questions.engine.errors import QuestionError
from questions.engine.expressions import name_to_latex, to_latex
from questions.engine.givens import maths
from questions.engine.limits import LONG_RUN
from questions.engine.mistakes import Work
from questions.engine.notation import equals, numeral
from questions.engine.numerals import significant
from questions.engine.screening import Flaw
from questions.engine.sheet import Given
from questions.engine.spec.schema import Formula, PartSpec

NO_MINIMUM = "the loss has no single minimum"
KINK_STEPS = 16  # of a long run, those that a student might work by hand


def lowest_point(ask: Ask[Any], batch: Batch) -> Arrays:
    """The minimiser: kept in the batch once a part has found it."""
    kept = {weight: batch.values.get(key_name(f"*{weight}")) for weight in ask.model.weights}
    found = {weight: values for weight, values in kept.items() if values is not None}
    return found or batch.remember("minimiser", lambda: minimiser(ask.model.loss, ask.model.gradients, batch))


def with_lowest_point(ask: Ask[Any], batch: Batch) -> Arrays:
    return {key_name(f"*{weight}"): values for weight, values in lowest_point(ask, batch).items()}


def as_points(weights: Arrays) -> Array:
    return floats(np.stack(list(weights.values()), axis=-1))


def starred(weights: Arrays) -> str:
    return maths([f"{name_to_latex(weight)}^* {equals(value)}" for weight, value in only(weights).items()])


def nearness(ask: Ask[Any], within: Amount, lane: Lane) -> str:
    distance = f"${numeral(lane.number(within.formula))}$"
    if len(ask.model.weights) == 1:
        return f"within {distance} of the minimiser"
    return f"within a Euclidean distance of {distance} from the minimiser"


def needs_minimum(ask: Ask[Any]) -> None:
    ask.require("gradient", "numbers")
    if not is_quadratic(ask.model.gradients):
        ask.require("loss")


class Minimum(NumericAsk[ToleranceSpec]):
    code = "minimum"
    description = "The minimiser, and the least loss"
    needs = ("loss", "gradient", "numbers")
    no_answer = NO_MINIMUM
    hints = ("At a minimum the loss is level: what does that say about its gradient?",)

    def prepare(self) -> None:
        if "loss" in self.model.weights:
            raise QuestionError("weights.loss", "can't be a weight's name")
        self.derives = self.context.first_derivation()
        self.weight_of = {f"{self.name}.{weight}": weight for weight in self.model.weights}
        super().prepare()

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return (*self.weight_of, f"{self.name}.loss")

    def solve(self, batch: Batch) -> Arrays:
        return {**super().solve(batch), **with_lowest_point(self, batch)}

    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        point = lowest_point(self, batch)
        least = [batch.evaluate(loss, point) for loss in [self.model.loss] if loss]
        return dict(zip(self.fields, [*point.values(), *least], strict=True))

    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        weights = [
            (f"{name_to_latex(weight)}^*", f"{weight} at the minimum") for weight in self.model.weights
        ]
        return dict(zip(self.fields, [*weights, (r"L_{\min}", "least loss")], strict=True))

    def task(self, lane: Lane) -> str:
        return "Find where the loss is least, and its value there."

    def solution(self, lane: Lane) -> Iterator[str]:
        board, point = Board(self.notation, lane), lowest_point(self, lane.alone)
        yield from board.gradients(self.derives)
        quadratic = is_quadratic(self.model.gradients)
        yield (
            "At the minimum the gradient is 0:"
            if quadratic
            else "The minimum lies where the gradient changes sign:"
        )
        for weight, gradient in self.model.gradients.items():
            collected = board.collected(gradient)
            yield display(
                f"{to_latex(collected) if collected else self.notation.latex(board.gradient(weight))} = 0"
            )
        why = (
            "The loss curves upwards, so this is its minimum."
            if quadratic
            else "No other point has a lower loss."
        )
        yield f"Solving gives {starred(point)}. {why} There,"
        yield board.loss_at(r"L_{\min}", only(point), self.right_value(lane, self.fields[-1]))
        yield self.conclusion(lane)


class Limit(NumericAsk[ToleranceSpec]):
    code = "limit"
    description = "Where descent from this start settles, found by running"
    needs = ("gradient", "numbers", "start", "rate")
    no_answer = "the run doesn't settle"
    hints = (
        "A run can only come to rest where the gradient is 0. Find those points.",
        "Make the first update or two, and see which of them the run heads for.",
    )

    def prepare(self) -> None:
        self.derives = self.context.first_derivation()
        super().prepare()

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(f"{self.name}.{weight}" for weight in self.model.weights)

    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        return dict(zip(self.fields, limit(descent, batch).values(), strict=True))

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        yield from run_flaws(self, batch, np.full(batch.size, KINK_STEPS))
        yield from super().flaws(batch)
        starts = first_row(self.descent, batch.rough).weights.values()
        reached = [
            (start >= low) & (start <= high)
            for start, (low, high) in zip(starts, self.bands(batch).values(), strict=True)
        ]
        yield self.flaw("the start would pass for the answer", np.all(reached, axis=0))

    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        return {
            name: (self.notation.weight(weight, r"\infty"), f"{weight} in the end")
            for name, weight in zip(self.fields, self.model.weights, strict=True)
        }

    def task(self, lane: Lane) -> str:
        return "The updates go on for ever. Where does the run settle?"

    def solution(self, lane: Lane) -> Iterator[str]:
        board = Board(self.notation, lane)
        yield from board.gradients(self.derives)
        yield from board.long_run(self.descent)
        yield "The steps die away as the run comes to rest."
        yield self.conclusion(lane)


class StepsNeededSpec(PartSpec):
    within: Formula


class StepsNeeded(NumericAsk[StepsNeededSpec]):
    code = "steps_needed"
    description = "The fewest updates that bring the weights within a distance of the minimiser"
    Spec = StepsNeededSpec
    seen_settings = ("within",)
    secrets = Secret.NONE
    needs = ("gradient", "numbers", "start", "rate")
    default_precision = EXACT
    no_answer = "the run never gets that close to a single minimiser"
    hints = (
        "Find the minimiser, and how far from it the start is.",
        "See what one update does to that distance. The count is a whole number, so round it up.",
    )

    def prepare(self) -> None:
        needs_minimum(self)
        self.within = self.amount(self.spec.within, "within", positive=True)
        self.derives = self.context.first_derivation()
        self.work = Work.COUNTING | (Work.CURVATURE if has_closed_form(self.descent) else Work.NONE)
        super().prepare()

    def solve(self, batch: Batch) -> Arrays:
        return {**super().solve(batch), **with_lowest_point(self, batch)}

    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        if descent.extra_steps:
            return {self.name: batch.values[key_name(self.name)] + descent.extra_steps}
        target = as_points(lowest_point(self, batch))
        return {self.name: batch.lift(updates_needed(descent, batch, target, self.within.of(batch)))}

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        yield from run_flaws(self, batch, np.full(batch.size, KINK_STEPS))
        yield from super().flaws(batch)
        yield self.flaw("the start is already that close", batch.rough.values[key_name(self.name)] == 0)

    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        return {self.name: ("k", "number of updates")}

    def instruction(self, lane: Lane, name: str) -> str:
        return "A whole number"

    def task(self, lane: Lane) -> str:
        return "Find the fewest updates, $k$, that reach the goal."

    def givens(self, lane: Lane) -> Iterator[Given]:
        yield from super().givens(lane)
        yield Given("Goal", f"To come {nearness(self, self.within, lane)}")

    def solution(self, lane: Lane) -> Iterator[str]:
        board, point = Board(self.notation, lane), lowest_point(self, lane.alone)
        closed = has_closed_form(self.descent) and "weight_decay" not in self.method.settings
        yield from (
            curvature_lines(board, self.descent, self.derives) if closed else board.gradients(self.derives)
        )
        yield f"The minimiser is {starred(point)}."
        needed = self.right_value(lane, self.name)
        if closed:
            yield from ratio_lines(board, self.descent)
        if needed:
            yield from (self._by_logarithms if closed and len(point) == 1 else self._by_counting)(
                lane, int(needed)
            )
        yield self.conclusion(lane)

    def _by_logarithms(self, lane: Lane, needed: int) -> Iterator[str]:
        [(weight, target)] = only(lowest_point(self, lane.alone)).items()
        start, ratio = (
            lane.number(self.model.starts[weight]),
            exact(bowl(self.descent, lane.alone).ratios[0, 0]),
        )
        within = lane.number(self.within.formula)
        if not ratio or not within or start is None or target is None:
            yield "That is 0, so one update lands on the minimiser."
            return
        gap, size = abs(start - target), numeral(abs(ratio))
        base = rf"\left({size}\right)" if "\\" in size else size
        yield f"The distance starts at ${numeral(gap)}$, so we need ${numeral(gap)} \\cdot {base}^k \\le {numeral(within)}$."
        yield "Take logarithms. The ratio's is negative, so dividing by it turns the inequality round:"
        bound = math.log(within / gap) / math.log(abs(ratio))
        yield display(
            rf"k \ge \frac{{\ln({numeral(within)} / {numeral(gap)})}}{{\ln {size}}} \approx {bound:.3f}"
        )

    def _by_counting(self, lane: Lane, needed: int) -> Iterator[str]:
        if needed > LONG_RUN:
            return
        rows, target = run(self.descent, lane.alone.rough, needed), as_points(lowest_point(self, lane.alone))
        yield "Follow the distance $d$ from the minimiser, update by update, until it is first small enough:"
        for row in (rows[number] for number in sorted({0, 1, needed - 1, needed})):
            distance = Fraction(float(np.linalg.norm(as_points(row.weights) - target)))
            yield display(rf"d_{{{row.number}}} \approx {numeral(significant(distance, 5))}")
