"""A table of several updates, in which one mistake costs one cell."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import BeforeValidator
from pydantic import Field as Key

from questions.engine.arithmetic.batch import Arrays, Batch, BatchVariant, only
from questions.engine.asks.runs.updates import after_updates, moment
from questions.engine.descent.loop import as_written, run
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions import Name, Number, name_to_latex
from questions.engine.limits import MAX_TRACE_STEPS
from questions.engine.marking.numbers.number_keys import equation, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import (
    LEAVING,
    LOSS,
    Caption,
    Cell,
    PartField,
    Quantity,
    array_fields,
    line_quantity,
)
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.precision import THREE_FIGURES, TWO_DECIMALS, Precision, read_precision
from questions.engine.parts.reading.source import PartSource, descent_of
from questions.engine.parts.reading.steps import StepsSpec, read_steps, usual_count
from questions.engine.sheets.notation.matrices import laid_out
from questions.engine.sheets.notation.notation import Notation, numeral, updates
from questions.engine.sheets.sheet import Field, Table, TableCell
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.checking.validation import unknown
from questions.engine.spec.model.graph import LOSS_NODE
from questions.engine.spec.model.shaped_model import by_array, shape_up_to

Column = Literal["weights", "gradient", "loss", "state"]  # or one of `Method.columns`


class TraceSpec(StepsSpec):
    columns: list[Annotated[Column | str, BeforeValidator(str)]] | None = Key(
        None, min_length=1, description="What the table asks for; weights, gradient and loss if empty"
    )


def read(source: PartSource[TraceSpec]) -> Part:
    columns = _columns(source)
    steps = read_steps(source, source.spec.steps or "1", least=1, most=MAX_TRACE_STEPS)
    count = Number(source.context.fixed(steps.formula, steps.key) or Fraction(0))
    length = usual_count(replace(steps, formula=count).checked())
    # In the order of working, which is also the page's.
    grid = (Cell(row, *column) for row in range(length + 1) for column in columns)
    cells = {f"{source.name}.{cell.row}.{cell.column}": cell for cell in grid if 1 <= cell.update <= length}
    precision, lines = read_precision(source, len(cells)), {line for line, _ in columns}
    part = Part(
        source,
        _fields(source, cells.values(), precision),
        NumberMarker(),
        partial(_solution, cells),
        partial(_values, cells, length),
        skills=Skill.WEIGHTS if "w" in lines else Skill.NONE,
        task=f"Make {updates(length)}, and fill in the table. Row $t$ holds the values after $t$ updates.",
        hints=(
            "Fill in one row at a time. A row's weights give its gradient, and that gives the next row's weights.",
            "Keep the unrounded values in your calculator, and round only what you write down.",
        ),
        table=partial(_table, source, columns, cells),
        secrets=Secret.HEIGHTS if LOSS in lines else Secret.NONE,
    )
    return after_updates(part, steps)


def _columns(source: PartSource[TraceSpec]) -> list[tuple[str, str]]:
    """Each one's line and weight."""
    wanted = set(source.spec.columns or ("weights", "gradient", LOSS if source.model.loss else "weights"))
    method, key = source.method, f"{source.key}.columns"
    if odd := wanted - {*get_args(Column), *method.columns, "w", "g"}:
        raise QuestionError(
            key, unknown(min(odd), [*get_args(Column), *method.columns], "a column of this run")
        )
    if "state" in wanted and not method.optimizer.state:
        raise QuestionError(key, f"{'plain descent' if method.is_plain else 'this rule'} has no `state`")
    if LOSS in wanted:
        source.require("loss")
    kinds = {"state": method.optimizer.state, "weights": ("w",), "gradient": ("g",)}
    lines = {line for word in wanted for line in kinds.get(word, (word,))}
    columns = [
        (line, weight)
        for line in (*method.rule, *LEAVING)
        if line in lines
        for weight in (("",) if line == LOSS or method.rule.is_number(line) else source.model.weights)
    ]
    headings = [Cell(0, *column).column for column in columns]
    if twice := [name for name in headings if headings.count(name) > 1 and name in method.columns]:
        raise QuestionError(key, f"`{twice[0]}` is both a weight and a line of the rule. Rename the line")
    return columns


def _fields(
    source: PartSource[TraceSpec], cells: Iterable[Cell], precision: Precision | None
) -> list[PartField]:
    fields = []
    for (row, line), group in groupby(cells, lambda cell: (cell.row, cell.line)):
        for name, entries in by_array(cell.weight for cell in group).items():
            fields += array_fields(name, entries, partial(_field, source, precision, row, line))
    return fields


