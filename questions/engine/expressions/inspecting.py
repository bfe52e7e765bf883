"""Where an expression has kinks, and what its sums are once the data is filled in."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations

from questions.engine.expressions.tree import (
    ROW_COUNT,
    Add,
    Aggregate,
    Call,
    Divide,
    Expression,
    Negate,
    Number,
    map_children,
    substitute,
    sum_of,
    walk,
)


def kinks(expression: Expression) -> tuple[Expression, ...]:
    """Expressions that are 0 at this one's corners and jumps. One from a sum has a value for each row."""
    found: list[Expression] = []
    for node in walk(expression):
        match node:
            case Call("abs" | "relu" | "sign", (argument,)):
                found.append(argument)
            case Call("max" | "min", arguments):
                found += [Add((first, Negate(second))) for first, second in combinations(arguments, 2)]
    return tuple(dict.fromkeys(found))


def write_out(expression: Expression, data: Mapping[str, Sequence[Expression | Fraction]]) -> Expression:
    """Write each sum and mean row by row, with the data's values and the number of rows in place."""
    rows = len(next(iter(data.values())))

    def expand(node: Expression) -> Expression:
        node = map_children(node, expand)
        if not isinstance(node, Aggregate):
            return node
        total = sum_of(substitute(node.body, {name: data[name][row] for name in data}) for row in range(rows))
        return Divide(total, Number(Fraction(rows))) if node.kind == "mean" else total

    return substitute(expand(expression), {ROW_COUNT: rows})
