"""Print an expression as text that a student could have typed."""

from fractions import Fraction

from questions.engine.expressions.syntax.spelling.digits import decimal_places, with_places
from questions.engine.expressions.tree import (
    Add,
    Aggregate,
    Call,
    Compare,
    Constant,
    Derivative,
    Divide,
    Expression,
    Logic,
    Multiply,
    Name,
    Negate,
    Number,
    Piecewise,
    Power,
)

# How tightly each kind of node holds together.
_LOGIC, _COMPARISON, _SUM, _SIGNED, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(8)


def to_text(expression: Expression) -> str:
    """Parsing this gives a parsed or simplified tree back unchanged, and any other an equal one."""
    return _text(expression, _LOGIC)


def _text(node: Expression, tightness: int) -> str:
    """The node, in brackets if it holds together less tightly than its place needs."""
    text, own = _bare(node)
    return f"({text})" if own < tightness else text


def _bare(node: Expression) -> tuple[str, int]:
    match node:
        case Name(name) | Constant(name):
            return name, _ATOM
        case Number(value):
            return _number(value)
        case Add(terms):
            text = _text(terms[0], _SIGNED)
            for term in terms[1:]:
                text += (
                    f" - {_text(term.operand, _QUOTIENT)}"
                    if isinstance(term, Negate)
                    else f" + {_text(term, _QUOTIENT)}"
                )
            return text, _SUM
        case Negate(operand):
            return f"-{_text(operand, _QUOTIENT)}", _SIGNED
        case Multiply(factors):
            text = _text(factors[0], _QUOTIENT if isinstance(factors[0], Divide) else _POWER)
            for factor in factors[1:]:
                text += f"*{_text(factor, _POWER)}"
            return text, _PRODUCT
        case Divide(above, below):
            plain = isinstance(above, Multiply) and not isinstance(above.factors[0], Divide)
            return f"{_text(above, _PRODUCT if plain else _POWER)}/{_text(below, _POWER)}", _QUOTIENT
        case Power(base, exponent):
            return f"{_text(base, _ATOM)}^{_text(exponent, _ATOM)}", _POWER
        case Call(function, (argument,)) | Aggregate(function, argument):
            return f"{function}({_text(argument, _LOGIC)})", _ATOM
    return _bare_rare(node)


def _bare_rare(node: Expression) -> tuple[str, int]:
    match node:
        case Call(function, arguments):
            return f"{function}({', '.join(map(to_text, arguments))})", _ATOM
        case Derivative(body, name):
            return f"d/d{name}({to_text(body)})", _PRODUCT
        case Compare(operator, left, right):
            return f"{to_text(left)} {operator} {to_text(right)}", _COMPARISON
        case Logic("not", (operand,)):
            return f"not {_text(operand, _COMPARISON)}", _COMPARISON
        case Logic(operator, operands):
            return f" {operator} ".join(_text(operand, _COMPARISON) for operand in operands), _LOGIC
        case Piecewise():
            rows = [f"{to_text(value)} if {to_text(condition)}" for condition, value in node.cases]
            if node.otherwise is not None:
                rows.append(to_text(node.otherwise))
            return f"({' else '.join(rows)})", _ATOM
    raise TypeError(node)


def _number(value: Fraction) -> tuple[str, int]:
    places = decimal_places(value)
    if places is None:
        text = f"{with_places(Fraction(value.numerator), 0)}/{with_places(Fraction(value.denominator), 0)}"
        return text, _SIGNED if value < 0 else _QUOTIENT
    return with_places(value, places), _SIGNED if value < 0 else _ATOM
