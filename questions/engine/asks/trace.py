"""A table of several updates, in which one slip costs one cell."""

from fractions import Fraction

import numpy as np

from questions.engine.asks.ask import FOLLOWED, ROUNDED, Script
from questions.engine.asks.context import key_name
from questions.engine.asks.trace_table import LOSS, Cell, TraceTable
from questions.engine.batch import Array, Arrays, Batch, Mask, exact, floats
from questions.engine.precise import NAN, quietly, to_decimal
from questions.engine.results import Result, Status

# How a student goes on from a cell: with every value as written; with only the weights as written, and the rest
# from the calculator's memory; or with everything from its memory.
AS_WRITTEN, WEIGHTS_AS_WRITTEN, FROM_MEMORY = WAYS = range(3)


class Trace(TraceTable):
    code = "trace"
    description = "A table of the weights, gradient, loss and state over several updates"

    def expected(self, batch: Batch, typed: Arrays) -> Arrays:
        """What each cell should hold, given the cells before it, shaped (WAYS, lanes). A blank one is NaN."""
        ways = np.repeat(WAYS, batch.size)
        tiled = batch.take(np.tile(np.arange(batch.size), len(WAYS)))

        def going_on(name: str, line: str, computed: Array) -> Array:
            own, right = np.tile(typed[name], len(WAYS)), tiled.values[key_name(name)]
            written, rough = floats(own), floats(computed)
            as_written = ways <= (WEIGHTS_AS_WRITTEN if line == "w" else AS_WRITTEN)
            with quietly():
                agrees = np.abs(written - rough) <= self.precision(name).reach(tiled, rough)
            blank = right if line == "w" else np.where(as_written, right, computed)
            return np.where(np.isnan(written), blank, np.where(agrees & ~as_written, computed, own))

        def carry(update: int, line: str, values: Arrays) -> Arrays:
            fields = {weight: self.field(Cell(update - (line == "g"), line, weight)) for weight in values}
            return {
                weight: going_on(name, line, values[weight]) if name in typed else values[weight]
                for weight, name in fields.items()
            }

        return {
            name: values.reshape(len(WAYS), -1)
            for name, values in self.values(self.descent, tiled, carry).items()
        }

    def full_marks(self, batch: Batch, typed: Arrays) -> Mask:
        """A table may drift away from the keys, and yet earn every mark by follow-through."""
        passing = {}
        lost = np.zeros(typed[self.fields[0]].shape, dtype=bool)
        right_so_far = ~lost
        for name, (low, high) in self.bands(batch).items():
            passing[name] = (typed[name] >= low) & (typed[name] <= high)
            if self.cells[name].row == 0:
                lost |= ~passing[name]
            elif self.cells[name].line not in ("g", LOSS):
                with quietly():
                    lost |= right_so_far & ~(np.abs(typed[name] - low) < 12 * (high - low))
            if self.cells[name].line != LOSS:
                right_so_far &= passing[name]
        found: Mask = np.logical_and.reduce(list(passing.values()))
        doubtful = np.nonzero(~found & ~lost)
        if len(doubtful[-1]):
            some = batch.rough.take(doubtful[-1])
            own = {name: values[doubtful] for name, values in typed.items()}
            earned = []
            for name, values in self.expected(some, own).items():
                with quietly():
                    follows = (np.abs(own[name] - values) <= self.precision(name).reach(some, values)).any(
                        axis=0
                    )
                earned.append(follows | passing[name][doubtful])
            found[doubtful] = np.logical_and.reduce(earned)
        return found

    def follow_through(self, script: Script, name: str, value: Fraction) -> Result | None:
        cell, lane = self.cells[name], script.lane
        earlier = [
            other
            for other in self.fields[: self.fields.index(name)]
            if self.cells[other].line != LOSS and script.was_read(other)
        ]
        if not earlier:
            return super().follow_through(script, name, value)
        expected = script.remember((self, "expected"), lambda: self._expected_of(script))[name][:, 0]
        tolerance = self.precision(name).about(lane)
        if not any(
            tolerance.accepts(value, found) for found in set(map(exact, expected)) if found is not None
        ):
            return None
        if self._comes_from_nothing(script, cell):
            return None
        all_right = all(script.results[other].status is Status.CORRECT for other in earlier)
        return ROUNDED if all_right and self.precision(name).rounds and not self.uses else FOLLOWED

    def _expected_of(self, script: Script) -> Arrays:
        numbers = {name: self.own_number(script, name) for name in self.fields}
        typed = {
            name: np.array([NAN if number is None else to_decimal(number)])
            for name, number in numbers.items()
        }
        following = self.following(script)
        return self.expected(following[0] if following else script.lane.alone, typed)

    def _comes_from_nothing(self, script: Script, cell: Cell) -> bool:
        """Whether the cell rests on a zero gradient, the minimiser, or a weight that never moved."""
        source = cell.update - 1
        gradient = self.field(Cell(source, "g", cell.weight))
        if cell.row > source and script.was_read(gradient) and self.own_answer(script, gradient) == 0:
            return True
        return self._is_idle(script, source)

    def _is_idle(self, script: Script, row: int) -> bool:
        lane = script.lane
        fields = self.weight_fields(lane)
        if row not in fields:
            return False
        now = self.own_weights(script, fields[row])
        before = (
            self.own_weights(script, fields[row - 1])
            if row > 1
            else {weight: lane.alone.evaluate(start) for weight, start in self.model.starts.items()}
        )
        unmoved = {weight for weight in now if now[weight][0] == before[weight][0]}
        wrong = {
            weight for weight, name in fields[row].items() if script.results[name].status is Status.INCORRECT
        }
        return unmoved == set(now) or bool(unmoved & wrong) or self.is_at_rest(lane, now)

    def is_trivial(self, script: Script, name: str) -> bool:
        cell = self.cells[name]
        return super().is_trivial(script, name) or (cell.line == "w" and self._is_idle(script, cell.row))
