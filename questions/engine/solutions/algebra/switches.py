"""The derivative of relu, max and min as a teacher writes it: a switch, and not (1 + sign z)/2."""

from collections.abc import Callable

from questions.engine.expressions import Add, Call, Expression, Multiply, map_children, simplify
from questions.engine.expressions.tree import ONE, TWO

EXPLANATION = r"Here $\mathbf{1}[z > 0]$ is 1 when $z$ is positive, and 0 when it is negative."


def with_switches(formula: Expression, switch: Callable[[Expression], Expression]) -> Expression:
    """With `switch(z)` wherever the formula has 1 for a positive z and 0 for a negative one."""

    def replaced(node: Expression) -> Expression:
        match node:
            case Add((first, Call("sign", (argument,)))) if first == ONE:
                return Multiply((TWO, switch(argument)))
        return map_children(node, replaced)

    changed = replaced(formula)
    return formula if changed == formula else simplify(changed)
