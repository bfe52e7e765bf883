"""One line of arithmetic, as a teacher would write it."""

from collections.abc import Mapping
from fractions import Fraction

from questions.engine.arithmetic.number_types.balls import UndefinedError
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.numerals import for_display
from questions.engine.expressions import (
    Add,
    Aggregate,
    Call,
    Divide,
    Expression,
    Multiply,
    Negate,
    Number,
    Power,
    map_children,
    names,
    number,
    product_of,
    substitute,
    sum_of,
    to_latex,
    to_text,
)
from questions.engine.expressions.tree import ONE, ZERO, contains
from questions.engine.sheets.notation.notation import equals

Values = Mapping[str, Fraction | None]
MINUS_ONE = Number(Fraction(-1))
LONGEST_STAGE = 600  # characters of LaTeX
WIDEST_NUMERATOR = 28  # characters of text, which is about what a phone fits


def display(line: str) -> str:
    return f"$${line}$$"


def known_values(values: Values) -> dict[str, Fraction]:
    return {name: value for name, value in values.items() if value is not None}


def value_of(formula: Expression) -> Fraction | None:
    try:
        return evaluate_exact(formula, {})
    except UndefinedError:
        return None


def _worked_out(formula: Expression) -> Expression:
    value = value_of(formula)
    return formula if value is None else Number(for_display(value))


def tidied(formula: Expression) -> Expression:
    """With every number as it is written down, and no factor of 1."""
    if isinstance(formula, Number):
        return Number(for_display(formula.value))
    match node := map_children(formula, tidied):
        case Multiply(factors):
            kept = [factor for factor in factors if factor != ONE]
            if kept == [MINUS_ONE, ZERO]:
                return ZERO
            return Negate(product_of(kept[1:])) if kept[:1] == [MINUS_ONE] else product_of(kept)
        case Divide(above, below) | Power(above, below) if below == ONE:
            return above
    return node


def breakable(formula: Expression) -> Expression:
    """With a long sum over n as 1/n times a bracket, since a line can't be broken inside a fraction."""
    match node := map_children(formula, breakable):
        case Divide(Add() as total, below) if len(to_text(total)) > WIDEST_NUMERATOR:
            return Multiply((Divide(ONE, below), total))
    return node


def _one_step(formula: Expression) -> Expression:
    """The arithmetic with all but its last operation done."""
    match formula:
        case Add(terms):
            values = map(_worked_out, terms)
            return sum_of(number(term.value) if isinstance(term, Number) else term for term in values)
        case Divide(Add(terms) as total, Number() as rows) if len(terms) > 2:
            return Divide(_one_step(total), rows)
        case Negate() | Multiply() | Divide():
            return map_children(formula, _factor)
        case Power() | Call():
            return map_children(formula, _worked_out)
    return formula


def _factor(formula: Expression) -> Expression:
    match formula:
        case Divide(Number(), Number()):
            return formula
        case Divide(Add(), Number()) | Multiply() | Power(Add(), _) | Call("sign" | "max" | "min" | "relu"):
            return _one_step(formula)
    return _worked_out(formula)


def _same(first: Fraction | None, second: Fraction | None) -> bool:
    return first is not None and second is not None and abs(first - second) * 10**22 <= abs(first)


def arithmetic(label: str, formula: Expression, values: Values, result: Fraction | None) -> str:
    """`label = the formula with numbers in = one step on = result`, with ≈ after anything rounded."""
    known = known_values(values)
    filled = substitute(formula, known)
    if result is None or names(filled) or contains(filled, Aggregate):
        return display(f"{label} {equals(result)}")
    line, last_latex = label, ""
    last_value: Fraction | None = result
    for stage in map(tidied, (filled, _one_step(filled), Number(result))):
        latex, value = to_latex(breakable(stage)), value_of(stage)
        if latex != last_latex and len(latex) < LONGEST_STAGE:
            line += f" = {latex}" if _same(value, last_value) else rf" \approx {latex}"
            last_latex, last_value = latex, value
    return display(line)
