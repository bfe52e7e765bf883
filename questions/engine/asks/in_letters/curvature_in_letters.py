"""`minimum` and the asks about rates, for a loss with letters in it. Each holds only where it curves upwards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Batch, Mask
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.asks.in_letters.in_letters import with_formulas
from questions.engine.descent.convergence.curvature import with_decay
from questions.engine.descent.hessian import hessian, is_quadratic
from questions.engine.descent.in_letters import Formulas, bounded, level_points, steepest, upward
from questions.engine.descent.step import Descent
from questions.engine.diagnosis.matching.probing import probed
from questions.engine.errors import QuestionError
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Number,
    name_to_latex,
    names,
    simplify,
    substitute,
    sum_of,
)
from questions.engine.expressions.tree import ONE, TWO, ZERO, minus
from questions.engine.parts.fields import Quantity
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.lowest_point import at_minimum
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import key_name
from questions.engine.sheets.givens import maths
from questions.engine.solutions.algebra.solving import solved
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.in_letters import filled, worked
from questions.engine.solutions.runs.curvature import error_recurrence, hessian_line, stability_bound
from questions.engine.solutions.writer import SolutionWriter

FromCurvature = Callable[[Descent, Expression], Expression]
MOST_WEIGHTS = 4
NO_MINIMUM = "the loss has no single minimum. If it has one on part of its range, say which in `domains`"


def _has_letters(part: Part, *formulas: Expression | None) -> bool:
    found = any(part.model.lacks_values(formula) for formula in formulas if formula)
    if found and (part.model.arrays or len(part.model.weights) > MOST_WEIGHTS):
        raise QuestionError(
            f"{part.source.key}.ask",
            f"can be answered in letters for up to {MOST_WEIGHTS} weights, and no arrays",
        )
    return found


def _where_positive(formulas: Sequence[Expression]) -> Expression:
    return sum_of(Call("ln", (formula,)) for formula in formulas)


def _curving_up(gradients: Formulas, point: Formulas) -> list[Expression]:
    return [simplify(substitute(formula, point)) for formula in upward(gradients)]


def minimum(part: Part) -> Part:
    model = part.model
    if not _has_letters(part, model.loss):
        loss = substitute(
            model.loss or ZERO,
            {weight: Name(key_name(name)) for name, weight in part.source.weight_of.items()},
        )
        return replace(part, fields=[*part.fields[:-1], replace(part.fields[-1], closed=loss)])
    # The parameters have no values yet, so any will do to tell the points apart. Screening checks each variant.
    sample = Batch(
        1, {name: np.array([1.3 + place / 3]) for place, name in enumerate(model.parameters)}, precise=False
    )
    sample = model.with_data(sample)
    points = level_points(model.gradients)
    if not points:
        cause = (
            "in letters needs a quadratic loss, or one weight that can be solved for, as in `exp(w) - a*w`"
        )
        raise QuestionError(f"{part.source.key}.ask", f"`minimum` {cause}")
    place = max(range(len(points)), key=lambda each: bool(_is_least(part, points[each], sample)[0]))

    def working(descent: Descent, own: Mapping[Quantity, Expression]) -> Formulas:
        found = points if descent.gradients is model.gradients else level_points(descent.gradients)
        if len(found) != len(points):
            return {}
        at = {weight: own.get(at_minimum(weight), value) for weight, value in found[place].items()}
        least = simplify(bounded(substitute(descent.loss or ZERO, at)))
        return {
            **{name: found[place][weight] for name, weight in part.source.weight_of.items()},
            part.names[-1]: least,
        }

    def flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
        yield part.flaw(NO_MINIMUM, ~_is_least(part, points[place], batch), fatal=True)

    where = _where_positive(_curving_up(model.gradients, points[place]))
    found = with_formulas(part, working, partial(_minimum_lines, points[place]), flaws, where=where)
    return replace(found, uses_gradient=True)


def _is_least(part: Part, point: Formulas, batch: Batch) -> Mask:
    """Whether the point is a minimum for some values of the letters, and no other point tried is then lower."""
    model, loss = part.model, part.model.loss or ZERO
    least = probed(substitute(loss, point), model, batch)
    with quietly():
        counts = np.isfinite(
            least + probed(_where_positive(_curving_up(model.gradients, point)), model, batch)
        )
        for weight in point.keys() & model.domains.keys():
            ends = model.domains[weight].mapped(batch.rough.evaluate)
            counts &= ends.holds(probed(point[weight], model, batch))
        is_least: Mask = counts.any(axis=0)
        for share in (Fraction(1), Fraction(1, 2), Fraction(1, 9)):
            towards = {
                weight: Add((Multiply((Number(share), Name(weight))), Multiply((Number(1 - share), value))))
                for weight, value in point.items()
            }
            other = probed(substitute(loss, towards), model, batch)
            is_least &= ~(counts & (other < least - 1e-9 * np.abs(least) - 1e-12)).any(axis=0)
    return is_least


def _provided(writer: SolutionWriter, formulas: Sequence[Expression]) -> str:
    found = [filled(writer, formula) for formula in formulas]
    conditions = [f"{writer.latex(formula)} > 0" for formula in dict.fromkeys(found) if names(formula)]
    return f", as long as {maths(conditions)}" if conditions else ""


def _minimum_lines(point: Formulas, part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from writer.gradients(part.derives)
    yield "At the minimum the gradient is 0:"
    yield from solved(writer, part.model.gradients)
    at = {weight: filled(writer, value) for weight, value in point.items()}
    found = maths([f"{name_to_latex(weight)}^* = {writer.latex(value)}" for weight, value in at.items()])
    provided = _provided(writer, _curving_up(part.model.gradients, point))
    yield f"That gives {found}. The loss curves upwards there{provided}, so this is its minimum. There,"
    yield worked(writer, part.label(writer.variant, part.names[-1]).latex, writer.loss, at)


def max_rate(part: Part) -> Part:
    if not _has_letters(part, *with_decay(part.descent).values()):
        return part
    if steepest(with_decay(part.descent)) is None:
        cause = "in letters needs one or two weights, or a loss in which no term mixes two of them"
        raise QuestionError(f"{part.source.key}.ask", f"`max_rate` {cause}")
    return _from_curvature(part, lambda _, curvature: Divide(TWO, curvature), stability_bound)


def best_rate(part: Part) -> Part:
    if not _has_letters(part, *with_decay(part.descent).values()):
        return part
    _require_one_weight(part)
    return _from_curvature(
        part, lambda _, curvature: Divide(ONE, curvature), lambda _: "The error goes fastest when $r = 0$:"
    )


def ratio(part: Part) -> Part:
    if not _has_letters(part, *with_decay(part.descent).values(), part.descent.method.settings["lr"]):
        return part
    _require_one_weight(part)

    def of_curvature(descent: Descent, curvature: Expression) -> Expression:
        return minus(ONE, Multiply((descent.method.settings["lr"], curvature)))

    return _from_curvature(part, of_curvature, lambda _: "Put in the rate and the curvature:")


def _require_one_weight(part: Part) -> None:
    if len(part.model.weights) > 1:
        raise QuestionError(f"{part.source.key}.ask", f"`{part.source.code}` in letters needs one weight")


def _from_curvature(part: Part, answer: FromCurvature, reason: Callable[[SolutionWriter], str]) -> Part:
    def working(descent: Descent, _: Mapping[Quantity, Expression]) -> Formulas:
        curvature = steepest(with_decay(descent)) if is_quadratic(descent.gradients) else None
        return {part.name: simplify(answer(descent, curvature))} if curvature else {}

    matrix = hessian(with_decay(part.descent))
    where = _where_positive([row[place] for place, row in enumerate(matrix)])

    def flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
        bowl = np.isfinite(probed(where, part.model, batch)).any(axis=0)
        yield part.flaw("the loss isn't a bowl, so there is no such rate", ~bowl, fatal=True)

    return with_formulas(part, working, partial(_rate_lines, answer, reason), flaws, where=where)


def _rate_lines(
    answer: FromCurvature, reason: Callable[[SolutionWriter], str], part: Part, writer: SolutionWriter
) -> Iterator[str]:
    gradients = with_decay(part.descent)
    curvature = filled(writer, steepest(gradients) or ZERO)
    yield from writer.gradients(part.derives)
    if len(gradients) == 1:
        yield "The curvature is the second derivative:"
    else:
        yield "The second derivatives make the Hessian:"
        yield hessian_line(writer, ([filled(writer, entry) for entry in row] for row in hessian(gradients)))
        yield "The curvatures are its eigenvalues, and the largest sets the bound:"
    yield display(f"h = {writer.latex(curvature)}")
    yield from error_recurrence(writer)
    yield reason(writer)
    yield worked(writer, part.label(writer.variant, part.name).latex, answer(part.descent, curvature))
