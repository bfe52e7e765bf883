"""Where an expression has kinks, what a loss predicts, and what its sums are once the data is filled in."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations

from questions.engine.expressions.tree import (
    ONE,
    ROW_COUNT,
    TWO,
    ZERO,
    Add,
    Aggregate,
    Call,
    Compare,
    Divide,
    Expression,
    Logic,
    Multiply,
    Name,
    Negate,
    Piecewise,
    Power,
    indicator,
    map_children,
    minus,
    names,
    product_of,
    substitute,
    sum_of,
    walk,
)

TARGET = Name("y")


def kinks(expression: Expression, cases: bool = True) -> tuple[Expression, ...]:
    """Expressions that are 0 at this one's corners and jumps. One from a sum has a value for each row.

    Without `cases`, the joints of a piecewise value are left out, since it says itself what holds there.
    """
    found: list[Expression] = []
    for node in walk(expression):
        match node:
            case Call("abs" | "relu" | "sign", (argument,)):
                found.append(argument)
            case Call("max" | "min", arguments):
                found += [minus(first, second) for first, second in combinations(arguments, 2)]
            case Compare(_, left, right) if cases:
                found.append(left if right == ZERO else minus(left, right))
    return tuple(dict.fromkeys(found))


def smoothed(expression: Expression, width: Expression) -> Expression:
    """With each corner rounded off over about `width`."""

    def size(value: Expression) -> Expression:
        return Call("sqrt", (Add((Power(value, TWO), Power(width, TWO))),))

    def extreme(function: str, first: Expression, second: Expression) -> Expression:
        gap = size(minus(first, second))
        return Divide(Add((first, second, gap if function == "max" else Negate(gap))), TWO)

    def share(condition: Expression) -> Expression:
        """Nearly 1 where it holds, and nearly 0 elsewhere."""
        match condition:
            case Compare("<" | "<=" | ">" | ">=" as sign, left, right):
                lead = Add((left, Negate(right)) if ">" in sign else (right, Negate(left)))
                return Divide(Add((ONE, Divide(lead, size(lead)))), TWO)
            case Logic("and", operands):
                return Multiply(tuple(map(share, operands)))
            case Logic(_, operands):
                none = product_of(minus(ONE, share(each)) for each in operands)
                return none if condition.operator == "not" else minus(ONE, none)
        return indicator(condition)

    match node := map_children(expression, lambda child: smoothed(child, width)):
        case Piecewise() if (blend := node.otherwise) is not None:
            for condition, value in reversed(node.cases):
                blend = Add((blend, Multiply((share(condition), minus(value, blend)))))
            return blend
        case Call("abs", (argument,)):
            return size(argument)
        case Call("relu", (argument,)):
            return extreme("max", argument, ZERO)
        case Call("max" | "min" as function, arguments):
            return reduce(partial(extreme, function), arguments)
    return node


def prediction_in(
    loss: Expression, weights: Collection[str], target: Expression = TARGET
) -> Expression | None:
    """What ŷ stands for: the one thing that the loss compares with y, as in (wx − y)² or y ln p."""
    found: set[Expression] = set()
    for node in walk(loss):
        match node:
            case Add(terms) if Negate(target) in terms:
                found.add(sum_of(term for term in terms if term != Negate(target)))
            case Add((first, *rest)) if first == target and all(isinstance(term, Negate) for term in rest):
                found.add(sum_of(term.operand for term in rest if isinstance(term, Negate)))
            case Multiply((first, Call("ln", (argument,)))) if first == target:
                found.add(argument)
    found = {candidate for candidate in found if names(candidate)}
    return found.pop() if len(found) == 1 and TARGET.name not in weights else None


def write_out(expression: Expression, data: Mapping[str, Sequence[Expression | Fraction]]) -> Expression:
    """Write each sum and mean row by row, with the data's values and the number of rows in place."""
    rows = len(next(iter(data.values())))

    def expand(node: Expression) -> Expression:
        node = map_children(node, expand)
        if not isinstance(node, Aggregate):
            return node
        return node.written_out(
            substitute(node.body, {name: data[name][row] for name in data}) for row in range(rows)
        )

    return substitute(expand(expression), {ROW_COUNT: rows})
