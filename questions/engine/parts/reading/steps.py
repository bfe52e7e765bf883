"""How many updates a part makes, and what they cost."""

from pydantic import Field as Key

from questions.engine.arithmetic.batch import Batch
from questions.engine.descent.convergence.curvature import has_closed_form
from questions.engine.descent.method import Method
from questions.engine.errors import QuestionError
from questions.engine.expressions import names
from questions.engine.limits import MAX_ROW_WORK, MAX_STEPS, MAX_WORK
from questions.engine.parts.precision import ToleranceSpec
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource, descent_of
from questions.engine.spec.model.model import Model
from questions.engine.spec.schema import Formula, PartSpec

USUAL_STEPS = 20  # the effort of a run of unknown length. A long one is in floats, which are far quicker


class StepsSpec(ToleranceSpec):
    steps: Formula | None = Key(
        None, description="How many updates are made. If empty: 1 for weights, else 0"
    )


def affordable_steps(model: Model) -> int:
    return max(3, MAX_WORK // model.update_cost)


def read_steps(
    source: PartSource[PartSpec], text: str, least: int, most: int = MAX_STEPS, shown: bool = True
) -> NumericSetting:
    most = min(most, affordable_steps(source.model))
    steps = source.numeric_setting(text, "steps", least=least, most=most, whole=True, shown=shown)
    if source.context.used_by(steps.formula):
        raise QuestionError(
            steps.key, "can't use an earlier answer, since the page shows the number of updates"
        )
    return steps


def usual_count(steps: NumericSetting) -> int:
    return USUAL_STEPS if names(steps.formula) else int(steps.of(Batch(1, {}))[0])


def effort_to_the_end(source: PartSource[PartSpec], method: Method) -> int:
    """Unless its curvature tells what a run does, it is watched for up to LONG_RUN updates."""
    model = source.model
    if has_closed_form(descent_of(model, method)):
        return 1
    source.require("start")
    if model.update_cost > min(MAX_WORK, MAX_ROW_WORK * max(model.rows, 1)):
        raise QuestionError(
            f"{source.key}.ask",
            f"`{source.code}` needs a long run, and this loss is too large for one. Use fewer rows or weights",
        )
    return USUAL_STEPS
