"""A question's `figure`, read and checked. `plotting/figures/figures.py` draws it for one variant."""

from collections.abc import Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.loop import run
from questions.engine.descent.step import Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression
from questions.engine.limits import MAX_FIGURE_STEPS
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.reading.context import Context, StatedMethod
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import descent_of
from questions.engine.parts.reading.steps import affordable_steps
from questions.engine.spec.model.model import Model
from questions.engine.spec.parameters.arrangements import order, order_parameter
from questions.engine.spec.parameters.parameters import Parameter
from questions.engine.spec.schema import FigureSpec

ORDER = "figure:order"
USUAL_STEPS = {"run": 5, "loss_by_step": 10}
WEIGHT_COUNTS = {"loss": (1,), "contours": (2,), "run": (1, 2)}
ALIKE = 0.05  # two runs look the same if they stay this near, as a share of how far the shorter one goes


@dataclass(frozen=True, eq=False)
class FigurePlan:
    name: str
    model: Model
    loss: Expression
    runs: Mapping[str, StatedMethod]
    steps: NumericSetting
    ranges: Mapping[str, tuple[NumericSetting, NumericSetting]]  # by weight, where the author gives one

    @property
    def arrangements(self) -> tuple[Parameter, ...]:
        return (order_parameter(ORDER, self.runs),) if len(self.runs) > 1 else ()

    @property
    def seen(self) -> dict[str, object]:
        """What a regrade can't change."""
        return {
            "name": self.name,
            "loss": self.loss,
            "runs": {name: each.method for name, each in self.runs.items()},
            "steps": self.steps.formula,
            "ranges": {name: (low.formula, high.formula) for name, (low, high) in self.ranges.items()},
        }

    @property
    def numeric_settings(self) -> list[NumericSetting]:
        settings = (setting for each in self.runs.values() for setting in each.numeric_settings)
        return [self.steps, *settings, *(end for ends in self.ranges.values() for end in ends)]

    def descent(self, name: str) -> Descent:
        return descent_of(self.model, self.runs[name].method)

    def letters(self, batch: Batch, index: int) -> dict[str, str]:
        """Each run's letter in one variant, from A. A run that is alone has none."""
        if not self.arrangements:
            return dict.fromkeys(self.runs, "")
        row = order(self.runs, int(batch.values[ORDER][index]))
        return dict(zip(row, letters_for(row), strict=True))

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        for weight, (low, high) in self.ranges.items():
            backwards = ~(low.of(batch) < high.of(batch))
            yield Flaw(low.key, f"the range of `{weight}` doesn't go upwards", backwards, fatal=True)
        if self.runs:
            at_start = batch.rough.evaluate(
                self.loss, run(self.descent(min(self.runs)), batch.rough, 0)[0].weights
            )
            yield Flaw("figure", "the loss has no value at the start", ~np.isfinite(at_start), fatal=True)
        if self.arrangements:
            with quietly():
                drawn = {name: self._drawn(name, batch.rough) for name in self.runs}
                sizes = {name: _largest(values - values[0]) for name, values in drawn.items()}
                alike = {
                    (a, b): _largest(drawn[a] - drawn[b]) <= ALIKE * np.minimum(sizes[a], sizes[b])
                    for a, b in combinations(drawn, 2)
                }
            for (first, second), variants in alike.items():
                yield Flaw("figure.runs", f"the runs `{first}` and `{second}` look the same", variants)

    def _drawn(self, name: str, batch: Batch) -> Array:
        """What the figure shows of a run, shaped (steps, quantities, variants). NaN past a variant's last step."""
        counts = self.steps.of(batch)
        states = run(self.descent(name), batch, int(counts.max()))
        shown = [
            state.w if self.name == "run" else [batch.evaluate(self.loss, state.weights)] for state in states
        ]
        return np.where(np.arange(len(states))[:, None, None] <= counts, shown, np.nan)


def letters_for(runs: Sized) -> str:
    return ascii_uppercase[: len(runs)]


def _largest(values: Array) -> Array:
    found: Array = np.nan_to_num(np.abs(values)).max(axis=(0, 1))
    return found


def read_figure(context: Context) -> FigurePlan | None:
    spec, model = context.spec.figure, context.model
    if spec is None:
        return None
    if model.loss is None or not model.weights:
        raise QuestionError("figure.name", "needs a `loss` and `weights`")
    model.require_values(model.loss, "figure.name")
    if len(model.weights) not in WEIGHT_COUNTS.get(spec.name, [len(model.weights)]):
        fitting = [name for name, counts in WEIGHT_COUNTS.items() if len(model.weights) in counts]
        choices = " or ".join(f"`{name}`" for name in (*fitting, "loss_by_step"))
        raise QuestionError("figure.name", f"`{spec.name}` can't show this many weights. Choose {choices}")
    most = min(MAX_FIGURE_STEPS, affordable_steps(model))
    steps = spec.steps or str(min(USUAL_STEPS.get(spec.name, 1), most))
    count = NumericSetting(context.value(steps, "figure.steps"), "figure.steps", 1, most, whole=True)
    return FigurePlan(
        spec.name, model, model.loss, _runs(spec, context), count.checked(), _ranges(spec, context)
    )


def _runs(spec: FigureSpec, context: Context) -> dict[str, StatedMethod]:
    if spec.name not in USUAL_STEPS:
        if spec.runs or spec.steps:
            key = "figure.runs" if spec.runs else "figure.steps"
            raise QuestionError(key, f"`{spec.name}` draws no run. Choose `run` or `loss_by_step`")
        return {}
    if not context.model.starts:
        example = f"weights: {{{context.model.weights[0]}: 2}}"
        raise QuestionError("figure.name", f"`{spec.name}` needs a start for each weight, as in `{example}`")
    runs = {}
    for name in spec.runs or [""]:
        key = f"figure.runs.{name}" if name else "figure.runs"
        runs[name] = context.read_method({"optimizer": context.spec.optimizer, key: spec.runs.get(name)})
        for setting in runs[name].method.settings.values():
            context.model.require_values(setting, key)
        if not runs[name].method.has_rate:
            raise QuestionError(key, "needs a learning rate: in `optimizer`, or as in `runs: {slow: 0.01}`")
    return runs


def _ranges(spec: FigureSpec, context: Context) -> dict[str, tuple[NumericSetting, NumericSetting]]:
    ranges = {}
    for weight, ends in spec.ranges.items():
        key = f"figure.ranges.{weight}"
        if weight not in context.model.weights or spec.name == "loss_by_step":
            raise QuestionError(key, "must be a weight that the figure has along one of its sides")
        if len(ends) != 2:
            raise QuestionError(key, "needs two numbers, the lower one first")
        low, high = (NumericSetting(context.value(end, key), key, -1e12, 1e12).checked() for end in ends)
        ranges[weight] = (low, high)
    return ranges
