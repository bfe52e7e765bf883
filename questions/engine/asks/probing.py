"""Compare formulas in floats, to screen a batch and to name a mistake. No verdict rests on this."""

import numpy as np

from questions.engine.batch import Array, Batch, Mask
from questions.engine.expressions import (
    Expression,
    evaluate,
)
from questions.engine.model import Model
from questions.engine.precise import quietly

PROBES = np.array([0.37, -0.61, 1.43, -1.91, 2.77, -4.3, 6.7, -11.9, 0.043, 23.3, 137.1])
PROBE_ROWS = 3


def probed(formula: Expression, model: Model, batch: Batch) -> Array:
    """Its values at fixed points, shaped (probes, lanes)."""
    batch = batch.rough
    free = enumerate((*model.weights, *model.symbols))
    letters = {name: np.roll(PROBES, 2 * place)[:, None] * (1 + place / 17) for place, name in free}
    made_up = {
        name: np.roll(PROBES[:7], 2 * place + 1)[:PROBE_ROWS] for place, name in enumerate(model.columns)
    }
    values = evaluate(formula, {**batch.values, **letters}, batch.data or made_up)
    return np.broadcast_to(values, (len(PROBES), batch.size))


def same(first: Array, second: Array) -> Mask:
    """Whether two formulas agree at every probe at which the second is defined. Probes are the last axis but one."""
    with quietly():
        agree = np.abs(first - second) <= 1e-9 * np.abs(second) + 1e-12
    found: Mask = (agree | ~np.isfinite(second)).all(axis=-2) & np.isfinite(second).any(axis=-2)
    return found
