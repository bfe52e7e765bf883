"""The faulty descents behind the mistakes that are made in the loss or its gradient."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from questions.engine.descent.step import Descent
from questions.engine.expressions import (
    Aggregate,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    differentiate,
    map_children,
    names,
    simplify,
    walk,
    without_innermost_factor,
)
from questions.engine.expressions.derivatives import Rules
from questions.engine.expressions.tree import ONE, ROW_COUNT, ZERO
from questions.engine.spec.model.model import Model

Fault = Callable[[Descent, Model], Iterable[Descent]]
MOST_CASES = 4


def _with_gradients(descent: Descent, gradients: Mapping[str, Expression]) -> list[Descent]:
    return [] if gradients == descent.gradients else [replace(descent, gradients=gradients)]


def each_gradient(change: Callable[[Expression], Expression]) -> Fault:
    return lambda descent, _: _with_gradients(
        descent, {name: change(gradient) for name, gradient in descent.gradients.items()}
    )


def scaled(factor: Fraction) -> Fault:
    return each_gradient(lambda gradient: Multiply((Number(factor), gradient)))


def bound_for_best(descent: Descent, model: Model) -> Iterable[Descent]:
    return scaled(Fraction(1, 2))(descent, model) if len(model.weights) == 1 else []


def _undivided(formula: Expression) -> Expression:
    if isinstance(formula, Aggregate):
        return Aggregate("sum", _undivided(formula.body))
    return ONE if formula == Name(ROW_COUNT) else map_children(formula, _undivided)


def _times_rows(formula: Expression) -> Expression:
    return (
        Multiply((Name(ROW_COUNT), formula))
        if isinstance(formula, Aggregate)
        else map_children(formula, _times_rows)
    )


def sum_for_mean(descent: Descent, model: Model) -> Iterable[Descent]:
    if not model.columns:
        return
    change, loss = _undivided, descent.loss
    # The n may be written as its number, as in 1/4*sum(...). A 2 is more likely the ½ of a square.
    counts = {Number(Fraction(count)) for count in (model.rows, 2 * model.rows) if count > 2}
    if loss and _undivided(loss) == loss:
        if not any(isinstance(node, Divide) and node.denominator in counts for node in walk(loss)):
            return
        change = _times_rows
    yield from each_gradient(change)(descent, model)
    if loss:
        yield replace(descent, loss=change(loss))


def no_chain_factor(descent: Descent, model: Model) -> Iterable[Descent]:
    if model.loss is None:
        return []
    none = {name: differentiate(model.loss, name, chain=False) for name in model.weights}
    most = {name: without_innermost_factor(model.loss, name) for name in model.weights}
    return _with_gradients(descent, none) + (_with_gradients(descent, most) if most != none else [])


def inner_sign(descent: Descent, model: Model) -> Iterable[Descent]:
    loss = model.loss

    def slope(formula: Expression, name: str) -> Expression:
        def unsigned(inside: Expression) -> Expression:
            factor = simplify(slope(inside, name))
            if isinstance(factor, Negate):
                lost.append(factor)
                return factor.operand
            return factor

        return Rules(name, lambda part: slope(part, name), unsigned).apply(formula).result

    lost: list[Expression] = []
    faulty = {name: simplify(slope(loss, name)) for name in model.weights} if loss else {}
    return _with_gradients(descent, faulty) if lost else []


def wrong_variable(descent: Descent, model: Model) -> Iterable[Descent]:
    if model.loss is None:
        return
    for letter in model.letters_in_loss:
        slope = model.gradients.get(letter) or differentiate(model.loss, letter)
        yield from _with_gradients(descent, dict.fromkeys(model.weights, slope))


def _cases(node: Expression) -> tuple[Expression, ...]:
    """A hinge, max(0, z), is a piecewise value too."""
    if isinstance(node, Call) and node.function == "max" and ZERO in node.arguments:
        return node.arguments
    return node.values if isinstance(node, Piecewise) else ()


def _always(formula: Expression, place: int) -> Expression:
    node = map_children(formula, lambda child: _always(child, place))
    return cases[min(place, len(cases) - 1)] if (cases := _cases(node)) else node


def wrong_case(descent: Descent, model: Model) -> Iterator[Descent]:
    formulas = [model.loss] if model.loss else model.gradients.values()
    count = max((len(_cases(node)) for formula in formulas for node in walk(formula)), default=0)
    for place in range(0 if model.arrays else min(count, MOST_CASES)):
        if not model.loss:
            gradients = {weight: _always(slope, place) for weight, slope in model.gradients.items()}
            yield replace(descent, gradients=gradients)
        elif names(loss := _always(model.loss, place)) & set(model.weights):
            yield replace(
                descent, loss=loss, gradients={name: differentiate(loss, name) for name in model.weights}
            )
