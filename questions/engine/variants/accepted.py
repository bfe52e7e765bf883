"""What passes in a numeric field, for a teacher who marks on paper."""

from decimal import Context
from fractions import Fraction

import numpy as np

from questions.engine.answers import read_number
from questions.engine.arithmetic.batch import BatchVariant, exact
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.expressions.syntax.wording import listed
from questions.engine.marking.numbers.bands import rounded_values
from questions.engine.marking.numbers.number_keys import rounded_key
from questions.engine.marking.rates import RateMarker
from questions.engine.parts.precision import CLOSED_FORM
from questions.engine.sheets.notation.notation import numeral
from questions.engine.variants.variant import Variant

DECADES = 3  # on each side of a rate that works, in which others are tried


def accepted(variant: Variant, name: str) -> str:
    """The key rounded as asked, and the range that passes, in Markdown. "" for a field that has no such range."""
    part, in_batch, key = variant.question.part_of[name], variant.in_batch, variant.key[name]
    if part.marker.kind != "number" or part.marker.read(part, name, key).problem:
        return ""
    if part.by_name[name].precision is CLOSED_FORM:
        return f"${part.marker.read(part, name, key).latex}$"
    value = read_number(key)
    if isinstance(part.marker, RateMarker):
        rates = part.marker.exact_range(part, in_batch) or _rates_near(part.marker, in_batch, value)
        return f"${numeral(value)}$ (accept {rates})" if rates and name not in variant.stored else ""
    precision, is_stored = part.precision(name), name in variant.stored
    tolerance = precision.about(in_batch) if is_stored else precision.of(in_batch)
    low, high = tolerance.passing(value)
    shown = tolerance.show(value) if is_stored else rounded_key(part, in_batch, name)
    if low == high:
        return f"${shown}$"
    runs = () if is_stored else rounded_values(part, in_batch.alone)
    carried = {
        tolerance.round(found) for _, run in runs for found in map(exact, run[name]) if found is not None
    }
    others = [f"${numeral(found)}$" for found in sorted(carried) if not low <= found <= high]
    also = f"; also {listed(others)}, from rounding along the way" if others else ""
    return f"${shown}$ (accept ${_end(low, high)}$ to ${_end(high, low)}${also})"


def _end(end: Fraction, other: Fraction) -> str:
    """One end of a range, rounded inwards to a hundredth or so of its width."""
    figures = max(to_decimal(end).adjusted() - to_decimal(other - end).adjusted(), 0) + 3
    inwards = Context(prec=figures, rounding="ROUND_CEILING" if end < other else "ROUND_FLOOR")
    rounded = inwards.normalize(to_decimal(end))
    return format(rounded, "f") if abs(rounded.adjusted()) < 12 else numeral(Fraction(rounded))


def _rates_near(marker: RateMarker, in_batch: BatchVariant, example: Fraction) -> str:
    """The unbroken stretch of two-figure rates about the example that meet the goal, found by running them all."""
    power = to_decimal(example).adjusted() - 1
    tried = {
        digits * Fraction(10) ** (power + more)
        for more in range(-DECADES, DECADES)
        for digits in range(10, 100)
    }
    rates = sorted(tried | {example})
    met, _ = marker.attempt(in_batch.alone.rough.take([0] * len(rates)), np.array(rates, dtype=float))
    place, failed = rates.index(example), np.flatnonzero(~met)
    low = failed[failed < place].max(initial=-1) + 1
    high = failed[failed > place].min(initial=len(rates)) - 1
    return (
        f"${numeral(rates[low])}$ to ${numeral(rates[high])}$, and any other rate that works"
        if low < high
        else ""
    )
