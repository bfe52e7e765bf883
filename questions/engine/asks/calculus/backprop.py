"""A forward pass and a backward pass, in which one mistake costs one cell."""

from collections.abc import Iterator

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant, only
from questions.engine.descent.step import CarryForward, Descent, first_state
from questions.engine.errors import QuestionError
from questions.engine.expressions import name_to_latex
from questions.engine.follow_through.reworking import Reworking
from questions.engine.marking.numbers.number_keys import conclusion
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import LOSS, Caption, PartField, Quantity, with_entries
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part, Secret, Skill
from questions.engine.parts.precision import TWO_DECIMALS, ToleranceSpec, read_precision
from questions.engine.parts.reading.source import PartSource
from questions.engine.screening.runs import run_flaws
from questions.engine.solutions.matrices.matrix_calculus import function_slopes
from questions.engine.solutions.matrices.matrix_writer import MatrixWriter
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node, graph_of
from questions.engine.spec.model.shaped_model import dotted, grad


def read(source: PartSource[ToleranceSpec]) -> Part:
    shaped, notation = source.model.shaped, source.notation
    if not shaped.steps:
        cause = (
            "`backprop` needs a loss without sums over `data`. Give one example as parameters, or a matrix"
            if shaped.columns
            else "`backprop` can't go through a list of formulas. Write it as a product, as in `W*h + b`"
        )
        raise QuestionError(f"{source.key}.ask", cause)
    precision = read_precision(source, fields=2) or TWO_DECIMALS

    def value(name: str) -> PartField:
        label = Caption(name_to_latex(name), f"value of {name}")
        return PartField(f"{source.name}.{dotted(name)}", label, precision, Quantity(name))

    def slope(name: str) -> PartField:
        label = Caption(notation.slope(name), f"derivative of the loss by {name}")
        field = f"{source.name}.{grad(dotted(name))}"
        return PartField(field, label, precision, Quantity(adjoint_node(name)), gradient_of=name)

    fields = [
        *with_entries(shaped, shaped.defined, value),
        PartField(f"{source.name}.{LOSS}", Caption("L", LOSS), precision, Quantity(LOSS_NODE)),
        *with_entries(shaped, shaped.steps, slope),
    ]
    nodes = {each.name: each.holds.node for each in fields if isinstance(each.holds, Quantity)}
    if len(nodes) < len(fields):
        raise QuestionError("define", "`backprop` keeps the names `loss` and `grad_…` for its own answers")

    def values(descent: Descent, batch: Batch, _: CarryForward | None) -> Arrays:
        function = graph_of(descent.gradients).function(batch, nodes.values())
        return dict(zip(nodes, function(first_state(descent, batch).weights), strict=True))

    return Part(
        source,
        fields,
        NumberMarker(rework=_reworked),
        _solution,
        values,
        skills=Skill.BACKPROP,
        task="Work forwards to the loss, and then backwards to its derivative by each weight.",
        hints=(
            "Go forwards first, and keep every value: the backward pass needs them.",
            "Going backwards, multiply the derivative that arrives by the step's own slope. Where paths meet, add.",
        ),
        secrets=Secret.HEIGHTS,
        checks=[_start_flaws],
    )


def _start_flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    return run_flaws(part, batch, np.zeros(batch.size, dtype=int))


def _reworked(part: Part, reworking: Reworking, variant: BatchVariant, name: str) -> Array:
    """A step may take σ′ from its input or from its output, which differ once the student has slipped."""
    quantity = part.quantities(variant)[name]
    return np.concatenate(
        [reworking.through(nodes).computed(quantity) for nodes in part.model.backward_passes]
    )


def _solution(part: Part, scalar_writer: SolutionWriter) -> Iterator[str]:
    writer = MatrixWriter(scalar_writer.notation, scalar_writer.variant)
    start = only(first_state(part.descent, writer.variant.alone).weights)
    yield "**Forward pass**"
    yield from writer.definitions_at(start)
    yield writer.loss_at("L", start, None)
    yield "**Backward pass**, from the loss to the weights"
    yield (
        "By the chain rule, the loss's derivative by a name is its derivative by the next name, times the "
        "derivative of that next name by this one. Where a name is used in several places, add up their shares."
    )
    yield from function_slopes(part.model.shaped)
    yield from writer.backward_pass(writer.notation.slope, start)
    yield conclusion(part, writer.variant)
