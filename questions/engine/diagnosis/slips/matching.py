"""Which slip leads to a typed answer: a look-up among their results."""

import re
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from questions.engine.arithmetic.batch import Array, BatchVariant
from questions.engine.diagnosis.matching.probing import same
from questions.engine.diagnosis.slips.listing import slips
from questions.engine.diagnosis.slips.results import NOISE, results
from questions.engine.diagnosis.slips.slip import FoundSlip
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.context import key_name

# A slip must be this many times likelier to give the typed number than stray arithmetic is.
LEAST_ODDS = 4
THINNING = 5  # stray numbers are thickest near the key, and thin out with the square of the distance from it
HALF_HUNDREDTH = 0.005  # stands in for the tolerance of an exact answer
PLAIN_DECIMAL = re.compile(r"\s*[-−+]?\d*[.,](\d{1,20})\s*")


def find_in_number(part: Part, variant: BatchVariant, name: str, text: str, typed: float) -> list[FoundSlip]:
    """Those that fit, commonest first. None, if the typed figures are too few to tell."""

    def reaches() -> Array:
        asked = part.precision(name).reach(variant.batch.rough, found.values.T)
        exact = 0.5 if Skill.ROUNDING_UP in part.skills else HALF_HUNDREDTH
        return np.where(asked > NOISE * np.abs(found.values.T), asked, exact).T.copy()

    if not 1e-100 < abs(typed) < 1e100 or not slips(part):
        return []
    found = results(part, variant.batch)[name]
    values, asked = (
        found.values[variant.index],
        variant.batch.remember((part, "reach", name), reaches)[variant.index],
    )
    # The student's unrounded value is as near as the part asks for, or nearer if more places were typed.
    half_unit, noise = _half_unit(text, typed), NOISE * abs(typed)
    near = half_unit + noise if _has_two_figures(typed) else noise
    gaps = np.abs(values - typed)
    fitting = [each for each in (gaps <= near).nonzero()[0].tolist() if gaps[each] <= asked[each] + noise]
    if not fitting:
        return []
    width = 2 * min(half_unit, float(asked[fitting[0]])) + noise
    key = float(variant.batch.rough.values[key_name(name)][variant.index])
    size = max(abs(typed), abs(key))
    guessed = width / (size + THINNING * (typed - key) * ((typed - key) / size))
    if sum(found.often[each] for each in fitting) < LEAST_ODDS * guessed * found.total[variant.index]:
        return []
    return [found.slips[each] for each in fitting]


def _has_two_figures(typed: float) -> bool:
    return float(f"{typed:.0e}") != typed


def _half_unit(text: str, typed: float) -> float:
    """Of the last place typed."""
    plain = PLAIN_DECIMAL.fullmatch(text)
    return 0.5 * 10.0 ** -len(plain[1] if plain else f"{typed:.12f}".rstrip("0").partition(".")[2])


def find_in_formula(part: Part, variant: BatchVariant, name: str, own: Array) -> list[FoundSlip]:
    """`own` is the typed formula, probed."""
    if not slips(part) or not own.any():
        return []
    found = results(part, variant.batch)[name]
    fitting = np.flatnonzero(same(own, found.values[variant.index, :, :, None])).tolist()
    return [found.slips[each] for each in fitting]


def slipped_answers(part: Part, variant: BatchVariant, code: str) -> Iterator[tuple[str, str]]:
    """Each field, with what a student who made this slip would type in it."""
    for name, found in (
        results(part, variant.batch).items() if any(each.code == code for each in slips(part)) else ()
    ):
        for slip, values in zip(found.slips, found.values[variant.index], strict=True):
            if slip.code == code and (np.abs(values) < 10**15).any():
                yield name, _as_typed(part, variant, name, slip, values)


def _as_typed(part: Part, variant: BatchVariant, name: str, slip: FoundSlip, value: Array) -> str:
    if not part.right_formulas:
        return part.precision(name).about(variant).show(Fraction(f"{value:.12g}"))
    return slip.outcome().formula_text(name, part.source.notation, variant)
