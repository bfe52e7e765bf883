"""How close a number must be. The rule that marks also words the instruction on the page."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from questions.engine.expressions.syntax.spelling.digits import decimal_places, with_places

_TEN = Fraction(10)
_KEY_FIGURES = 20
_KEY_PLACES = 11  # one more than a part may ask for
_MOST_DIGITS = 50


@dataclass(frozen=True, slots=True)
class Tolerance:
    """Exactly one of the five is set. Every comparison is exact, and includes both ends."""

    decimals: int | None = None
    figures: int | None = None
    absolute: Fraction | None = None
    relative: Fraction | None = None
    range: tuple[Fraction, Fraction] | None = None

    def __post_init__(self) -> None:
        if (self.decimals, self.figures, self.absolute, self.relative, self.range).count(None) != 4:
            raise ValueError("Give one tolerance: decimals, figures, absolute, relative or range.")
        if self.decimals is not None and not 0 <= self.decimals <= _MOST_DIGITS:
            raise ValueError(f"`decimals` must be from 0 to {_MOST_DIGITS}.")
        if self.figures is not None and not 1 <= self.figures <= _MOST_DIGITS:
            raise ValueError(f"`figures` must be from 1 to {_MOST_DIGITS}.")
        if (self.absolute or self.relative or 0) < 0:
            raise ValueError("A tolerance can't be negative.")
        if self.range is not None and self.range[0] > self.range[1]:
            raise ValueError("A range gives its lower end first.")

    def _margin(self, exact: Fraction) -> Fraction:
        """Half the width of what passes."""
        if self.range is not None:
            return (self.range[1] - self.range[0]) / 2
        if self.absolute is not None:
            return self.absolute
        if self.relative is not None:
            return self.relative * abs(exact)
        return _half_unit(self._places(exact)) if exact or self.figures is None else Fraction(0)

    def passing(self, exact: Fraction) -> tuple[Fraction, Fraction]:
        """The least and the greatest answer that pass."""
        return self.range or (exact - self._margin(exact), exact + self._margin(exact))

    def accepts(self, value: Fraction, exact: Fraction) -> bool:
        if self.range is not None:
            return self.range[0] <= value <= self.range[1]
        # In whole numbers, since each step in fractions would be reduced to its lowest terms.
        (top, bottom), (above, below) = value.as_integer_ratio(), exact.as_integer_ratio()
        allowed, parts = self._margin(exact).as_integer_ratio()
        return abs(top * below - above * bottom) * parts <= allowed * bottom * below

    @property
    def instruction(self) -> str:
        """Such as "to 2 decimal places". It never shows where a range lies, since that would be the key."""
        if self.decimals == 0:
            return "to the nearest whole number"
        if self.decimals is not None:
            return f"to {self.decimals} decimal place{'s' if self.decimals > 1 else ''}"
        if self.figures is not None:
            return f"to {self.figures} significant figure{'s' if self.figures > 1 else ''}"
        if self.relative:
            return f"to within {number_text(self.relative * 100)}%"
        margin = _rounded_down(self._margin(Fraction(0))) if self.range else self.absolute
        return f"to within {number_text(margin)}" if margin else "exactly"

    def round(self, value: Fraction) -> Fraction:
        """What a student who rounds as asked writes down. A tie goes away from 0."""
        if not value or self.instruction == "exactly":
            return value
        top, bottom = value.as_integer_ratio()
        half, parts = _half_unit(self._places(value)).as_integer_ratio()
        units = (abs(top) * parts // (bottom * half) + 1) // 2
        return Fraction(2 * half * (units if top > 0 else -units), parts)

    def show(self, value: Fraction) -> str:
        """The value rounded as asked, as text: 9 to 2 decimal places is "9.00"."""
        rounded = self.round(value)
        if self.decimals is None and (self.figures is None or not rounded or abs(magnitude(rounded)) > 12):
            return number_text(rounded)
        return with_places(rounded, max(self._places(rounded), 0))

    def _places(self, value: Fraction) -> int:
        """The decimal place to round at; negative for tens, hundreds and so on."""
        if self.decimals is not None:
            return self.decimals
        if self.figures is not None:
            return self.figures - 1 - magnitude(value)
        return -magnitude(self._margin(value))


@lru_cache(maxsize=64)
def _half_unit(places: int) -> Fraction:
    return _TEN**-places / 2


def _rounded_down(margin: Fraction) -> Fraction:
    """To 1, 2 or 5 times a power of ten. The exact width of [0.99·key, 1.01·key] would give the key away."""
    if not margin:
        return margin
    unit = _TEN ** magnitude(margin)
    return max(times * unit for times in (1, 2, 5) if times * unit <= margin)


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit of a value other than 0."""
    top, bottom = abs(value.numerator), value.denominator
    estimate = math.floor(math.log10(top) - math.log10(bottom))
    top *= 10 ** max(-estimate, 0)
    bottom *= 10 ** max(estimate, 0)
    return int(estimate + (top >= 10 * bottom) - (top < bottom))


def number_text(value: Fraction) -> str:
    """ASCII that reads back as the value: a decimal, a short `a/b`, or failing those 20 figures or more."""
    places = decimal_places(value)
    if places is None and max(abs(value.numerator), value.denominator) < 10**12:
        return str(value)
    if value.denominator > 1 and (places is None or places + magnitude(value) > 2 * _KEY_FIGURES):
        places = max(_KEY_FIGURES - 1 - magnitude(value), _KEY_PLACES)
        value = Fraction(round(value * 10**places), 10**places)
    return with_places(value, decimal_places(value) or 0)
