"""Read sums, products, powers and brackets.

This is recursive descent, not a generated parser, because the reading depends on context (which `|` closes,
how far `ln w` and `Σ` reach, what follows a divisor) and because each refusal needs its own wording.
"""

import math
import unicodedata
from abc import ABC, abstractmethod
from fractions import Fraction

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.grammar.cursor import Cursor
from questions.engine.expressions.syntax.spelling.digits import read_numeral
from questions.engine.expressions.tree import (
    ONE,
    Add,
    Aggregate,
    Constant,
    Divide,
    E,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    Power,
    indicated,
    names,
    product_of,
)

LETTERS = frozenset({"name", "prediction", "constant", "function", "L", "diff"})
_STARTS_FACTOR = LETTERS | {"number", "vulgar", "open", "Σ", "frac", "d/d", "d"}
_ENDS_TERM = frozenset({"+", "-", "close", "end"})
_TEN = Number(Fraction(10))
_LONGEST_WRITTEN_OUT = 30  # a power of ten beyond this stays a power


def _is_enormous(exponent: Expression) -> bool:
    """Whether the exponent is a tower of numbers, such as 9^9^9, that no arithmetic can raise anything to."""
    return isinstance(exponent, Power) and _digits(exponent) > 18


def _digits(tower: Expression) -> float:
    match tower:
        case Number(value) if value >= 1:
            return math.log10(math.floor(value))
        case Power(base, exponent):
            return _digits(base) * math.pow(10, min(_digits(exponent), 100))
    return math.nan


