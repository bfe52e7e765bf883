"""The minimiser, for the parts that give it or aim at it."""

from questions.engine.arithmetic.batch import Arrays, Batch, BatchVariant, only
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.minima.minimiser import minimiser
from questions.engine.descent.step import Descent
from questions.engine.expressions import name_to_latex
from questions.engine.parts.fields import Quantity
from questions.engine.parts.reading.context import key_name
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.matrices import equations
from questions.engine.sheets.notation.notation import exactly, numeral
from questions.engine.spec.model.graph import line_node
from questions.engine.spec.model.model import Model
from questions.engine.spec.schema import PartSpec


def lowest_point(descent: Descent, batch: Batch) -> Arrays:
    """The minimiser of the true loss: kept in the batch once a part has found it."""
    kept = {weight: batch.values.get(key_name(f"*{weight}")) for weight in descent.gradients}
    found = {weight: values for weight, values in kept.items() if values is not None}
    return found or batch.remember("minimiser", lambda: minimiser(descent.loss, descent.gradients, batch))


def to_keep(point: Arrays) -> Arrays:
    """For a part's `values`, so that the minimiser is found only once."""
    return {f"*{weight}": values for weight, values in point.items()}


def with_lowest_point(batch: Batch, point: Arrays) -> Batch:
    """A batch in which `lowest_point` gives this point."""
    return batch.given({key_name(name): values for name, values in to_keep(point).items()})


def at_minimum(weight: str) -> Quantity:
    return Quantity(line_node("least", weight))


def starred(weights: Arrays, closed: bool = False) -> str:
    if closed:
        return maths(
            [f"{name_to_latex(weight)}^* {exactly(value)}" for weight, value in only(weights).items()]
        )
    return maths(equations(only(weights), lambda weight: f"{name_to_latex(weight)}^*"))


def nearness(model: Model, within: NumericSetting, variant: BatchVariant, aim: str = "the minimiser") -> str:
    distance = f"${numeral(variant.number(within.formula))}$"
    if len(model.weights) == 1:
        return f"within {distance} of {aim}"
    return f"within a Euclidean distance of {distance} from {aim}"


def needs_minimum(source: PartSource[PartSpec]) -> None:
    source.require("gradient", "numbers")
    if not is_quadratic(source.model.gradients):
        source.require("loss")
