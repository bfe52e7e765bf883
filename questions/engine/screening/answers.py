"""Variants whose answer is undefined, too easy to guess, or too large to work by hand."""

from collections.abc import Iterator

import numpy as np

from questions.engine.arithmetic.batch import Batch, BatchVariant, Mask
from questions.engine.arithmetic.numerals import KEPT, exact_text
from questions.engine.diagnosis.matching.probing import probed
from questions.engine.expressions import Expression, Power, children, names, walk
from questions.engine.marking.numbers.bands import bands
from questions.engine.marking.numbers.number_keys import closed_key, key_text
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.part import Part
from questions.engine.parts.precision import CLOSED_FORM
from questions.engine.parts.reading.context import key_name

LARGEST, SMALLEST = 1e6, 1e-15  # of a size to work by hand
MOST_FIGURES = 10  # that a calculator shows
LARGEST_COUNT = 1e12  # a whole number that a calculator still shows in full
LONGEST_CLOSED_FORM = 60  # characters
ROUND_FIGURES = 3  # so few that the number is written as 2.5×10^30


def part_flaws(part: Part, batch: Batch) -> Iterator[Flaw]:
    """What the part's own checks find, and then those for its kind of answer."""
    for check in part.checks:
        yield from check(part, batch)
    if isinstance(part.marker, NumberMarker):
        yield from _number_flaws(part, batch, part.marker.no_answer)
    for formula in part.right_formulas.values():
        values = probed(formula, part.model, batch)
        yield part.flaw("the answer is undefined", ~np.isfinite(values).any(axis=0), fatal=True)
        if names(formula):
            yield part.flaw("the answer comes to 0", (values == 0).all(axis=0))


def _number_flaws(part: Part, batch: Batch, no_answer: str) -> Iterator[Flaw]:
    zero_passes = {name: (low <= 0) & (high >= 0) for name, (low, high) in bands(part, batch).items()}
    for name, (low, high) in bands(part, batch).items():
        exact_keys, key = batch.values[key_name(name)], batch.rough.values[key_name(name)]
        yield part.flaw(no_answer, [not value.is_finite() for value in exact_keys], fatal=True)
        if part.precision(name).kind == "range":
            yield part.flaw("the answer is outside `range`", (key < low) | (key > high), fatal=True)
        if part.precision(name) is CLOSED_FORM:
            lacking = [
                closed_key(part, BatchVariant(batch, index), name) is None for index in range(batch.size)
            ]
            yield part.flaw(
                "no closed form was found for the answer, so it can't be `exact`", lacking, fatal=True
            )
        yield part.flaw("the answer is too large or too long to work by hand", _unwieldy(part, batch, name))
        all_zeros = np.all([zero_passes[each] for each in part.alongside(name)], axis=0)
        yield part.flaw("0 would pass for an answer that isn't 0", all_zeros & (exact_keys != 0))


def _unwieldy(part: Part, batch: Batch, name: str) -> Mask:
    size = np.abs(batch.rough.values[key_name(name)])
    if part.precision(name) is CLOSED_FORM:
        lengths = [len(key_text(part, BatchVariant(batch, index), name)) for index in range(batch.size)]
        return (size > LARGEST) | (np.array(lengths) > LONGEST_CLOSED_FORM)
    width = part.precision(name).width(batch.rough, size)
    too_long = (width > 0) & (size / 10**MOST_FIGURES > width)
    found: Mask = (size > LARGEST) | ((size < SMALLEST) & (size > 0)) | too_long
    for variant in np.flatnonzero((width == 0) & ~found):
        found[variant] = (
            len(exact_text(batch.values[key_name(name)][variant]).lstrip("-0.")) > MOST_FIGURES + 3
        )
    answer = part.by_name[name].value_of
    return found & ~_is_count_or_power(part, batch, name, answer) if answer else found


def _is_count_or_power(part: Part, batch: Batch, name: str, answer: Expression) -> Mask:
    """Beyond the usual size, a count or a power is still fair."""
    key, rough = batch.values[key_name(name)], batch.rough.values[key_name(name)]
    fair: Mask = (rough == np.round(rough)) & (np.abs(rough) < LARGEST_COUNT)
    fair |= [len(KEPT.normalize(value).as_tuple().digits) <= ROUND_FIGURES for value in key]
    if isinstance(answer, Power):
        pieces = [
            batch.rough.evaluate(part.context.at_start(piece, part.source.key)) for piece in children(answer)
        ]
        fair |= np.all(pieces == np.round(pieces), axis=0)
    has_power = any(isinstance(node, Power) and names(node.exponent) for node in walk(answer))
    fair |= has_power and part.precision(name).kind in ("figures", "relative")
    return fair
