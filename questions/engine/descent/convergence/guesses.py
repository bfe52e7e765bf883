"""Learning rates that are likely to meet a goal, short ones first."""

from collections.abc import Iterator
from decimal import Context, Decimal

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.arithmetic.number_types.decimals import each, quietly
from questions.engine.descent.convergence.convergence import Behaviour
from questions.engine.descent.convergence.curvature import as_quadratic, has_closed_form
from questions.engine.descent.hessian import eigen, hessian, matrix
from questions.engine.descent.step import Descent, first_state

# Rates to try first, as multiples of 1/curvature; then a wide sweep, for losses and optimizers that ignore it.
LIKELY = {
    Behaviour.CONVERGES: ("0.5", "0.1"),
    Behaviour.OSCILLATES: ("1.5", "1.2"),
    Behaviour.CYCLES: ("2",),
    Behaviour.DIVERGES: ("3", "30"),
}
SWEEP = np.array([Context(prec=2).create_decimal(10 ** (power / 8)) for power in range(-32, 17)])


def _shortened(rates: Array, figures: int) -> Array:
    return each(Context(prec=figures, traps=[]).plus)(rates)


def rate_guesses(descent: Descent, batch: Batch, goal: Behaviour | None) -> Iterator[Array]:
    """Rounds of rates, each shaped (guesses, variants). Without a behaviour, the goal is to get close quickly."""
    certain = has_closed_form(descent)
    if certain:
        shape = as_quadratic(descent, batch)
        high = shape.steepest
        low = np.where(shape.counted, shape.curvatures, high[:, None]).min(axis=1)
    elif descent.rule.uses("H"):
        low = high = batch.whole(1)  # the rule has divided the curvature out
    else:
        start = first_state(descent, batch.rough).weights
        curvatures, _ = eigen(matrix(hessian(descent.gradients), batch.rough, start))
        low = high = batch.lift(np.abs(curvatures).max(axis=1))
    with quietly():
        if goal is None:
            rounds = [[_shortened(2 / (low + high), figures)] for figures in (2, 3, 6)]
            rounds.append([_shortened(Decimal(twentieths) / 20 / high, 3) for twentieths in range(1, 40)])
        else:
            figures = 50 if certain and goal is Behaviour.CYCLES else 2
            rounds = [[_shortened(Decimal(multiple) / high, figures)] for multiple in LIKELY[goal]]
    yield from map(np.array, rounds)
    if not (certain and goal):
        yield np.repeat(SWEEP[:: 4 if goal else 1, None], batch.size, axis=1)
