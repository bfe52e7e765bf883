"""Compare formulas in floats, to screen a batch and to name a mistake. This never decides what is right."""

from functools import cache

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.arithmetic.number_types.floats import evaluate
from questions.engine.expressions import Expression
from questions.engine.spec.model.model import Model
from questions.engine.spec.model.shaped_model import array_of

PROBES = np.array([0.37, -0.61, 1.43, -1.91, 2.77, -4.3, 6.7, -11.9, 0.043, 23.3, 137.1])
PROBE_ROWS = 3
# Along a line through the weights; enough to find a quintic's coefficients.
STEPS = np.arange(1.0, 7)[:, None]
TO_COEFFICIENTS = np.linalg.inv(np.vander(STEPS[:, 0], increasing=True))


def probed(formula: Expression, model: Model, batch: Batch) -> Array:
    """Its values at fixed points, shaped (probes, variants)."""
    return np.broadcast_to(evaluate(formula, *_inputs(model, batch)), (len(PROBES), batch.size))


def _inputs(model: Model, batch: Batch) -> tuple[Arrays, Arrays]:
    """The values of the letters at the probes, and the data's columns."""
    return batch.remember(("probes", model), lambda: _new_inputs(model, batch.rough))


def _new_inputs(model: Model, batch: Batch) -> tuple[Arrays, Arrays]:
    free = enumerate((*model.weights, *model.symbols))
    letters = {name: _probes_of_letter(place) for place, name in free}
    # Entries are added up by the dozen, and at their full size they would saturate a tanh or a softmax.
    letters |= {name: values / (4 + len(letters) / 8) for name, values in letters.items() if "[" in name}
    made_up = {
        name: np.roll(PROBES[:7], 2 * place + 1)[:PROBE_ROWS] for place, name in enumerate(model.columns)
    }
    for name in letters if model.domains else ():
        letters[name] = _in_domain(letters[name], name, model, batch)
    for name in made_up if model.domains else ():
        made_up[name] = _in_domain(made_up[name][:, None], name, model, batch)
    if model.arrays and not model.columns:
        letters |= zip(model.defined, model.graph.function(batch, model.defined)(letters), strict=True)
    return {**batch.values, **letters}, batch.data or made_up


@cache
def _probes_of_letter(place: int) -> Array:
    found: Array = np.roll(PROBES, 2 * place)[:, None] * (1 + place / 17)
    return found


def _in_domain(values: Array, name: str, model: Model, batch: Batch) -> Array:
    """Shaped (values, variants)."""
    if (stated := model.domains.get(array_of(name))) is None:
        return np.broadcast_to(values, (len(values), batch.size))
    domain = stated.mapped(batch.evaluate)
    if domain.values:
        found: Array = np.array(domain.values)[(100 * np.abs(values[:, 0])).astype(int) % len(domain.values)]
    else:
        found = domain.inside(np.abs(values))
    return found


def same(first: Array, second: Array) -> Mask:
    """Whether two formulas agree at every probe at which the second is defined. Probes are the last axis but one."""
    with np.errstate(all="ignore"):
        agree, undefined = np.abs(first - second) <= 1e-9 * np.abs(second) + 1e-12, ~np.isfinite(second)
    found: Mask = (agree | undefined).all(axis=-2) & ~undefined.all(axis=-2)
    return found


def is_guess(own: Expression, right: Expression, model: Model, batch: Batch) -> bool:
    """Whether `own` is a line or a parabola that shares no coefficient, root or vertex with `right`.

    A slip leaves one of them as it was, but for its sign. Anything more elaborate is taken for an attempt.
    """

    letters, data = _inputs(model, batch)
    line = {name: np.atleast_2d(values)[:1] for name, values in letters.items()}
    line |= {weight: STEPS * (place + 1) for place, weight in enumerate(model.weights)}

    def coefficients(formula: Expression) -> Array:
        found: Array = np.abs(TO_COEFFICIENTS @ np.broadcast_to(evaluate(formula, line, data), STEPS.shape))[
            :, 0
        ]
        return np.where(found < 1e-9 * found.max(), 0, found)

    with quietly():
        mine, true = coefficients(own), coefficients(right)
        if not model.weights or mine[3:].any() or not mine[1:].any():
            return False
        top = np.flatnonzero(mine)[-1]
        mine, true = (np.append(found, found[top - 1] / found[top]) for found in (mine, true))
        return not (np.isclose(mine, true, rtol=1e-6, atol=0) & (mine > 0)).any()
