"""The runs that a part's key, and a student's answers to it, describe."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np

from questions.engine.answers import read_number
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.descent.loop import Path, path_of
from questions.engine.errors import InputError
from questions.engine.marking.numbers.numbers import NumberMarker, weight_fields
from questions.engine.marking.rates import TRIED, DistanceGoal, RateMarker
from questions.engine.parts.part import Part, Response
from questions.engine.parts.reading.context import key_of

PLOTTED_STEPS = 20  # of a run that has no end


def true_path(part: Part, variant: BatchVariant) -> Path:
    if isinstance(part.marker, RateMarker):
        return _at_rate(part.marker, variant, key_of(variant, part.name))
    if not part.descent.method.has_rate and not part.steps:
        return {}
    return path_of(part.descent, variant.alone, part.step_count(variant) if part.steps else PLOTTED_STEPS)


def own_path(part: Part, response: Response) -> Path:
    """Empty if the answers describe no run."""
    marker, variant = part.marker, response.variant
    if isinstance(marker, RateMarker):
        with suppress(InputError):
            return _at_rate(marker, variant, to_decimal(read_number(response.answers.get(part.name, ""))))
    if not isinstance(marker, NumberMarker):
        return {}
    typed: Path = {}
    for row, fields in weight_fields(part, variant).items():
        numbers = [marker.own_number(part, response, name) for name in fields.values()]
        if None not in numbers:
            typed[row] = tuple(float(to_decimal(number or Fraction(0))) for number in numbers)
    return typed and path_of(part.descent, variant.alone, 0) | typed


def _at_rate(marker: RateMarker, variant: BatchVariant, rate: Decimal) -> Path:
    steps = (
        int(marker.goal.steps.of(variant.alone)[0])
        if isinstance(marker.goal, DistanceGoal)
        else PLOTTED_STEPS
    )
    return path_of(marker.trial, variant.alone.given({TRIED: np.array([rate])}), steps)
