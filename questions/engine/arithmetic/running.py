"""Run a program's steps, in floats, decimals or balls."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb

from questions.engine.arithmetic.number_types.balls import Undefined, UndefinedError, deferring_errors
from questions.engine.arithmetic.number_types.decimals import CONSTANTS, WORKING
from questions.engine.arithmetic.operations import OPERATIONS
from questions.engine.arithmetic.program import LEAVES, Program, Step


@dataclass(frozen=True, slots=True, eq=False)
class Arithmetic:
    """A kind of number, and its column of the table of operations."""

    given: Callable[[Any], Any]  # from an input
    ratio: Callable[[int, int], Any]
    constant: Callable[[str], Any]  # "e" or "pi"
    operations: Mapping[str, Callable[..., Any]]

    def run(self, steps: Iterable[Step], inputs: Mapping[str, Any], slots: list[Any]) -> list[Any]:
        """Extend `slots` with the value of each step."""
        operations = self.operations
        for operation, first, second in steps:
            if operation == "number":
                slots.append(self.ratio(first, second))
            elif second is not None:
                slots.append(operations[operation](slots[first], slots[second]))
            elif operation == "input":
                slots.append(self.given(inputs[first]))
            elif operation == "constant":
                slots.append(self.constant(first))
            else:
                slots.append(operations[operation](slots[first]))
        return slots


def _nearest_float(above: int, below: int) -> np.float64:
    try:
        return np.float64(above / below)
    except OverflowError:
        return np.float64(math.inf if above > 0 else -math.inf)


FLOATS = Arithmetic(
    lambda values: np.asarray(values, np.float64),
    lru_cache(maxsize=1024)(_nearest_float),
    lambda name: np.float64(math.e if name == "e" else math.pi),
    {name: operation.floats for name, operation in OPERATIONS.items()},
)
# A lone number is an array of one, so that every operation gives an array back. Use it `quietly`.
DECIMALS = Arithmetic(
    lambda values: np.asarray(values, object),
    lru_cache(maxsize=1024)(lambda above, below: np.array([WORKING.divide(above, below)])),
    lambda name: np.array([CONSTANTS[name]]),
    {name: operation.decimals for name, operation in OPERATIONS.items()},
)
BALLS = Arithmetic(
    arb,
    lambda above, below: arb(above) if below == 1 else arb(above) / below,
    lambda name: arb.const_e() if name == "e" else arb.pi(),
    {name: operation.balls for name, operation in OPERATIONS.items()},
)


def run_balls(
    program: Program,
    inputs: Mapping[str, arb | float | str],
    slots: list[arb],
    results: Iterable[int],
    balls: Arithmetic = BALLS,
) -> None:
    """Extend `slots` with the value of each remaining step, at the present precision.

    Raises UndefinedError only where one of `results` certainly is. A value that can't be told is a ball that
    isn't finite.
    """
    if program.has_cases:
        used = {step[0] for step in program.steps} - LEAVES
        balls = replace(
            balls, operations={name: deferring_errors(name, balls.operations[name]) for name in used}
        )
    balls.run(program.steps[len(slots) :], inputs, slots)
    for result in results:
        if isinstance(value := slots[result], Undefined):
            raise UndefinedError(value.cause)
