"""Bring a number that every term shares to the front: Xᵀ(p − y)/n for Xᵀ(p/n − y/n)."""

from questions.engine.arrays.algebra.tidying import split_scale
from questions.engine.arrays.tree import SCALAR, Node, rewritten, size_of, with_parts
from questions.engine.expressions import Add, Divide, Expression, Multiply, Negate, product_of, simplify
from questions.engine.expressions.tree import ONE


def with_scale_in_front(formula: Expression) -> Expression:
    return rewritten(formula, _number_in_front)


def _number_in_front(part: Expression) -> Expression:
    match part:
        case Add(terms) if SCALAR not in map(size_of, terms):
            scales, rests = zip(*map(split_scale, terms), strict=True)
            signs = [simplify(Divide(scale, scales[0])) for scale in scales]
            if all(sign in (ONE, simplify(Negate(ONE))) for sign in signs):
                signed = (
                    rest if sign == ONE else Negate(rest) for sign, rest in zip(signs, rests, strict=True)
                )
                return _scaled(scales[0], Add(tuple(signed)), part)
        case Node(operation="product" | "diag" | "sum", operands=operands):
            scales, rests = zip(*map(split_scale, operands), strict=True)
            if SCALAR not in map(size_of, rests):
                return _scaled(product_of(scales), with_parts(part, rests), part)
    return part


def _scaled(scale: Expression, rest: Expression, whole: Expression) -> Expression:
    scale = simplify(scale)
    if scale in (ONE, simplify(Negate(ONE))):
        return whole
    return Negate(Multiply((scale.operand, rest))) if isinstance(scale, Negate) else Multiply((scale, rest))
