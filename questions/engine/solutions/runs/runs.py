"""A run, worked through from the optimizer's own lines."""

from collections.abc import Iterator, Sequence

from questions.engine.arithmetic.batch import only
from questions.engine.descent.loop import run
from questions.engine.descent.step import Descent, State
from questions.engine.sheets.notation.matrices import equations
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter

WORKED_UPDATES = 4  # a longer run is worked through only at its ends
LISTED_ROWS = 8
LATER_ROWS = (2, 3, 4, 10, 50, 51)


def weights_of(writer: SolutionWriter, row: State) -> str:
    found = equations(only(row.weights), lambda name: writer.notation.weight(name, row.number))
    return r",\quad ".join(found)


def all_updates(writer: SolutionWriter, descent: Descent, rows: Sequence[State]) -> Iterator[str]:
    """From row 0 to the last. The middle of a long run is only listed."""
    last = len(rows) - 1
    for number in range(1, last + 1) if last <= WORKED_UPDATES else (1, 2, last):
        if number == last > WORKED_UPDATES:
            yield "CarryForward on in the same way:"
            yield from (display(weights_of(writer, row)) for row in rows[max(3, last - LISTED_ROWS) : last])
        yield from one_update(writer, descent, rows[number - 1], rows[number])


def long_run(writer: SolutionWriter, descent: Descent) -> Iterator[str]:
    """The first update in full, and then a few rows from further on."""
    rows = run(descent, writer.variant.alone, LATER_ROWS[-1])
    yield from one_update(writer, descent, rows[0], rows[1])
    yield "CarryForward on in the same way:"
    for row in (rows[number] for number in LATER_ROWS):
        if all(abs(float(weight[0])) < 1e30 for weight in row.weights.values()):
            yield display(weights_of(writer, row))
