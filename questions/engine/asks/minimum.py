"""Where the loss is least, and where descent settles."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from questions.engine.asks.ask import Ask
from questions.engine.asks.context import Amount, key_name
from questions.engine.asks.numeric import NumericAsk
from questions.engine.asks.precision import ToleranceSpec
from questions.engine.asks.running import KINK_STEPS, USUAL_STEPS, run_flaws, runs_to_its_end
from questions.engine.batch import Array, Arrays, Batch, Lane, floats, only
from questions.engine.descent.curvature import is_quadratic
from questions.engine.descent.loop import Carry, Descent, first_row
from questions.engine.descent.minimiser import limit, minimiser
from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Power,
    children,
    name_to_latex,
    names,
)
from questions.engine.expressions.tree import TWO
from questions.engine.screening import Flaw
from questions.engine.writing.arithmetic import display
from questions.engine.writing.board import Board
from questions.engine.writing.givens import maths
from questions.engine.writing.notation import equals, numeral
from questions.engine.writing.runs import long_run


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


def squares(loss: Expression | None, weights: Collection[str]) -> list[Expression]:
    """What is squared, in a loss that is nothing but multiples of squares and a constant."""
    match loss:
        case Power(base, exponent) if exponent == TWO:
            return [base]
        case Add() | Multiply() | Divide():
            found = [squares(part, weights) for part in children(loss) if names(part) & set(weights)]
            return [base for bases in found for base in bases] if all(found) else []
    return []


class Minimum(NumericAsk[ToleranceSpec]):
    code = "minimum"
    description = "The minimiser, and the least loss"
    needs = ("loss", "gradient", "numbers")
    no_answer = "the loss has no single minimum"
    hints = ("At a minimum the loss is level: what does that say about its gradient?",)

    def prepare(self) -> None:
        self.can_read_off = len(squares(self.model.loss, self.model.weights)) == len(self.model.weights)
        self.can_read_off &= is_quadratic(self.model.gradients)
        self.effort = 1 if is_quadratic(self.model.gradients) else USUAL_STEPS
        self.derives = not self.can_read_off and self.context.first_derivation()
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
        if self.can_read_off:
            zeros = [f"{board.latex(base)} = 0" for base in squares(board.loss, self.model.weights)]
            yield f"A square is never negative, so the loss is least when {maths(zeros)}."
            yield f"That gives {starred(point)}. There,"
        else:
            yield from self._by_gradient(board, point)
        yield board.loss_at(r"L_{\min}", only(point), self.right_value(lane, self.fields[-1]))
        yield self.conclusion(lane)

    def _by_gradient(self, board: Board, point: Arrays) -> Iterator[str]:
        yield from board.gradients(self.derives)
        quadratic = is_quadratic(self.model.gradients)
        yield (
            "At the minimum the gradient is 0:"
            if quadratic
            else "The minimum lies where the gradient changes sign:"
        )
        for weight, gradient in self.model.gradients.items():
            collected = board.collected(gradient)
            yield display(f"{board.latex(collected or board.gradient(weight))} = 0")
        why = (
            "The loss curves upwards, so this is its minimum."
            if quadratic
            else "No other point has a lower loss."
        )
        yield f"Solving gives {starred(point)}. {why} There,"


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
        runs_to_its_end(self)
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
        yield from long_run(board, self.descent)
        yield "The steps die away as the run comes to rest."
        yield self.conclusion(lane)
