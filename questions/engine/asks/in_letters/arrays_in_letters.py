"""`update`, `slope`, `loss` and `minimum` as formulas in matrix notation, where the result depends on `symbols`."""

from collections.abc import Iterator, Mapping
from typing import Any

from questions.engine.arrays import Shaped
from questions.engine.arrays.algebra.factoring import with_scale_in_front
from questions.engine.arrays.tree import node, product, size_of, spread
from questions.engine.asks.calculus.array_formulas import SHAPE_HINT, array_field
from questions.engine.asks.runs.updates import moment
from questions.engine.errors import QuestionError, at_key
from questions.engine.expressions import Multiply, Negate, name_to_latex
from questions.engine.expressions.tree import ZERO, minus
from questions.engine.marking.formulas.array_formulas import ArrayFormulaMarker, right_formula
from questions.engine.parts.fields import Caption
from questions.engine.parts.part import Part
from questions.engine.parts.reading.source import PartSource
from questions.engine.parts.reading.steps import StepsSpec
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.schema import PartSpec

Answers = dict[str, tuple[Caption, Shaped]]  # by field
MOST_UPDATES = 2


def applies(source: PartSource[PartSpec]) -> bool:
    model = source.model
    if not (model.arrays and model.weights and source.code in ("update", "slope", "loss", "minimum")):
        return False
    inputs = [model.loss] if model.loss else [*model.gradients.values()]
    if source.code == "update":
        inputs += source.method.settings.values()
    has_start = bool(model.starts) or source.code == "minimum"
    return not has_start or any(map(model.lacks_values, inputs))


def read(source: PartSource[Any]) -> Part:
    source.require("loss" if source.code in ("loss", "minimum") else "gradient")
    steps = 0 if source.code == "minimum" else _count(source)
    with at_key(f"{source.key}.ask"):
        answers = _minimum(source) if source.code == "minimum" else _of_run(source, steps)
    derives = source.code != "loss" or bool(steps)

    def solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
        yield from writer.gradients(part.derives) if derives else ()
        if source.code == "minimum":
            yield "Set the gradient to 0, solve for the weights, and put them into the loss:"
        else:
            yield "Each update takes away the rate times the gradient:" if steps else "Put the start in:"
        for name in part.names:
            latex = writer.notation.shown_latex(right_formula(part, name), writer.variant)
            yield display(f"{part.label(writer.variant, name).latex} = {latex}")

    words = " and the ".join(label.words for label, _ in answers.values())
    return Part(
        source,
        [array_field(source, name, label, right) for name, (label, right) in answers.items()],
        ArrayFormulaMarker(),
        solution,
        method=source.method if steps else None,
        uses_gradient=derives,
        task=f"Find the {words}, as a formula.",
        hints=(SHAPE_HINT,),
        seen={"steps": steps},
    )


def _count(source: PartSource[StepsSpec]) -> int:
    key, least = f"{source.key}.steps", int(source.code == "update")
    steps = source.context.fixed(source.context.value(source.spec.steps or str(least), key), key)
    if steps is None or steps not in range(least, MOST_UPDATES + 1):
        raise QuestionError(key, f"must be from {least} to {MOST_UPDATES} where arrays are in letters")
    if steps:
        source.require("rate", "plain")
        if "weight_decay" in source.method.settings:
            raise QuestionError(source.key, "needs any weight decay in the loss, where arrays are in letters")
    return int(steps)


def _start(source: PartSource[StepsSpec], name: str) -> Shaped:
    """A weight that has no start stands for itself."""
    model, shaped = source.model, source.model.shaped
    if model.starts:
        return shaped.of_entries([model.starts[entry] for entry in shaped.entries(name)], shaped.shapes[name])
    return shaped.named(model.symbols_as_starts.get(name, name))


def _of_run(source: PartSource[StepsSpec], steps: int) -> Answers:
    shaped, notation, when = source.model.shaped, source.notation, moment(steps)
    weights = {name: _start(source, name) for name in shaped.weights}

    def slope(name: str) -> Shaped:
        return shaped.spelt_out(shaped.gradients[name]).substituted(weights)

    for _ in range(steps):
        rate = source.method.settings["lr"]
        weights = {
            name: Shaped(minus(now.tree, Multiply((rate, slope(name).tree)))) for name, now in weights.items()
        }
    if source.code == "loss":
        return {source.name: (Caption(notation.loss(steps), f"loss {when}"), _loss_at(source, weights))}
    return {
        f"{source.name}.{name}": (Caption(notation.weight(name, steps), f"value of {name} {when}"), now)
        if source.code == "update"
        else (Caption(notation.slope(name), f"gradient for {name} {when}"), slope(name))
        for name, now in weights.items()
    }


def _loss_at(source: PartSource[StepsSpec], weights: Mapping[str, Shaped]) -> Shaped:
    shaped = source.model.shaped
    assert shaped.loss
    return shaped.spelt_out(shaped.loss).substituted(weights)


def _minimum(source: PartSource[StepsSpec]) -> Answers:
    shaped = source.model.shaped
    name, *others = shaped.weights
    gradient, shape = shaped.spelt_out(shaped.gradients[name]), shaped.shapes[name]
    hessian = None if others or len(shape) != 1 else gradient.derivative(name, shape)
    if not hessian or name in hessian.names:
        raise QuestionError(f"{source.key}.ask", "in letters needs a quadratic loss of one vector of weights")
    at_zero = gradient.substituted({name: Shaped(spread(ZERO, size_of(gradient.tree)))})
    inverse = node("inverse", size_of(hessian.tree), hessian.tree)
    best = Shaped(with_scale_in_front(Shaped(Negate(product(inverse, at_zero.tidied().tree))).tidied().tree))
    return {
        f"{source.name}.{name}": (Caption(f"{name_to_latex(name)}^*", "minimiser"), best),
        f"{source.name}.loss": (Caption(r"L_{\min}", "least loss"), _loss_at(source, {name: best})),
    }
