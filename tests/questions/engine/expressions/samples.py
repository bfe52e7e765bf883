"""Random expressions, and mpmath as an independent judge of their values."""

from fractions import Fraction

import mpmath
import sympy

from questions.engine.expressions import Scope

SCOPE = Scope(("w", "x"))
W, X = sympy.symbols("w x", real=True)
EVERYWHERE = ("exp", "sin", "cos", "tanh", "sinh", "cosh", "atan", "asinh", "abs")
SOMEWHERE = ("log", "sqrt", "asin", "atanh")


def random_text(draw, depth=3, functions=EVERYWHERE + SOMEWHERE):
    """A formula in w and x that both our parser and SymPy's can read."""
    if depth == 0 or draw.random() < 0.1:
        return draw.choice(["w", "w", "w", "x", "x", str(draw.randint(1, 9)), f"({draw.randint(1, 9)}/4)"])
    left, right = (random_text(draw, depth - 1, functions) for _ in range(2))
    shapes = [
        f"({left}+{right})",
        f"({left}-{right})",
        f"{left}*{right}",
        f"({left})/({right}+{draw.randint(1, 5)}/7)",
    ]
    shapes += [f"({left})**{draw.randint(2, 3)}", f"(-{left})"]
    shapes += [f"{draw.choice(functions)}({left})" for _ in range(3 * bool(functions))]
    return draw.choice(shapes)


def to_sympy(text):
    return sympy.sympify(text, locals={"w": W, "x": X}, rational=True)


def _real(function):
    def checked(value):
        if abs(value) > 10**6:
            raise OverflowError
        result = function(value)
        if isinstance(result, mpmath.mpc) or not mpmath.isfinite(result):
            raise ValueError("outside the domain")
        return result

    return checked


_NAMES = {name: _real(abs if name == "abs" else getattr(mpmath, name)) for name in EVERYWHERE + SOMEWHERE}


def judge_value(text, w, x):
    """The value at 60 digits, or None where any step of it has no real value or is huge."""
    with mpmath.workdps(60):
        point = {
            name: mpmath.mpf(Fraction(value).numerator) / Fraction(value).denominator
            for name, value in {"w": w, "x": x}.items()
        }
        code = text.replace("/4)", "/mpf(4))").replace("/7)", "/mpf(7))")
        try:
            return mpmath.mpf(eval(code, {"mpf": mpmath.mpf, **_NAMES, **point}))
        except (ValueError, ZeroDivisionError, OverflowError):
            return None
