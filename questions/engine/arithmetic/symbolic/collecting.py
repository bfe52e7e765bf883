"""A result in letters as a teacher would leave it: arithmetic done, like terms collected, common factors cancelled."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from questions.engine.arithmetic.batch import constant, exact
from questions.engine.arithmetic.symbolic.closed_forms import closed_form, is_rational
from questions.engine.arithmetic.symbolic.polynomials import factored, quotient, ring_of, with_atoms, written
from questions.engine.expressions import (
    Add,
    Aggregate,
    Call,
    Constant,
    Expression,
    Negate,
    Number,
    Piecewise,
    Power,
    children,
    map_children,
    names,
    simplify,
    substitute,
    to_text,
)
from questions.engine.expressions.tree import contains, minus

# Of its length: with one letter that form is the usual one, so another must be clearly shorter.
MULTIPLIED_OUT = 0.7


@lru_cache(maxsize=1024)
def collected(formula: Expression) -> Expression:
    """An equal formula, wherever the given one is defined."""
    formula = simplify(_folded(formula))
    atoms: dict[Expression, str] = {}
    plain, lengths = with_atoms(formula, atoms), {formula: float(_length(formula))}
    with suppress(ValueError):
        above, below = quotient(plain, ring_of(plain))
        usual = MULTIPLIED_OUT if len(names(formula)) < 2 else 1.3
        inner = {name: _collected_inside(atom) for atom, name in atoms.items()}
        forms = [(written(above), usual)] if below == 1 else []
        if not forms or sum(power for _, power in above.factor()[1]) > 1:
            forms.append((factored(above, below), 1.0))
        for form, share in forms:
            form = _positive_first(simplify(_folded(substitute(form, inner))))
            lengths[form] = share * _length(form) - 0.5
    return min(lengths, key=lengths.__getitem__)


def _collected_inside(atom: Expression) -> Expression:
    if isinstance(atom, Piecewise):
        return Piecewise(atom.conditions, tuple(map(collected, atom.values)))
    return map_children(atom, collected) if isinstance(atom, Call | Power) else atom


def _length(formula: Expression) -> int:
    return len(to_text(formula))


def _positive_first(formula: Expression) -> Expression:
    """7 − 12α, and not −12α + 7."""
    node = map_children(formula, _positive_first)
    if isinstance(node, Add) and isinstance(node.terms[0], Negate):
        return Add(tuple(sorted(node.terms, key=lambda term: isinstance(term, Negate))))
    return node


def _value(formula: Expression) -> Fraction | None:
    """None if it has letters, data or no value."""
    if names(formula) or contains(formula, Aggregate):
        return None
    return exact(constant(formula))


def _folded(formula: Expression) -> Expression:
    """With what the numbers decide decided: which case holds, which side of a max, and √8 as 2√2."""
    match node := map_children(formula, _folded):
        case Piecewise():
            return _with_cases_decided(node)
        case Call("exp", (Call("ln", (inside,)),)) | Call("ln", (Call("exp", (inside,)),)):
            return inside
        case Power(Call("sqrt", (inside,)), Number(power)) if power % 2 == 0:
            return Power(inside, Number(power / 2))
        case Call("max" | "min" as function, (first, second)) if names(node):
            lead = _value(collected(minus(first, second)))
            return node if lead is None else first if (lead > 0) == (function == "max") else second
    is_arithmetic = not contains(node, Call | Constant | Power)
    value = None if is_arithmetic or not children(node) else _value(node)
    closed = None if value is None else closed_form(value)
    if value is None or closed is None:
        return node
    is_simpler = is_rational(value) or (isinstance(node, Call) and node.function == "sqrt")
    return closed if is_simpler or _length(closed) < _length(node) else node


def _with_cases_decided(node: Piecewise) -> Expression:
    conditions, values, otherwise = [], [], node.otherwise
    for condition, value in node.cases:
        holds = _value(condition)
        if holds:
            otherwise = value
            break
        if holds is None:
            conditions.append(condition)
            values.append(value)
    if otherwise is None:
        return Piecewise(tuple(conditions), tuple(values)) if conditions else node
    return Piecewise(tuple(conditions), (*values, otherwise)) if conditions else otherwise
