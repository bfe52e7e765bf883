"""A loss's second derivatives: their formulas, their values and their eigenvalues."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.expressions import Expression, differentiate, kinks, names

Hessian = tuple[tuple[Expression, ...], ...]


def hessian(gradients: Mapping[str, Expression]) -> Hessian:
    return _hessian(tuple(gradients.items()))


@lru_cache(maxsize=256)
def _hessian(gradients: tuple[tuple[str, Expression], ...]) -> Hessian:
    return tuple(tuple(differentiate(gradient, name) for name, _ in gradients) for _, gradient in gradients)


def is_quadratic(gradients: Mapping[str, Expression]) -> bool:
    return _is_quadratic(tuple(gradients.items()))


@lru_cache(maxsize=256)
def _is_quadratic(slopes: tuple[tuple[str, Expression], ...]) -> bool:
    gradients = dict(slopes)
    # One entry settles it for most other losses, and a network's whole Hessian takes seconds.
    if any(names(differentiate(slope, name)).intersection(gradients) for name, slope in slopes[:1]):
        return False
    bends = [entry for row in hessian(gradients) for entry in row]
    bends += [kink for gradient in gradients.values() for kink in kinks(gradient)]
    return bool(gradients) and not any(names(bend) & gradients.keys() for bend in bends)


def vector(formulas: Mapping[str, Expression], batch: Batch, at: Arrays) -> Array:
    """Shaped (variants, weights)."""
    return np.stack([batch.evaluate(formula, at) for formula in formulas.values()], axis=-1)


def matrix(formulas: Hessian, batch: Batch, at: Arrays | None = None) -> Array:
    """Shaped (variants, weights, weights)."""
    return np.stack(
        [np.stack([batch.evaluate(entry, at) for entry in row], axis=-1) for row in formulas], axis=1
    )


def eigen(matrices: Array) -> tuple[Array, Array]:
    """Ascending eigenvalues, NaN where a matrix isn't finite and symmetric, and their directions as columns."""
    with quietly():
        size = np.abs(matrices).max(axis=(1, 2))
        sound = np.isfinite(size) & (
            np.abs(matrices - matrices.swapaxes(1, 2)).max(axis=(1, 2)) <= 1e-9 * size
        )
    values, directions = np.linalg.eigh(np.where(sound[:, None, None], matrices, 0))
    return np.where(sound[:, None], values, np.nan), directions
