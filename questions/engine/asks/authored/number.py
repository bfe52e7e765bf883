"""Any number that the author can write as a formula."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pydantic import Field as Key

from questions.engine.answers import number_reading
from questions.engine.arithmetic.batch import Batch, BatchVariant, only
from questions.engine.asks.authored import array_numbers
from questions.engine.asks.authored.authors_values import HINT, AuthorsValues
from questions.engine.asks.runs.updates import after_updates, worked_updates
from questions.engine.expressions import Name, names
from questions.engine.marking.numbers.number_keys import LONGEST_KEY, conclusion, key_text, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import AuthorsLabel, Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.precision import TWO_DECIMALS, read_precision
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import StepsSpec, read_steps
from questions.engine.sheets.notation.notation import label_in_latex, label_in_words
from questions.engine.solutions.in_letters import worked_derivatives
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import Formula, Label


class NumberSpec(StepsSpec):
    answer: Formula = Key(description="A formula of the parameters, the model and earlier answers")
    label: Label = ""


def read(source: PartSource[NumberSpec]) -> Part:
    if source.context.has_arrays(source.spec.answer):
        return array_numbers.read(source, source.spec.answer)
    spec, context, model, place = source.spec, source.context, source.model, f"{source.key}.answer"
    answer = context.formula(spec.answer, place)
    context.at_start(answer, place)
    in_nodes = context.in_nodes(spec.answer, place)
    right = context.resolved(answer, {})
    used = context.used_by(answer)
    steps = read_steps(source, spec.steps or "0", least=0, shown=False)
    asked = AuthorsValues(context, steps, {spec.name: in_nodes}, {spec.name: right})
    holds = partial(asked.holds, spec.name)

    def solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
        last = yield from worked_updates(part, writer)
        if "diff" in spec.answer and Skill.GRADIENT not in part.skills:
            slopes = context.with_derivatives(spec.answer, place)
            yield from worked_derivatives(writer, slopes, writer.values.keys() - model.lettered)
        if part.uses:
            yield "Use the result from before:"
        weights = only(last.weights)
        if names(right) & weights.keys():
            yield from writer.definitions_at(weights)
        # A parameter has no working, and a defined name has just had its own.
        if not isinstance(in_nodes, Name) or in_nodes.name not in (*model.parameters, *model.defined):
            value = right_value(part, writer.variant, spec.name)
            label = label_in_latex(source.label.fill(writer.variant) or "answer")
            yield writer.worked(label, right, weights, value)
        yield conclusion(part, writer.variant)

    label = AuthorsLabel(lambda text: Caption(label_in_latex(text), label_in_words(text) or "answer"))
    part = Part(
        source,
        [PartField(spec.name, label, read_precision(source) or TWO_DECIMALS, holds, value_of=answer)],
        NumberMarker(takes_bound=True, rework=asked.rework),
        solution,
        asked.values,
        formulas=[answer],
        hints=(HINT,),
        # What doesn't come from the run may be a feature of the loss that a picture shows, such as its minimiser.
        secrets=Secret.HEIGHTS if used or names(answer) & set(model.weights) else Secret.SHAPE,
        checks=[_untypable],
    )
    has_numbers = model.loss is not None and not model.lacks_values(model.loss)
    part = after_updates(
        part, steps, then_gradient=has_numbers and (any(used.values()) or "diff" in spec.answer)
    )
    return part if names(right) & set(model.weights) else replace(part, skills=Skill.NONE)


def _untypable(part: Part, batch: Batch) -> Iterator[Flaw]:
    variants = [
        abs(key.adjusted()) > LONGEST_KEY
        and bool(number_reading(key_text(part, BatchVariant(batch, index), part.name)).problem)
        for index, key in enumerate(batch.values[key_name(part.name)])
    ]
    yield part.flaw("the answer has too many digits to type", variants, fatal=True)
