"""Points at which the gradient jumps, so that its value there is only a convention."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch, Mask, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.step import Descent
from questions.engine.expressions import Expression, kinks, names
from questions.engine.spec.model.graph import graph_of

# Of a weight's size: too little to move a smooth gradient, but not lost in 50 figures.
NUDGE = Decimal("1e-28")
JUMP = 1e-7


def joints(descent: Descent, cases: bool = False) -> set[Expression]:
    """Formulas that are 0 where two pieces of the loss meet. The pieces may meet smoothly, as Huber's do.

    A piecewise value says which case holds at its joints, so those are left out unless `cases` are wanted.
    """
    weights = set(descent.gradients)
    formulas = [descent.loss] if descent.loss else descent.gradients.values()
    return {joint for formula in formulas for joint in kinks(formula, cases) if names(joint) & weights}


def on_kink(
    descent: Descent, batch: Batch, point: Arrays, rows: Sequence[int] | None, cases: bool = False
) -> Mask:
    """The variants of a precise batch in which some gradient, on these rows of the data, jumps at `point`."""
    found = np.zeros(batch.size, dtype=bool)
    at_joint = [
        np.atleast_2d(np.abs(floats(batch.evaluate(joint, point))) < 1e-40).any(axis=0)
        for joint in joints(descent, cases)
    ]
    variants = np.flatnonzero(np.any(at_joint, axis=0))
    if not len(variants):
        return found
    batch, point = batch.take(variants), {name: values[variants] for name, values in point.items()}
    gradient = graph_of(descent.gradients).gradient_function(batch)
    # No joint lies along a direction whose entries are in such ratios, so one nudge each way crosses them all.
    with quietly():
        here = floats(gradient(point, rows))
        for side in (-NUDGE, NUDGE):
            near = {
                name: values + side * Decimal(place + 2).ln() ** 2 * (1 + abs(values))
                for place, (name, values) in enumerate(point.items())
            }
            found[variants] |= (np.abs(floats(gradient(near, rows)) - here) > JUMP * (1 + np.abs(here))).any(
                axis=0
            )
    return found
