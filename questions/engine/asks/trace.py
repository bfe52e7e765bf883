"""A table of several updates, in which one slip costs one cell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field as Key

from questions.engine.asks.ask import FOLLOWED, ROUNDED, Script, Secret
from questions.engine.asks.context import key_name
from questions.engine.asks.precision import THREE_FIGURES, TWO_DECIMALS, Precision
from questions.engine.asks.running import RunAsk, StepsSpec
from questions.engine.asks.updates import moment
from questions.engine.batch import Array, Arrays, Batch, Lane, Mask, exact, floats
from questions.engine.board import Board, only
from questions.engine.descent.loop import Carry, Descent, as_written, run
from questions.engine.descent.rounding import Unit
from questions.engine.errors import QuestionError
from questions.engine.expressions import Name, name_to_latex, names
from questions.engine.limits import MAX_TRACE_STEPS
from questions.engine.mistakes import Work
from questions.engine.notation import numeral, updates
from questions.engine.precise import NAN, quietly, to_decimal
from questions.engine.results import Result, Status
from questions.engine.sheet import Field, Table

LOSS = "loss"
# How a student goes on from a cell: with every value as written; with only the weights as written, and the rest
# from the calculator's memory; or with everything from its memory.
AS_WRITTEN, WEIGHTS_AS_WRITTEN, FROM_MEMORY = WAYS = range(3)


class TraceSpec(StepsSpec):
    columns: Annotated[list[Literal["weights", "gradient", "loss", "state"]], Key(min_length=1)] | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    line: str  # "w", "g", LOSS, or one of the optimizer's state
    weight: str = ""

    @property
    def update(self) -> int:
        """The update that computes it. A row's gradient and loss belong to the update that leaves the row."""
        return self.row + (self.line in ("g", LOSS))

    @property
    def column(self) -> str:
        return {"w": self.weight, "g": f"grad_{self.weight}", LOSS: LOSS}.get(
            self.line, f"{self.line}_{self.weight}"
        )


