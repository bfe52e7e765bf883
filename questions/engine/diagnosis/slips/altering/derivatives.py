"""Every way of misapplying a rule of differentiation at one place in the loss."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from questions.engine.diagnosis.slips.altering.alterations import (
    CONFUSED,
    MOST_LETTERS,
    MOST_PLACES,
    Alteration,
    Formulas,
    places,
    unsigned,
)
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Power,
    differentiate,
    names,
    product_of,
)
from questions.engine.expressions.derivatives import Rules, Slope
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.tree import ONE, TWO, ZERO, minus, replace_parts
from questions.engine.spec.model.model import Model

# What is written down as a node's derivative, given the true rules.
Misrule = Callable[[Rules], Expression]
# Each of these has its slope in terms of its own value, and gets the other's form.
FORMS_CONFUSED: dict[str, Slope] = {
    "tanh": lambda value: Multiply((value, minus(ONE, value))),
    "sigmoid": lambda value: minus(ONE, Power(value, TWO)),
}


def misapplied_rules(model: Model) -> Iterator[Alteration]:
    """Each quotes the loss as the sheet has it, and gives the gradients written out."""
    nodes = [node for _, _, node in islice(places(model.written), MOST_PLACES)]
    for written in dict.fromkeys(nodes):
        node = model.written_out(written)
        if not isinstance(written, Name) and not names(node).isdisjoint(model.weights):
            for kind, misrule in _misrules(node):
                yield Alteration(kind, (written,), partial(_gradients, model, model.loss, node, misrule))
    for written in map(
        unsigned, model.written_loss.terms[:MOST_PLACES] if isinstance(model.written_loss, Add) else ()
    ):
        node = model.written_out(written)
        for kind, misrule in _of_term(node, model.weights):
            yield Alteration(
                kind, (written,), partial(_gradients, model, model.loss, node, misrule, even_if_constant=True)
            )


def misapplied_again(model: Model, gradient: Expression) -> Iterator[Alteration]:
    """The slips in differentiating one gradient. Each gives that row of the Hessian."""
    for node in dict.fromkeys(node for _, _, node in islice(places({"": gradient}), MOST_PLACES)):
        for kind, misrule in () if names(node).isdisjoint(model.weights) else _misrules(node):
            yield Alteration(kind, (node,), partial(_gradients, model, gradient, node, misrule))


def _of_term(term: Expression, weights: Sequence[str]) -> Iterator[tuple[str, Misrule]]:
    def by(weight: str, _: Rules) -> Expression:
        return differentiate(term, weight)

    yield "not_differentiated", lambda _: term
    for weight in islice(
        (each for each in weights if each in names(term) and len(weights) > 1), MOST_LETTERS
    ):
        yield "other_weight", partial(by, weight)


def _misrules(node: Expression) -> Iterator[tuple[str, Misrule]]:
    def chained(outer: Expression, inside: Expression) -> Misrule:
        return lambda rules: Multiply((outer, rules.of(inside)))

    def each_factor(factors: tuple[Expression, ...], rules: Rules) -> Expression:
        return product_of(rules.of(factor) if rules.name in names(factor) else factor for factor in factors)

    match node:
        case Call(function, (inside,)):
            outer = FUNCTIONS[function].slope(inside)
            yield "slope_inside", lambda rules: FUNCTIONS[function].slope(rules.of(inside))
            yield "outer_twice", chained(Multiply((outer, outer)), inside)
            if function in FORMS_CONFUSED:
                yield "slope_at_input", chained(replace_parts(outer, {node: inside}), inside)
                yield "slope_at_input", chained(FUNCTIONS[function].slope(node), inside)
                yield "other_outer", chained(FORMS_CONFUSED[function](node), inside)
            if (other := CONFUSED.get(function)) in FUNCTIONS:
                yield "other_outer", chained(FUNCTIONS[other].slope(inside), inside)
            yield "no_outer", chained(ONE, inside)
            yield "not_differentiated", chained(node, inside)
        case Power(base, exponent):
            lowered = minus(exponent, ONE)
            yield "slope_inside", lambda rules: Multiply((exponent, Power(rules.of(base), lowered)))
            yield "power_kept", chained(Multiply((exponent, node)), base)
            yield "power_not_down", lambda rules: Divide(rules.apply(node).result, exponent)
            yield "no_outer", chained(ONE, base)
        case Multiply(factors):
            yield "no_product_rule", partial(each_factor, factors)
        case Divide(above, below):
            yield "no_product_rule", lambda rules: Divide(rules.of(above), rules.of(below))
            yield "quotient_sign", lambda rules: Divide(rules.of(Multiply((above, below))), Power(below, TWO))
    if isinstance(node, Call | Power | Divide):
        yield "no_inner", lambda rules: Rules(rules.name, rules.of, lambda _: ONE).apply(node).result
        yield "held_fixed", lambda _: ZERO


def _gradients(
    model: Model,
    whole: Expression | None,
    place: Expression,
    misrule: Misrule,
    even_if_constant: bool = False,
) -> Formulas:
    def slope(weight: str) -> Slope:
        def of(node: Expression) -> Expression:
            if node == place and (even_if_constant or weight in names(node)):
                return misrule(rules)
            return rules.apply(node).result

        rules = Rules(weight, of, of)
        return of

    return {weight: slope(weight)(whole or ZERO) for weight in model.weights}
