"""Formulas as exact polynomials, or quotients of them, and back."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    children,
    map_children,
    names,
    number,
    product_of,
    simplify,
    sum_of,
)
from questions.engine.expressions.syntax.spelling.digits import decimal_places

Polynomial = Any  # flint's fmpq_mpoly
Quotient = tuple[Polynomial, Polynomial]  # in its lowest terms

_MOST_DEGREE = 40
_MOST_TERMS = 400
_MOST_PLACES = 6
NOT_A_POLYNOMIAL = "This is not a polynomial, so it can't be multiplied out."


def ring_of(expression: Expression, leading: Sequence[str] = ()) -> Any:
    used = names(expression)
    first = [name for name in leading if name in used]
    return fmpq_mpoly_ctx.get((*first, *sorted(used - set(first))), "lex")


def _is_algebraic(node: Expression) -> bool:
    if isinstance(node, Power):
        power = node.exponent
        return isinstance(power, Number) and power.value.denominator == 1 and 0 < power.value <= _MOST_DEGREE
    return isinstance(node, Number | Name | Add | Negate | Multiply | Divide)


def with_atoms(expression: Expression, atoms: dict[Expression, str]) -> Expression:
    """With a name, kept in `atoms`, for each part such as ln(w) that no polynomial can hold."""
    if _is_algebraic(expression):
        return map_children(expression, lambda child: with_atoms(child, atoms))
    return Name(atoms.setdefault(expression, f"~{len(atoms)}"))


def quotient(node: Expression, ring: Any) -> Quotient:
    """Raises ValueError for what isn't one, or is too large."""
    if not _is_algebraic(node):
        raise ValueError(NOT_A_POLYNOMIAL)
    parts, one = [quotient(child, ring) for child in children(node)], ring.constant(1)
    match node:
        case Number(value):
            return ring.constant(fmpq(value.numerator, value.denominator)), one
        case Name(name):
            return ring.gen(ring.variable_to_index(name)), one
        case Add():
            return reduce(_plus, parts)
        case Negate():
            return -parts[0][0], parts[0][1]
        case Divide():
            parts[1] = parts[1][::-1]
        case Power(_, Number(value)):
            parts = parts[:1] * value.numerator
    return reduce(_times, parts)


def polynomial(node: Expression, ring: Any) -> Polynomial:
    above, below = quotient(node, ring)
    if not below.is_constant():
        raise ValueError(NOT_A_POLYNOMIAL)
    return above


def lowest_terms(above: Polynomial, below: Polynomial) -> Quotient:
    if below == 0:
        raise ValueError("This divides by 0.")
    common = below if below.is_constant() else above.gcd(below) * below.leading_coefficient()
    return above / common, below / common


def _plus(left: Quotient, right: Quotient) -> Quotient:
    above = _product(left[0], right[1]) + _product(right[0], left[1])
    return lowest_terms(above, _product(left[1], right[1]))


def _times(left: Quotient, right: Quotient) -> Quotient:
    return lowest_terms(_product(left[0], right[0]), _product(left[1], right[1]))


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    product = left * right
    if len(product) > _MOST_TERMS or product.total_degree() > 2 * _MOST_DEGREE:
        raise ValueError("This has too many terms to multiply out.")
    return product


def written(found: Polynomial) -> Expression:
    letters = [Name(name) for name in found.context().names()]
    terms = []
    for powers, coefficient in found.terms():
        value = Fraction(int(coefficient.p), int(coefficient.q))
        places = decimal_places(value)
        factors = [
            Power(letter, Number(Fraction(int(power)))) for letter, power in zip(letters, powers, strict=True)
        ]
        terms.append(
            product_of([number(value, decimal=places is not None and places <= _MOST_PLACES), *factors])
        )
    return simplify(sum_of(terms))


def factored(above: Polynomial, below: Polynomial) -> Expression:
    """As a product of factors with whole coefficients, over another."""
    (top, upper), (bottom, lower) = above.factor(), below.factor()
    scale = top / bottom
    powers = [*upper, *((factor, -power) for factor, power in lower)]
    powers.sort(key=lambda each: len(each[0]))
    factors = (Power(written(factor), Number(Fraction(power))) for factor, power in powers)
    return simplify(product_of([number(Fraction(int(scale.p), int(scale.q)), decimal=False), *factors]))
