"""The functions of one argument: each one's values, domain, slope and spellings, in one table."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from questions.engine.expressions.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Negate,
    Number,
    Power,
    minus,
)


@dataclass(frozen=True, slots=True)
class Function:
    floats: Callable[[Any], Any]
    balls: Callable[[arb], arb]
    slope: Callable[[Expression], Expression]
    aliases: str = ""
    outside: Callable[[arb], bool] | None = None  # whether a ball certainly lies outside the domain
    breaks: tuple[int, ...] = ()  # arguments at which the domain ends, or another analytic piece can begin
    periodic: bool = False
    saturates: bool = False  # a large argument hides a term of size e^(-2|x|) inside the value


def call(function: str, argument: Expression) -> Expression:
    return Call(function, (argument,))


def step(argument: Expression) -> Expression:
    """1 where the argument is positive and 0 where it is negative, in functions that every student knows."""
    return Divide(Add((ONE, call("sign", argument))), TWO)


def _square(base: Expression) -> Expression:
    return Power(base, TWO)


def _times(first: str, second: str, argument: Expression) -> Expression:
    return Multiply((call(first, argument), call(second, argument)))


def _over_root(radicand: Expression) -> Expression:
    return Divide(ONE, call("sqrt", radicand))


def _flat(_: Expression) -> Expression:
    return ZERO


FUNCTIONS: dict[str, Function] = {
    "exp": Function(np.exp, arb.exp, lambda u: call("exp", u)),
    "ln": Function(np.log, arb.log, lambda u: Divide(ONE, u), "loge", lambda x: x <= 0, (0,)),
    "sqrt": Function(
        np.sqrt, arb.sqrt, lambda u: Divide(ONE, Multiply((TWO, call("sqrt", u)))), "√", lambda x: x < 0, (0,)
    ),
    "cbrt": Function(
        np.cbrt,
        lambda x: x if x.is_zero() else x.sgn() * abs(x).root(3),
        lambda u: Divide(ONE, Multiply((Number(Fraction(3)), _square(call("cbrt", u))))),
        "∛",
        breaks=(0,),
    ),
    "abs": Function(np.abs, abs, lambda u: call("sign", u), "fabs", breaks=(0,)),
    "sign": Function(np.sign, arb.sgn, _flat, "sgn signum", breaks=(0,)),
    "relu": Function(lambda x: np.maximum(x, 0.0), lambda x: x.max(arb(0)), step, "ReLU ReLu", breaks=(0,)),
    "floor": Function(np.floor, arb.floor, _flat, breaks=(0,)),
    "ceil": Function(np.ceil, arb.ceil, _flat, breaks=(0,)),
    "sigmoid": Function(
        lambda x: 1 / (1 + np.exp(-x)),
        lambda x: 1 / (1 + (-x).exp()),
        lambda u: Multiply((call("sigmoid", u), minus(ONE, call("sigmoid", u)))),
        "σ sigma logistic expit",
        saturates=True,
    ),
    "sin": Function(np.sin, arb.sin, lambda u: call("cos", u), periodic=True),
    "cos": Function(np.cos, arb.cos, lambda u: Negate(call("sin", u)), periodic=True),
    "tan": Function(np.tan, arb.tan, lambda u: _square(call("sec", u)), periodic=True),
    "sec": Function(lambda x: 1 / np.cos(x), arb.sec, lambda u: _times("sec", "tan", u), periodic=True),
    "csc": Function(
        lambda x: 1 / np.sin(x),
        arb.csc,
        lambda u: Negate(_times("csc", "cot", u)),
        "cosec",
        arb.is_zero,
        periodic=True,
    ),
    "cot": Function(
        lambda x: 1 / np.tan(x),
        arb.cot,
        lambda u: Negate(_square(call("csc", u))),
        "",
        arb.is_zero,
        periodic=True,
    ),
    "sinh": Function(np.sinh, arb.sinh, lambda u: call("cosh", u), saturates=True),
    "cosh": Function(np.cosh, arb.cosh, lambda u: call("sinh", u), saturates=True),
    "tanh": Function(np.tanh, arb.tanh, lambda u: minus(ONE, _square(call("tanh", u))), saturates=True),
    "sech": Function(
        lambda x: 1 / np.cosh(x), arb.sech, lambda u: Negate(_times("sech", "tanh", u)), saturates=True
    ),
    "csch": Function(
        lambda x: 1 / np.sinh(x),
        arb.csch,
        lambda u: Negate(_times("csch", "coth", u)),
        "cosech",
        arb.is_zero,
        saturates=True,
    ),
    "coth": Function(
        lambda x: 1 / np.tanh(x),
        arb.coth,
        lambda u: Negate(_square(call("csch", u))),
        "",
        arb.is_zero,
        saturates=True,
    ),
    "arcsin": Function(
        np.arcsin,
        arb.asin,
        lambda u: _over_root(minus(ONE, _square(u))),
        "asin",
        lambda x: abs(x) > 1,
        (-1, 1),
    ),
    "arccos": Function(
        np.arccos,
        arb.acos,
        lambda u: Negate(_over_root(minus(ONE, _square(u)))),
        "acos",
        lambda x: abs(x) > 1,
        (-1, 1),
    ),
    # It jumps where its argument changes sign through a pole.
    "arctan": Function(
        np.arctan, arb.atan, lambda u: Divide(ONE, Add((ONE, _square(u)))), "atan", breaks=(0,)
    ),
    "arcsinh": Function(np.arcsinh, arb.asinh, lambda u: _over_root(Add((_square(u), ONE))), "asinh arsinh"),
    "arccosh": Function(
        np.arccosh,
        arb.acosh,
        lambda u: _over_root(minus(_square(u), ONE)),
        "acosh arcosh",
        lambda x: x < 1,
        (1,),
    ),
    "arctanh": Function(
        np.arctanh,
        arb.atanh,
        lambda u: Divide(ONE, minus(ONE, _square(u))),
        "atanh artanh",
        lambda x: abs(x) >= 1,
        (-1, 1),
    ),
}


def _of_reciprocal(inverse: str, partner: str) -> Function:
    """arcsec(x) is arccos(1/x), and likewise for the other five."""
    base = FUNCTIONS[partner]
    short = inverse.removeprefix("arc")
    return Function(
        lambda x: base.floats(1 / x),
        lambda x: base.balls(1 / x),
        lambda u: Negate(Divide(base.slope(Divide(ONE, u)), _square(u))),
        f"a{short} ar{short} arc{short.replace('csc', 'cosec')}",
        lambda x: x.is_zero() or (base.outside is not None and base.outside(1 / x)),
        (-1, 0, 1) if base.outside else (0,),
    )


FUNCTIONS |= {
    f"arc{name}{kind}": _of_reciprocal(f"arc{name}{kind}", f"arc{partner}{kind}")
    for name, partner in (("sec", "cos"), ("csc", "sin"), ("cot", "tan"))
    for kind in ("", "h")
}
