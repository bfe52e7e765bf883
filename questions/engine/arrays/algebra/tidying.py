"""Tidy a shaped formula into what a lecturer would write: numbers in front, no I or 1 to spare, (A + Aᵀ)x."""

from collections.abc import Callable
from functools import reduce
from itertools import combinations
from itertools import product as every_choice
from math import prod

from questions.engine.arrays.tree import (
    SCALAR,
    Node,
    is_a,
    leaves,
    node,
    product,
    size_of,
    spread,
    total,
    transpose,
    with_parts,
)
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    map_children,
    product_of,
    simplify,
    sum_of,
    walk,
)
from questions.engine.expressions.tree import ONE, TWO, minus

_MOST_TERMS = 16  # that a product is multiplied out into, to see whether they cancel


def tidy(formula: Expression) -> Expression:
    """An equal formula of the same size, wherever the given one is defined."""

    def inside(part: Expression) -> Expression:
        if not isinstance(part, Node):
            return map_children(part, inside)
        if not part.operands:
            return ONE if part.operation == "ones" else part
        operands = [tidy(operand) for operand in part.operands]
        if part.operation in _RULES:
            return _without_ones(_RULES[part.operation](*operands))
        return with_parts(part, operands)

    plain = simplify(inside(formula))
    shortest = min(plain, simplify(sum_of(_multiplied_out(plain))), key=_length)
    return spread(_collected(shortest), size_of(formula))


def _length(formula: Expression) -> int:
    return sum(
        4 if isinstance(part, Node) else isinstance(part, Name | Number | Call) for part in walk(formula)
    )


def _without_ones(formula: Expression) -> Expression:
    return ONE if is_a("ones", formula) else map_children(formula, _without_ones)


def _multiplied_out(formula: Expression) -> list[Expression]:
    match formula:
        case Add(terms):
            return [part for term in terms for part in _multiplied_out(term)]
        case Negate(operand):
            return [Negate(term) for term in _multiplied_out(operand)]
        case Divide(above, below) if len(terms := tuple(_multiplied_out(above))) > 1:
            return [Divide(term, below) for term in terms]
        case Multiply(factors):
            # A sum that is also a divisor stays whole, so that it can cancel.
            divisors = {
                part for each in walk(formula) if isinstance(each, Divide) for part in walk(each.denominator)
            }
            sums = [[factor] if factor in divisors else _multiplied_out(factor) for factor in factors]
            if 1 < prod(map(len, sums)) <= _MOST_TERMS:
                chosen = [simplify(Multiply(choice)) for choice in every_choice(*sums)]
                return [part for term in chosen for part in (_multiplied_out(term) if divisors else [term])]
    return [formula]


def split_scale(formula: Expression) -> tuple[Expression, Expression]:
    """A number, and what it multiplies."""
    match formula:
        case Negate(operand):
            scale, rest = split_scale(operand)
            return Negate(scale), rest
        case _ if size_of(formula) == SCALAR:
            return formula, ONE
        case Multiply(factors):
            scales, rests = zip(*map(split_scale, factors), strict=True)
            return product_of(scales), product_of(rest for rest in rests if rest != ONE)
        case Divide(above, below):
            (top, upper), (bottom, lower) = split_scale(above), split_scale(below)
            return Divide(top, bottom), upper if lower == ONE else Divide(upper, lower)
    return ONE, formula


def matrix_factors(formula: Expression) -> list[Expression]:
    """Those of a matrix product, in order."""
    if isinstance(formula, Node) and formula.operation == "product":
        return [factor for operand in formula.operands for factor in matrix_factors(operand)]
    return [formula]


def _product(left: Expression, right: Expression) -> Expression:
    (first, left), (second, right) = split_scale(left), split_scale(right)
    factors = [
        factor for factor in matrix_factors(left) + matrix_factors(right) if not is_a("identity", factor)
    ]
    match factors:
        case [Node(operation="ones", size=(1, _)), Node(size=(_, 1)) as vector]:
            factors = [total(vector)]
        case [Node(operation="diag", operands=(entries,)) as matrix, vector] if (
            size_of(entries) == size_of(vector) != matrix.size
        ):
            factors = [Multiply((entries, vector))]
    return Multiply((first, second, reduce(product, factors or [left])))