class OperatorParser(Cursor, ABC):
    within_bars = False

    @abstractmethod
    def construct(self) -> Expression:
        """A function, sum, fraction or derivative."""

    @abstractmethod
    def bracket(self) -> Expression: ...

    @abstractmethod
    def method(self, owner: Expression) -> Expression:
        """Such as the `.exp()` of `z.exp()`."""

    def terms(self) -> Expression:
        terms = [self.term()]
        while self.token.kind in ("+", "-"):
            terms.append(Negate(self.term()) if self.take().kind == "-" else self.term())
        return Add(tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self, *, under_sum: bool = False) -> Expression:
        """A signed product, read left to right."""
        negations = self.signs()
        first = self.power()
        if self.token.kind in _ENDS_TERM:
            return self.negated(first, negations) if negations else first
        finished: list[Expression] = []
        below: list[Expression] = []
        above = [first]
        while True:
            kind = self.token.kind
            operator = kind in ("*", "/")
            if not (operator or self.starts_factor()):
                break
            if under_sum and (self.following if operator else self.token).kind == "Σ":
                break
            if kind == "/":
                below.append(self._divisor())
                continue
            if below:
                finished.append(Divide(product_of(above), product_of(below)))
                above, below = [], []
            if self.token.value == "@":
                self.take()
                above = [self.dot(product_of(above), self.signed_power())]
            elif operator:
                self.take()
                above.append(self.signed_power())
            else:
                self._join(above)
        finished += [Divide(product_of(above), product_of(below))] if below else above
        return self.negated(product_of(finished), negations)

    def _join(self, factors: list[Expression]) -> None:
        """Add the factor that follows with no sign between."""
        self._refuse_unclear_number()
        before, token = self.previous, self.token
        factor = self.power()
        match factors[-1:], factor:
            case [Number(1)], Piecewise() if before.kind == "number" and indicated(factor):
                factors.pop()
            case _ if self.scope.author:
                pass
            case [Number(whole)], Divide(Number(above), Number(below)) if (
                token.kind == "frac" and before.kind == "number" and whole.denominator == 1 and above < below
            ):
                typed = self.show(before.start, self.previous.end)
                raise InputError(f"{typed} has two readings. Write `+` or `*` before the fraction.")
            case [Name(name)], Number() if token.value == "[" and before.end == token.start:
                typed = self.show(before.start, self.previous.end)
                raise InputError(
                    f"{typed} picks an entry, but `{name}` is one number. To multiply, write `*`."
                )
        factors.append(factor)

    def dot(self, left: Expression, right: Expression) -> Expression:
        """The product of two numbers, or the sum of the products of two columns."""
        product = Multiply((left, right))
        columns = all(names(side).intersection(self.scope.columns) for side in (left, right))
        return Aggregate("sum", product) if columns else product

    def starts_factor(self) -> bool:
        kind = self.token.kind
        return kind in _STARTS_FACTOR or (kind == "|" and not self.within_bars)

    def signs(self) -> int:
        """Step over any signs, and count the negations: at most two, so that no tree gets deep."""
        minuses = 0
        while self.token.kind in ("+", "-"):
            minuses += self.take().kind == "-"
        return minuses and 2 - minuses % 2

    @staticmethod
    def negated(value: Expression, times: int) -> Expression:
        for _ in range(times):
            value = Negate(value)
        return value

    def signed_power(self) -> Expression:
        negations = self.signs()
        return self.negated(self.power(), negations) if negations else self.power()

    def power(self) -> Expression:
        start = self.token.start
        base = self.atom()
        while self.token.kind == "method":
            base = self.method(base)
        if self.token.kind != "^":
            return base
        self.take()
        bracketed = self.token.kind in ("open", "|")
        self.nesting -= bracketed  # `e^(…)` is one level, which its bracket counts
        self.descend()
        exponent = self.signed_power()
        self.nesting -= not bracketed
        if base is E and self._letter_follows_exponent():
            raise self.two_readings(start, "Put the whole exponent in brackets, as in `e^(2x)` or `e^(2)x`.")
        if _is_enormous(exponent):
            raise InputError(f"The power in {self.show(start, self.previous.end)} is too large to work with.")
        return Power(base, exponent)

    def atom(self) -> Expression:
        kind = self.token.kind
        if kind == "name":
            return Name(self.take().value)
        if kind == "number":
            return self._number()
        if kind in ("open", "|"):
            return self.bracket()
        if kind == "constant":
            return E if self.take().value == "e" else Constant("pi")
        if kind == "vulgar":
            above, below = unicodedata.normalize("NFKC", self.take().value).split("⁄")
            return Divide(Number(Fraction(above)), Number(Fraction(below)))
        self.descend()
        value = self.construct()
        self.nesting -= 1
        return value

    def _number(self) -> Expression:
        token = self.token
        digits, _, exponent = token.value.lower().partition("e")
        value = read_numeral(digits)
        if exponent[:1] in ("+", "-") and not self.scope.author and digits != "1":
            letter = token.value[len(digits)]
            if letter in self.scope.declared or "e" in self.scope.declared:
                raise self.two_readings(
                    token.start, f"Write `*{letter}` for the letter, or `*10^` for a power of ten."
                )
        self.take()
        if not exponent:
            return Number(value)
        size = Number(Fraction(abs(int(exponent))))
        if size.value <= _LONGEST_WRITTEN_OUT:
            return Number(value * _TEN.value ** int(exponent))
        scale = Power(_TEN, Negate(size) if exponent[0] == "-" else size)
        return scale if value == ONE.value else Multiply((Number(value), scale))

    def _divisor(self) -> Expression:
        start = self.previous.start
        self.take()
        divisor = self.signed_power()
        if self._could_be_divisor():
            raise self.two_readings(
                start, "Use brackets to show what is divided by, as in `1/(2x)` or `(1/2)x`."
            )
        return divisor

    def _could_be_divisor(self) -> bool:
        letter = self.token.kind in LETTERS and self.token.value not in ("sum", "mean")
        return letter or (self.token.kind == "|" and not self.within_bars)

    def _letter_follows_exponent(self) -> bool:
        if self.token.kind not in LETTERS or self.previous.kind in ("close", "|"):
            return False
        # Nobody means e^(x sin x) by `e^x sin(x)`.
        return not (self.after_space and self.starts_function())

    def starts_function(self) -> bool:
        token = self.token
        return token.kind == "function" or (
            token.kind == "constant" and token.value == "e" and self.following.kind == "^"
        )

    def _refuse_unclear_number(self) -> None:
        """`2 3`, `2½` and `x.5` may each be a slip or a product."""
        token, before = self.token, self.previous
        if token.kind not in ("number", "vulgar"):
            return
        if before.kind in ("number", "vulgar") or (token.value[0] == "." and not self.after_space):
            shown = self.show(before.start, token.end)
            raise InputError(f"An operator is missing in {shown}. To multiply, write `*`.")
