"""The rules of differentiation. One table gives both the gradient and its worked steps."""

from collections.abc import Callable
from dataclasses import dataclass

from questions.engine.expressions.functions import FUNCTIONS, call, step
from questions.engine.expressions.simplifying import simplify
from questions.engine.expressions.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Aggregate,
    Call,
    Derivative,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Piecewise,
    Power,
    map_children,
    minus,
    names,
    product_of,
    sum_of,
    walk,
)

Slope = Callable[[Expression], Expression]


@dataclass(frozen=True, slots=True)
class Rewrite:
    rule: str  # in a teacher's words
    result: Expression


@dataclass(frozen=True, slots=True)
class Rules:
    """Differentiation by one name. `of` gives the derivative of a part, and `inner` a chain factor."""

    name: str
    of: Slope
    inner: Slope

    def apply(self, expression: Expression) -> Rewrite:
        """Use the one rule that fits the outermost operation."""
        if not self._varies(expression):
            return Rewrite("a constant has derivative 0", ZERO)
        match expression:
            case Name():
                return Rewrite("a letter's derivative by itself is 1", ONE)
            case Add(terms):
                return Rewrite("differentiate term by term", sum_of(map(self._term, terms)))
            case Negate():
                return Rewrite("a constant factor stays", self._term(expression))
            case Multiply(factors):
                return self._product(factors)
            case Divide(numerator, denominator):
                return self._quotient(numerator, denominator)
            case Power(base, exponent):
                return self._power(base, exponent)
            case Call("max" | "min" as function, arguments):
                return self._extreme(function, arguments)
            case Call(function, (argument,)):
                return self._chain(
                    f"the derivative of {function}", FUNCTIONS[function].slope(argument), argument
                )
            case Aggregate(kind, body):
                return Rewrite(f"differentiate inside the {kind}", Aggregate(kind, self.of(body)))
            case Piecewise(conditions, values):
                return Rewrite("differentiate each case", Piecewise(conditions, tuple(map(self.of, values))))
            case Derivative():
                return self.apply(work_out(expression))
        raise ValueError("A condition has no derivative.")

    def _varies(self, expression: Expression) -> bool:
        return self.name in names(expression)

    def _term(self, term: Expression) -> Expression:
        return Negate(self.of(term.operand)) if isinstance(term, Negate) else self.of(term)

    def _product(self, factors: tuple[Expression, ...]) -> Rewrite:
        terms = [
            product_of((*factors[:place], self.of(factor), *factors[place + 1 :]))
            for place, factor in enumerate(factors)
            if self._varies(factor)
        ]
        return Rewrite("the product rule" if len(terms) > 1 else "a constant factor stays", sum_of(terms))

    def _quotient(self, above: Expression, below: Expression) -> Rewrite:
        if not self._varies(below):
            return Rewrite("a constant factor stays", Multiply((Divide(ONE, below), self.of(above))))
        if not self._varies(above):
            return self._chain("the reciprocal rule", Negate(Divide(above, Power(below, TWO))), below)
        difference = minus(Multiply((self.of(above), below)), Multiply((above, self.of(below))))
        return Rewrite("the quotient rule", Divide(difference, Power(below, TWO)))

    def _power(self, base: Expression, exponent: Expression) -> Rewrite:
        power = Power(base, exponent)
        if not self._varies(exponent):
            lowered = simplify(minus(exponent, ONE))
            outer = Multiply((exponent, base if lowered == ONE else Power(base, lowered)))
            return self._chain("the power rule", outer, base)
        if not self._varies(base):
            return self._chain("the exponential rule", Multiply((power, call("ln", base))), exponent)
        logarithm = Multiply((exponent, call("ln", base)))
        return Rewrite("write the power as an exponential", Multiply((power, self.of(logarithm))))

    def _extreme(self, function: str, arguments: tuple[Expression, ...]) -> Rewrite:
        half = len(arguments) // 2
        first, second = (
            Call(function, run) if len(run) > 1 else run[0] for run in (arguments[:half], arguments[half:])
        )
        terms = []
        for chosen, other in ((first, second), (second, first)):
            lead = Add((chosen, Negate(other)) if function == "max" else (other, Negate(chosen)))
            terms.append(Multiply((step(lead), self.of(chosen))))
        return Rewrite(f"{function} follows whichever argument it picks", sum_of(terms))

    def _chain(self, rule: str, outer: Expression, inside: Expression) -> Rewrite:
        if isinstance(inside, Name):
            return Rewrite(rule, outer)
        return Rewrite(f"{rule} with the chain rule", Multiply((outer, self.inner(inside))))


def differentiate(expression: Expression, name: str, *, chain: bool = True) -> Expression:
    """The tidy derivative. Without `chain`, every inner derivative is left out, as a student might."""
    return simplify(_derivative(expression, name, lambda _: chain))


def without_innermost_factor(expression: Expression, name: str) -> Expression:
    """The derivative with only the last link of each chain left out: σ(wx) − y for (σ(wx) − y)x."""

    def has_chain_inside(inside: Expression) -> bool:
        return any(isinstance(node, Call | Power) and name in names(node) for node in walk(inside))

    return simplify(_derivative(expression, name, has_chain_inside))


def work_out(expression: Expression) -> Expression:
    """Replace each d/dw(...) with its value, untidied so that the domain stays as it was written."""
    node = map_children(expression, work_out)
    return _derivative(node.body, node.name, lambda _: True) if isinstance(node, Derivative) else node


def _derivative(expression: Expression, name: str, keeps_factor: Callable[[Expression], bool]) -> Expression:
    def of(part: Expression) -> Expression:
        return rules.apply(part).result

    rules = Rules(name, of, lambda inside: of(inside) if keeps_factor(inside) else ONE)
    return of(expression)
