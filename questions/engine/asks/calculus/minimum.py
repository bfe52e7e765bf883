"""Where the loss is least."""

from collections.abc import Collection, Iterator

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant, exact, only
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.kinks import NUDGE, on_kink
from questions.engine.descent.minima.minimiser import minimiser
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Power,
    children,
    name_to_latex,
    names,
)
from questions.engine.expressions.tree import TWO
from questions.engine.follow_through.reworking import Reworking
from questions.engine.marking.numbers.number_keys import closed_key, conclusion, right_value
from questions.engine.marking.numbers.own_minimum import OwnMinimumMarker, own_gradients
from questions.engine.parts.fields import Caption, PartField, for_weights
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.lowest_point import at_minimum, lowest_point, starred, to_keep
from questions.engine.parts.part import Part, Secret
from questions.engine.parts.precision import CLOSED_FORM, TWO_DECIMALS, ToleranceSpec, read_precision
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import USUAL_STEPS
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.notation import numeral
from questions.engine.solutions.algebra.solving import solved
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.in_letters import worked
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.shaped_model import array_of


def read(source: PartSource[ToleranceSpec]) -> Part:
    model, weight_of, least = source.model, source.weight_of, f"{source.name}.loss"
    precision = read_precision(source, len(weight_of) + 1) or TWO_DECIMALS
    quadratic = is_quadratic(model.gradients)
    can_read_off = (
        quadratic and not model.arrays and len(squares(model.loss, model.weights)) == len(model.weights)
    )
    weights = for_weights(
        source,
        lambda name, weight: PartField(
            name,
            Caption(f"{name_to_latex(weight)}^*", f"{weight} at the minimum"),
            precision,
            at_minimum(weight),
        ),
    )

    def values(descent: Descent, batch: Batch, _: CarryForward | None) -> Arrays:
        point = lowest_point(descent, batch)
        found = {name: point[weight] for name, weight in weight_of.items()}
        return {**found, least: batch.evaluate(model.loss or Name("L"), point), **to_keep(point)}

    return Part(
        source,
        [
            *weights,
            PartField(least, Caption(rf"{source.notation.loss_letter}_{{\min}}", "least loss"), precision),
        ],
        OwnMinimumMarker("no single minimum of the loss was found", rework=_reworked, slopes=own_gradients),
        _solution,
        values,
        uses_gradient=not can_read_off,
        works_from_curvature=True,
        task="Find where the loss is least, and its value there.",
        hints=("At a minimum the loss is level: what does that say about its gradient?",),
        secrets=Secret.SHAPE,
        checks=[_outside_the_domain],
        effort=1 if quadratic else USUAL_STEPS,
    )


def _outside_the_domain(part: Part, batch: Batch) -> Iterator[Flaw]:
    for name, weight in part.source.weight_of.items():
        if domain := part.model.domains.get(array_of(weight)):
            place = batch.rough.values[key_name(name)]
            inside = domain.mapped(batch.rough.evaluate).holds(place)
            yield part.flaw(
                "the minimum is outside `domains`", np.isfinite(place) & np.logical_not(inside), fatal=True
            )


def squares(loss: Expression | None, weights: Collection[str]) -> list[Expression]:
    """What is squared, in a loss that is nothing but multiples of squares and a constant."""
    match loss:
        case Power(base, exponent) if exponent == TWO:
            return [base]
        case Add() | Multiply() | Divide():
            found = [squares(piece, weights) for piece in children(loss) if names(piece) & set(weights)]
            return [base for bases in found for base in bases] if all(found) else []
    return []


def _reworked(part: Part, reworking: Reworking, variant: BatchVariant, name: str) -> Array:
    """Each weight is solved for with the student's earlier ones put in, and the loss is taken at them all."""
    descent, batch = reworking.descent, reworking.batch
    held: dict[str, Array] = {}
    for field, weight in part.source.weight_of.items():
        rest = {other: slope for other, slope in descent.gradients.items() if other not in held}
        solvable = is_quadratic(descent.gradients)
        point = minimiser(descent.loss, rest, batch.given(held)) if solvable else lowest_point(descent, batch)
        if field == name:
            return point[weight]
        held[weight] = reworking.going_on(at_minimum(weight), point[weight])
    return batch.evaluate(descent.loss or Name("L"), held)


def _solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, point = writer.variant, lowest_point(part.descent, writer.variant.alone)
    if not part.uses_gradient:
        zeros = [f"{writer.latex(base)} = 0" for base in squares(writer.loss, part.model.weights)]
        yield f"A square is never negative, so the loss is least when {maths(zeros)}."
        yield f"That gives {starred(point)}. There,"
    else:
        yield from _by_gradient(part, writer, point)
    if part.precision(part.names[0]) is CLOSED_FORM and not part.model.arrays:
        at = {
            weight: closed_key(part, variant, name) or Name(weight)
            for name, weight in part.source.weight_of.items()
        }
        yield worked(writer, part.label(variant, part.names[-1]).latex, writer.loss, at)
    else:
        yield writer.loss_at(
            part.label(variant, part.names[-1]).latex, only(point), right_value(part, variant, part.names[-1])
        )
    yield conclusion(part, variant)


def _at_corner(part: Part, writer: SolutionWriter, point: Arrays) -> Iterator[str]:
    yield f"The gradient jumps where two pieces of the loss meet, as they do at {starred(point)}."
    if len(point) > 1:
        yield "The loss rises in every direction from that corner, and no other point has a lower loss. There,"
        return
    [(weight, place)], [slope] = point.items(), part.model.gradients.values()
    with quietly():
        beside = [writer.variant.alone.evaluate(slope, {weight: place + side * NUDGE}) for side in (-1, 1)]
    left, right = (numeral(exact(values[0])) for values in beside)
    yield f"Just before it the slope is ${left}$, and just after it ${right}$."
    yield "So the loss falls to this corner and then rises, and no other point has a lower loss. There,"


def _by_gradient(part: Part, writer: SolutionWriter, point: Arrays) -> Iterator[str]:
    yield from writer.gradients(part.derives)
    quadratic = is_quadratic(part.model.gradients)
    if on_kink(part.descent, writer.variant.alone, point, None, cases=True)[0]:
        yield from _at_corner(part, writer, point)
        return
    yield (
        "At the minimum the gradient is 0:"
        if quadratic
        else "The minimum lies where the gradient changes sign, so look for where it is 0."
    )
    for weight, whole in part.model.arrays.gradients.items() if part.model.arrays else ():
        yield display(
            f"{writer.notation.slope(weight)} = {writer.notation.shown_latex(whole, writer.variant)} = 0"
        )
    if quadratic or not part.model.arrays:
        yield from solved(writer, part.model.gradients, only(point))
    why = (
        "The loss curves upwards, so this is its minimum."
        if quadratic
        else "No other point has a lower loss."
    )
    yield f"The minimiser is {starred(point, part.precision(part.names[0]) is CLOSED_FORM)}. {why} There,"
