"""What a run does in the end: how it behaves, where it settles, and how soon it gets close."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch, Mask, as_points, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.convergence.curvature import (
    Quadratic,
    as_quadratic,
    has_closed_form,
    with_decay,
)
from questions.engine.descent.hessian import vector
from questions.engine.descent.loop import descend
from questions.engine.descent.step import Descent, first_state
from questions.engine.limits import LONG_RUN


class Behaviour(StrEnum):
    CONVERGES = "converges"
    OSCILLATES = "converges_oscillating"
    CYCLES = "cycles"
    DIVERGES = "diverges"


UNSETTLED = ""
CONVERGING = (Behaviour.CONVERGES, Behaviour.OSCILLATES)
# A short first look catches a cycle that is exact but unstable, before rounding errors push the run off it.
STRETCHES = (8, 56, *[64] * (LONG_RUN // 64 - 1))
MOST_STEPS = 10**9


@dataclass(frozen=True, slots=True)
class Convergence:
    behaviours: Array  # UNSETTLED where running doesn't tell
    ends: Array  # (variants, weights): where the run had got to
    reach: Array  # how much further it could still go, if it converges


def convergence_of(descent: Descent, batch: Batch) -> Convergence:
    if has_closed_form(descent):
        return _from_curvature(as_quadratic(descent, batch))
    with quietly():
        return _by_running(descent, batch.rough, starts_at_rest(descent, batch))


def starts_at_rest(descent: Descent, batch: Batch) -> Mask:
    if not descent.starts:
        return np.zeros(batch.size, dtype=bool)
    found: Mask = (vector(with_decay(descent), batch, first_state(descent, batch).weights) == 0).all(axis=1)
    return found


def _from_curvature(shape: Quadratic) -> Convergence:
    slopes, removed, curvatures = shape.slopes, shape.removed, floats(shape.curvatures)
    with quietly():

        def some(test: Mask) -> Mask:
            found: Mask = (test & (slopes != 0)).any(axis=1)
            return found

        broken = np.isnan(slopes + floats(removed)).any(axis=1)
        behaviours = np.select(
            [
                broken,
                some((removed > 2) | (removed < 0) | (curvatures == 0)),
                some(removed == 0),
                some(removed == 2),
                some(removed > 1),
            ],
            [UNSETTLED, Behaviour.DIVERGES, UNSETTLED, Behaviour.CYCLES, Behaviour.OSCILLATES],
            Behaviour.CONVERGES,
        )
        errors = np.where(slopes != 0, slopes / curvatures, 0)
        ends = (
            as_points(first_state(shape.descent, shape.batch).weights) if shape.descent.starts else np.nan
        ) - (shape.directions * errors[:, None, :]).sum(axis=2)
    return Convergence(behaviours, ends, np.zeros(len(ends)))


def _by_running(descent: Descent, batch: Batch, at_rest: Mask) -> Convergence:
    state = first_state(descent, batch)
    starts = as_points(state.weights)
    behaviours = np.full(batch.size, UNSETTLED, dtype=object)
    ends, reach = starts.copy(), np.zeros(batch.size)
    judge = _RunJudge(starts)
    variants = np.arange(batch.size)
    # Where each update moves one weight, a round of them all is judged as one step.
    stride = len(state.names) if descent.method.optimizer.one_at_a_time else 1
    for length in STRETCHES:
        states = list(islice(descend(descent, batch, state=state), 0, length * stride + 1, stride))
        verdicts, finished = judge.verdicts(
            variants, np.stack([as_points(state.weights) for state in states]), states[-1].number // stride
        )
        behaviours[variants], ends[variants] = verdicts, as_points(states[-1].weights)
        reach[variants] = 8 * LONG_RUN * judge.pace[variants]
        if finished.all():
            break
        going = np.flatnonzero(~finished)
        variants, batch, state = variants[going], batch.take(going), states[-1].take(going)
    # On a summit, rounding error alone could set the run moving.
    still = at_rest & descent.method.rests_where_level
    behaviours[still], ends[still] = Behaviour.CONVERGES, starts[still]
    return Convergence(behaviours, ends, reach)


class _RunJudge:
    """Judges each variant from one stretch of its path at a time."""

    def __init__(self, starts: Array) -> None:
        self.scale = 1 + np.abs(starts).max(axis=1)
        self.longest, self.pace, self.halfway = (np.zeros(len(starts)) for _ in range(3))
        self.last_step = np.zeros_like(starts)
        self.turns = np.zeros(starts.shape, dtype=int)
        self.reversed = np.zeros(len(starts), dtype=bool)

    def verdicts(self, variants: Array, path: Array, number: int) -> tuple[Array, Mask]:
        """The verdict so far, and whether it is final. `path` is (states, variants, weights)."""
        steps = np.diff(path, axis=0)
        sizes = np.abs(steps).max(axis=2)
        longest = self.longest[variants] = np.maximum(self.longest[variants], sizes.max(axis=0))
        pace = self.pace[variants] = sizes[len(sizes) // 2 :].max(axis=0)
        if number <= LONG_RUN // 2:
            self.halfway[variants] = pace

        blown = (np.abs(path).max(axis=2) > 1e12 * self.scale[variants]).any(axis=0)
        lost = np.isnan(pace)
        noise = 1e-14 * np.abs(path[-1]).max(axis=1)
        still = (pace <= 1e-11 * longest + noise) & (longest > 1e4 * noise) & (number > STRETCHES[0])
        # Steps that shrink faster than 1/t add up to a finite distance, however slowly.
        slowing = (number == LONG_RUN) & (pace < 0.45 * self.halfway[variants]) & (pace < 0.01 * longest)
        growing = (
            (number == LONG_RUN)
            & (pace >= longest)
            & (pace > 1.5 * self.halfway[variants])
            & (pace > self.scale[variants])
        )
        apart = np.maximum(
            np.abs(path[1:-2] - path[-1]).max(axis=2), np.abs(path[:-3] - path[-2]).max(axis=2)
        )
        repeats = (apart.min(axis=0) <= 1e-9 * pace) & (pace > 1e-6 * longest) & (pace > 1e4 * noise)

        converging = np.where(self._swings(variants, steps, 1e-9 * longest + noise), *CONVERGING[::-1])
        verdicts = np.select(
            [blown | growing, lost, still, repeats, slowing],
            [Behaviour.DIVERGES, UNSETTLED, converging, Behaviour.CYCLES, converging],
            UNSETTLED,
        )
        return verdicts, blown | lost | still | repeats | (longest == 0)

    def _swings(self, variants: Array, steps: Array, noise: Array) -> Mask:
        """One weight may turn once on a curved path. Turning back, or turning again and again, is overshooting."""
        steps = np.concatenate(
            [self.last_step[None, variants], np.where(np.abs(steps) > noise[:, None], steps, 0)]
        )
        self.last_step[variants] = steps[-1]
        agreement = steps[1:] * steps[:-1]
        self.turns[variants] += (agreement < 0).sum(axis=0)
        self.reversed[variants] |= (agreement.sum(axis=2) < 0).any(axis=0)
        found: Mask = self.reversed[variants] | (self.turns[variants] >= 3).any(axis=1)
        return found


def _close(distances: Array, within: Array, target: Array) -> Mask:
    # Being exactly `within` away counts, and rounding must not say otherwise.
    found: Mask = distances <= within * (1 + 1e-12) + 1e-14 * np.abs(target).max(axis=-1)
    return found


def updates_needed(descent: Descent, batch: Batch, target: Array, within: Array) -> Array:
    """The fewest updates that bring the weights within a distance of `target`, or NaN if none is found."""
    batch = batch.rough
    needed = np.full(batch.size, np.nan)
    with quietly():
        if has_closed_form(descent) and "weight_decay" not in descent.method.settings:
            needed = _bisected(as_quadratic(descent, batch), target, within)
        variants = np.flatnonzero(np.isnan(needed) & np.isfinite(target).all(axis=1))
        for state in islice(descend(descent, batch.take(variants)), LONG_RUN + 1 if len(variants) else 0):
            distances = np.linalg.norm(as_points(state.weights) - target[variants], axis=1)
            arrived = np.isnan(needed[variants]) & _close(distances, within[variants], target[variants])
            needed[variants[arrived]] = state.number
            if not (np.isnan(needed[variants]) & (distances < 1e30)).any():
                break
    return np.where(np.isfinite(needed), needed, np.nan)


def _bisected(shape: Quadratic, target: Array, within: Array) -> Array:
    """Where every direction's error shrinks, so does the distance. Infinite where none shrinks; else NaN."""
    offsets = as_points(first_state(shape.descent, shape.batch).weights) - target
    errors = np.where(shape.slopes != 0, (offsets[:, :, None] * shape.directions).sum(axis=1), 0)
    sizes = np.where(errors != 0, np.abs(shape.ratios), 0)

    def arrived(steps: Array) -> Mask:
        return _close(np.linalg.norm(errors * sizes ** steps[:, None], axis=1), within, target)

    too_few, enough = np.full(len(target), -1.0), np.full(len(target), float(MOST_STEPS))
    found = arrived(enough) & (sizes < 1).all(axis=1)
    while (enough - too_few > 1).any():
        middle = np.ceil((too_few + enough) / 2)
        there = arrived(middle)
        too_few, enough = np.where(there, too_few, middle), np.where(there, middle, enough)
    never = ((sizes >= 1 - 1e-14) | (errors == 0)).all(axis=1) & ~arrived(np.zeros(len(target)))
    return np.select([found, never], [enough, np.inf], np.nan)


def lands_within(
    descent: Descent, batch: Batch, target: Array, within: Array, steps: Array
) -> tuple[Mask, Array]:
    """Whether the run is within a distance of `target` after `steps` updates, and how far from it it is."""
    distances = np.full(batch.size, np.nan)
    with quietly():
        for state in islice(descend(descent, batch.rough), int(steps.max()) + 1):
            distances = np.where(
                steps == state.number, np.linalg.norm(as_points(state.weights) - target, axis=1), distances
            )
        return _close(distances, within, target), distances
