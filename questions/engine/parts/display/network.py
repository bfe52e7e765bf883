"""The computation graph that goes with a part's worked solution."""

from collections.abc import Iterator
from fractions import Fraction

from questions.engine.arithmetic.batch import BatchVariant, exact
from questions.engine.arithmetic.numerals import significant
from questions.engine.arrays import Shaped
from questions.engine.expressions import Number, to_text
from questions.engine.expressions.syntax.wording import listed
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.context import key_of
from questions.engine.sheets.computation_graph import ComputationGraph, GraphNode
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node

FIGURES = 5


def computation_graph(part: Part, variant: BatchVariant) -> ComputationGraph | None:
    """For a backward pass, and for the part that derives the gradients of a network of arrays."""
    shaped = part.model.shaped
    derives = part.derives and part.model.arrays and len(shaped.defined) > 1
    if not shaped.loss or not (derives or Skill.BACKPROP in part.skills):
        return None
    nodes = tuple(_nodes(part, variant, {**shaped.defined, "L": shaped.loss}))
    return ComputationGraph(nodes, " ".join(_sentences(nodes)))


def _nodes(part: Part, variant: BatchVariant, formulas: dict[str, Shaped]) -> Iterator[GraphNode]:
    shaped, held = part.model.shaped, part.quantities(variant) if Skill.BACKPROP in part.skills else {}
    with_greek = part.source.notation.with_greek
    keys = {quantity.node: exact(key_of(variant, name)) for name, quantity in held.items()}

    def node(name: str, formula: Shaped | None = None, inputs: tuple[str, ...] = ()) -> GraphNode:
        value = variant.number(part.model.starts[name]) if held and name in part.model.starts else None
        text = with_greek(formula.text()) if formula else ""
        return GraphNode(
            with_greek(name),
            "step" if formula else "weight" if name in shaped.weights else "input",
            tuple(map(with_greek, inputs)),
            text.replace("^T", "ᵀ").replace("*", "·").replace("-", "−"),
            " × ".join(map(str, shaped.shapes.get(name, ()))),
            _text(keys.get(LOSS_NODE if formula and name == "L" else name, value)),
            _text(keys.get(adjoint_node(name))),
        )

    drawn = set(formulas)
    for name, written in formulas.items():
        formula = part.source.notation.shaped_as_shown(written, variant)
        inputs = tuple(each for each in shaped.shapes if each in formula.names and each not in shaped.sizes)
        yield from (node(each) for each in inputs if each not in drawn)
        drawn.update(inputs)
        yield node(name, formula, inputs)


def _text(value: Fraction | None) -> str:
    if value is None:
        return ""
    shown = significant(value, FIGURES)
    return f"{'=' if shown == value else '≈'} {to_text(Number(shown))}".replace("-", "−")


def _sentences(nodes: tuple[GraphNode, ...]) -> Iterator[str]:
    yield "Computation graph."
    for node in nodes:
        if node.inputs:
            value = f" {node.value}" if node.value else ""
            verb = "lead" if node.inputs[1:] else "leads"
            yield f"{listed(node.inputs)} {verb} to {node.name} = {node.formula}{value}."
    slopes = [f"∂L/∂{node.name} {node.gradient}" for node in reversed(nodes) if node.gradient]
    yield f"Gradients flow back along the same arrows{f': {listed(slopes)}' if slopes else ''}."
