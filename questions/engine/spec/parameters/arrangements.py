"""What is drawn for a variant besides its numbers: which options it offers, and which run has which letter.

Each is one more parameter, which counts through the possibilities, so it is drawn and stored as the numbers are.
The count goes over sorted names. It therefore means the same after a correction, and after the file is reordered.
"""

from collections.abc import Collection
from fractions import Fraction
from math import comb, factorial

from questions.engine.expressions import Name, Number
from questions.engine.spec.parameters.parameters import INDEX, Parameter


def selection_parameter(name: str, among: Collection[str], size: int) -> Parameter:
    return _counter(name, comb(len(among), size))


def selection(among: Collection[str], size: int, index: int) -> frozenset[str]:
    """The one at `index`, of the ways to take `size` of them in alphabetical order."""
    taken: list[str] = []
    index %= comb(len(among), size)
    for place, name in enumerate(sorted(among), 1):
        if len(taken) == size:
            break
        with_this = comb(len(among) - place, size - len(taken) - 1)
        if index < with_this:
            taken.append(name)
        else:
            index -= with_this
    return frozenset(taken)


def order_parameter(name: str, among: Collection[str]) -> Parameter:
    return _counter(name, factorial(len(among)))


def order(among: Collection[str], index: int) -> list[str]:
    """The one at `index`, of the ways to put them in a row."""
    left, row = sorted(among), []
    while left:
        index, place = divmod(index, len(left))
        row.append(left.pop(place))
    return row


def _counter(name: str, count: int) -> Parameter:
    return Parameter(name, (Name(INDEX),), Number(Fraction(count - 1)))
