"""Which parameters a student can read off the page."""

import re
from collections.abc import Collection, Iterable

from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    children,
    name_to_latex,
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


def kept_as_letters(parameters: Iterable[str], prompt: str) -> frozenset[str]:
    """The parameters that the prompt introduces by name, as in `$x = {{ x }}$`."""

    def introduced(name: str) -> bool:
        written = "|".join(
            map(re.escape, {name, name_to_latex(name), re.sub("[{}]", "", name_to_latex(name))})
        )
        return bool(re.search(rf"(?<![\w\\])(?:{written})\$?\s*=\s*\$?\{{\{{\s*{name}\s*\}}\}}", prompt))

    return frozenset(filter(introduced, parameters))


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
