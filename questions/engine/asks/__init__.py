"""What a part can ask for. To add an ask, write the function that reads its part, and list it here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from questions.engine.asks.authored import choice, formula, number, text
from questions.engine.asks.calculus import array_formulas, backprop, gradients, minimum, stationary_points
from questions.engine.asks.in_letters import curvature_in_letters
from questions.engine.asks.in_letters.in_letters import of_run
from questions.engine.asks.learning_rates import find_rate, rates
from questions.engine.asks.runs import behaviour, limit, steps_needed, trace, updates, which_run
from questions.engine.parts.part import Part
from questions.engine.parts.precision import ToleranceSpec
from questions.engine.parts.reading.source import Need, PartSource
from questions.engine.parts.reading.steps import StepsSpec
from questions.engine.spec.schema import PartSpec


@dataclass(frozen=True)
class Ask:
    code: str
    description: str
    spec: type[PartSpec]  # the keys that it takes
    needs: tuple[Need, ...]  # of the question
    read: Callable[[PartSource[Any]], Part]
    in_letters: Callable[[Part], Part] = lambda part: part  # gives it formulas, if it depends on `symbols`

    @property
    def runs_in_letters(self) -> bool:
        return self.in_letters in (of_run, curvature_in_letters.ratio)

    def settings(self) -> dict[str, bool]:
        """The keys that this ask takes beyond those of any part, and whether each is required."""
        fields = self.spec.model_fields.items()
        return {name: found.is_required() for name, found in fields if name not in PartSpec.model_fields}


_GRADIENT: tuple[Need, ...] = ("gradient", "numbers")
_RUN: tuple[Need, ...] = (*_GRADIENT, "start", "rate")
_QUADRATIC: tuple[Need, ...] = ("few", "gradient", "quadratic", "plain")

_ASKS = (
    Ask("update", "The weights after some updates", StepsSpec, _RUN, updates.read_update, of_run),
    Ask(
        "trace",
        "A table of the weights, gradient, loss and state over several updates",
        trace.TraceSpec,
        _RUN,
        trace.read,
    ),
    Ask(
        "slope",
        "The gradient's value, at the start or after some updates",
        StepsSpec,
        (*_GRADIENT, "start"),
        updates.read_slope,
        of_run,
    ),
    Ask(
        "loss",
        "The loss, at the start or after some updates",
        StepsSpec,
        ("loss", "numbers", "start"),
        updates.read_loss,
        of_run,
    ),
    Ask(
        "gradient",
        "Each partial derivative, as a formula",
        PartSpec,
        ("loss", "gradient"),
        gradients.read_gradient,
    ),
    Ask(
        "derivation",
        "Each partial derivative, as lines of working",
        gradients.DerivationSpec,
        ("loss", "gradient"),
        gradients.read_derivation,
    ),
    Ask(
        "hessian",
        "The matrix of second derivatives, as a formula",
        PartSpec,
        ("gradient",),
        array_formulas.read_hessian,
    ),
    Ask(
        "backprop",
        "A forward and a backward pass: each defined name, the loss, and the loss's derivative by each name",
        ToleranceSpec,
        ("loss", *_GRADIENT, "start"),
        backprop.read,
    ),
    Ask(
        "minimum",
        "The minimiser, and the least loss",
        ToleranceSpec,
        ("loss", "few", "gradient"),
        minimum.read,
        curvature_in_letters.minimum,
    ),
    Ask(
        "stationary_points",
        "Every point at which the gradient is 0, and its kind",
        ToleranceSpec,
        _GRADIENT,
        stationary_points.read,
    ),
    Ask(
        "limit",
        "Where descent from this start settles, found by running",
        ToleranceSpec,
        ("few", *_RUN),
        limit.read,
    ),
    Ask(
        "behaviour",
        "Whether the run converges, oscillates, cycles or diverges",
        PartSpec,
        ("few", *_GRADIENT, "rate"),
        behaviour.read,
    ),
    Ask(
        "ratio",
        "The signed ratio by which each update multiplies the error",
        ToleranceSpec,
        (*_QUADRATIC, "rate"),
        rates.read_ratio,
        curvature_in_letters.ratio,
    ),
    Ask(
        "max_rate",
        "The stability bound: descent converges at every smaller rate",
        ToleranceSpec,
        _QUADRATIC,
        rates.read_max_rate,
        curvature_in_letters.max_rate,
    ),
    Ask(
        "best_rate",
        "The rate at which descent converges fastest",
        ToleranceSpec,
        _QUADRATIC,
        rates.read_best_rate,
        curvature_in_letters.best_rate,
    ),
    Ask(
        "steps_needed",
        "The fewest updates that come within a distance of the minimiser, or meet a condition",
        steps_needed.StepsNeededSpec,
        ("few", *_RUN),
        steps_needed.read,
    ),
    Ask(
        "find_rate",
        "Any rate that gives a behaviour, or that gets within a distance in some updates",
        find_rate.FindRateSpec,
        ("few", *_GRADIENT),
        find_rate.read,
    ),
    Ask(
        "number",
        "The value of a formula of the parameters, the model and earlier answers",
        number.NumberSpec,
        (),
        number.read,
    ),
    Ask(
        "formula",
        "A formula equal to the author's, perhaps expanded or as a completed square",
        formula.FormulaSpec,
        (),
        formula.read,
    ),
    Ask(
        "choice",
        "One of several options, or with `multiple` all that are right",
        choice.ChoiceSpec,
        (),
        choice.read,
    ),
    Ask("which_run", "Which of the figure's lettered runs", which_run.WhichRunSpec, (), which_run.read),
    Ask("text", "A short explanation, marked by staff against a rubric", text.TextSpec, (), text.read),
)
ASKS = {ask.code: ask for ask in _ASKS}
