"""A part as a student sees it: on the sheet, and in the worked solution."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.descent.method import Method
from questions.engine.expressions import Expression, Name
from questions.engine.parts.checked_question import CheckedQuestion
from questions.engine.parts.display.network import computation_graph
from questions.engine.parts.part import Part
from questions.engine.sheets.boxes.spoken_names import with_distinct_names
from questions.engine.sheets.givens import method_givens, start_givens
from questions.engine.sheets.sheet import Field, Given, PartSheet, PartSolution
from questions.engine.solutions.matrices.matrix_writer import MatrixWriter
from questions.engine.solutions.writer import SolutionWriter


def part_sheets(
    question: CheckedQuestion, variant: BatchVariant, stated: Sequence[Given]
) -> tuple[PartSheet, ...]:
    """`stated` is what the sheet already gives for the whole question. Most parts read the same in every variant."""

    def sheets() -> tuple[PartSheet, ...]:
        shares = question.part_shares
        return with_distinct_names(
            tuple(_part_sheet(part, variant, shares[part.name], stated) for part in question.parts)
        )

    return variant.shared("parts", chain.from_iterable(map(_on_sheet, question.parts)), sheets)


def _part_sheet(part: Part, variant: BatchVariant, share: Fraction, stated: Sequence[Given]) -> PartSheet:
    source, table = part.source, part.table

    def task_and_inputs() -> tuple[str, tuple[Field, ...]]:
        task = part.task(part.step_count(variant)) if callable(part.task) else part.task
        return source.notation.with_greek(task), tuple(_input(part, variant, name) for name in part.names)

    task, inputs = variant.shared(part, _varying(part), task_and_inputs)
    return PartSheet(
        part.name,
        source.prompt.fill(variant) or task,
        share,
        inputs,
        tuple(given for given in _givens(part, variant) if given not in stated),
        variant.shared((part, "table"), _in_table(part), lambda: table(variant, inputs)) if table else None,
        (*part.hints, *[hint.fill(variant) for hint in source.hints]),
    )


def _input(part: Part, variant: BatchVariant, name: str) -> Field:
    field, with_greek = part.marker.input(part, variant, name), part.source.notation.with_greek
    return replace(
        field,
        spoken_label=with_greek(field.spoken_label),
        instruction=with_greek(field.instruction),
        array=field.array and replace(field.array, spoken_label=with_greek(field.array.spoken_label)),
    )


def _varying(part: Part) -> Iterator[Expression]:
    """What the task and the inputs depend on. Variants that agree on these share them."""
    yield from (setting.formula for setting in part.varying_settings)
    yield from (formula for text in (part.source.label, *part.texts) for formula in text.formulas)
    yield from (Name(each.name) for each in part.arrangements)


def _in_table(part: Part) -> Iterator[Expression]:
    """What the table depends on. Its first row gives the start of the weights, and of the optimizer's state."""
    yield from _varying(part)
    yield from part.model.starts.values()
    yield from part.source.method.starts


def _on_sheet(part: Part) -> Iterator[Expression]:
    """All that the part's sheet depends on."""
    yield from _varying(part)
    yield from (formula for text in (part.source.prompt, *part.source.hints) for formula in text.formulas)
    yield from _in_table(part) if part.table else ()
    if part.source.spec.weights or _own_method(part) or part.goal:
        yield from map(Name, part.model.parameters)


def _own_method(part: Part) -> Method | None:
    """The optimizer, unless it is the whole question's."""
    return part.stated_method if part.source.spec.optimizer or not part.context.method else None


def _givens(part: Part, variant: BatchVariant) -> Iterator[Given]:
    context = part.context
    if part.source.spec.weights:
        yield from start_givens(context.notation, variant)
    if method := _own_method(part):
        yield from method_givens(method, context.notation, context.spec.hide, variant)
    if part.goal:
        yield Given("Goal", part.goal(variant))


def worked_solution(part: Part, variant: BatchVariant) -> PartSolution:
    writer = MatrixWriter if part.model.arrays and not part.model.columns else SolutionWriter
    graph = None if part.source.spec.solution else computation_graph(part, variant)
    lines = part.solution(part, writer(part.source.notation, variant))
    return PartSolution(part.name, tuple(filter(None, (part.source.why.fill(variant), *lines))), graph)
