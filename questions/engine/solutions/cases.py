"""Which case of a piecewise value holds at a point, and why."""

from questions.engine.arithmetic.numerals import for_display
from questions.engine.expressions import (
    Compare,
    Expression,
    Number,
    Piecewise,
    map_children,
    names,
    substitute,
    to_latex,
    walk,
)
from questions.engine.expressions.syntax.wording import listed
from questions.engine.sheets.notation.notation import equals
from questions.engine.solutions.arithmetic import Values, known_values, tidied, value_of

OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MOST_REASONS = 4


def at_cases(formula: Expression, values: Values) -> tuple[Expression, str]:
    """The formula with each case that the values decide put in, and a sentence that gives the reasons, or ""."""
    known = known_values(values)
    reasons: list[str] = []

    def chosen(node: Expression) -> Expression:
        if not isinstance(node, Piecewise):
            return map_children(node, chosen)
        for condition, value in node.cases:
            filled = substitute(condition, known)
            if names(filled):
                return node
            reasons.extend(_true_form(each) for each in walk(filled) if isinstance(each, Compare))
            if value_of(filled):
                return chosen(value)
        return chosen(node.otherwise) if node.otherwise else node

    found, shown = chosen(formula), [f"${reason}$" for reason in dict.fromkeys(reasons)]
    if len(shown) > MOST_REASONS:
        return found, "Take the case that holds in each row:"
    return found, f"Here {listed(shown)}, which picks the case:" if shown else ""


def _true_form(test: Compare) -> str:
    """Such as `|2 − 5| = 3 > 1`."""
    left, right = value_of(test.left), value_of(test.right)
    if left is None or right is None:
        return to_latex(test)
    sign = test.operator if value_of(test) else OPPOSITES[test.operator]
    compared = to_latex(Compare(sign, Number(for_display(left)), Number(for_display(right))))
    working, (relation, result) = to_latex(tidied(test.left)), equals(left).split(" ", 1)
    return compared if working == result else f"{working} {relation} {compared}"
