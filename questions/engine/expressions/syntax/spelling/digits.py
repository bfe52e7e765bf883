"""Digits, with points and commas as different countries write them."""

import re
from fractions import Fraction
from functools import lru_cache

from flint import fmpz

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.wording import quote

_PLAIN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_COMMA_GROUPS = re.compile(
    r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]*)?"
)
_POINT_GROUPS = re.compile(r"[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+,[0-9]+|(?:\.[0-9]{3}){2,})")
_DECIMAL_COMMA = re.compile(r"[0-9]*,[0-9]+")
_EITHER = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


@lru_cache(maxsize=256)
def read_numeral(text: str) -> Fraction:
    """The exact value of unsigned digits: `0.7`, `0,7`, `1,234.5`, `1.234,5`, `1,00,000`."""
    if text.isdigit():
        return Fraction(int(text))
    whole, _, places = _with_decimal_point(text).partition(".")
    return Fraction(int(whole + places), 10 ** len(places))


def _with_decimal_point(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    if _EITHER.fullmatch(text):
        decimal, whole = text.replace(",", "."), text.replace(",", "")
        raise InputError(f"{quote(text)} has two readings. Write {quote(decimal)} or {quote(whole)}.")
    if _COMMA_GROUPS.fullmatch(text):
        return text.replace(",", "")
    if _POINT_GROUPS.fullmatch(text) or _DECIMAL_COMMA.fullmatch(text):
        return text.replace(".", "").replace(",", ".")
    raise InputError(f"The points and commas in {quote(text)} don't make a number. Use one decimal point.")


def decimal_places(value: Fraction) -> int | None:
    """How many places the value has as a decimal, or None if it never ends."""
    denominator = value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    rest, fives = denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def with_places(value: Fraction, places: int) -> str:
    """A value that has at most so many places, written with exactly that many."""
    digits = str(fmpz(abs(value.numerator) * 10**places // value.denominator)).rjust(places + 1, "0")
    sign = "-" if value.numerator < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits
