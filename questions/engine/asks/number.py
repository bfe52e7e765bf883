"""Any number that the author can write as a formula."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from questions.engine.answers import number_text
from questions.engine.asks.ask import Secret
from questions.engine.asks.context import key_name
from questions.engine.asks.running import RunAsk, StepsSpec
from questions.engine.batch import Arrays, Batch, Lane, Mask
from questions.engine.board import Board, arithmetic, only
from questions.engine.descent.loop import Carry, Descent, after
from questions.engine.expressions import Name, Power, UndefinedError, evaluate_exact, names
from questions.engine.mistakes import Work
from questions.engine.spec.schema import Formula

LARGEST_COUNT = 1e12  # a whole number that a calculator still shows in full
BEYOND_DECIMALS = 20  # powers of ten past which a key may have more figures than the batch holds


class NumberSpec(StepsSpec):
    answer: Formula


class NumberAsk(RunAsk[NumberSpec]):
    code = "number"
    description = "The value of a formula of the parameters, the model and earlier answers"
    Spec = NumberSpec
    seen_settings = ()
    secrets = Secret.SHAPE
    hints = ("Write down in letters what is asked for, and only then put the numbers in.",)

    def prepare(self) -> None:
        place = f"{self.key}.answer"
        self.answer = self.using(self.context.formula(self.spec.answer, place))
        self.context.at_start(self.answer, place)
        super().prepare()
        if not names(self.context.resolved(self.answer, {})) & set(self.model.weights):
            self.work = Work.NONE

    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        answer = batch.function(self.context.resolved(self.answer, batch.formulas))
        return after(
            descent, batch, self.step_counts(batch), lambda _, row: {self.name: answer(row.weights)}, carry
        )

    def unwieldy(self, batch: Batch, name: str) -> Mask:
        key = batch.rough.values[key_name(name)]
        found = super().unwieldy(batch, name) & ~((key == np.round(key)) & (np.abs(key) < LARGEST_COUNT))
        if isinstance(self.answer, Power):
            base, exponent = (
                batch.rough.evaluate(self.context.at_start(part, self.key))
                for part in (self.answer.base, self.answer.exponent)
            )
            found &= ~((base == np.round(base)) & (exponent == np.round(exponent)))
        return found

    def _huge(self, lane: Lane) -> Fraction | None:
        """A key such as 7^100, worked out in full."""
        key = lane.batch.values[key_name(self.name)][lane.index]
        if not key.is_finite() or not key or abs(key.adjusted()) < BEYOND_DECIMALS:
            return None
        values = {name: lane.number(Name(name)) for name in names(self.answer) & lane.batch.values.keys()}
        known = {name: value for name, value in values.items() if value is not None}
        try:
            answer = Board(self.notation, lane).with_data(self.answer, most=self.model.rows)
            return evaluate_exact(answer, known) if names(answer) <= known.keys() else None
        except UndefinedError:
            return None

    def right_value(self, lane: Lane, name: str) -> Fraction | None:
        return lane.remember((self, "huge"), lambda: self._huge(lane)) or super().right_value(lane, name)

    def right_answers(self, lane: Lane) -> Mapping[str, str]:
        huge = self._huge(lane)
        return {self.name: number_text(huge)} if huge else super().right_answers(lane)

    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        return {self.name: ("", "answer")}

    def task(self, lane: Lane) -> str:
        return ""

    def solution(self, lane: Lane) -> Iterator[str]:
        board, rows = Board(self.notation, lane), self.rows(lane)
        yield from self.working(board, rows)
        answer = self.context.resolved(self.answer, {})
        if self.uses:
            yield "Use the result from before:"
        values = {**board.values, **only(rows[-1].weights)}
        yield arithmetic(r"\text{answer}", board.with_data(answer), values, self.right_value(lane, self.name))
        yield self.conclusion(lane)
