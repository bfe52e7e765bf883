"""Functions that are read as formulas in the others, and the names that programs give to functions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from questions.engine.errors import InputError
from questions.engine.expressions.functions import FUNCTIONS, call, step
from questions.engine.expressions.syntax.spelling.characters import MAX_LENGTH
from questions.engine.expressions.tree import (
    ONE,
    TWO,
    ZERO,
    Add,
    Call,
    Compare,
    Divide,
    E,
    Expression,
    Multiply,
    Negate,
    Number,
    Piecewise,
    Power,
    indicated,
    indicator,
    minus,
)


@dataclass(frozen=True, slots=True)
class Shorthand:
    build: Callable[..., Expression]
    fewest: int = 1  # arguments
    most: int = 1


def _log(argument: Expression, base: Expression = E) -> Expression:
    return call("ln", argument) if base == E else Divide(call("ln", argument), call("ln", base))


def root(radicand: Expression, degree: Expression) -> Expression:
    return call("cbrt", radicand) if degree == Number(Fraction(3)) else Power(radicand, Divide(ONE, degree))


def _clip(value: Expression, low: Expression, high: Expression | None = None) -> Expression:
    raised = Call("max", (value, low))
    return raised if high is None else Call("min", (raised, high))


def _step(argument: Expression, at_zero: Expression | None = None) -> Expression:
    if at_zero is None:
        return step(argument)
    return Piecewise((Compare(">", argument, ZERO), Compare("==", argument, ZERO)), (ONE, at_zero, ZERO))


def _indicator(argument: Expression) -> Expression:
    if indicated(argument) is None:
        raise InputError("An indicator needs a comparison in its bracket, as in `1[z > 0]`.")
    return argument


SHORTHANDS = {
    "max": Shorthand(lambda *values: Call("max", values), 2, MAX_LENGTH),
    "min": Shorthand(lambda *values: Call("min", values), 2, MAX_LENGTH),
    "clip": Shorthand(_clip, 2, 3),
    "pow": Shorthand(Power, 2, 2),
    "root": Shorthand(root, 2, 2),
    "square": Shorthand(lambda u: Power(u, TWO)),
    "hypot": Shorthand(lambda u, v: call("sqrt", Add((Power(u, TWO), Power(v, TWO)))), 2, 2),
    "copysign": Shorthand(lambda u, v: Multiply((call("abs", u), call("sign", v))), 2, 2),
    "rsqrt": Shorthand(lambda u: Divide(ONE, call("sqrt", u))),
    "log": Shorthand(_log, 1, 2),
    "log1p": Shorthand(lambda u: call("ln", Add((ONE, u)))),
    "expm1": Shorthand(lambda u: minus(call("exp", u), ONE)),
    "exp2": Shorthand(lambda u: Power(TWO, u)),
    "logaddexp": Shorthand(lambda u, v: call("ln", Add((call("exp", u), call("exp", v)))), 2, 2),
    "softplus": Shorthand(lambda u: call("ln", Add((ONE, call("exp", u))))),
    "heaviside": Shorthand(_step, 1, 2),
    "indicator": Shorthand(_indicator),
    "greater": Shorthand(lambda u, v: indicator(Compare(">", u, v)), 2, 2),
    "less": Shorthand(lambda u, v: indicator(Compare("<", u, v)), 2, 2),
    "float": Shorthand(lambda u: u),
    "add": Shorthand(lambda *values: Add(values), 2, MAX_LENGTH),
    "subtract": Shorthand(minus, 2, 2),
    "multiply": Shorthand(lambda *values: Multiply(values), 2, MAX_LENGTH),
    "divide": Shorthand(Divide, 2, 2),
    "dot": Shorthand(lambda *values: Multiply(values), 2, 2),
    "ones_like": Shorthand(lambda _: ONE),
    "zeros_like": Shorthand(lambda _: ZERO),
    "negative": Shorthand(Negate),
    "reciprocal": Shorthand(lambda u: Divide(ONE, u)),
}

# In NumPy, PyTorch, SymPy, MATLAB, R, Wolfram and spreadsheets. Each counts only before a bracket.
CODE_SPELLINGS = {
    **{
        name: name for name in SHORTHANDS if name not in ("max", "min", "pow", "log", "softplus", "heaviside")
    },
    **{name: f"Arc{name[3:].capitalize()}" for name in FUNCTIONS if name.startswith("arc")},
    "abs": "absolute RealAbs norm Norm",
    "add": "add Plus",
    "cases": "where ifelse Piecewise piecewise Which cases",
    "cbrt": "CubeRoot",
    "clip": "clip clamp",
    "divide": "divide div Divide Rational Fraction",
    "float": "float double S tensor array",
    "greater": "greater gt",
    "less": "less lt",
    "heaviside": "H UnitStep HeavisideTheta Θ \\Theta",
    "indicator": "indicator Indicator ind I Boole int",
    "max": "fmax pmax",
    "mean": "reduce_mean",
    "min": "fmin pmin",
    "multiply": "multiply mul Times",
    "pow": "power Power POWER Pow",
    "relu": "Ramp",
    "root": "nthroot Surd",
    "sigmoid": "LogisticSigmoid plogis sig logsig",
    "sign": "RealSign",
    "subtract": "subtract sub Subtract",
    "negative": "negative neg",
    "sum": "Total total reduce_sum",
    "dot": "dot matmul inner",
}
