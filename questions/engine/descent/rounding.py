"""Runs as a student makes them, with values rounded from one update to the next."""

from collections.abc import Callable, Mapping

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, floats
from questions.engine.descent.step import CarryForward, Descent, first_state

# The size of the last place that is kept, for the values of one line in one batch.
Unit = Callable[[Batch, Array], Array]
TIE_WIDTH = 1e-7  # of a unit
FREE_TIES = 6  # each of a run's first ties goes either way; later ones follow the last of these


def rounded(values: Array, unit: Array, ties_up: Array | bool) -> Array:
    with np.errstate(all="ignore"):
        found: Array = np.floor(values / unit + 0.5 + np.where(ties_up, TIE_WIDTH, -TIE_WIDTH)) * unit
    return found


class _Rounder:
    """A `CarryForward`. Bit k of a variant's `choices` says which way its k-th tie goes."""

    def __init__(self, descent: Descent, batch: Batch, units: Mapping[str, Unit], choices: Array) -> None:
        self.batch, self.units, self.choices = batch, units, choices
        self.ties = np.zeros(batch.size, dtype=int)
        self.weights = {name: floats(start) for name, start in first_state(descent, batch).weights.items()}

    def __call__(self, number: int, line: str, values: Arrays) -> Arrays:
        if line not in self.units:
            return values
        kept = {name: self._round(floats(found), self.units[line]) for name, found in values.items()}
        if line == "g":
            # A gradient that is rounded away altogether stalls the run at once.
            gone = np.all([found == 0 for found in kept.values()], axis=0)
            gone &= np.any([floats(found) != 0 for found in values.values()], axis=0)
            kept = {name: np.where(gone, np.nan, found) for name, found in kept.items()}
        if line == "w":
            still = [np.isclose(kept[name], self.weights[name], rtol=1e-12, atol=0) for name in kept]
            self.weights = kept
            # Rounding that stalls the run is no longer a small error, so nothing after it is accepted.
            kept = {name: np.where(np.all(still, axis=0), np.nan, found) for name, found in kept.items()}
        return {name: self.batch.lift(found) for name, found in kept.items()}

    def _round(self, values: Array, unit: Unit) -> Array:
        size = unit(self.batch, values)
        down, up = rounded(values, size, False), rounded(values, size, True)
        goes_up = (self.choices >> np.minimum(self.ties, FREE_TIES - 1)) & 1
        self.ties += down < up
        return np.where(goes_up, up, down)


def rounded_runs(
    descent: Descent, batch: Batch, units: Mapping[str, Unit], read: Callable[[Batch, CarryForward], Arrays]
) -> list[tuple[Array, Arrays]]:
    """What `read` gives for every way of rounding the lines in `units`, as pairs of variants and their values."""
    found = []
    variants, choices = np.arange(batch.size), np.zeros(batch.size, dtype=int)
    while len(variants):
        taken = batch.take(variants)
        rounder = _Rounder(descent, taken, units, choices)
        found.append((variants, read(taken, rounder)))
        # Branch at each tie that comes after the last one already turned.
        bits = 1 << np.arange(FREE_TIES)
        runs, ties = np.nonzero((bits > choices[:, None]) & (np.arange(FREE_TIES) < rounder.ties[:, None]))
        variants, choices = variants[runs], choices[runs] | bits[ties]
    return found
