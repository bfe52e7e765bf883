"""Work a question out again, going on from a student's own value wherever they gave one."""

from collections.abc import Mapping, Sequence

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, floats, undefined_unless
from questions.engine.descent.loop import descend
from questions.engine.descent.step import Descent, first_state
from questions.engine.expressions import Expression, names
from questions.engine.parts.fields import Quantity, line_quantity
from questions.engine.parts.part import OwnValue
from questions.engine.spec.model.graph import Nodes

# How a student goes on: from every value as written; with the gradient and the optimizer's state from the
# calculator's memory; or with everything from its memory.
AS_WRITTEN, STEP_FROM_MEMORY, FROM_MEMORY = WAYS = range(3)


def in_every_way(batch: Batch, variants: Sequence[int]) -> Batch:
    """These variants, once for each of WAYS."""
    return batch.take([*variants] * len(WAYS))


class Reworking:
    """`batch` comes from `in_every_way`, and every array that this gives is as wide."""

    def __init__(
        self, descent: Descent, nodes: Nodes, batch: Batch, own: Mapping[Quantity, OwnValue]
    ) -> None:
        self.descent, self.nodes, self.batch, self.own = descent, nodes, batch, own
        self.used: set[str] = set()  # the fields that have been gone on from
        self._others: dict[int, Reworking] = {}
        self._computed: dict[Quantity, Array] = {}
        self._gone_on: dict[Quantity, Array] = {}
        start = first_state(descent, batch)
        self._weights = [start.weights]
        self._run = descend(descent, batch, self._carry, start)

    def through(self, nodes: Nodes) -> "Reworking":
        """The same, by other formulas for the nodes."""
        if id(nodes) not in self._others:
            self._others[id(nodes)] = Reworking(self.descent, nodes, self.batch, self.own)
            self._others[id(nodes)].used = self.used
        return self._others[id(nodes)]

    def computed(self, quantity: Quantity) -> Array:
        """From the student's values of the quantities before it, and never from their value of this one."""
        if quantity not in self._computed and quantity.node in self.nodes:
            self._computed[quantity] = self.evaluate(
                self.nodes[quantity.node], quantity.updates, quantity.rows
            )
        while quantity not in self._computed:
            next(self._run)
        return self._computed[quantity]

    def evaluate(self, formula: Expression, updates: int = 0, rows: tuple[int, ...] | None = None) -> Array:
        while len(self._weights) <= updates:
            next(self._run)
        used = names(formula)
        at = {weight: values for weight, values in self._weights[updates].items() if weight in used}
        for node in used & self.nodes.keys():
            quantity = Quantity(node, updates)
            if quantity not in self._gone_on:
                self._gone_on[quantity] = self.going_on(quantity, self.computed(quantity))
            at[node] = self._gone_on[quantity]
        found, inputs = self.batch.function(formula)(at, rows), np.array(list(at.values()))
        # A comparison or a kink would hide an undefined input.
        undefined = inputs != inputs
        return undefined_unless(~undefined.any(axis=0), found) if np.count_nonzero(undefined) else found

    def going_on(self, quantity: Quantity, computed: Array, last_written: int = STEP_FROM_MEMORY) -> Array:
        """The student's value or, in the ways after `last_written`, the unrounded one that it agrees with."""
        own = self.own.get(quantity)
        if own is None:
            return computed
        self.used.add(own.field)
        written = np.concatenate([own.written] * len(WAYS))
        remembered = np.arange(self.batch.size) >= (last_written + 1) * len(own.written)
        if own.precision:
            rough = floats(computed)
            with np.errstate(all="ignore"):
                remembered &= np.abs(floats(written) - rough) <= own.precision.reach(self.batch, rough)
        return np.where(remembered, computed, written)

    def _carry(self, update: int, line: str, values: Arrays) -> Arrays:
        row = update - (line == "g")
        carried = {}
        for weight, value in values.items():
            quantity = line_quantity(self.descent, line, weight, row)
            if quantity.node in self.nodes and self._has_own_inputs(quantity):
                value = self.computed(quantity)
            self._computed[quantity] = value
            carried[weight] = self.going_on(quantity, value, STEP_FROM_MEMORY if line == "w" else AS_WRITTEN)
        if line == "w":
            self._weights.append(carried)
        return carried

    def _has_own_inputs(self, gradient: Quantity) -> bool:
        """If not, the run's own gradient is the same as the graph's, and quicker."""
        return any(
            node in self.nodes and not node.startswith("@")
            for node, updates, rows in self.own
            if updates == gradient.updates and rows is None
        )
