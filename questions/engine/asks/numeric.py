"""Asks whose answers are numbers. A subclass says how to compute them, and the rest follows from that."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import ClassVar, TypeVar

import numpy as np

from questions.engine.answers import number_reading, read_number
from questions.engine.asks.ask import CORRECT, NO_KEY, ROUNDED, Ask, Script
from questions.engine.asks.context import key_name
from questions.engine.asks.precision import TWO_DECIMALS, Precision, ToleranceSpec, read_precision
from questions.engine.batch import Array, Arrays, Batch, Lane, Mask, exact
from questions.engine.descent.loop import Carry, Descent
from questions.engine.descent.rounding import Unit, rounded, rounded_runs
from questions.engine.errors import InputError
from questions.engine.expressions.wording import listed
from questions.engine.mistakes import Slip, Work, diagnosis, slips
from questions.engine.notation import numeral
from questions.engine.numerals import decimal_text, exact_text, for_display
from questions.engine.precise import NAN, quietly
from questions.engine.results import Reading, Result, Status
from questions.engine.screening import Flaw, Trial
from questions.engine.sheet import Field
from questions.engine.spec.schema import PartSpec

S = TypeVar("S", bound=PartSpec)
Band = tuple[Array, Array]  # the least and the greatest answer that passes
LARGEST, SMALLEST = 1e6, 1e-15  # of a size to work by hand
MOST_FIGURES = 10  # that a calculator shows


class NumericAsk(Ask[S]):
    Spec: ClassVar[type[PartSpec]] = ToleranceSpec
    kind = "number"
    is_usable = True
    default_precision: ClassVar[Precision] = TWO_DECIMALS
    no_answer: ClassVar[str] = "the answer is undefined or infinite"
    work = Work.NONE

    @abstractmethod
    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        """Each field's value. With the true descent these are the keys, and with a faulty one a mistake's."""

    @abstractmethod
    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        """Each field's label, in LaTeX and in words."""

    def prepare(self) -> None:
        self.stated_precision = read_precision(self)

    def precision(self, name: str) -> Precision:
        return self.stated_precision or self.default_precision

    def carried_lines(self) -> list[Mapping[str, Unit]]:
        """The sets of lines that a student may round from one update to the next."""
        return []

    def is_gradient(self, name: str) -> bool:
        return False

    @cached_property
    def slips(self) -> tuple[Slip, ...]:
        return slips(self.descent, self.model, self.work)

    # On the whole batch

    def solve(self, batch: Batch) -> Arrays:
        unsound = np.any([amount.unsound(batch) for amount in self.amounts], axis=0)
        return {
            key_name(name): np.where(unsound, NAN, found)
            for name, found in self.values(self.descent, batch).items()
        }

    def faulty_values(self, batch: Batch) -> Arrays:
        """For each field, a row of floats for each of `slips`."""

        def compute() -> Arrays:
            runs = [self.values(slip.descent, batch.rough) for slip in self.slips]
            return {
                name: np.array([run[name] for run in runs]).reshape(-1, batch.size) for name in self.fields
            }

        return batch.remember((self, "faulty"), compute)

    def rounded_values(self, batch: Batch) -> Iterator[tuple[Array, Arrays]]:
        for units in self.carried_lines():
            yield from rounded_runs(self.descent, batch, units, partial(self.values, self.descent))

    def bands(self, batch: Batch) -> Mapping[str, Band]:
        """For each field, bounds on everything that is marked correct."""
        return batch.remember((self, "bands"), lambda: self._bands(batch.rough))

    def _bands(self, batch: Batch) -> Mapping[str, Band]:
        runs = list(self.rounded_values(batch))
        bands = {}
        for name in self.fields:
            precision, key = self.precision(name), batch.values[key_name(name)]
            low, high = key.copy(), key.copy()
            with quietly():
                for lanes, values in runs:
                    np.fmin.at(low, lanes, values[name])
                    np.fmax.at(high, lanes, values[name])
                if precision.kind == "range":
                    low = high = sum(amount.of(batch) for amount in precision.amounts) / 2
                bands[name] = low - precision.reach(batch, low), high + precision.reach(batch, high)
        return bands

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        for name, (low, high) in self.bands(batch).items():
            exact_keys, key = batch.values[key_name(name)], batch.rough.values[key_name(name)]
            yield self.flaw(self.no_answer, [not value.is_finite() for value in exact_keys], fatal=True)
            if self.precision(name).kind == "range":
                yield self.flaw("the answer is outside `range`", (key < low) | (key > high), fatal=True)
            yield self.flaw("the answer is too large or too long to work by hand", self.unwieldy(batch, name))
            yield self.flaw("0 would pass for an answer that isn't 0", (low <= 0) & (high >= 0) & (key != 0))

    def unwieldy(self, batch: Batch, name: str) -> Mask:
        size = np.abs(batch.rough.values[key_name(name)])
        width = self.precision(name).width(batch.rough, size)
        too_long = (width > 0) & (size / 10**MOST_FIGURES > width)
        found: Mask = (size > LARGEST) | ((size < SMALLEST) & (size > 0)) | too_long
        for lane in np.flatnonzero((width == 0) & ~found):
            found[lane] = len(exact_text(batch.values[key_name(name)][lane]).lstrip("-0.")) > MOST_FIGURES + 3
        return found

    def trials(self, batch: Batch) -> Iterator[Trial]:
        if not self.slips:
            return
        faulty, rough = self.faulty_values(batch), batch.rough
        typed = {name: self._as_typed(rough, name, values) for name, values in faulty.items()}
        full_marks = self.full_marks(batch, typed)
        true = self.values(self.descent, rough)
        for index, slip in enumerate(self.slips):
            has_effect = not all(
                np.array_equal(faulty[name][index], true[name], equal_nan=True) for name in faulty
            )
            always = slip.mistake.always_counts and Work.WEIGHTS in self.work and Work.UPDATES in self.work
            yield Trial(
                slip.mistake, ~full_marks[0, index], full_marks[:, index].any(axis=0), has_effect, always
            )

    def _as_typed(self, batch: Batch, name: str, values: Array) -> Array:
        """Exactly; then rounded as asked, with any tie going towards the key, and away from it."""
        precision = self.precision(name)
        if not precision.rounds:
            return np.stack([values] * 3)
        unit, below = precision.width(batch, values), values < batch.values[key_name(name)]
        return np.stack([values, rounded(values, unit, below), rounded(values, unit, ~below)])

    def full_marks(self, batch: Batch, typed: Arrays) -> Mask:
        """Which whole answers pass. The last axis of each field's array is the lanes."""
        passing = [
            (typed[name] >= low) & (typed[name] <= high) for name, (low, high) in self.bands(batch).items()
        ]
        found: Mask = np.logical_and.reduce(passing)
        return found

    # On one variant

    def right_value(self, lane: Lane, name: str) -> Fraction | None:
        return lane.remember(key_name(name), lambda: exact(lane.batch.values[key_name(name)][lane.index]))

    def right_answers(self, lane: Lane) -> Mapping[str, str]:
        values = lane.batch.values
        return {
            name: (decimal_text if self.precision(name).rounds else exact_text)(
                values[key_name(name)][lane.index]
            )
            for name in self.fields
        }

    def read(self, text: str) -> Reading:
        return number_reading(text)

    def mark(self, script: Script, name: str, text: str) -> Result:
        try:
            value = self.own_answer(script, name)
        except InputError as error:
            return Result(Status.INVALID, str(error))
        lane = script.lane
        key, tolerance = self.right_value(lane, name), self.precision(name).of(lane)
        if key is None:
            return NO_KEY
        if tolerance.accepts(value, key):
            return CORRECT
        if any(tolerance.accepts(value, carried) for carried in self._carried(lane)[name]):
            return ROUNDED
        return self.follow_through(script, name, value) or self._wrong(lane, name, value)

    def _carried(self, lane: Lane) -> Mapping[str, set[Fraction]]:
        def compute() -> Mapping[str, set[Fraction]]:
            runs = [values for _, values in self.rounded_values(lane.alone)]
            found = {name: {exact(value) for run in runs for value in run[name]} for name in self.fields}
            return {name: {value for value in values if value is not None} for name, values in found.items()}

        return lane.remember((self, "carried"), compute)

    def follow_through(self, script: Script, name: str, value: Fraction) -> Result | None:
        if not self.uses or not (following := self.following(script)):
            return None
        batch, result = following
        expected = exact(script.remember(self, lambda: self.values(self.descent, batch))[name][0])
        if result is ROUNDED and self.precision(name).kind == "range":
            return None  # the author has said exactly what is close enough
        return (
            result if expected and self.precision(name).about(script.lane).accepts(value, expected) else None
        )

    def explanations(self, batch: Batch, name: str) -> Array:
        """Values that each of `slips` accounts for, shaped (..., slips, lanes)."""
        return self.faulty_values(batch)[name]

    def _wrong(self, lane: Lane, name: str, value: Fraction) -> Result:
        def windows() -> Array:
            values = self.explanations(lane.batch, name)
            reach = self.precision(name).reach(lane.batch.rough, values)
            with quietly():
                return np.stack([values - reach, values + reach])

        low, high = lane.batch.remember((self, "windows", name), windows)[..., lane.index]
        typed = float(value) if abs(value) < 10**300 else np.nan
        matches = np.sort(((low <= typed) & (typed <= high)).nonzero()[-1]).tolist()
        codes, message = diagnosis((self.slips[index] for index in matches), self.is_gradient(name))
        reveal = lane.remember(
            (self, "reveal", name), lambda: f"The answer is ${self.rounded_key(lane, name)}$."
        )
        return Result(Status.INCORRECT, message or "This is not the right value.", codes, reveal)

    def _as_asked(self, lane: Lane, name: str) -> Fraction | None:
        key, precision = self.right_value(lane, name), self.precision(name)
        return key and (precision.of(lane).round(key) if precision.rounds else for_display(key))

    def is_rounded(self, lane: Lane, name: str) -> bool:
        return self._as_asked(lane, name) != self.right_value(lane, name)

    def rounded_key(self, lane: Lane, name: str) -> str:
        """The key in LaTeX, as the student was asked to give it."""
        value, precision = self._as_asked(lane, name), self.precision(name)
        if value and precision.rounds and self.is_rounded(lane, name) and 1e-5 < abs(value) < 1e9:
            return precision.of(lane).show(value)
        return numeral(value)

    def own_answer(self, script: Script, name: str) -> Fraction:
        return script.remember(name, lambda: read_number(script.answers[name]))

    def own_number(self, script: Script, name: str) -> Fraction | None:
        """For a field that may be blank or unreadable."""
        try:
            return self.own_answer(script, name) if name in script.answers else None
        except InputError:
            return None

    def is_trivial(self, script: Script, name: str) -> bool:
        return self.own_answer(script, name) == 0

    def inputs(self, lane: Lane) -> tuple[Field, ...]:
        return tuple(
            Field(name, "number", f"${latex}$" if latex else "Answer", words, self.instruction(lane, name))
            for name, (latex, words) in self.labels(lane).items()
        )

    def instruction(self, lane: Lane, name: str) -> str:
        return ", ".join(filter(None, ("A number", self.precision(name).of(lane).instruction)))

    def equation(self, lane: Lane, name: str) -> str:
        """Such as `w_1 = 0.7`, or `w_2 ≈ 8.58`."""
        sign = r"\approx" if self.is_rounded(lane, name) else "="
        return f"{self.labels(lane)[name][0]} {sign} {self.rounded_key(lane, name)}"

    def conclusion(self, lane: Lane) -> str:
        found = [
            f"${self.equation(lane, name)}$" if latex else f"the answer is ${self.rounded_key(lane, name)}$"
            for name, (latex, _) in self.labels(lane).items()
        ]
        precision = self.precision(self.fields[0])
        rounding = precision.rounds and any(self.is_rounded(lane, name) for name in self.fields)
        return f"So {listed(found)}{f', {precision.of(lane).instruction}' if rounding else ''}."
