"""Derive a gradient rule by rule, as on a board."""

from collections.abc import Callable
from dataclasses import dataclass

from questions.engine.expressions.derivatives import Rules, differentiate
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.printing.latex import to_latex
from questions.engine.expressions.simplifying import simplify
from questions.engine.expressions.tree import (
    Add,
    Call,
    Derivative,
    Expression,
    Multiply,
    Name,
    Negate,
    Power,
    children,
    contains,
    map_children,
    names,
    substitute,
)

Latex = Callable[[Expression], str]
CONSTANT_FACTOR = "a constant factor stays"


@dataclass(frozen=True, slots=True)
class DerivativeStep:
    rule: str  # Markdown with $maths$: "the power rule with the chain rule"
    latex: str  # what the derivative equals once the rule is used
    expression: Expression


def derivative_steps(
    expression: Expression, name: str, latex: Latex = to_latex, *, for_reading: bool = False
) -> tuple[DerivativeStep, ...]:
    """Each line uses one more rule on every derivative that is left. The last is what `differentiate` gives.

    `for_reading` spells each rule out, and gives a constant factor no line of its own.
    """
    rules = Rules(name, lambda part: Derivative(part, name), lambda part: Derivative(part, name))
    steps: list[DerivativeStep] = []
    used: list[str] = []

    def advance(node: Expression) -> Expression:
        if not isinstance(node, Derivative):
            return map_children(node, advance)
        is_power = for_reading and _is_power(node.body, name)
        if is_power or (_is_linear(node.body, name) and name in names(node.body)):
            slope = differentiate(node.body, name)
            before, after = latex(node.body), latex(slope)
            rule = "by the power rule, " if is_power and "by the power" not in "".join(used) else ""
            used.append(f"{rule}the derivative of ${before}$ is ${after}$")
            return slope
        rewrite = rules.apply(node.body)
        if for_reading and rewrite.rule == CONSTANT_FACTOR:
            return advance(rewrite.result)
        used.append(_spelt_out(rewrite.rule, node.body) if for_reading else rewrite.rule)
        return rewrite.result

    line: Expression = Derivative(expression, name)
    while contains(line, Derivative):
        line = _tidy(advance(line))
        steps.append(DerivativeStep("; ".join(dict.fromkeys(used)), latex(line), line))
        used.clear()
    gradient = differentiate(expression, name)
    last = latex(gradient)
    if steps[-1].latex != last:
        steps.append(DerivativeStep("tidy up", last, gradient))
    return tuple(steps)


def _spelt_out(rule: str, body: Expression) -> str:
    chain = ", and the chain rule multiplies by the derivative of what is inside" if "chain" in rule else ""
    if rule.startswith("the power rule"):
        return f"the power rule brings the power down and lowers it by 1{chain}"
    if isinstance(body, Call) and body.function in FUNCTIONS.keys() - {"relu"}:
        outer = Call(body.function, (Name("u"),))
        return f"the derivative of ${to_latex(outer)}$ is ${to_latex(differentiate(outer, 'u'))}${chain}"
    return rule


def _tidy(node: Expression) -> Expression:
    """Tidy around the derivatives that are left, but keep what they hold as the question wrote it."""
    held: dict[str, Expression] = {}

    def hide(part: Expression) -> Expression:
        if not isinstance(part, Derivative):
            return map_children(part, hide)
        held[f"#{len(held)}"] = part
        return Name(f"#{len(held) - 1}")

    return substitute(simplify(hide(node)), held)


def _is_power(term: Expression, name: str) -> bool:
    """Whether it is a constant times a power of the name, as 3w⁴ is."""
    if isinstance(term, Negate | Multiply):
        varying = [child for child in children(term) if name in names(child)]
        return len(varying) == 1 and _is_power(varying[0], name)
    return isinstance(term, Power) and term.base == Name(name) and name not in names(term.exponent)


def _is_linear(node: Expression, name: str) -> bool:
    """Whether the slope can be read off at sight, as that of wx + b − y can."""
    if isinstance(node, Name) or name not in names(node):
        return True
    if isinstance(node, Multiply):
        return node.factors.count(Name(name)) == 1 == sum(name in names(factor) for factor in node.factors)
    return isinstance(node, Add | Negate) and all(_is_linear(child, name) for child in children(node))
