"""How the value of an author's formula is worked out, be it one number or each entry of an array."""

from collections.abc import Mapping
from dataclasses import dataclass

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant
from questions.engine.descent.loop import values_after
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.expressions import Expression, Name
from questions.engine.follow_through.reworking import Reworking
from questions.engine.parts.fields import Quantity
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import Context
from questions.engine.parts.reading.numeric_setting import NumericSetting

HINT = "Write down in letters what is asked for, and only then put the numbers in."


@dataclass(frozen=True, eq=False)
class AuthorsValues:
    context: Context
    steps: NumericSetting
    in_nodes: Mapping[str, Expression]  # each field's formula, with its defined names kept for follow-through
    rights: Mapping[str, Expression]  # the same, written out

    def holds(self, name: str, count: int) -> Quantity | None:
        """The quantity that a field is after `count` updates, if its formula is just one name."""
        node, context = self.in_nodes.get(name), self.context
        if isinstance(node, Name) and (
            node.name in context.graph or (count and node.name in context.model.weights)
        ):
            return Quantity(node.name, count)
        return None

    def values(self, descent: Descent, batch: Batch, carry: CarryForward | None) -> Arrays:
        return values_after(descent, batch, self.steps.of(batch), self.rights, carry)

    def rework(self, part: Part, reworking: Reworking, variant: BatchVariant, name: str) -> Array:
        if quantity := part.quantities(variant).get(name):
            return reworking.computed(quantity)
        formula = self.context.resolved(self.in_nodes[name], reworking.batch.formulas)
        return reworking.evaluate(formula, part.step_count(variant))
