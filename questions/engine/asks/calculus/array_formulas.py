"""Formulas in matrix notation: a gradient, a Hessian, or any that the author writes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from questions.engine.answers import expand
from questions.engine.arrays import Shaped
from questions.engine.arrays.algebra.factoring import with_scale_in_front
from questions.engine.errors import InputError, QuestionError, at_key
from questions.engine.expressions import Expression, Name, differentiate, name_to_latex, simplify, to_text
from questions.engine.expressions.tree import replace_parts
from questions.engine.marking.formulas.array_formulas import ArrayFormulaMarker, OwnFormulas, right_formula
from questions.engine.parts.fields import Caption, FieldLabel, PartField
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.source import PartSource
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.matrices.matrix_calculus import worked_jacobian
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import PartSpec

SHAPE_HINT = "Write down the shape of each letter. The shapes say where a transpose goes, and in what order."


def array_field(
    source: PartSource[PartSpec], name: str, label: FieldLabel, right: Shaped, weight: str = ""
) -> PartField:
    with at_key(source.key):
        right = source.model.shaped.explicit(right)
        if not right.has_matrix_form:
            raise InputError("this derivative has no matrix form, so the arrays' sizes must be numbers")
        return PartField(
            name, label, gradient_of=weight, formula=source.model.as_one_number(right), shaped=right
        )


def read_gradient(source: PartSource[PartSpec]) -> Part:
    with at_key("loss"):
        gradients = source.model.shaped.gradients
    fields = [
        array_field(
            source,
            f"{source.name}.{weight}",
            Caption(source.notation.slope(weight), f"gradient with respect to {weight}"),
            gradient,
            weight,
        )
        for weight, gradient in gradients.items()
    ]
    return Part(
        source,
        fields,
        ArrayFormulaMarker(),
        lambda _, writer: writer.derivations(),
        skills=Skill.GRADIENT,
        uses_gradient=True,
        task=f"Find the gradient of the loss{' with respect to each weight' if fields[1:] else ''}.",
        hints=("Give what is inside the loss a letter, and work from the outside in.", SHAPE_HINT),
    )


def read_formula(source: PartSource[PartSpec], text: str, label: FieldLabel) -> Part:
    context, shaped, place = source.context, source.model.shaped, f"{source.key}.answer"
    written = context.shaped(text, place)
    right = shaped.using_constraints(shaped.with_names(context.with_answers(written)))
    weight = {shaped.spelt_out(each): name for name, each in shaped.gradients.items()}.get(
        shaped.spelt_out(right), ""
    )

    def following(own: OwnFormulas) -> Shaped | None:
        used = {each.name: formula for each, formula in own.items() if each.name in text}
        with suppress(QuestionError, InputError):
            return context.with_answers(context.shaped(text, place, own=used), used) if used else None
        return None

    return Part(
        source,
        [array_field(source, source.name, label, right, weight)],
        ArrayFormulaMarker(following=following),
        _formula_solution,
        skills=Skill.GRADIENT if weight else Skill.NONE,
        formulas=context.entries(written),
        hints=(SHAPE_HINT,),
    )


def _formula_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    if weight := part.fields[0].gradient_of:
        yield from writer.derivation(weight)
    right, label = right_formula(part, part.name), part.label(writer.variant, part.name).latex
    unseen = right.names - {*part.model.shaped.shapes, *part.model.shaped.sizes}
    latex = writer.notation.shown_latex(
        writer.notation.with_values(right, unseen, writer.variant), writer.variant
    )
    yield from worked_jacobian(writer.notation, getattr(part.source.spec, "answer", ""), writer.variant)
    yield f"So ${label} = {latex}$." if label else f"So the answer is ${latex}$."


def read_hessian(source: PartSource[PartSpec]) -> Part:
    model, shaped = source.model, source.model.shaped
    if not shaped.sizes:
        source.require("few")
    with at_key(f"{source.key}.ask"):
        right = _hessian(source, {})
    order = f", with the weights in the order {', '.join(model.weights)}" if len(shaped.weights) > 1 else ""
    letter = source.notation.loss_letter
    label = Caption(rf"\nabla^2 {letter}" if len(model.weights) > 1 else f"{letter}''", "Hessian")
    return Part(
        source,
        [array_field(source, source.name, label, right)],
        ArrayFormulaMarker(following=partial(_following_hessian, source)),
        _hessian_solution,
        skills=Skill.CURVATURE,
        uses_gradient=True,
        task=f"Find the Hessian of the loss{order}.",
        hints=(
            "Find the gradient first. Row $i$ of the Hessian holds the derivatives of the gradient's entry $i$.",
            "The Hessian of a smooth loss is symmetric, which is a quick check.",
        ),
    )


def _hessian(source: PartSource[PartSpec], own: dict[str, Shaped]) -> Shaped:
    """From the right gradient, but for the weights that have an `own`."""
    model, shaped = source.model, source.model.shaped
    gradients = [shaped.spelt_out(own.get(name, right)) for name, right in shaped.gradients.items()]
    first = shaped.weights[0]
    if len(gradients) == 1 and len(shaped.shapes[first]) == 1:
        return Shaped(
            with_scale_in_front(shaped.with_names(gradients[0].derivative(first, shaped.shapes[first])).tree)
        )
    if shaped.sizes:
        raise InputError("`hessian` needs one vector of weights, or sizes that are numbers")
    slopes = [entry for gradient in gradients for entry in gradient.lowered()]
    entries = [
        _shorter(differentiate(slope, name), model.weights) for slope in slopes for name in model.weights
    ]
    known: dict[Expression, Expression] = {
        simplify(model.definitions[name]): Name(name) for name in model.defined
    }

    if model.arrays:
        entries = [replace_parts(entry, known) for entry in entries]
    return shaped.of_entries(entries, (len(slopes), len(model.weights)))


def _shorter(entry: Expression, weights: tuple[str, ...]) -> Expression:
    with suppress(ValueError):
        return min(expand(entry, weights), simplify(entry), key=lambda found: len(to_text(found)))
    return simplify(entry)


def _following_hessian(source: PartSource[PartSpec], own: OwnFormulas) -> Shaped | None:
    gradients = {each.gradient_of: formula for each, formula in own.items() if each.gradient_of}
    with suppress(InputError):
        return _hessian(source, gradients) if gradients else None
    return None


def _hessian_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from writer.gradients(part.derives, collect=False)
    weights = ", ".join(map(name_to_latex, part.model.shaped.weights))
    yield f"Differentiate again. Row $i$ holds the derivatives of the gradient's entry $i$ by ${weights}$:"
    latex = writer.notation.shown_latex(right_formula(part, part.name), writer.variant)
    yield display(f"{part.label(writer.variant, part.name).latex} = {latex}")
