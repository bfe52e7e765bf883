"""The weights, the gradient or the loss after some updates."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

from questions.engine.arithmetic.batch import Arrays, Batch, only
from questions.engine.descent.loop import after, as_written, run, values_after
from questions.engine.descent.step import CarryForward, Descent, State
from questions.engine.expressions import Name
from questions.engine.marking.numbers.number_keys import conclusion, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import Caption, PartField, Quantity, for_weights
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.precision import TWO_DECIMALS, read_precision
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import StepsSpec, read_steps, usual_count
from questions.engine.screening.runs import update_flaws
from questions.engine.sheets.givens import rows_in_words
from questions.engine.sheets.notation.notation import updates
from questions.engine.solutions.runs.runs import all_updates, weights_of
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node, graph_of


def moment(steps: int) -> str:
    return f"after {updates(steps)}" if steps else "at the start"


def after_updates(part: Part, steps: NumericSetting, then_gradient: bool = False) -> Part:
    """The part, with its answer taken after `steps` updates. `then_gradient` if it needs the gradient there."""
    count = usual_count(steps)
    if count:
        part.source.require("gradient", "numbers", "start", "rate")
        part = replace(
            part,
            method=part.source.method,
            skills=part.skills | Skill.GRADIENT | Skill.UPDATES | Skill.COUNTING,
        )
    return replace(
        part,
        steps=steps,
        seen={"steps": steps.formula} if steps.shown else {},
        uses_gradient=Skill.GRADIENT in part.skills,
        checks=(partial(update_flaws, then_gradient=then_gradient), *part.checks),
        effort=max(count, 1),
    )


def worked_updates(part: Part, writer: SolutionWriter) -> Generator[str, None, State]:
    """The gradient and each update. It returns the row at which they end."""
    rows = run(part.descent, writer.variant.alone, part.step_count(writer.variant))
    collect = not part.descent.method.batches
    if part.derives and part.source.code == "slope":
        yield from writer.derivations(collect)
    elif Skill.GRADIENT in part.skills:
        yield from writer.gradients(part.derives, collect)
    yield from all_updates(writer, part.descent, rows)
    return rows[-1]


def read_update(source: PartSource[StepsSpec]) -> Part:
    steps, weight_of = read_steps(source, source.spec.steps or "1", least=1), source.weight_of
    precision = read_precision(source, len(weight_of)) or TWO_DECIMALS

    def label(weight: str, count: int) -> Caption:
        return Caption(source.notation.weight(weight, count), f"{weight} {moment(count)}")

    def values(descent: Descent, batch: Batch, carry: CarryForward | None) -> Arrays:
        found = after(descent, batch, steps.of(batch), partial(as_written, descent, batch), carry)
        return {name: found[weight] for name, weight in weight_of.items()}

    part = Part(
        source,
        for_weights(
            source,
            lambda name, weight: PartField(
                name, partial(label, weight), precision, partial(Quantity, weight)
            ),
        ),
        NumberMarker(),
        _update_solution,
        values,
        skills=Skill.WEIGHTS,
        task=lambda count: f"Find the {'weights' if len(weight_of) > 1 else 'weight'} {moment(count)}.",
        hints=(
            "Start with the gradient: find its formula, then put in the current values.",
            "Its sign tells you which way is uphill. Check that your update goes the other way.",
        ),
    )
    return after_updates(part, steps)


def _update_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from worked_updates(part, writer)
    yield conclusion(part, writer.variant)


def read_slope(source: PartSource[StepsSpec]) -> Part:
    steps, weight_of = read_steps(source, source.spec.steps or "0", least=0), source.weight_of
    precision, notation = read_precision(source, len(weight_of)) or TWO_DECIMALS, source.notation
    in_batches = any(
        layer and layer.batches for layer in (source.context.spec.optimizer, source.spec.optimizer)
    )

    def rows(count: int) -> tuple[int, ...] | None:
        return source.method.rows(count) if in_batches else None

    def field_for(name: str, weight: str) -> PartField:
        def label(count: int) -> Caption:
            at = ", ".join(notation.weight(each, count) for each in source.model.shaped.weights)
            return Caption(
                rf"\left.{notation.slope(weight)}\right|_{{{at}}}", f"gradient for {weight} {moment(count)}"
            )

        def holds(count: int) -> Quantity:
            return Quantity(adjoint_node(weight), count, rows(count))

        return PartField(name, label, precision, holds, gradient_of="" if usual_count(steps) else weight)

    def values(descent: Descent, batch: Batch, carry: CarryForward | None) -> Arrays:
        gradient = graph_of(descent.gradients).gradient_function(batch)

        def read(_: State, row: State) -> Arrays:
            return dict(zip(weight_of, gradient(row.weights, descent.method.rows(row.number)), strict=True))

        return after(descent, batch, steps.of(batch), read, carry)

    part = Part(
        source,
        for_weights(source, field_for),
        NumberMarker(),
        _slope_solution,
        values,
        method=source.method if in_batches else None,
        skills=Skill.GRADIENT,
        task=lambda count: f"Find the value of the gradient {moment(count)}{_on(rows(count))}.",
        hints=("Differentiate first, and only then put the numbers in.",),
    )
    return after_updates(part, steps, then_gradient=True)


def _on(rows: tuple[int, ...] | None) -> str:
    return f", on {rows_in_words(rows)}" if rows else ""


def _slope_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    last = yield from worked_updates(part, writer)
    rows, point = part.descent.method.rows(last.number), only(last.weights)
    yield f"Put in ${weights_of(writer, last)}${_on(rows)}:"
    yield from writer.definitions_at(point)
    results = {
        weight: right_value(part, writer.variant, name) for name, weight in part.source.weight_of.items()
    }
    yield from writer.gradients_at(writer.notation.slope, point, results, rows)
    yield conclusion(part, writer.variant)


def read_loss(source: PartSource[StepsSpec]) -> Part:
    steps = read_steps(source, source.spec.steps or "0", least=0)

    def label(count: int) -> Caption:
        return Caption(
            source.notation.loss(count), f"loss {moment(count)}" if source.model.weights else "loss"
        )

    def values(descent: Descent, batch: Batch, carry: CarryForward | None) -> Arrays:
        return values_after(descent, batch, steps.of(batch), {source.name: descent.loss or Name("L")}, carry)

    part = Part(
        source,
        [PartField(source.name, label, read_precision(source) or TWO_DECIMALS, partial(Quantity, LOSS_NODE))],
        NumberMarker(),
        _loss_solution,
        values,
        skills=Skill.LOSS,
        task=lambda count: f"Find the {label(count).words}.",
        hints=(
            "Find the weights that are asked about, then put them into the loss, innermost bracket first.",
        ),
        secrets=Secret.HEIGHTS,
    )
    return after_updates(part, steps)


def _loss_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    last = yield from worked_updates(part, writer)
    point, variant = only(last.weights), writer.variant
    yield f"Put ${weights_of(writer, last)}$ into the loss:" if part.model.weights else "Put the numbers in:"
    yield from writer.definitions_at(point)
    yield writer.loss_at(writer.notation.loss(last.number), point, right_value(part, variant, part.name))
    yield conclusion(part, variant)
