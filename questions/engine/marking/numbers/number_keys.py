"""A numeric field's key: exact, as typed, and as a solution ends with it."""

from fractions import Fraction

from questions.engine.answers import number_text
from questions.engine.arithmetic.batch import BatchVariant, exact
from questions.engine.arithmetic.numerals import decimal_text, exact_text, for_display
from questions.engine.arithmetic.symbolic.closed_forms import closed_form, is_rational
from questions.engine.arithmetic.symbolic.collecting import collected
from questions.engine.expressions import (
    Expression,
    Name,
    names,
    number,
    substitute,
    to_latex,
    to_text,
    write_out,
)
from questions.engine.expressions.syntax.spelling.characters import MAX_LENGTH
from questions.engine.expressions.syntax.wording import listed
from questions.engine.parts.part import Part
from questions.engine.parts.precision import CLOSED_FORM
from questions.engine.parts.reading.context import key_name, key_of
from questions.engine.sheets.notation.matrices import laid_out
from questions.engine.sheets.notation.notation import numeral
from questions.engine.solutions.arithmetic import value_of
from questions.engine.solutions.writer import SolutionWriter

LONGEST_KEY = MAX_LENGTH - 2  # digits that can still be typed
BEYOND_DECIMALS = 20  # powers of ten past which a key may have more figures than the batch holds


def _filled(part: Part, variant: BatchVariant, name: str) -> Expression:
    return SolutionWriter(part.source.notation, variant).with_numbers(
        part.by_name[name].value_of or Name(name)
    )


def _huge(part: Part, variant: BatchVariant, name: str) -> Fraction | None:
    """A key such as 7^100, worked out in full."""
    key = key_of(variant, name)
    if (
        not part.by_name[name].value_of
        or not key.is_finite()
        or not key
        or abs(key.adjusted()) < BEYOND_DECIMALS
    ):
        return None
    filled = _filled(part, variant, name)
    return None if names(filled) else value_of(filled)


def right_value(part: Part, variant: BatchVariant, name: str) -> Fraction | None:
    kept = key_name(name)
    return variant.remember(
        kept, lambda: _huge(part, variant, name) or exact(variant.batch.values[kept][variant.index])
    )


def closed_key(part: Part, variant: BatchVariant, name: str) -> Expression | None:
    """For a part that is `exact`: the key as its formula gives it, or as it is recognised from its figures."""

    def find() -> Expression | None:
        key, field = right_value(part, variant, name), part.by_name[name]
        if key is None or is_rational(key):
            return None if key is None else number(key)
        formula = field.closed or substitute(field.value_of or Name(name), part.model.starts)
        formula = write_out(formula, variant.columns) if part.model.data else formula
        values = {
            letter: variant.number(Name(letter)) for letter in names(formula) & variant.batch.values.keys()
        }
        forms = {
            letter: found
            for letter, value in values.items()
            if value is not None and (found := closed_form(value))
        }
        worked = collected(substitute(formula, forms))
        agrees = not names(worked) and abs((value_of(worked) or 0) - key) * 10**23 < abs(key)
        return min(
            filter(None, [worked if agrees else None, closed_form(key)]), key=_complexity, default=None
        )

    return variant.remember((part, "closed", name), find) if part.precision(name) is CLOSED_FORM else None


def _complexity(formula: Expression) -> int:
    """A digit counts for more than a sign, so that 7 ln 7 is simpler than ln 823543."""
    text = to_text(formula)
    return len(text) + 2 * sum(map(str.isdigit, text))


def key_text(part: Part, variant: BatchVariant, name: str) -> str:
    if closed := closed_key(part, variant, name):
        return to_text(closed)
    key, huge = key_of(variant, name), _huge(part, variant, name)
    if not huge or (huge == exact(key) and abs(huge) > 10**LONGEST_KEY):
        return decimal_text(key) if part.precision(name).rounds else exact_text(key)
    return number_text(huge) if abs(huge) < 10**LONGEST_KEY else to_text(_filled(part, variant, name))


def _as_asked(part: Part, variant: BatchVariant, name: str) -> Fraction | None:
    key, precision = right_value(part, variant, name), part.precision(name)
    return key and (precision.of(variant).round(key) if precision.rounds else for_display(key))


def is_rounded(part: Part, variant: BatchVariant, name: str) -> bool:
    return not closed_key(part, variant, name) and _as_asked(part, variant, name) != right_value(
        part, variant, name
    )


def rounded_key(part: Part, variant: BatchVariant, name: str) -> str:
    """The key in LaTeX, as the student was asked to give it."""
    if closed := closed_key(part, variant, name):
        return to_latex(closed)
    if _huge(part, variant, name) and not is_rounded(part, variant, name):
        return to_latex(_filled(part, variant, name))
    value, precision = _as_asked(part, variant, name), part.precision(name)
    if value and precision.rounds and value != right_value(part, variant, name) and 1e-5 < abs(value) < 1e9:
        return precision.of(variant).show(value)
    return numeral(value)


def equation(part: Part, variant: BatchVariant, name: str) -> str:
    """Such as `w_1 = 0.7`, or `w_2 ≈ 8.58`. For an entry of an array, it gives the whole array."""
    sign = r"\approx" if any(is_rounded(part, variant, each) for each in part.alongside(name)) else "="
    return f"{part.array_label(variant, name).latex} {sign} {_whole_key(part, variant, name)}"


def _whole_key(part: Part, variant: BatchVariant, name: str) -> str:
    entry = part.by_name[name].entry
    return laid_out(
        [rounded_key(part, variant, each) for each in part.alongside(name)], entry.shape if entry else ()
    )


def conclusion(part: Part, variant: BatchVariant) -> str:
    found = [
        f"${equation(part, variant, name)}$"
        if part.array_label(variant, name).latex
        else f"the answer is ${_whole_key(part, variant, name)}$"
        for name, *_ in part.arrays.values()
    ]
    precision = part.precision(part.names[0])
    rounding = precision.rounds and any(is_rounded(part, variant, name) for name in part.names)
    return f"So {listed(found)}{f', {precision.of(variant).instruction}' if rounding else ''}."
