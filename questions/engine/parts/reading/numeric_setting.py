"""A numeric setting, and the bounds that it must keep in every variant."""

import math
from dataclasses import dataclass

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch, Mask, floats
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Number, names


@dataclass(frozen=True, slots=True)
class NumericSetting:
    formula: Expression
    key: str
    least: float = -math.inf
    most: float = math.inf
    whole: bool = False
    positive: bool = False
    shown: bool = True  # whether the sheet gives its value

    @property
    def rule(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        if self.positive:
            return f"{kind} above 0"
        if self.most < math.inf:
            return f"{kind} from {self.least:g} to {self.most:g}"
        return f"{kind}, {self.least:g} or more" if self.least > -math.inf else kind

    def unsound(self, batch: Batch) -> Mask:
        values = floats(batch.evaluate(self.formula))
        sound = np.isfinite(values) & (values >= self.least) & (values <= self.most)
        found: Mask = ~sound | (self.whole & (values != np.round(values))) | (self.positive & (values <= 0))
        return found

    def of(self, batch: Batch) -> Array:
        """As floats, or as integers if it is whole. An unsound value gives way to the least allowed."""
        if isinstance(self.formula, Number):  # which was `checked` when it was read
            return np.array([(round if self.whole else float)(self.formula.value)]).repeat(batch.size)
        values = floats(batch.evaluate(self.formula))
        if not self.whole:
            return values
        return np.where(
            (values > self.least) & (values < self.most + 0.5), np.round(values), self.least
        ).astype(int)

    def checked(self) -> "NumericSetting":
        """A constant out of bounds is refused at once. One that varies is left to screening."""
        if not names(self.formula) and self.unsound(Batch(1, {})).any():
            raise QuestionError(self.key, f"must be {self.rule}")
        return self
