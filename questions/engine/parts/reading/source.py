"""One part as its file gives it, ready for its ask to read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.method import Method
from questions.engine.descent.step import Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions.tree import ZERO
from questions.engine.limits import MAX_WEIGHTS
from questions.engine.parts.reading.context import Context, StatedMethod
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.sheets.notation.notation import Notation
from questions.engine.sheets.templates import Template
from questions.engine.spec.model.model import Model
from questions.engine.spec.model.shaped_model import dotted
from questions.engine.spec.schema import PartSpec

S_co = TypeVar("S_co", bound=PartSpec, covariant=True)
Need = Literal["loss", "gradient", "numbers", "start", "rate", "quadratic", "plain", "few"]


def descent_of(model: Model, method: Method) -> Descent:
    return Descent(model.gradients, model.starts, method, method.rule, model.loss)


@dataclass(frozen=True, eq=False)
class PartSource(Generic[S_co]):
    code: str  # of its ask
    spec: S_co
    key: str  # its place in the file
    context: Context
    takes_letters: bool = False  # whether its run may have symbols in it

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def model(self) -> Model:
        return self.context.model

    @property
    def notation(self) -> Notation:
        return self.context.notation

    @property
    def weight_of(self) -> Mapping[str, str]:
        """The fields of a part that has one for each weight."""
        return {f"{self.name}.{dotted(weight)}": weight for weight in self.model.weights}

    @cached_property
    def prompt(self) -> Template:
        return self.context.template(self.spec.prompt, f"{self.key}.prompt")

    def read_label(self) -> Template:
        return self.context.template(getattr(self.spec, "label", ""), f"{self.key}.label")

    @cached_property
    def label(self) -> Template:
        """One whose `{{ }}` can't be read is refused when it is saved. If it is stored, it shows as written."""
        try:
            return self.read_label()
        except QuestionError as error:
            return Template(error.key, (getattr(self.spec, "label", ""),))

    @cached_property
    def hints(self) -> tuple[Template, ...]:
        hints = enumerate(self.spec.hints)
        return tuple(self.context.template(text, f"{self.key}.hints.{index}") for index, text in hints)

    @cached_property
    def why(self) -> Template:
        return self.context.template(self.spec.why, f"{self.key}.why")

    @cached_property
    def optimizer(self) -> StatedMethod:
        """The question's, with the part's own settings laid over it."""
        layers = {"optimizer": self.context.spec.optimizer, f"{self.key}.optimizer": self.spec.optimizer}
        return self.context.read_method(layers)

    @cached_property
    def method(self) -> Method:
        """A rate in letters is left out of a part that needs numbers, which may well do without a rate."""
        method = self.optimizer.method
        if self.takes_letters:
            return method
        numeric = {name: each for name, each in method.settings.items() if not self.model.lacks_values(each)}
        for name in method.settings.keys() - numeric.keys() - {"lr"}:
            self.model.require_values(method.settings[name], f"{self.key}.ask")
        return method if numeric.keys() == method.settings.keys() else replace(method, settings=numeric)

    def require(self, *needs: Need) -> None:
        """What is missing is reported where it belongs, and what doesn't fit is reported on the ask."""
        model, place = self.model, f"{self.key}.ask"
        missing = f"is missing, and part `{self.name}` needs it"
        for need in needs:
            lacks = ""
            if need == "gradient" and not model.weights:
                raise QuestionError("weights", f"{missing}. For example, write `weights: {{w: 2}}`")
            if (need == "loss" and model.loss is None) or (need == "gradient" and not model.gradients):
                raise QuestionError("loss", missing)
            if need == "numbers" and not self.takes_letters:
                for formula in [model.loss] if model.loss else model.gradients.values():
                    model.require_values(formula, place)
            elif need == "start" and model.weights and not model.starts:
                for start in model.starts_in_letters.values():
                    model.require_values(start, place)
                example = "[1, -1]" if model.shaped.weights[0] != model.weights[0] else "2"
                advice = f"as in `weights: {{{model.shaped.weights[0]}: {example}}}`"
                raise QuestionError("weights", f"part `{self.name}` needs a start for each weight, {advice}")
            elif need == "rate" and not self.method.has_rate:
                model.require_values(self.optimizer.method.settings.get("lr", ZERO), place)
                key = f"{self.key}.optimizer.lr" if self.spec.optimizer else "optimizer.lr"
                raise QuestionError(key, f"{missing}. For example, write `optimizer: {{lr: 0.1}}`")
            elif need == "few" and len(model.weights) > MAX_WEIGHTS:
                lacks = f"at most {MAX_WEIGHTS} weights, counting each entry of an array"
            elif need == "quadratic" and not is_quadratic(model.gradients):
                lacks = "a quadratic loss, whose curvature is the same everywhere"
            elif need == "plain" and not self.method.is_plain:
                lacks = "plain `gd`, at a constant rate and without `batches`"
            if lacks:
                raise QuestionError(place, f"`{self.code}` needs {lacks}")

    def numeric_setting(self, text: str, setting: str, **bounds: Any) -> NumericSetting:
        key = f"{self.key}.{setting}"
        return NumericSetting(self.context.value(text, key), key, **bounds).checked()
