"""Evaluate over a whole batch at once: in float64, or in any other arithmetic on arrays."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from questions.engine.arithmetic.program import ANY_COLUMN, Program
from questions.engine.arithmetic.running import FLOATS, Arithmetic
from questions.engine.expressions.tree import ROW_COUNT, Expression

Floats = NDArray[np.float64]
Inputs = Mapping[str, ArrayLike]


class ArrayProgram:
    """The steps that `results` need, ready to run on arrays. Call it as `evaluate` is called."""

    def __init__(self, program: Program, results: Sequence[int], arithmetic: Arithmetic = FLOATS) -> None:
        needed = set(program.needed_for(results))
        self.length = len(needed)
        self._results = results
        self._arithmetic = arithmetic
        self._steps = [
            step if slot in needed else ("number", 0, 1) for slot, step in enumerate(program.steps)
        ]
        self._inputs = [str(name) for operation, name, _ in self._steps if operation == "input"]

    def __call__(self, values: Inputs, data: Inputs | None = None) -> list[NDArray[Any]]:
        slots = self.slots(self._with_rows(values, data) if data else values)
        return [self._arithmetic.given(slots[result]) for result in self._results]

    def slots(self, inputs: Inputs) -> list[Any]:
        with np.errstate(all="ignore"):
            return self._arithmetic.run(self._steps, inputs, [])

    def _with_rows(self, values: Inputs, data: Inputs) -> Inputs:
        """The columns get one more axis than any value has, and their rows lie along it."""
        inputs = {
            name: np.asarray(values[name]) for name in self._inputs if name in values and name not in data
        }
        columns = [np.asarray(cells) for cells in data.values()]
        axes = 1 + max([value.ndim for value in inputs.values()] + [cells.ndim - 1 for cells in columns])
        for name, cells in zip(data, columns, strict=True):
            inputs[name] = cells.reshape(len(cells), *[1] * (axes - cells.ndim), *cells.shape[1:])
        return inputs | {ANY_COLUMN: inputs[name], ROW_COUNT: self._arithmetic.ratio(len(cells), 1)}


@lru_cache(maxsize=1024)
def compile_formula(formula: Expression, arithmetic: Arithmetic = FLOATS) -> ArrayProgram:
    program = Program()
    return ArrayProgram(program, [program.add(formula)], arithmetic)


def evaluate(expression: Expression, values: Inputs, data: Inputs | None = None) -> Floats:
    """The value for each variant of a batch.

    `values` holds scalars, or arrays that broadcast together. Each column of `data` has its rows on axis 0,
    and any further axes are the batch's: (rows,) or (rows, variants). `n` is the number of rows. The result
    is as wide as the names that the expression uses. A condition gives 1 or 0; overflow gives inf and an
    undefined value NaN, silently.
    """
    result: Floats = compile_formula(expression)(values, data)[0]
    return result