def _field(
    source: PartSource[TraceSpec], precision: Precision | None, row: int, line: str, weight: str
) -> PartField:
    cell = Cell(row, line, weight)
    name = f"{source.name}.{row}.{cell.column}"
    words = {"w": cell.weight, "lr": "learning rate"}.get(cell.line) or " for ".join(
        filter(None, ("gradient" if cell.line == "g" else cell.line, cell.weight))
    )
    label = Caption(_letter(source.notation, cell, cell.row), f"{words} {moment(cell.row)}")
    descent = descent_of(source.model, source.method)
    holds = (
        Quantity(LOSS_NODE, cell.row)
        if cell.line == LOSS
        else line_quantity(descent, cell.line, cell.weight, cell.row if cell.line == "g" else cell.update)
    )
    precision = precision or (THREE_FIGURES if cell.is_state else TWO_DECIMALS)
    return PartField(name, label, precision, holds, cell.weight if cell.line == "g" else "", cell)


def _letter(notation: Notation, cell: Cell, step: int | str) -> str:
    if cell.line == LOSS:
        return notation.loss(step)
    if cell.line == "w":
        return notation.weight(cell.weight, step)
    if cell.line == "lr":
        return f"{notation.rate}_{{{step}}}"
    return notation.of_weight(name_to_latex(cell.line), cell.weight, step)


def _values(
    cells: Mapping[str, Cell], length: int, descent: Descent, batch: Batch, carry: CarryForward | None
) -> Arrays:
    rows = run(descent, batch, length + max(descent.extra_steps, 0), carry)
    weights = [
        as_written(descent, batch, before, row) for before, row in zip(rows[:1] + rows, rows, strict=False)
    ]
    loss = batch.function(descent.loss or Name("L"))
    found = {}
    for name, cell in cells.items():
        row = max(cell.row + descent.extra_steps, 0)
        if cell.line == LOSS:
            found[name] = loss(rows[row].weights)
        elif not row and cell.line not in (*LEAVING, "w", *rows[0].memory):
            # One update too few, before the line has a value.
            found[name] = batch.lift(np.full(batch.size, np.nan))
        else:
            found[name] = (
                weights[row] if cell.line == "w" else rows[row + (cell.line in LEAVING)].line(cell.line)
            )[cell.weight]
    return found


def _table(
    source: PartSource[TraceSpec],
    columns: list[tuple[str, str]],
    cells: Mapping[str, Cell],
    variant: BatchVariant,
    inputs: tuple[Field, ...],
) -> Table:
    fields = {cells[field.name]: field for field in inputs}

    arrays = [
        (line, name, entries)
        for line, group in groupby(columns, lambda column: column[0])
        for name, entries in by_array(weight for _, weight in group).items()
    ]

    def entry(row: int, line: str, weights: list[str]) -> TableCell:
        first = Cell(row, line, weights[0])
        if first in fields:
            found = tuple(fields[Cell(row, line, weight)] for weight in weights)
            return found if found[0].array else found[0]
        if first.update or line not in ("w", *source.method.optimizer.state):
            return ""
        start = source.model.starts.__getitem__ if line == "w" else partial(source.method.start, line)
        numerals = [numeral(variant.number(start(weight))) for weight in weights]
        return f"${laid_out(numerals, shape_up_to(weights[-1]))}$"

    headings = (
        f"{'Gradient ' if line == 'g' else ''}${_letter(source.notation, Cell(0, line, name), 't')}$"
        for line, name, _ in arrays
    )
    last = max(cell.row for cell in cells.values())
    rows = (
        (str(row), *(entry(row, line, weights) for line, _, weights in arrays)) for row in range(last + 1)
    )
    return Table(("$t$", *headings), tuple(rows))


def _solution(cells: Mapping[str, Cell], part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, losses = writer.variant, {cell.row: name for name, cell in cells.items() if cell.line == LOSS}
    rows = run(part.descent, variant.alone, part.step_count(variant))
    yield from writer.gradients(part.derives, collect=not part.descent.method.batches)
    for before, row in pairwise(rows):
        loss = ""
        if name := losses.get(before.number):
            label = writer.notation.loss(before.number)
            loss = writer.loss_at(label, only(before.weights), right_value(part, variant, name))
        yield from one_update(writer, part.descent, before, row, loss=loss)
    yield "Rounded as asked, the table holds:"
    for number in sorted({cell.row for cell in cells.values()}):
        entries = (
            equation(part, variant, name) for name, *_ in part.arrays.values() if cells[name].row == number
        )
        yield ", ".join(f"${entry}$" for entry in entries)
