"""How many updates it takes to get close to the minimiser, or to meet a condition."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from pydantic import Field as Key

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant, as_points, exact, only
from questions.engine.arithmetic.numerals import significant
from questions.engine.asks.runs import until
from questions.engine.descent.convergence.convergence import updates_needed
from questions.engine.descent.convergence.curvature import as_quadratic, has_closed_form
from questions.engine.descent.loop import run
from questions.engine.descent.method import Method
from questions.engine.descent.minima.minimiser import limit
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.errors import QuestionError
from questions.engine.follow_through.reworking import Reworking
from questions.engine.limits import LONG_RUN
from questions.engine.marking.numbers.number_keys import conclusion, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.lowest_point import (
    at_minimum,
    lowest_point,
    nearness,
    needs_minimum,
    starred,
    to_keep,
    with_lowest_point,
)
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.precision import EXACT
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource, descent_of
from questions.engine.parts.reading.steps import effort_to_the_end
from questions.engine.screening.runs import KINK_STEPS, run_flaws
from questions.engine.sheets.notation.notation import numeral
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.runs.curvature import curvature_lines, ratio_lines
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import Formula, PartSpec


class StepsNeededSpec(PartSpec):
    within: Formula | None = Key(None, description="The distance from the minimiser to get within")
    until: Formula | None = Key(None, description="Or else a condition to reach, such as L < 0.001")


def read(source: PartSource[StepsNeededSpec]) -> Part:
    if source.spec.until and source.spec.within:
        raise QuestionError(f"{source.key}.until", "takes the place of `within`, so give only one of them")
    if source.spec.until:
        return until.read(source, source.spec.until)
    if not source.spec.within:
        raise QuestionError(
            f"{source.key}.within", "is missing. Give a distance, or else a condition in `until`"
        )
    if not source.method.is_own:
        needs_minimum(source)
    aim = _aim(source.method)
    name, within = source.name, source.numeric_setting(source.spec.within, "within", positive=True)
    skills = Skill.COUNTING | Skill.ROUNDING_UP
    if has_closed_form(descent_of(source.model, source.method)):
        skills |= Skill.CURVATURE

    def values(descent: Descent, batch: Batch, _: CarryForward | None) -> Arrays:
        if descent.extra_steps:
            return {name: batch.values[key_name(name)] + descent.extra_steps}
        point = _target(descent, batch)
        return {
            name: batch.lift(updates_needed(descent, batch, as_points(point), within.of(batch))),
            **to_keep({} if descent.method.is_own else point),
        }

    return Part(
        source,
        [PartField(name, Caption("k", "number of updates"), EXACT)],
        NumberMarker("the run never gets that close to a single minimiser", is_count=True, rework=_reworked),
        partial(_solution, within),
        values,
        method=source.method,
        skills=skills,
        uses_gradient=True,
        works_from_curvature=True,
        task="Find the fewest updates, $k$, that reach the goal.",
        hints=(
            f"Find {aim}, and how far from it the start is.",
            "See what one update does to that distance. The count is a whole number, so round it up.",
        ),
        goal=lambda variant: f"To come {nearness(source.model, within, variant, aim)}",
        seen={"within": within.formula},
        settings=[within],
        checks=[_flaws],
        effort=effort_to_the_end(source, source.method),
    )


def _aim(method: Method) -> str:
    return "the point where the run settles" if method.is_own else "the minimiser"


def _target(descent: Descent, batch: Batch) -> Arrays:
    """A teacher's rule may climb, or be held back from the minimiser."""
    if descent.method.is_own:
        return batch.remember((descent, "limit"), lambda: limit(descent, batch))
    return lowest_point(descent, batch)


def _reworked(part: Part, reworking: Reworking, variant: BatchVariant, name: str) -> Array:
    batch = reworking.batch
    if part.descent.method.is_own:
        return part.compute(reworking.descent, batch)[name]
    target = {
        weight: reworking.going_on(at_minimum(weight), values)
        for weight, values in lowest_point(part.descent, batch).items()
    }
    return part.compute(reworking.descent, with_lowest_point(batch, target))[name]


def _flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    steps = np.fmin(batch.rough.values[key_name(part.name)], KINK_STEPS)
    yield from run_flaws(part, batch, steps, then_gradient=False)
    yield part.flaw("the start is already that close", batch.rough.values[key_name(part.name)] == 0)


def _solution(within: NumericSetting, part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, point = writer.variant, _target(part.descent, writer.variant.alone)
    closed = has_closed_form(part.descent) and "weight_decay" not in part.descent.method.settings
    yield from (
        curvature_lines(writer, part.descent, part.derives) if closed else writer.gradients(part.derives)
    )
    needed = right_value(part, variant, part.name)
    if closed:
        yield from ratio_lines(writer, part.descent)
    yield f"{_aim(part.descent.method).capitalize()} is {starred(point)}."
    if needed and closed and len(point) == 1:
        yield from _by_logarithms(part, variant, variant.number(within.formula))
    elif needed:
        if not closed:
            yield from one_update(writer, part.descent, *run(part.descent, variant.alone, 1))
        yield from _by_counting(part, variant, int(needed))
    yield conclusion(part, variant)


def _by_logarithms(part: Part, variant: BatchVariant, within: Fraction | None) -> Iterator[str]:
    [(weight, target)] = only(lowest_point(part.descent, variant.alone)).items()
    start = variant.number(part.model.starts[weight])
    ratio = exact(as_quadratic(part.descent, variant.alone).ratios[0, 0])
    if not ratio or not within or start is None or target is None:
        yield "The ratio is 0, so one update lands on the minimiser."
        return
    gap, size = abs(start - target), numeral(abs(ratio))
    base = rf"\left({size}\right)" if "\\" in size else size
    yield f"The distance starts at ${numeral(gap)}$, and $k$ updates multiply it by $|r|^k$. So we need"
    yield display(rf"{numeral(gap)} \times {base}^k \le {numeral(within)}")
    yield (
        rf"Divide by ${numeral(gap)}$ and take logarithms. Then divide by $\ln {size}$, "
        "which is negative, so the inequality turns round:"
    )
    bound = math.log(within / gap) / math.log(abs(ratio))
    yield display(
        rf"k \ge \frac{{\ln({numeral(within)} / {numeral(gap)})}}{{\ln {size}}} \approx {bound:.3f}"
    )
    yield "A count of updates is a whole number, so round up."


def _by_counting(part: Part, variant: BatchVariant, needed: int) -> Iterator[str]:
    if needed > LONG_RUN:
        return
    rows = run(part.descent, variant.alone.rough, needed)
    target = as_points(_target(part.descent, variant.alone))
    yield f"Follow the distance $d$ from {_aim(part.descent.method)}, update by update, until it is first small enough:"
    for row in (rows[number] for number in sorted({0, 1, needed - 1, needed})):
        distance = Fraction(float(np.linalg.norm(as_points(row.weights) - target)))
        yield display(rf"d_{{{row.number}}} \approx {numeral(significant(distance, 5))}")
