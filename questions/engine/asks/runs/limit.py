"""Where descent from a start settles."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch, only
from questions.engine.descent.convergence.curvature import has_closed_form, with_decay
from questions.engine.descent.loop import run
from questions.engine.descent.minima.minimiser import limit
from questions.engine.descent.step import Descent, first_state
from questions.engine.expressions import Number, name_to_latex
from questions.engine.marking.numbers.bands import bands
from questions.engine.marking.numbers.number_keys import conclusion
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import Caption, PartField, for_weights
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret
from questions.engine.parts.precision import TWO_DECIMALS, ToleranceSpec, read_precision
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import effort_to_the_end
from questions.engine.screening.runs import long_run_flaws
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.matrices import equations
from questions.engine.solutions.algebra.solving import solved
from questions.engine.solutions.runs.curvature import curvature_lines, ratio_lines
from questions.engine.solutions.runs.runs import long_run
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter

LEVEL = 1e-9  # a gradient this small at the limit is 0


def read(source: PartSource[ToleranceSpec]) -> Part:
    weight_of = source.weight_of
    precision = read_precision(source, len(weight_of)) or TWO_DECIMALS
    return Part(
        source,
        for_weights(
            source,
            lambda name, weight: PartField(
                name, Caption(source.notation.weight(weight, r"\infty"), f"{weight} in the end"), precision
            ),
        ),
        NumberMarker("the run doesn't settle"),
        _solution,
        lambda descent, batch, _: dict(zip(weight_of, limit(descent, batch).values(), strict=True)),
        method=source.method,
        uses_gradient=True,
        works_from_curvature=True,
        task="The updates go on for ever. Where does the run settle?",
        hints=(
            "A run can only come to rest where an update changes nothing. Find those points."
            if source.method.is_own
            else "A run can only come to rest where the gradient is 0. Find those points.",
            "Make the first update or two, and see which of them the run heads for.",
        ),
        secrets=Secret.SHAPE,
        checks=(long_run_flaws, _starts_there),
        effort=effort_to_the_end(source, source.method),
    )


def _starts_there(part: Part, batch: Batch) -> Iterator[Flaw]:
    starts = first_state(part.descent, batch.rough).weights.values()
    reached = [
        (start >= low) & (start <= high)
        for start, (low, high) in zip(starts, bands(part, batch).values(), strict=True)
    ]
    yield part.flaw("the start would pass for the answer", np.all(reached, axis=0))


def _solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    descent, batch = part.descent, writer.variant.alone
    end = {weight: batch.values[key_name(name)] for name, weight in part.source.weight_of.items()}
    is_level = all(
        abs(float(batch.evaluate(slope, end)[0])) < LEVEL for slope in with_decay(descent).values()
    )
    if has_closed_form(descent) and is_level:
        yield from curvature_lines(writer, descent, part.derives)
        yield from ratio_lines(writer, descent)
        yield "Where $|r| < 1$ the error dies away, so the run ends where the gradient is 0:"
        yield from solved(writer, with_decay(descent))
    else:
        yield from writer.gradients(part.derives)
        if is_level:
            yield "The run comes to rest at a point where the gradient is 0:"
            yield from solved(writer, with_decay(descent))
            yield _heading(descent, batch)
        yield from long_run(writer, descent)
        yield "The steps die away as the run comes to rest."
        if not is_level and descent.method.is_own:
            yield from _at_rest(writer, descent, end)
    yield conclusion(part, writer.variant)


def _heading(descent: Descent, batch: Batch) -> str:
    [slope, *others] = descent.gradients.values()
    at_start = float(batch.evaluate(slope, first_state(descent, batch).weights)[0])
    if others or not at_start or not descent.method.is_plain or "weight_decay" in descent.method.settings:
        return "Follow the run, to see where it heads."
    sign, way = ("positive", "falls") if at_start > 0 else ("negative", "rises")
    return (
        f"At the start the gradient is {sign}, so the weight {way}. "
        "With small steps it stops at the first such point that it meets. Follow the run to check."
    )


def _at_rest(writer: SolutionWriter, descent: Descent, end: Arrays) -> Iterator[str]:
    """A teacher's rule can hold a run where the gradient isn't 0, which one update from there shows."""
    point = {weight: Number(value) for weight, value in only(end).items() if value is not None}
    if len(point) == len(end) and not descent.method.optimizer.state and not descent.method.rate_varies:
        resting = replace(descent, starts=point)
        _, _, *lines = one_update(writer, resting, *run(resting, writer.variant.alone, 1))
        at = maths(equations(only(end), name_to_latex))
        yield f"The gradient is not 0 there. But start again from {at}, and an update changes nothing:"
        yield from lines
