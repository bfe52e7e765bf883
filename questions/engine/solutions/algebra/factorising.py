"""A formula with its common factors taken out."""

from collections.abc import Collection

from questions.engine.arithmetic.symbolic.polynomials import factored, quotient, ring_of, with_atoms
from questions.engine.expressions import (
    Add,
    Aggregate,
    Call,
    Expression,
    Multiply,
    Piecewise,
    map_children,
    simplify,
    substitute,
    to_text,
    walk,
)

CLEARLY_SHORTER = 0.7  # of its length. Otherwise the form that the rules lead to is easier to follow


def factorised(formula: Expression, leading: Collection[str] = ()) -> Expression:
    """Functions and the `leading` names come first in each bracket, as in p − y."""
    atoms: dict[Expression, str] = {}
    plain = with_atoms(simplify(formula), atoms)
    try:
        found = factored(*quotient(plain, ring_of(plain, [*atoms.values(), *leading])))
    except ValueError:
        return formula
    return substitute(found, {name: atom for atom, name in atoms.items()})


def shortest(formula: Expression, leading: Collection[str]) -> Expression:
    """(p − y)x for −y(1 − p)x + (1 − y)px. A formula with no clearly shorter form stays as it is."""
    nodes = list(walk(formula))
    if any(
        isinstance(node, Piecewise) or (isinstance(node, Call) and node.function == "sign") for node in nodes
    ):
        return formula
    if any(isinstance(node, Aggregate) for node in nodes):
        return map_children(formula, lambda child: shortest(child, leading))
    found = factorised(formula, leading)
    if len(to_text(found)) > CLEARLY_SHORTER * len(to_text(formula)):
        return formula
    match found:
        case Multiply((letter, Add() as bracket)) if not to_text(letter)[0].isdigit():
            return Multiply((bracket, letter))
    return found
