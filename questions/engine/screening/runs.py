"""Variants whose run starts where the loss is undefined, lands on a kink, or is chaotic."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch, Mask, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.convergence.convergence import starts_at_rest
from questions.engine.descent.kinks import joints, on_kink
from questions.engine.descent.loop import descend
from questions.engine.descent.step import first_state
from questions.engine.expressions import Add, Number
from questions.engine.expressions.tree import ZERO
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import key_name

KINK_STEPS = 16  # of a long run, those that a student might work by hand
CHAOS_STEPS = 40  # in a shorter run, rounding error can't grow through the 50 figures that are kept
HAIR = Number(Fraction(1, 10**40))


def run_flaws(part: Part, batch: Batch, steps: Array, then_gradient: bool = True) -> Iterator[Flaw]:
    """A start at which the loss is undefined, and any landing on a kink in the first `steps` updates.

    `then_gradient` says whether the answer needs the gradient at the point where those updates end.
    """
    model, descent = part.model, part.descent
    if not model.starts:
        return
    start = first_state(descent, batch).weights
    found = [
        *model.graph.gradient_function(batch)(start),
        *([batch.evaluate(model.loss, start)] if model.loss else []),
    ]
    undefined = ~np.isfinite(floats(np.array(found)))
    key = "loss" if model.loss else "gradient"
    yield Flaw(
        key, "the loss or its gradient is undefined at the start", np.any(undefined, axis=0), fatal=True
    )
    lands, needed = np.zeros((2, batch.size), dtype=bool)
    for row in islice(descend(descent, batch), int(steps.max()) + 1 if joints(descent) else 0):
        here = on_kink(descent, batch, row.weights, descent.method.rows(row.number))
        lands |= here & (row.number <= steps)
        needed |= here & (row.number == steps) & then_gradient
        if row.update:
            taken = on_kink(
                descent, batch, row.by_weight(row.update.point), descent.method.rows(row.number - 1)
            )
            needed |= taken & (row.number <= steps)
    if model.loss:  # a `gradient` that the author gives is its own convention, and the page states it
        reason = (
            "the answer needs the gradient at a kink, where there is none. Move the start, or state your "
            "convention by giving `gradient` in place of `loss`"
        )
        yield replace(part.flaw(reason, needed), refused=True)
    yield part.flaw("the run lands on a kink, where the gradient is undefined", lands | needed)


def start_flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    """For a run in letters, of which only the start can be looked at."""
    model = part.model
    if not any(
        map(model.lacks_values, (*model.starts.values(), *model.gradients.values(), model.loss or ZERO))
    ):
        yield from run_flaws(part, batch, np.zeros(batch.size, int), then_gradient=part.uses_gradient)


def long_run_flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    return run_flaws(part, batch, np.full(batch.size, KINK_STEPS))


def never_moves(part: Part, batch: Batch) -> Iterator[Flaw]:
    yield part.flaw("the gradient is 0 at the start, so nothing moves", starts_at_rest(part.descent, batch))


def update_flaws(part: Part, batch: Batch, then_gradient: bool) -> Iterator[Flaw]:
    """For a part that makes `steps` updates."""
    if part.skills or then_gradient:
        yield from run_flaws(part, batch, part.step_counts(batch), then_gradient)
    if part.step_counts(batch).max() > CHAOS_STEPS:
        reason = (
            "the run is chaotic, so no calculator could find the answer. Use fewer `steps` or a lower rate"
        )
        yield replace(part.flaw(reason, _is_chaotic(part, batch)), refused=True)


def _is_chaotic(part: Part, batch: Batch) -> Mask:
    """Whether a change far out in the start's figures moves the answer. Rounding error would do so too."""
    starts = {name: Add((start, HAIR)) for name, start in part.descent.starts.items()}
    moved = np.zeros(batch.size, dtype=bool)
    for name, values in part.compute(replace(part.descent, starts=starts), batch).items():
        key = batch.rough.values[key_name(name)]
        with quietly():
            moved |= np.abs(floats(values) - key) > 1e-12 * (1 + np.abs(key))
    return moved
