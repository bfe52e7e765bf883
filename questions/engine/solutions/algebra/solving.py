"""Solving "the gradient is 0": by elimination if it is linear, or else by factorising."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from fractions import Fraction

from questions.engine.answers import expand
from questions.engine.arithmetic.symbolic.collecting import collected
from questions.engine.arithmetic.symbolic.polynomials import with_atoms
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.in_letters import Formulas, factors_of
from questions.engine.expressions import (
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    differentiate,
    map_children,
    name_to_latex,
    names,
    simplify,
    substitute,
)
from questions.engine.expressions.tree import ONE, ZERO
from questions.engine.solutions.algebra.factorising import factorised, shortest
from questions.engine.solutions.arithmetic import Values, display, known_values, tidied, value_of
from questions.engine.solutions.cases import at_cases
from questions.engine.solutions.writer import SolutionWriter

MOST_ELIMINATED = 4  # weights


def solved(writer: SolutionWriter, gradients: Formulas, near: Values | None = None) -> Iterator[str]:
    """The equations, and what of their solving can be done by hand. A loss in pieces is taken `near` the root."""
    whole = {weight: writer.with_numbers(slope) for weight, slope in gradients.items()}
    slopes = {weight: _piece(slope, near or {}) for weight, slope in whole.items()}
    if slopes != whole:
        yield "Its formula changes from one stretch to the next. Try each in turn. On the one that holds a root,"
    if is_quadratic(slopes):
        equations = [_tidy(writer, slope) for slope in slopes.values()]
        for slope, equation in zip(slopes.values(), equations, strict=True):
            yield display(f"{_chain(writer, slope if slopes != whole else equation, equation)} = 0")
        if len(slopes) <= MOST_ELIMINATED:
            yield from _eliminated(writer, equations, list(slopes))
        return
    for slope in slopes.values():
        short = shortest(slope, ())
        factors = yield from factor_lines(
            writer, short if isinstance(short, Multiply) else writer.collected(slope) or slope
        )
        roots = [_isolated(writer, factor) for factor in factors]
        if roots and all(roots):
            yield f"That is {' or '.join(roots)}."


def _piece(formula: Expression, point: Values) -> Expression:
    """The formula that holds around the point."""
    known = known_values(point)

    def with_signs(node: Expression) -> Expression:
        if isinstance(node, Call) and node.function == "sign" and names(node) <= known.keys():
            return Number(value_of(substitute(node, known)) or Fraction(0))
        return map_children(node, with_signs)

    return with_signs(at_cases(formula, point)[0])


def factor_lines(writer: SolutionWriter, slope: Expression) -> Generator[str, None, list[Expression]]:
    """From `slope = 0` to "this factor is 0, or that one is". It returns those factors."""
    product, factors = factorised(slope, writer.model.weights), list(filter(names, factors_of(slope)))
    unsigned = product.operand if isinstance(product, Negate) else product
    is_fraction = isinstance(unsigned, Divide)
    yield display(f"{writer.latex(slope)} = 0")
    is_product = isinstance(unsigned, Multiply) and sum(bool(names(each)) for each in unsigned.factors) > 1
    if not factors or not (is_fraction or is_product):
        return factors
    if product != slope:
        yield "Write it as one fraction:" if is_fraction else "Factorise:"
        yield display(f"{writer.latex(product)} = 0")
    reason = (
        "A fraction is 0 only where its top is" if is_fraction else "A product is 0 only where a factor is"
    )
    if "e^" in writer.latex(product) and not any("e^" in writer.latex(factor) for factor in factors):
        reason += ", and an exponential never is"
    yield f"{reason}: {' or '.join(f'${writer.latex(factor)} = 0$' for factor in factors)}."
    return factors


def _isolated(writer: SolutionWriter, factor: Expression) -> str:
    """`w = 5` for w − 5, and `ln w = −1/2` for 2 ln w + 1. Nothing, if it takes more than that."""
    atoms: dict[Expression, str] = {}
    plain = with_atoms(factor, atoms)
    unknown, *others = names(plain)
    if others or names(differentiate(plain, unknown)):
        return ""
    left = next(iter(atoms), Name(unknown))
    return f"${writer.latex(left)} = {_latex(writer, collected(Divide(*_sides(writer, plain, unknown))))}$"


def _sides(writer: SolutionWriter, equation: Expression, weight: str) -> tuple[Expression, Expression]:
    """The b and a of `a·weight = b`, for a linear `equation = 0`."""
    rest = Negate(substitute(equation, {weight: ZERO}))
    return _tidy(writer, rest), _tidy(writer, differentiate(equation, weight))


def _tidy(writer: SolutionWriter, formula: Expression) -> Expression:
    with suppress(ValueError):
        return expand(formula, writer.model.weights)
    return collected(formula)


def _latex(writer: SolutionWriter, formula: Expression) -> str:
    return writer.notation.latex(tidied(formula))


def _chain(writer: SolutionWriter, *stages: Expression) -> str:
    return " = ".join(dict.fromkeys(_latex(writer, stage) for stage in stages))


def _eliminated(writer: SolutionWriter, equations: list[Expression], weights: list[str]) -> Iterator[str]:
    """Each weight is written in terms of those left, from the last. Then the values are put back in turn."""
    found: dict[str, Expression] = {}
    for weight in reversed(weights):
        equation = next((each for each in reversed(equations) if weight in names(each)), None)
        if equation is None:
            return
        equations.remove(equation)
        letter, (rest, factor) = name_to_latex(weight), _sides(writer, equation, weight)
        found[weight] = _tidy(writer, Divide(rest, factor))
        if factor != ONE:
            left = _latex(writer, simplify(Multiply((factor, Name(weight)))))
            yield f"Solve ${left} = {_latex(writer, rest)}$ for ${letter}$:"
        else:
            yield f"Solve ${_latex(writer, equation)} = 0$ for ${letter}$:"
        yield display(f"{letter} = {_chain(writer, Divide(rest, factor), found[weight])}")
        coupled = [place for place, each in enumerate(equations) if weight in names(each)]
        if coupled:
            yield f"Put that into the other equation{'s' if equations[1:] else ''}, to eliminate ${letter}$:"
        for place in coupled:
            put_in = substitute(equations[place], {weight: found[weight]})
            equations[place] = _tidy(writer, put_in)
            yield display(f"{_chain(writer, put_in, equations[place])} = 0")
    for weight in weights:
        if not names(found[weight]).isdisjoint(weights):
            put_in = substitute(found[weight], found)
            found[weight] = collected(put_in)
            yield f"Put back what is known, to find ${name_to_latex(weight)}$:"
            yield display(f"{name_to_latex(weight)} = {_chain(writer, put_in, found[weight])}")
