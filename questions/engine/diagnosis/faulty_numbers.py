"""The numbers that a part's wrong methods lead to, worked out once for a whole batch."""

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.diagnosis.tables import each_row_afresh
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.parts.part import Part


def faulty_values(part: Part, batch: Batch) -> Arrays:
    """For each field, a row of floats for each of `wrong_methods`."""

    def compute() -> Arrays:
        runs = [wrong.values(batch.rough, None) for wrong in wrong_methods(part)]
        return {name: np.array([run[name] for run in runs]).reshape(-1, batch.size) for name in part.names}

    return batch.remember((part, "faulty"), compute)


def explained(part: Part, batch: Batch, name: str) -> Array:
    """Shaped (wrong methods, lanes). A table has two such: each mistake made throughout, and made once."""
    throughout = faulty_values(part, batch)[name]
    if not part.table:
        return throughout

    def once() -> list[Arrays]:
        put_right = each_row_afresh(part, batch)
        return [wrong.values(batch.rough, put_right) for wrong in wrong_methods(part)]

    return np.stack([throughout, [values[name] for values in batch.remember((part, "once"), once)]])
