"""The value of an author's formula that has vectors or matrices in it, with a field for each entry."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from questions.engine.arithmetic.batch import only
from questions.engine.arrays import entry_names
from questions.engine.asks.authored.authors_values import HINT, AuthorsValues
from questions.engine.asks.runs.updates import after_updates, worked_updates
from questions.engine.expressions.tree import names_in
from questions.engine.marking.numbers.number_keys import conclusion
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import AuthorsLabel, Caption, PartField, array_fields
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.precision import TWO_DECIMALS, read_precision
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import StepsSpec, read_steps
from questions.engine.sheets.notation.notation import label_in_latex, label_in_words
from questions.engine.solutions.matrices.matrix_arithmetic import matrix_arithmetic
from questions.engine.solutions.matrices.matrix_calculus import worked_jacobian
from questions.engine.solutions.matrices.matrix_writer import MatrixWriter
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.shaped_model import dotted, shape_up_to
from questions.engine.spec.parameters.array_values import declared_shape


def read(source: PartSource[StepsSpec], text: str) -> Part:
    context, model, place = source.context, source.model, f"{source.key}.answer"
    written = context.shaped(text, place)
    entries = entry_names(source.name, declared_shape(written), model.shaped.sizes)
    in_nodes = dict(zip(map(dotted, entries), context.entries(written), strict=True))
    rights = {name: context.resolved(model.expanded(entry, place), {}) for name, entry in in_nodes.items()}
    for right in rights.values():
        context.at_start(right, place)
    used = names_in(rights.values())
    steps = read_steps(source, source.spec.steps or "0", least=0, shown=False)
    asked = AuthorsValues(context, steps, in_nodes, rights)
    precision = read_precision(source, len(entries)) or TWO_DECIMALS

    def caption(entry: str, label: str) -> Caption:
        latex, words = label_in_latex(label), label_in_words(label) or "answer"
        if index := ",".join(map(str, shape_up_to(entry))):
            latex, words = (
                f"({latex})_{{{index}}}" if latex else rf"\text{{Entry {index}}}",
                f"{words}, entry {index}",
            )
        return Caption(latex, words)

    def field_for(entry: str) -> PartField:
        label, holds = AuthorsLabel(partial(caption, entry)), partial(asked.holds, dotted(entry))
        return PartField(dotted(entry), label, precision, holds, entry_of=written)

    def solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
        weights = only((yield from worked_updates(part, writer)).weights)
        right = model.shaped.explicit(context.with_answers(written))
        yield from worked_jacobian(writer.notation, text, writer.variant)
        if right.names & model.shaped.defined.keys():
            yield from writer.definitions_at(weights)
        if part.uses:
            yield "Use the result from before:"
        batch = MatrixWriter(writer.notation, writer.variant).at(weights, wanted=right.names)
        in_letters = [] if part.uses else [writer.notation.shown_latex(right, writer.variant)]
        if text.strip() not in model.shaped.defined:  # which has just been worked out
            label = label_in_latex(source.label.fill(writer.variant) or "answer")
            yield matrix_arithmetic([label, *in_letters], right, batch)
        yield conclusion(part, writer.variant)

    moves = not used.isdisjoint(model.weights)
    part = Part(
        source,
        array_fields(source.name, entries, field_for),
        NumberMarker(takes_bound=not entries[1:], rework=asked.rework),
        solution,
        asked.values,
        formulas=list(in_nodes.values()),
        hints=(HINT,),
        secrets=Secret.HEIGHTS if moves or used - set(model.parameters) else Secret.SHAPE,
    )
    has_numbers = model.loss is not None and not model.lacks_values(model.loss)
    part = after_updates(part, steps, then_gradient=has_numbers and "diff" in text)
    return part if moves else replace(part, skills=Skill.NONE)
