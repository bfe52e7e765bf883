"""Which parameters a student can read off the page."""

from collections.abc import Collection

from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    children,
    names,
)


def stated(formula: Expression, parameters: Collection[str]) -> frozenset[str]:
    """The parameters that still show once their numbers are put in and the arithmetic is done.

    `a` and `c` do in a(w − c)², but neither does in w² − 2ac·w, where `c` may well be the answer.
    """
    if names(formula) <= set(parameters):
        return _alone(formula)
    inside = children(formula)
    if isinstance(formula, Add | Multiply):
        numbers = [
            part for part in inside if names(part) <= set(parameters) and not _only_divides(part, formula)
        ]
        if len(numbers) > 1:
            inside = tuple(part for part in inside if part not in numbers)
    return frozenset().union(*(stated(part, parameters) for part in inside))


def _only_divides(part: Expression, whole: Expression) -> bool:
    """The ½ of ½·a·w²."""
    match part, whole:
        case Divide(Number(above), Number()), Multiply():
            return above == 1
    return False


def _alone(number: Expression) -> frozenset[str]:
    match number:
        case Name(name):
            return frozenset({name})
        case Negate(operand) | Divide(operand, Number()):
            return _alone(operand)
    return frozenset()
