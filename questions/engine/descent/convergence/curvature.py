"""Plain descent on a quadratic loss, decided from the Hessian's eigenvalues and not by running."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch, Mask, floats, undefined_unless
from questions.engine.arithmetic.number_types.decimals import each, quietly
from questions.engine.arithmetic.numerals import KEPT
from questions.engine.descent.hessian import eigen, hessian, is_quadratic, matrix, vector
from questions.engine.descent.step import Descent, first_state
from questions.engine.expressions import Add, Expression, Multiply, Name, Negate


def has_closed_form(descent: Descent) -> bool:
    return descent.method.is_plain and is_quadratic(descent.gradients)


def with_decay(descent: Descent) -> Mapping[str, Expression]:
    """The gradients, with any weight decay added."""
    decay = descent.method.settings.get("weight_decay")
    if decay is None:
        return descent.gradients
    return {
        name: Add((gradient, Multiply((decay, Name(name))))) for name, gradient in descent.gradients.items()
    }


@dataclass(frozen=True, eq=False)
class Quadratic:
    """A quadratic loss along its principal directions. Arrays are (variants, directions), flattest first."""

    descent: Descent
    batch: Batch
    curvatures: Array
    directions: Array

    @cached_property
    def slopes(self) -> Array:
        """The starting gradient along each direction, as floats: 0 where there is no error to remove."""
        if not self.descent.starts:
            return np.ones(self.curvatures.shape)
        gradient = floats(
            vector(with_decay(self.descent), self.batch, first_state(self.descent, self.batch).weights)
        )
        with quietly():
            along = (gradient[:, :, None] * self.directions).sum(axis=1)
            return np.where(np.abs(along) <= 1e-11 * np.abs(gradient).max(axis=1, keepdims=True), 0, along)

    @cached_property
    def counted(self) -> Mask:
        """The directions that have some error. From the minimiser itself, all of them."""
        found: Mask = (self.slopes != 0) | (self.slopes == 0).all(axis=1, keepdims=True)
        return found

    @cached_property
    def rate(self) -> Array:
        """The learning rate, as the rule's one line applies it to a gradient of 1."""
        nought, one = self.batch.whole(0), self.batch.whole(1)
        stated = self.batch.evaluate(self.descent.method.settings["lr"])
        letters = {"w": nought, "g": one, "lr": stated, "weight_decay": nought}
        return self.batch.bare.evaluate(Negate(self.descent.rule.lines[0].formula), letters)

    @cached_property
    def removed(self) -> Array:
        """The share of the error that one update removes. A share of exactly 1 or 2 comes out as exactly that."""
        with quietly():
            shares: Array = self.rate[:, None] * self.curvatures
        return each(KEPT.plus)(shares) if self.batch.precise else shares

    @property
    def ratios(self) -> Array:
        with quietly():
            return 1 - self.removed

    @property
    def steepest(self) -> Array:
        """The largest curvature among the directions that count."""
        last = self.counted.shape[1] - 1 - self.counted[:, ::-1].argmax(axis=1)
        found: Array = self.curvatures[np.arange(self.batch.size), last]
        return found


def as_quadratic(descent: Descent, batch: Batch) -> Quadratic:
    matrices = matrix(hessian(with_decay(descent)), batch)
    curvatures, directions = eigen(floats(matrices))
    flat = np.abs(curvatures) <= 1e-13 * np.abs(curvatures).max(axis=1, keepdims=True)
    if batch.precise:
        # A direction that is right to 16 figures gives its curvature to 32, by the Rayleigh quotient.
        with quietly():
            exact = each(Decimal)(directions)
            quotients = (exact * (matrices @ exact)).sum(axis=1) / (exact * exact).sum(axis=1)
        curvatures = undefined_unless(~np.isnan(curvatures), quotients)
    return Quadratic(descent, batch, np.where(flat, batch.whole(0)[:, None], curvatures), directions)