class Trace(RunAsk[TraceSpec]):
    code = "trace"
    description = "A table of the weights, gradient, loss and state over several updates"
    Spec = TraceSpec
    least_steps, most_steps = 1, MAX_TRACE_STEPS
    hints = (
        "Fill in one row at a time. A row's weights give its gradient, and that gives the next row's weights.",
        "Keep the unrounded values in your calculator, and round only what you write down.",
    )

    def prepare(self) -> None:
        self.require("gradient", "numbers", "start", "rate")
        wanted = self.spec.columns or ["weights", "gradient", *[LOSS] * (self.model.loss is not None)]
        state = self.method.optimizer.state
        if "state" in wanted and not state:
            raise QuestionError(f"{self.key}.columns", "plain descent has no `state`")
        if LOSS in wanted:
            self.require("loss")
            self.secrets = Secret.HEIGHTS
        lines = {"state": state, "weights": "w", "gradient": "g"}
        self.columns = [
            (line, weight)
            for kind in lines
            if kind in wanted
            for line in lines[kind]
            for weight in self.model.weights
        ]
        self.columns += [(LOSS, "")] * (LOSS in wanted)
        self.work = Work.WEIGHTS if "weights" in wanted else Work.NONE
        super().prepare()

    @cached_property
    def length(self) -> int:
        if names(self.steps.formula):
            raise QuestionError(
                self.steps.key, "must be a fixed number, since every variant has the same table"
            )
        return int(self.steps.of(Batch(1, {}))[0])

    @cached_property
    def cells(self) -> Mapping[str, Cell]:
        """In the order of working, which is also the page's."""
        cells = (Cell(row, *column) for row in range(self.length + 1) for column in self.columns)
        return {self.field(cell): cell for cell in cells if 1 <= cell.update <= self.length}

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.cells)

    def field(self, cell: Cell) -> str:
        return f"{self.name}.{cell.row}.{cell.column}"

    def precision(self, name: str) -> Precision:
        return self.stated_precision or (
            TWO_DECIMALS if self.cells[name].line in ("w", "g", LOSS) else THREE_FIGURES
        )

    def is_gradient(self, name: str) -> bool:
        return self.cells[name].line == "g"

    def carried_lines(self) -> list[Mapping[str, Unit]]:
        found = super().carried_lines()
        state = {
            cell.line: self.precision(name).width
            for name, cell in self.cells.items()
            if cell.line not in ("w", "g", LOSS)
        }
        return [*found, {**found[-1], **state}] if found and state else found

    def values(self, descent: Descent, batch: Batch, carry: Carry | None = None) -> Arrays:
        rows = run(descent, batch, self.length + max(descent.extra_steps, 0), carry)
        weights = [
            as_written(descent, batch, before, row)
            for before, row in zip(rows[:1] + rows, rows, strict=False)
        ]
        loss = batch.function(self.model.loss or Name("L"))
        found = {}
        for name, cell in self.cells.items():
            row = max(cell.row + descent.extra_steps, 0)
            if cell.line == LOSS:
                found[name] = loss(rows[row].weights)
            else:
                found[name] = (
                    weights[row] if cell.line == "w" else rows[row + (cell.line == "g")].computed[cell.line]
                )[cell.weight]
        return found

    def explanations(self, batch: Batch, name: str) -> Array:
        """A mistake made all the way down, or made for the first time in this row."""

        def once() -> list[Arrays]:
            right = run(self.descent, batch.rough, self.length + 1)
            return [
                self.values(
                    slip.descent,
                    batch.rough,
                    lambda update, line, values: (
                        {weight: right[update].weights[weight] for weight in values}
                        if line == "w"
                        else values
                    ),
                )
                for slip in self.slips
            ]

        return np.stack(
            [
                super().explanations(batch, name),
                [values[name] for values in batch.remember((self, "once"), once)],
            ]
        )

    # Follow-through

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

    # On the page

    def weight_fields(self, lane: Lane) -> Mapping[int, Mapping[str, str]]:
        rows = range(1, self.length + 1) if Work.WEIGHTS in self.work else ()
        return {
            row: {weight: self.field(Cell(row, "w", weight)) for weight in self.model.weights} for row in rows
        }

    def _letter(self, cell: Cell, step: int | str) -> str:
        if cell.line == LOSS:
            return f"L({', '.join(self.notation.weight(weight, step) for weight in self.model.weights)})"
        letter = (
            name_to_latex(cell.weight)
            if cell.line == "w"
            else self.notation.of_weight(cell.line, cell.weight)
        )
        return self.notation.at_step(letter, step)

    @cached_property
    def _labels(self) -> Mapping[str, tuple[str, str]]:
        def words(cell: Cell) -> str:
            return {"w": cell.weight, "g": f"gradient for {cell.weight}", LOSS: LOSS}.get(
                cell.line, f"{cell.line} for {cell.weight}"
            )

        return {
            name: (self._letter(cell, cell.row), f"{words(cell)} {moment(cell.row)}")
            for name, cell in self.cells.items()
        }

    def labels(self, lane: Lane) -> Mapping[str, tuple[str, str]]:
        return self._labels

    def task(self, lane: Lane) -> str:
        return (
            f"Make {updates(self.length)}, and fill in the table. Row $t$ holds the values after $t$ updates."
        )

    def table(self, lane: Lane, inputs: tuple[Field, ...]) -> Table:
        fields = {field.name: field for field in inputs}

        def entry(cell: Cell) -> str | Field:
            if cell.update == 0:
                return (
                    f"${numeral(lane.number(self.model.starts[cell.weight]))}$" if cell.line == "w" else "$0$"
                )
            return fields.get(self.field(cell), "")

        headings = (
            f"{'Gradient ' * (line == 'g')}${self._letter(Cell(0, line, weight), 't')}$"
            for line, weight in self.columns
        )
        last = max(cell.row for cell in self.cells.values())
        rows = (
            (str(row), *(entry(Cell(row, *column)) for column in self.columns)) for row in range(last + 1)
        )
        return Table(("$t$", *headings), tuple(rows))

    def solution(self, lane: Lane) -> Iterator[str]:
        board, rows = Board(self.notation, lane), self.rows(lane)
        yield from board.gradients(self.derives, collect=not self.method.batches)
        for before, row in pairwise(rows):
            heading, *lines = board.update(self.descent, before, row)
            yield heading
            if (name := self.field(Cell(before.number, LOSS))) in self.cells:
                yield board.loss_at(
                    self.notation.loss(before.number), only(before.weights), self.right_value(lane, name)
                )
            yield from lines
        yield "Rounded as asked, the table holds:"
        for number in sorted({cell.row for cell in self.cells.values()}):
            entries = (self.equation(lane, name) for name, cell in self.cells.items() if cell.row == number)
            yield ", ".join(f"${entry}$" for entry in entries)
