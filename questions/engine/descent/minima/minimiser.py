"""Where a loss is least, and where a run settles, to the full precision of a key."""

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.convergence.convergence import CONVERGING, convergence_of
from questions.engine.descent.convergence.curvature import with_decay
from questions.engine.descent.hessian import eigen, hessian, is_quadratic, matrix
from questions.engine.descent.minima.newton import Gradients, named, newton_step, polished, scale_of
from questions.engine.descent.minima.searching import lowest_found
from questions.engine.descent.step import Descent
from questions.engine.expressions import Expression


def limit(descent: Descent, batch: Batch) -> Arrays:
    """Where the run settles, or NaN if it doesn't."""
    outcome = convergence_of(descent, batch)
    with quietly():
        ends = np.where(np.isin(outcome.behaviours, CONVERGING)[:, None], outcome.ends, np.nan)
        return named(descent.gradients, polished(with_decay(descent), batch, ends, outcome.reach))


def minimiser(loss: Expression | None, gradients: Gradients, batch: Batch) -> Arrays:
    """The one point where the loss is least, or NaN if there is none, or several."""
    with quietly():
        if is_quadratic(gradients) or loss is None:
            curvatures, _ = eigen(matrix(hessian(gradients), batch.rough))
            origin = np.zeros_like(curvatures)
            points = origin - newton_step(gradients, batch.rough, origin)
            points[~(curvatures[:, 0] > 1e-12 * curvatures[:, -1])] = np.nan
        else:
            points = lowest_found(loss, gradients, batch.rough)
        return named(gradients, polished(gradients, batch, points, 9e-5 * scale_of(points)))
