"""What a quadratic loss's curvature says about plain descent: the ratio, the stability bound, the best rate."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, exact, floats, undefined_unless
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.convergence.curvature import Quadratic, as_quadratic
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.expressions import Multiply, Number, Scope, parse
from questions.engine.marking.numbers.number_keys import conclusion, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.marking.numbers.own_minimum import OwnMinimumMarker, own_slopes_by_rate
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.precision import THREE_FIGURES, ToleranceSpec, read_precision
from questions.engine.parts.reading.source import PartSource
from questions.engine.solutions.arithmetic import arithmetic
from questions.engine.solutions.runs.curvature import (
    curvature_lines,
    fastest_rate,
    ratio_lines,
    stability_bound,
)
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import Nodes, adjoint_node

BOUND = parse("2/h", Scope(("h",)))
NO_BOWL = "the loss isn't a bowl, so there is no such rate"


def read_ratio(source: PartSource[ToleranceSpec]) -> Part:
    task = "Each update multiplies the error by a ratio $r$. Find it, with its sign."
    if len(source.model.weights) > 1:
        task += " Of the ratios along different directions, give the largest in size."
    marker = NumberMarker("there is no single ratio", implies=_implied_by_ratio)
    return _part(source, Caption("r", "ratio"), marker, _ratio_solution, _ratio, Skill.RATE, task)


def read_max_rate(source: PartSource[ToleranceSpec]) -> Part:
    task = "Descent converges at every learning rate below some bound, and at none above it. Find the bound."
    label = Caption(rf"{source.notation.rate}_{{\max}}", "stability bound")
    marker = NumberMarker(NO_BOWL, takes_bound=True, implies=_implied_by_rate)
    return _part(source, label, marker, _max_rate_solution, _max_rate, Skill.BOUND, task)


def read_best_rate(source: PartSource[ToleranceSpec]) -> Part:
    task = "Find the learning rate at which descent converges fastest."
    label = Caption(f"{source.notation.rate}^{{*}}", "fastest rate")
    marker = OwnMinimumMarker(NO_BOWL, implies=_implied_by_rate, slopes=own_slopes_by_rate)
    return _part(source, label, marker, _best_rate_solution, _best_rate, Skill.BEST_RATE, task)


def _part(
    source: PartSource[ToleranceSpec],
    label: Caption,
    marker: NumberMarker,
    working: Callable[[Part, SolutionWriter], Iterator[str]],
    value: Callable[[Quadratic], Array],
    skill: Skill,
    task: str,
) -> Part:
    def values(descent: Descent, batch: Batch, _: CarryForward | None) -> Arrays:
        with quietly():
            return {source.name: value(as_quadratic(descent, batch))}

    def solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
        yield from curvature_lines(writer, part.descent, part.derives)
        yield from working(part, writer)
        yield conclusion(part, writer.variant)

    return Part(
        source,
        [PartField(source.name, label, read_precision(source) or THREE_FIGURES)],
        marker,
        solution,
        values,
        method=source.method,
        skills=Skill.CURVATURE | skill,
        uses_gradient=True,
        works_from_curvature=True,
        task=task,
        hints=(
            "Find the curvature first: the second derivative or, for several weights, the Hessian's eigenvalues.",
            "Write the new error, the distance from the minimiser, as the old error times a number.",
        ),
        checks=[_skips_a_direction],
    )


def _ratio(shape: Quadratic) -> Array:
    sizes = np.where(shape.counted, floats(shape.ratios), 0)
    ratios = shape.ratios[np.arange(len(sizes)), np.where(shape.counted, np.abs(sizes), -1).argmax(axis=1)]
    tied = (np.abs(sizes.max(axis=1) + sizes.min(axis=1)) < 1e-12) & (sizes.max(axis=1) > 0)
    return undefined_unless(~tied, ratios)


def _max_rate(shape: Quadratic) -> Array:
    lowest, highest = shape.curvatures[:, 0], shape.curvatures[:, -1]
    return undefined_unless((lowest >= 0) & (highest > 0), 2 / highest)


def _best_rate(shape: Quadratic) -> Array:
    lowest, highest = shape.curvatures[:, 0], shape.curvatures[:, -1]
    return undefined_unless(lowest > 0, 2 / (lowest + highest))


def _skips_a_direction(part: Part, batch: Batch) -> Iterator[Flaw]:
    if len(part.model.weights) > 1:
        skipped = ~as_quadratic(part.descent, batch).counted.all(axis=1)
        yield part.flaw("the start has no error along one direction, so the answer is open to doubt", skipped)


def _scaled_gradients(part: Part, factor: Fraction) -> Nodes:
    """An answer implies a curvature, which is that of the true gradients times some factor."""
    gradients = part.model.gradients.items() if factor else ()
    return {adjoint_node(weight): Multiply((Number(factor), slope)) for weight, slope in gradients}


def _implied_by_rate(part: Part, own: Fraction, key: Fraction, later: Part) -> Nodes:
    follows = later.works_from_curvature and later.source.code != part.source.code
    return _scaled_gradients(part, key / own) if follows and own > 0 else {}


def _implied_by_ratio(part: Part, own: Fraction, key: Fraction, later: Part) -> Nodes:
    """The run itself can be worked out from its ratio, though to copy the ratio is no work."""
    follows = (
        later.source.code != part.source.code if later.method == part.method else later.works_from_curvature
    )
    return _scaled_gradients(part, (1 - own) / (1 - key)) if follows and key != 1 else {}


def _ratio_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from ratio_lines(writer, part.descent)
    if len(part.model.weights) > 1:
        yield "The ratio that is largest in size sets the pace."


def _max_rate_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant = writer.variant
    steepest = {"h": exact(as_quadratic(part.descent, variant.alone).curvatures[0, -1])}
    yield stability_bound(writer)
    yield arithmetic(
        part.label(variant, part.name).latex, BOUND, steepest, right_value(part, variant, part.name)
    )


def _best_rate_solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    return fastest_rate(writer, part.descent, part.label(writer.variant, part.name).latex)
