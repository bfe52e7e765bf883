"""The two forms that a question may ask for: check an answer's shape, and put a polynomial into it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from questions.engine.arithmetic.symbolic.polynomials import Polynomial, polynomial, ring_of, written
from questions.engine.expressions import (
    Add,
    Aggregate,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    children,
    names,
    simplify,
    to_latex,
    walk,
    work_out,
)
from questions.engine.expressions.tree import ONE, TWO, contains

Form = Literal["expanded", "completed_square"]


class _NotExpandedError(Exception):
    pass


def form_problem(answer: Expression, form: Form, letters: Collection[str]) -> str:
    """Why the answer isn't in the form, or "" if it is. The square may be completed in any one of `letters`."""
    if contains(answer, Aggregate):
        return "the sum over the data is still to be worked out"
    if form == "completed_square":
        if not letters or any(_is_square_in(answer, letter) for letter in letters):
            return ""
        letter = to_latex(Name(min(letters)))
        return f"${letter}$ should appear just once, inside a square, as in $p({letter} - q)^2 + r$"
    try:
        monomials = Counter(_monomial(term) for term in _terms(answer))
    except _NotExpandedError as error:
        return str(error)
    return "like terms are still to be collected" if max(monomials.values()) > 1 else ""


def expand(expression: Expression, leading: Sequence[str] = ("w",)) -> Expression:
    """A polynomial multiplied out, highest powers of the `leading` names first. Raises ValueError for any other."""
    expression = simplify(work_out(expression))
    return written(polynomial(expression, ring_of(expression, leading)))


def complete_square(expression: Expression, name: str) -> Expression:
    """A quadratic in `name` as a(name − c)² + k. Raises ValueError for anything else."""
    expression = simplify(work_out(expression))
    ring = ring_of(expression, (name,))
    found = polynomial(expression, ring)
    if name not in ring.names() or found.degrees()[0] != 2:
        raise ValueError(f"This is not a quadratic in {name}.")
    slope = found.derivative(name)
    square, linear, constant = slope.derivative(name) / 2, slope.subs({name: 0}), found.subs({name: 0})
    shift, rest = _ratio(linear, 2 * square), _ratio(4 * square * constant - linear**2, 4 * square)
    return simplify(Add((Multiply((written(square), Power(Add((Name(name), shift)), TWO))), rest)))


def _terms(node: Expression) -> Iterator[Expression]:
    if isinstance(node, Add):
        for term in node.terms:
            yield from _terms(term)
    else:
        yield node


def _monomial(term: Expression) -> frozenset[tuple[Expression, int]]:
    """A term's letters and their powers."""
    powers: Counter[Expression] = Counter()
    numbers = {False: 0, True: 0}
    waiting = [(term, False)]
    while waiting:
        node, below = waiting.pop()
        if below and names(node):
            raise _NotExpandedError("it still divides by a letter")
        match node:
            case Number():
                numbers[below] += node != ONE
            case Negate() | Multiply():
                waiting += [(child, below) for child in children(node)]
            case Divide(numerator, denominator):
                waiting += [(numerator, below), (denominator, not below)]
            case Power(Name(), Negate()):
                raise _NotExpandedError("it still divides by a letter")
            case Power(Name() as letter, Number(value)) if value.denominator == 1:
                powers[letter] += value.numerator
            case Power(Number(value), Number() | Negate(Number())):
                numbers[below] += 0 if value == 10 else 2
            case Add() | Power(Add() | Multiply() | Divide() | Negate() | Power(), _):
                raise _NotExpandedError("a bracket is still to be multiplied out")
            case _:
                powers[node] += 1
    if max(numbers.values()) > 1:
        raise _NotExpandedError("the numbers in a term are still to be multiplied together")
    return frozenset(powers.items())


def _is_square_in(node: Expression, letter: str) -> bool:
    """Whether the letter appears once, and all that happens to it is one squaring, adding and scaling."""
    if sum(part == Name(letter) for part in walk(node)) != 1:
        return False
    squares = 0
    while not isinstance(node, Name):
        inner = next(child for child in children(node) if letter in names(child))
        if isinstance(node, Power) and node.exponent == TWO:
            squares += 1
        elif not (
            isinstance(node, Add | Negate | Multiply)
            or (isinstance(node, Divide) and inner is node.numerator)
        ):
            return False
        node = inner
    return squares == 1


def _ratio(above: Polynomial, below: Polynomial) -> Expression:
    common = above.gcd(below)
    above, below = above / common, below / common
    return written(above / below) if below.is_constant() else Divide(written(above), written(below))
