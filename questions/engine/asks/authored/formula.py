"""Any formula that the author writes, perhaps in a required form."""

from collections.abc import Iterable, Iterator
from functools import partial

from pydantic import Field as Key

from questions.engine.answers import Form, expand
from questions.engine.arithmetic.batch import Batch, BatchVariant
from questions.engine.asks.calculus import array_formulas
from questions.engine.errors import QuestionError
from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Power,
    differentiate,
    names,
    simplify,
    substitute,
    sum_of,
    to_text,
    walk,
)
from questions.engine.expressions.tree import TWO, ZERO, minus
from questions.engine.marking.formulas.formulas import FormulaMarker
from questions.engine.parts.fields import AuthorsLabel, Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.reading.source import PartSource
from questions.engine.sheets.notation.notation import label_in_latex, label_in_words, numbers_in
from questions.engine.solutions.arithmetic import display, tidied
from questions.engine.solutions.in_letters import worked_derivatives
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import Formula, Label, PartSpec


class FormulaSpec(PartSpec):
    answer: Formula = Key(description="The right formula. The weights stay letters")
    label: Label = ""
    form: Form | None = Key(None, description="A form that the answer must be written in")


def read(source: PartSource[FormulaSpec]) -> Part:
    spec, context, place = source.spec, source.context, f"{source.key}.answer"
    label = AuthorsLabel(lambda text: Caption(label_in_latex(text), label_in_words(text) or "formula", text))
    if context.has_arrays(spec.answer):
        if spec.form:
            raise QuestionError(f"{source.key}.form", "doesn't fit a formula with vectors or matrices")
        return array_formulas.read_formula(source, spec.answer, label)
    answer, marker = context.formula(spec.answer, place), FormulaMarker(spec.form)
    right = context.resolved(answer, {})
    weight = {gradient: name for name, gradient in source.model.gradients.items()}.get(right, "")
    return Part(
        source,
        [
            PartField(
                spec.name,
                label,
                gradient_of=weight,
                formula=right,
                in_nodes=context.in_nodes(spec.answer, place),
            )
        ],
        marker,
        partial(_solution, marker, spec.answer),
        skills=Skill.GRADIENT if weight else Skill.NONE,
        formulas=[answer],
        hints=("Work in letters, one step at a time. Check your result by putting in a simple number.",),
        seen={"form": spec.form},
        secrets=Secret.SHAPE if spec.form == "completed_square" else Secret.NONE,
        checks=[partial(_check_form, marker)],
    )


def _check_form(marker: FormulaMarker, part: Part, batch: Batch) -> Iterable[Flaw]:
    if marker.form and not any(
        marker.in_form(part, BatchVariant(batch, index)) for index in range(min(batch.size, 20))
    ):
        what = "a polynomial" if marker.form == "expanded" else "a quadratic"
        cause = f"`{marker.form}` needs an `answer` that is {what}, and numbers in any `data`"
        raise QuestionError(f"{part.source.key}.form", cause)
    return ()


def _solution(marker: FormulaMarker, text: str, part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, label = writer.variant, part.label(writer.variant, part.name).latex
    if weight := part.fields[0].gradient_of:
        yield from writer.derivation(weight)
        if not marker.form:
            return
    numbered = writer.values.keys() - (set() if marker.form else part.model.lettered)
    formula = part.right_formulas[part.name]
    written = numbers_in(formula, numbered, variant)
    stages: list[tuple[str, Expression | None]] = [("Start from", written)]
    if "diff" in text and not weight:
        asked = part.context.with_derivatives(text, part.source.key)
        put_in = yield from worked_derivatives(writer, asked, numbered)
        stages = [("Put that into the formula:", put_in), ("Tidy up:", written)]
    if marker.form:
        stages.append(("Put the data in:", writer.with_data(written)))
    if (
        isinstance(written, Divide)
        and names(written.denominator)
        and (top := writer.collected(written.numerator))
    ):
        stages.append(("Multiply out the top, and collect like terms:", Divide(top, written.denominator)))
        words = "Divide each term by the bottom:"
    else:
        words = "Multiply out and collect like terms:"
    stages.append((words, writer.collected(formula) if marker.form else _shorter(part, written)))
    if marker.form == "completed_square":
        stages += _completing(marker.in_form(part, variant))
    last = ""
    for words, stage in stages:
        if stage and (latex := writer.latex(stage)) != last:
            yield words
            yield display(f"{'= ' if last else ''}{latex}")
            last = latex
    yield (f"So ${label} = {last}$." if label else f"So the answer is ${last}$.")


def _completing(completed: Expression | None) -> Iterator[tuple[str, Expression | None]]:
    """The steps to a(w + s)² + k, worked out backwards from it."""
    for square in walk(completed) if completed else ():
        match square:
            case Power(Add((Name(name), shift)) as bracket, power) if completed and power == TWO:
                factor = expand(Divide(differentiate(differentiate(completed, name), name), TWO))
                constant, excess = expand(substitute(completed, {name: ZERO})), expand(Power(shift, TWO))
                inside = expand(minus(Power(bracket, TWO), excess), (name,))
                for words, stage in (
                    ("Take the square's coefficient out of the first two terms:", inside),
                    (
                        "Halve the next coefficient to make a square, and take away the extra that it brings:",
                        minus(square, excess),
                    ),
                ):
                    yield (
                        words,
                        tidied(
                            sum_of([Multiply((factor, stage)), *([] if constant == ZERO else [constant])])
                        ),
                    )
                break
    yield "Collect the constants:", completed


def _shorter(part: Part, formula: Expression) -> Expression:
    try:
        return min(
            simplify(formula), expand(formula, part.model.weights), key=lambda found: len(to_text(found))
        )
    except ValueError:
        return simplify(formula)
