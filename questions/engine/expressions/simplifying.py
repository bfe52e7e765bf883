"""Tidy an expression as a teacher would: no 1·x, + 0 or + −3, like terms together, nothing multiplied out."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from questions.engine.expressions.syntax.spelling.digits import decimal_places
from questions.engine.expressions.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Aggregate,
    Call,
    Divide,
    E,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    Power,
    map_children,
    product_of,
    sum_of,
)

_MAX_FOLDED_BITS = 64  # a larger power of a number stays a power: 10^1000
_KNOWN_VALUES: dict[tuple[str, Expression], Expression] = {
    ("exp", ZERO): ONE,
    ("ln", ONE): ZERO,
    ("ln", E): ONE,
    ("sqrt", ONE): ONE,
    ("sqrt", ZERO): ZERO,
}


@dataclass(slots=True)
class _Product:
    """A coefficient times whole powers, in the order first met."""

    coefficient: Fraction = Fraction(1)
    powers: dict[Expression, int] = field(default_factory=dict)
    decimal: bool = False  # 0.5 stays a decimal, and 1/2 a fraction

    def include(self, factor: Expression, times: int = 1) -> _Product:
        match factor:
            case Number(value) if value or times > 0:
                power = value if times == 1 else value**times
                self.coefficient = power if self.coefficient == 1 else self.coefficient * power
                self.decimal |= value.denominator > 1 and decimal_places(value) is not None
            case Negate(operand):
                self.coefficient = -self.coefficient
                self.include(operand, times)
            case Multiply(factors):
                for part in factors:
                    self.include(part, times)
            case Divide(numerator, denominator):
                self.include(numerator, times).include(denominator, -times)
            case Power(base, Number(value)) if value.denominator == 1:
                self.powers[base] = self.powers.get(base, 0) + times * value.numerator
            case _:
                self.powers[factor] = self.powers.get(factor, 0) + times
        return self

    def expression(self) -> Expression:
        if not self.coefficient and ZERO not in self.powers:
            return ZERO
        above = [_raised(base, times) for base, times in self.powers.items() if times > 0]
        below = [_raised(base, -times) for base, times in self.powers.items() if times < 0]
        signed, bottom = self.coefficient.as_integer_ratio()
        if self.decimal and decimal_places(self.coefficient) is not None:
            top, bottom = [Number(abs(self.coefficient))] if abs(signed) != bottom else [], 1
        else:
            top = [Number(Fraction(abs(signed)))] if abs(signed) != 1 else []
        if bottom != 1 and not below:
            result = product_of([Divide(product_of(top), Number(Fraction(bottom))), *above])
        else:
            result = product_of([*top, *above])
            if below:
                result = Divide(
                    result, product_of(below if bottom == 1 else [Number(Fraction(bottom)), *below])
                )
        return Negate(result) if signed < 0 else result


def simplify(expression: Expression) -> Expression:
    """An equal expression, wherever the given one is defined."""
    node = map_children(expression, simplify)
    match node:
        case Name():
            return node
        case Number(value) if value.denominator == 1 and value.numerator >= 0:
            return node
        case Number() | Negate() | Multiply() | Divide():
            return _Product().include(node).expression()
        case Add(terms):
            return _sum(terms)
        case Power(base, exponent):
            return _power(base, exponent)
        case Call(function, (argument,)):
            return _KNOWN_VALUES.get((function, argument), node)
        case Aggregate():
            return _aggregate(node)
        case Piecewise(_, values) if node.otherwise is not None and len(set(values)) == 1:
            return values[0]
    return node


def number(value: Fraction, *, decimal: bool = True) -> Expression:
    """A value in the shape that typing it would give."""
    return _Product(value, decimal=decimal).expression()


def _raised(base: Expression, times: int) -> Expression:
    return base if times == 1 else Power(base, Number(Fraction(times)))


def _sum(terms: tuple[Expression, ...]) -> Expression:
    alike: dict[frozenset[tuple[Expression, int]], _Product] = {}
    for term in terms:
        for part in term.terms if isinstance(term, Add) else (term,):
            product = _Product().include(part)
            first = alike.setdefault(frozenset(product.powers.items()), product)
            if first is not product:
                first.coefficient += product.coefficient
                first.decimal |= product.decimal
    return sum_of(term for product in alike.values() if (term := product.expression()) != ZERO)


def _power(base: Expression, exponent: Expression) -> Expression:
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent == TWO and isinstance(base, Name | Add):  # the commonest by far, and tidy as it is
        return Power(base, exponent)
    order = _Product().include(exponent)
    if order.powers or order.coefficient.denominator != 1:
        return Power(base, exponent)
    times = order.coefficient.numerator
    inner = _Product().include(base)
    size = max(abs(inner.coefficient.numerator), inner.coefficient.denominator).bit_length() - 1
    if inner.powers and (len(inner.powers) > 1 or size) and abs(times) != 1:
        return _Product(powers={base: times}).expression()
    if size * abs(times) > _MAX_FOLDED_BITS or (not inner.coefficient and times < 0):
        return Power(base, exponent)
    powers = {factor: count * times for factor, count in inner.powers.items()}
    return _Product(inner.coefficient**times, powers, inner.decimal).expression()


def _aggregate(node: Aggregate) -> Expression:
    inner = _Product().include(node.body)
    if not inner.powers and node.kind == "mean":
        return node.body
    rest = Aggregate(node.kind, _Product(powers=inner.powers).expression())
    return _Product(inner.coefficient, {rest: 1}, inner.decimal).expression()
