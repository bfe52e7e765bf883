"""The one loop. It gives keys, solutions and plots and, run on a faulty `Descent`, each known mistake."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.descent.step import CarryForward, Descent, State, Stepper, first_state
from questions.engine.expressions import Expression

Path = dict[int, tuple[float, ...]]  # the weights after each number of updates


def descend(
    descent: Descent, batch: Batch, carry: CarryForward | None = None, state: State | None = None
) -> Iterator[State]:
    """The first state, or `state`, and then each one after it, without end."""
    step = Stepper(descent, batch, carry).step
    state = state or first_state(descent, batch)
    while True:
        yield state
        state = step(state)


def run(descent: Descent, batch: Batch, steps: int, carry: CarryForward | None = None) -> list[State]:
    """The states after 0 to `steps` updates."""
    return list(islice(descend(descent, batch, carry), steps + 1))


def as_written(descent: Descent, batch: Batch, before: State, state: State) -> Arrays:
    """What is written down as the weights of `state`."""
    if descent.written is None or state.update is None:
        return state.line("w")
    return state.by_weight(batch.bare.evaluate(descent.written, {**state.update.lines, "before": before.w}))


def after(
    descent: Descent,
    batch: Batch,
    steps: Array,
    read: Callable[[State, State], Arrays],
    carry: CarryForward | None = None,
) -> dict[str, Array]:
    """What `read(state before, state)` gives once each variant has made its own number of updates."""
    steps = np.maximum(steps + descent.extra_steps, 0)
    wanted = set(steps.tolist())
    found: dict[str, Array] = {}
    before = None
    for state in islice(descend(descent, batch, carry), max(wanted) + 1):
        if state.number in wanted:
            for name, values in read(before or state, state).items():
                found[name] = np.where(steps == state.number, values, found.get(name, values))
        before = state
    return found


def values_after(
    descent: Descent,
    batch: Batch,
    steps: Array,
    formulas: Mapping[str, Expression],
    carry: CarryForward | None,
) -> Arrays:
    """Each formula's value, at the weights that each variant's own number of updates leads to."""
    functions = {name: batch.function(formula) for name, formula in formulas.items()}

    def read(_: State, state: State) -> Arrays:
        return {name: function(state.weights) for name, function in functions.items()}

    return after(descent, batch, steps, read, carry)


def path_of(descent: Descent, batch: Batch, steps: int) -> Path:
    """For a batch of one."""
    return {state.number: tuple(map(float, state.w[:, 0])) for state in run(descent, batch, steps)}
