"""Which wrong methods lead to a typed number."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from questions.engine.answers.results import Result
from questions.engine.arithmetic.batch import Array, BatchVariant, exact
from questions.engine.arithmetic.number_types.decimals import from_floats, quietly
from questions.engine.diagnosis.feedback import diagnosed
from questions.engine.diagnosis.matching.faulty_numbers import explained, faulty_values
from questions.engine.diagnosis.slips.matching import find_in_number
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import key_name


def diagnose_number(
    part: Part, variant: BatchVariant, name: str, text: str, typed: float, wrong: Result
) -> Result:
    def windows() -> Array:
        values, key = explained(part, variant.batch, name), variant.batch.rough.values[key_name(name)]
        reach = part.precision(name).reach(variant.batch.rough, values)
        with quietly():
            # A mistake that leads to the key itself doesn't explain a near miss.
            values = np.where(np.abs(values - key) <= 1e-12 * np.abs(key), np.nan, values)
            return np.stack([values - reach, values + reach]).reshape(2, -1, variant.batch.size).T

    methods = wrong_methods(part)
    own = variant.batch.remember((part, "windows", name), windows)[variant.index].tolist()
    matches = sorted([place % len(methods) for place, (low, high) in enumerate(own) if low <= typed <= high])
    known = [methods[index] for index in matches]
    return diagnosed(
        part, variant, name, wrong, known, partial(find_in_number, part, variant, name, text, typed)
    )


def wrong_numbers(part: Part, variant: BatchVariant) -> Iterator[tuple[str, str, str]]:
    """The field, the mistake's code and the text that each wrong method leads to."""
    for name, values in faulty_values(part, variant.alone).items():
        tolerance = part.precision(name).about(variant)
        for wrong, number in zip(wrong_methods(part), from_floats(values[:, 0]), strict=True):
            if (value := exact(number)) is not None and abs(value) < 10**15:
                yield name, wrong.mistake.code, tolerance.show(value)
