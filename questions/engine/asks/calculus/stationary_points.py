"""Every point at which the gradient is 0, and its kind."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations

from questions.engine.arithmetic.batch import Batch, BatchVariant
from questions.engine.arithmetic.symbolic.closed_forms import closed_form
from questions.engine.arithmetic.symbolic.collecting import collected
from questions.engine.arithmetic.symbolic.polynomials import written
from questions.engine.descent.hessian import hessian
from questions.engine.descent.in_letters import Formulas, factors_of
from questions.engine.descent.minima.stationary import Kind, Stationary, eliminated
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Scope, name_to_latex, names, parse, substitute
from questions.engine.expressions.syntax.wording import listed
from questions.engine.marking.stationary_points import PointsMarker, place_in, points_of, word
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret
from questions.engine.parts.precision import (
    CLOSED_FORM,
    TWO_DECIMALS,
    Precision,
    ToleranceSpec,
    read_precision,
)
from questions.engine.parts.reading.source import PartSource
from questions.engine.sheets.notation.notation import equals, exactly, in_closed_form
from questions.engine.solutions.algebra.solving import factor_lines
from questions.engine.solutions.arithmetic import arithmetic, value_of
from questions.engine.solutions.runs.curvature import hessian_line
from questions.engine.solutions.writer import SolutionWriter

EFFORT = 400  # each variant is solved by itself
DETERMINANT = parse("a*d - b^2", Scope(("a", "b", "d")))
SLOPES = {
    Kind.MINIMUM: "is negative just before it and positive just after",
    Kind.MAXIMUM: "is positive just before it and negative just after",
    Kind.SADDLE: "has the same sign on both sides",
}


def read(source: PartSource[ToleranceSpec]) -> Part:
    if len(source.model.weights) > 2:
        raise QuestionError(f"{source.key}.ask", "`stationary_points` needs a loss of one or two weights")
    precision = read_precision(source, fields=2) or TWO_DECIMALS
    return Part(
        source,
        [PartField(source.name, Caption("", "stationary points and their kinds", "Points"))],
        PointsMarker(precision),
        _solution,
        uses_gradient=True,
        task="Find every stationary point of the loss, and say what kind each is.",
        hints=(
            "Set the gradient to 0, and factorise. Don't divide by something that might be 0.",
            "The second derivatives at each point tell its kind.",
        ),
        secrets=Secret.SHAPE,
        settings=precision.settings,
        checks=[partial(_flaws, precision)],
        effort=EFFORT,
    )


def _flaws(precision: Precision, part: Part, batch: Batch) -> Iterator[Flaw]:
    def fault(variant: BatchVariant) -> tuple[str, bool]:
        """Why the variant is unfair, and whether it can't even be marked."""
        points, tolerance = points_of(part, variant, part.descent), precision.of(variant)
        if isinstance(points, str):
            return points, True
        if precision is CLOSED_FORM and not all(
            closed_form(value) for each in points for value in each.place
        ):
            return "a stationary point has no closed form", True
        rounded = [tuple(map(tolerance.round, each.place)) for each in points]
        if any(first == second for first, second in combinations(rounded, 2)):
            return "two stationary points round to the same place", False
        return "" if points else "the loss has no stationary point", False

    faults = [fault(BatchVariant(batch, index)) for index in range(batch.size)]
    for reason, fatal in dict.fromkeys(faults):
        if reason:
            yield part.flaw(reason, [found == reason for found, _ in faults], fatal)


def _solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from writer.gradients(part.derives)
    points = points_of(part, writer.variant, part.descent)
    if isinstance(points, str):
        yield f"With these numbers, {points}."
        return
    gradients = {weight: writer.with_numbers(slope) for weight, slope in part.model.gradients.items()}
    yield from _equations(writer, gradients)
    if not points:
        yield "That holds nowhere, so there is no stationary point."
        return
    places = [f"${_place(part, point)}$" for point in points]
    where = " in the domain" if part.model.domains.keys() & gradients.keys() else ""
    yield f"{'Putting each root back in' if len(gradients) > 1 else 'That'} gives {listed(places)}{where}."
    yield from (_by_hessian if len(gradients) > 1 else _by_curvature)(part, writer, gradients, points)


def _place(part: Part, point: Stationary) -> str:
    letters = [name_to_latex(weight) for weight in part.model.weights]
    if not letters[1:]:
        return f"{letters[0]} {exactly(point.place[0], and_rounded=True)}"
    sign = "=" if all(map(closed_form, point.place)) else r"\approx"
    return rf"{place_in(letters)} {sign} \left({', '.join(map(in_closed_form, point.place))}\right)"


def _equations(writer: SolutionWriter, gradients: Formulas) -> Iterator[str]:
    several = len(gradients) > 1
    yield f"At a stationary point {'both derivatives are' if several else 'the derivative is'} 0, so"
    for weight in gradients:
        yield from factor_lines(writer, writer.with_numbers(writer.gradient(weight)))
    if several and any(
        len(names(factor)) > 1 for slope in gradients.values() for factor in factors_of(slope)
    ):
        found = eliminated(gradients)[0]
        yield f"Use one equation to eliminate ${name_to_latex(list(gradients)[1])}$ from the other:"
        yield from factor_lines(writer, written(found))


def _value(formula: Expression, part: Part, point: Stationary) -> Fraction:
    """A point is known to 26 figures, so what is left of a true 0 is rounded away."""
    at: Mapping[str, Fraction] = dict(zip(part.model.weights, point.place, strict=True))
    value = value_of(substitute(formula, at)) or Fraction(0)
    simple = value.limit_denominator(10**6)
    return simple if abs(value - simple) < 1e-18 else value


def _by_curvature(
    part: Part, writer: SolutionWriter, gradients: Formulas, points: list[Stationary]
) -> Iterator[str]:
    [[curvature]], letter = hessian(gradients), writer.notation.loss_letter
    yield f"The second derivative tells their kinds: ${letter}'' = {writer.latex(collected(curvature))}$."
    for point in points:
        value = _value(curvature, part, point)
        reason = f", which is {'positive' if value > 0 else 'negative'}"
        if not value or (value > 0) != (point.kind is Kind.MINIMUM) or point.kind is Kind.SADDLE:
            reason = f", which doesn't settle it. The slope {SLOPES[point.kind]}"
        yield f"At ${_place(part, point)}$, ${letter}'' {equals(value)}${reason}: {_named(part, point)}."


def _by_hessian(
    part: Part, writer: SolutionWriter, gradients: Formulas, points: list[Stationary]
) -> Iterator[str]:
    matrix = hessian(gradients)
    yield "The Hessian tells their kinds:"
    yield hessian_line(writer, (map(collected, row) for row in matrix))
    for point in points:
        a, b, _, d = (_value(entry, part, point) for row in matrix for entry in row)
        reason = "is negative, so the loss curves up one way and down another"
        if point.kind is not Kind.SADDLE:
            way = "up" if a > 0 else "down"
            reason = f"is positive, and $H_{{11}} {equals(a)}$, so the loss curves {way} every way"
        yield f"At ${_place(part, point)}$,"
        yield arithmetic(r"\det H", DETERMINANT, {"a": a, "b": b, "d": d}, a * d - b * b)
        yield f"That {reason}: {_named(part, point)}."


def _named(part: Part, point: Stationary) -> str:
    name = word(part, point.kind)
    return f"**{'a point of' if name == 'inflection' else 'a' if name == 'saddle' else 'a local'} {name}**"
