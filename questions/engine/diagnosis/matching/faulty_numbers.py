"""The numbers that a part's wrong methods lead to, worked out once for a whole batch."""

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.descent.loop import run
from questions.engine.descent.step import CarryForward
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.parts.part import Part


def faulty_values(part: Part, batch: Batch) -> Arrays:
    """For each field, a row of floats for each of `wrong_methods`."""

    def compute() -> Arrays:
        runs = [wrong.outcome.values(batch.rough, None) for wrong in wrong_methods(part)]
        return {name: np.array([run[name] for run in runs]).reshape(-1, batch.size) for name in part.names}

    return batch.remember((part, "faulty"), compute)


def explained(part: Part, batch: Batch, name: str) -> Array:
    """Shaped (wrong methods, variants). A table has two such: each mistake made throughout, and made once."""
    throughout = faulty_values(part, batch)[name]
    if not part.table:
        return throughout

    def once() -> list[Arrays]:
        put_right = each_row_afresh(part, batch)
        return [wrong.outcome.values(batch.rough, put_right) for wrong in wrong_methods(part)]

    return np.stack([throughout, [values[name] for values in batch.remember((part, "once"), once)]])


def each_row_afresh(part: Part, batch: Batch) -> CarryForward:
    """In a table, a mistake may first be made in any row.

    A run that carries this goes on from the right weights after each update.
    """
    right = run(part.descent, batch.rough, max(each.cell.update for each in part.fields if each.cell) + 1)

    def put_right(update: int, line: str, values: Arrays) -> Arrays:
        return {weight: right[update].weights[weight] for weight in values} if line == "w" else values

    return put_right
