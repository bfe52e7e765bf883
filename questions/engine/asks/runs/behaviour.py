"""What a run does in the end."""

from collections.abc import Iterator, Mapping

import numpy as np

from questions.engine.arithmetic.batch import Batch
from questions.engine.descent.convergence.convergence import Behaviour, convergence_of, starts_at_rest
from questions.engine.descent.convergence.curvature import as_quadratic, has_closed_form
from questions.engine.marking.behaviours import CODES, WORDS, BehaviourMarker, right_behaviour
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import effort_to_the_end
from questions.engine.screening.runs import long_run_flaws, never_moves
from questions.engine.solutions.runs.curvature import curvature_lines, ratio_lines
from questions.engine.solutions.runs.runs import long_run
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import PartSpec

REASONS: Mapping[str, str] = {
    Behaviour.CONVERGES: "With $0 \\le r < 1$, the error shrinks and keeps its sign",
    Behaviour.OSCILLATES: "With $-1 < r < 0$, the error changes sign at each update, but it shrinks",
    Behaviour.CYCLES: "With $r = -1$, the error changes sign at each update and keeps its size",
    Behaviour.DIVERGES: "With $|r| > 1$, the error grows at each update",
}
ENDLESS_SLOPE = "With $r = 1$, the slope never levels out, so each update goes the same distance further"


def read(source: PartSource[PartSpec]) -> Part:
    name = source.name
    return Part(
        source,
        [PartField(name, Caption("", "what the run does", "The run"))],
        BehaviourMarker(),
        _solution,
        lambda descent, batch, _: {
            name: np.array([CODES.index(found) for found in convergence_of(descent, batch).behaviours])
        },
        method=source.method,
        uses_gradient=True,
        works_from_curvature=True,
        task="The updates go on for ever. What does the run do?",
        hints=(
            "Make an update or two. Is the weight nearer to the minimum than before, and on the same side of it?",
            "On a bowl, each update multiplies the error by the same number. Look at its size, and at its sign.",
        ),
        checks=(long_run_flaws, _unsettled, never_moves),
        outcomes=lambda batch: [CODES[code] for code in batch.values[key_name(name)]],
        effort=effort_to_the_end(source, source.method),
    )


def _unsettled(part: Part, batch: Batch) -> Iterator[Flaw]:
    yield part.flaw(
        "running doesn't settle what the run does", batch.values[key_name(part.name)] == 0, fatal=True
    )


def _solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, right = writer.variant, right_behaviour(part, writer.variant)
    if not right:
        yield "Running this does not settle what it does."
    elif starts_at_rest(part.descent, variant.alone)[0] and part.descent.method.rests_where_level:
        yield from writer.gradients(part.derives)
        yield f"The first update moves nothing, and nor does any later one. So the run **{WORDS[right]}**."
    elif has_closed_form(part.descent):
        yield from curvature_lines(writer, part.descent, part.derives)
        yield from ratio_lines(writer, part.descent)
        if len(part.model.weights) > 1:
            yield "The largest ratio in size decides whether it converges; any negative one makes it overshoot."
        is_slope = (
            right == Behaviour.DIVERGES and (abs(as_quadratic(part.descent, variant.alone).ratios) <= 1).all()
        )
        yield f"{ENDLESS_SLOPE if is_slope else REASONS[right]}. So the run **{WORDS[right]}**."
    else:
        yield from writer.gradients(part.derives)
        yield from long_run(writer, part.descent)
        yield f"So the run **{WORDS[right]}**."
