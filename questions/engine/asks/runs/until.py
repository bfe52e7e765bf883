"""How many updates it takes for a condition to hold, such as `L < 0.001`."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant, exact, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.loop import run
from questions.engine.descent.step import CarryForward, Descent, Stepper, first_state
from questions.engine.errors import QuestionError
from questions.engine.expressions import Compare, Expression, Name, names, walk
from questions.engine.limits import LONG_RUN
from questions.engine.marking.numbers.number_keys import conclusion, right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.precision import EXACT
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import USUAL_STEPS, effort_to_the_end
from questions.engine.screening.runs import KINK_STEPS, run_flaws
from questions.engine.sheets.notation.notation import equals, numbers_in
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.runs.runs import weights_of
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node
from questions.engine.spec.schema import PartSpec

NEAR = 1e-9  # of a comparison's two sides: so close that floats can't be trusted to tell them apart


def read(source: PartSource[PartSpec], text: str) -> Part:
    context, name, place = source.context, source.name, f"{source.key}.until"
    stated = context.formula(text, place, conditions=True)
    context.at_start(stated, place)
    if names(context.resolved(stated, {})).isdisjoint(source.model.weights):
        raise QuestionError(place, "must depend on the weights, as in `L < 0.001` or `abs(diff(L, w)) < 0.1`")
    condition = context.resolved(context.in_nodes(text, place, conditions=True), {})

    def values(descent: Descent, batch: Batch, _: CarryForward | None) -> Arrays:
        if descent.extra_steps:
            return {name: batch.values[key_name(name)] + descent.extra_steps}
        written = descent.written_out(condition, source.model.definitions)
        counts, doubtful = _count(descent, batch.rough, written)
        if batch.precise and doubtful.any():
            counts[doubtful] = _count(descent, batch.take(np.flatnonzero(doubtful)), written)[0]
        return {name: batch.lift(counts)}

    return Part(
        source,
        [PartField(name, Caption("k", "number of updates"), EXACT)],
        NumberMarker(f"the condition doesn't come to hold in {LONG_RUN:,} updates", is_count=True),
        partial(_solution, condition),
        values,
        method=source.method,
        skills=Skill.COUNTING | Skill.ROUNDING_UP,
        uses_gradient=True,
        formulas=[stated],
        task="Find the fewest updates, $k$, that reach the goal.",
        hints=("Test the condition after each update, and stop as soon as it holds. The start is step 0.",),
        goal=lambda variant: f"To reach ${_latex(condition, source, variant, 'k')}$",
        seen={"until": stated},
        checks=[_flaws],
        effort=max(USUAL_STEPS, effort_to_the_end(source, source.method)),
    )


def _comparisons(condition: Expression) -> list[Compare]:
    return [node for node in walk(condition) if isinstance(node, Compare)]


def _count(descent: Descent, batch: Batch, condition: Expression) -> tuple[Array, Array]:
    """The first update after which it holds, or NaN; and whether it was ever a close thing."""
    counts, doubtful = np.full(batch.size, np.nan), np.zeros(batch.size, dtype=bool)
    holds, step, state = batch.function(condition), Stepper(descent, batch).step, first_state(descent, batch)
    sides = [(batch.function(each.left), batch.function(each.right)) for each in _comparisons(condition)]
    with quietly():
        for number in range(LONG_RUN + 1):
            going = np.isnan(counts) & (np.abs(floats(state.w)) < 1e100).all(axis=0)
            if not going.any():
                break
            for side, other in sides:
                left, right = floats(side(state.weights)), floats(other(state.weights))
                doubtful |= going & (np.abs(left - right) <= NEAR * (np.abs(right) + 1e-6 * (right == 0)))
            counts[going & (floats(holds(state.weights)) == 1)] = number
            state = step(state)
    return counts, doubtful


def _flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    counts = batch.rough.values[key_name(part.name)]
    yield from run_flaws(part, batch, np.fmin(counts, KINK_STEPS), then_gradient=False)
    yield part.flaw("the condition already holds at the start", counts == 0)


def _latex(formula: Expression, source: PartSource[PartSpec], variant: BatchVariant, step: int | str) -> str:
    notation, weights = source.notation, source.model.weights
    symbols = {weight: notation.weight(weight, step) for weight in weights} | {LOSS_NODE: notation.loss(step)}
    for weight in weights:
        one = notation.loss(step).replace("(", "'(", 1)
        symbols[adjoint_node(weight)] = notation.slope(weight) if weights[1:] else one
    symbols |= {key_name(name): r"\text{(your earlier answer)}" for name in source.context.earlier}
    return notation.latex(numbers_in(formula, source.model.parameters, variant), symbols)


def _solution(condition: Expression, part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, needed = writer.variant, int(right_value(part, writer.variant, part.name) or 0)
    yield from writer.gradients(part.derives)
    rows = run(part.descent, variant.alone, max(needed, 1))
    yield from one_update(writer, part.descent, *rows[:2])
    yield f"CarryForward on in the same way, and stop as soon as ${_latex(condition, part.source, variant, 'k')}$:"
    moving = {LOSS_NODE, *part.context.graph, *part.model.weights}
    sides = [
        side for each in _comparisons(condition) for side in (each.left, each.right) if names(side) & moving
    ]
    for row in (rows[number] for number in sorted({0, 1, 2, needed - 1, needed}) if 0 <= number <= needed):
        shown = [weights_of(writer, row)]
        for side in dict.fromkeys(side for side in sides if side not in [*map(Name, part.model.weights)]):
            [value] = variant.alone.evaluate(
                part.descent.written_out(side, part.model.definitions), row.weights
            )
            shown.append(f"{_latex(side, part.source, variant, row.number)} {equals(exact(value))}")
        verdict = "yes" if row.number == needed else "not yet"
        yield display(r",\quad ".join(shown) + rf" \quad \text{{({verdict})}}")
    yield conclusion(part, variant)