def _transpose(formula: Expression) -> Expression:
    scale, rest = split_scale(formula)
    match rest:
        case Node(operation="transpose", operands=(inner,)):
            rest = inner
        case Node(operation="product"):
            rest = tidy(reduce(product, map(transpose, reversed(matrix_factors(rest)))))
        case Node(operation="ones" | "identity" as operation, size=(rows, columns)):
            rest = node(operation, (columns, rows))
        case Node(operation="diag", size=(rows, columns)) if rows == columns:
            pass
        case Add(terms) if any(is_a("transpose", part) for part in walk(rest)) or size_of(rest)[1] != 1:
            flipped = tidy(sum_of(transpose(spread(term, size_of(rest))) for term in terms))
            rest = min(
                flipped,
                transpose(rest),
                key=lambda each: sum(is_a("transpose", part) for part in leaves(each)),
            )
        case _:
            rest = transpose(rest)
    return Multiply((scale, rest))


def _linear(operation: str) -> Callable[[Expression], Expression]:
    def rule(formula: Expression) -> Expression:
        scale, rest = split_scale(formula)
        if operation == "sum" and is_a("softmax", rest) and 1 in size_of(rest):
            return scale
        return Multiply((scale, node(operation, SCALAR, rest)))

    return rule


def _inverse(matrix: Expression) -> Expression:
    scale, rest = split_scale(matrix)
    return Divide(node("inverse", size_of(matrix), spread(rest, size_of(matrix))), scale)


_RULES: dict[str, Callable[..., Expression]] = {
    "product": _product,
    "transpose": _transpose,
    "inverse": _inverse,
    "sum": _linear("sum"),
    "trace": _linear("trace"),
}


def _collected(formula: Expression) -> Expression:
    """With what two terms of a sum have in common taken out, and a positive term first."""
    if not isinstance(formula, Add):
        return map_children(formula, _collected)
    terms = list(map(_collected, formula.terms))
    for (here, first), (there, second) in combinations(enumerate(terms), 2):
        if (joined := _joined(first, second)) is not None:
            terms[here] = joined
            del terms[there]
            return _collected(sum_of(terms))
    return Add(
        tuple(sorted(terms, key=lambda term: isinstance(term, Negate)))
        if isinstance(terms[0], Negate)
        else tuple(terms)
    )


def _joined(first: Expression, second: Expression) -> Expression | None:
    (scale, left), (other, right) = split_scale(first), split_scale(second)
    one, two = matrix_factors(left), matrix_factors(right)
    ratio = simplify(Divide(other, scale))
    if min(len(one), len(two)) < 2 or ratio not in (ONE, Negate(ONE)):
        return None
    if one[-1] == two[-1]:
        inner = Add((reduce(product, one[:-1]), Multiply((ratio, reduce(product, two[:-1])))))
        return tidy(Multiply((scale, product(inner, one[-1]))))
    if one[0] == two[0]:
        inner = Add((reduce(product, one[1:]), Multiply((ratio, reduce(product, two[1:])))))
        return tidy(Multiply((scale, product(one[0], inner))))
    return None


def with_primes(part: Expression) -> Expression:
    """σ′(z) for σ(z) ⊙ (1 − σ(z)), and likewise for tanh and relu. Apply it to each part of a formula."""

    def prime(function: str, argument: Expression) -> Expression:
        return node("slope", size_of(argument), argument, detail=function)

    match part:
        case Add((Number(1), Call("sign", (argument,)))):
            return Multiply((TWO, prime("relu", argument)))
        case Add((Number(1), Negate(Power(Call("tanh", (argument,)), Number(2))))):
            return prime("tanh", argument)
        case Multiply(factors):
            for factor in factors:
                pair = factor, minus(ONE, factor)
                if isinstance(factor, Call) and factor.function == "sigmoid" and pair[1] in factors:
                    others = [each for each in factors if each not in pair]
                    return product_of([*others, prime("sigmoid", factor.arguments[0])])
    return part
