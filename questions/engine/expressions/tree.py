"""The expression tree that serves both the teacher's loss and the student's answer.

Sums and products hold all their operands side by side, so a long formula makes a wide tree and never a deep
one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from operator import is_
from types import UnionType
from typing import Any, Literal

from questions.engine.limits import MAX_FORMULA_SIZE

ROW_COUNT = "n"


@dataclass(frozen=True, slots=True)
class Number:
    """An exact value. Typed text gives only unsigned decimals; substitution may give any fraction."""

    value: Fraction

    def __hash__(self) -> int:
        return hash(self.value.as_integer_ratio())  # a Fraction's own hash takes five times as long


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    name: Literal["e", "pi"]


class _Branch:
    """A node with children. It never changes, so it keeps its hash and its names once they have been asked for."""

    __slots__: tuple[str, ...] = ("_hash", "_names")
    _hash: int
    _names: frozenset[str]

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            object.__setattr__(self, "_hash", hash(tuple([getattr(self, field) for field in self.__slots__])))
        return self._hash

    def __eq__(self, other: object) -> bool:
        """A dataclass's own `==` recurses, and a deep answer would exhaust the stack."""
        if type(self) is not type(other):
            return False
        waiting: list[tuple[Any, Any]] = [(self, other)]
        while waiting:
            left, right = waiting.pop()
            if left is right:
                continue
            if type(left) is not type(right):
                return False
            if isinstance(left, _Branch):
                waiting += [(getattr(left, field), getattr(right, field)) for field in left.__slots__]
            elif isinstance(left, tuple) and len(left) == len(right):
                waiting += zip(left, right, strict=True)
            elif isinstance(left, tuple) or left != right:
                return False
        return True


@dataclass(frozen=True, slots=True, eq=False)
class Add(_Branch):
    """Two or more terms. A subtracted term is a `Negate`."""

    terms: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Negate(_Branch):
    operand: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Multiply(_Branch):
    factors: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Divide(_Branch):
    numerator: Expression
    denominator: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Power(_Branch):
    base: Expression
    exponent: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Call(_Branch):
    function: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Aggregate(_Branch):
    """The sum or mean of `body` over the rows of the data."""

    kind: Literal["sum", "mean"]
    body: Expression

    def written_out(self, rows: Iterable[Expression]) -> Expression:
        """Given the body's value in each row."""
        return Divide(sum_of(rows), Name(ROW_COUNT)) if self.kind == "mean" else sum_of(rows)


@dataclass(frozen=True, slots=True, eq=False)
class Derivative(_Branch):
    """d/d`name` of `body`, not yet worked out."""

    body: Expression
    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Compare(_Branch):
    operator: str  # one of < <= > >= == !=
    left: Expression
    right: Expression


@dataclass(frozen=True, slots=True, eq=False)
class Logic(_Branch):
    operator: Literal["and", "or", "not"]
    operands: tuple[Expression, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Piecewise(_Branch):
    """The value of the first condition that holds. One more value than conditions is the "otherwise"."""

    conditions: tuple[Expression, ...]
    values: tuple[Expression, ...]

    @property
    def cases(self) -> tuple[tuple[Expression, Expression], ...]:
        return tuple(zip(self.conditions, self.values, strict=False))

    @property
    def otherwise(self) -> Expression | None:
        return self.values[-1] if len(self.values) > len(self.conditions) else None


Expression = (
    Number
    | Name
    | Constant
    | Add
    | Negate
    | Multiply
    | Divide
    | Power
    | Call
    | Aggregate
    | Derivative
    | Compare
    | Logic
    | Piecewise
)

ZERO = Number(Fraction(0))
ONE = Number(Fraction(1))
TWO = Number(Fraction(2))
E = Constant("e")


def sum_of(terms: Iterable[Expression]) -> Expression:
    """Add any number of terms, none and one included."""
    found = tuple(terms)
    return Add(found) if len(found) > 1 else found[0] if found else ZERO


def product_of(factors: Iterable[Expression]) -> Expression:
    """Multiply any number of factors, none and one included."""
    found = tuple(factors)
    return Multiply(found) if len(found) > 1 else found[0] if found else ONE


def minus(left: Expression, right: Expression) -> Expression:
    return Add((left, Negate(right)))


def indicator(condition: Expression) -> Expression:
    """1 where the condition holds, and 0 elsewhere."""
    return Piecewise((condition,), (ONE, ZERO))


def indicated(expression: Expression) -> Expression | None:
    """The condition, if the expression is an indicator."""
    if isinstance(expression, Piecewise) and len(expression.conditions) == 1:
        return expression.conditions[0] if expression.values == (ONE, ZERO) else None
    return None


def children(expression: Expression) -> tuple[Expression, ...]:
    if not isinstance(expression, _Branch):
        return ()
    match expression:
        case Multiply():
            return expression.factors
        case Add():
            return expression.terms
        case Negate():
            return (expression.operand,)
        case Power():
            return (expression.base, expression.exponent)
        case Divide():
            return (expression.numerator, expression.denominator)
        case Call():
            return expression.arguments
        case Aggregate() | Derivative():
            return (expression.body,)
        case Compare():
            return (expression.left, expression.right)
        case Logic():
            return expression.operands
        case Piecewise():
            return expression.conditions + expression.values


def map_children(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The same kind of node, with `change` applied to each of its children."""
    if not isinstance(expression, _Branch):
        return expression
    before = children(expression)
    after = tuple(map(change, before))
    return expression if all(map(is_, before, after)) else with_children(expression, after)


def with_children(expression: Expression, parts: tuple[Expression, ...]) -> Expression:
    if not isinstance(expression, _Branch):
        return expression
    match expression:
        case Multiply():
            return Multiply(parts)
        case Add():
            return Add(parts)
        case Negate() | Power() | Divide():
            return type(expression)(*parts)
        case Call():
            return Call(expression.function, parts)
        case Aggregate():
            return Aggregate(expression.kind, parts[0])
        case Derivative():
            return Derivative(parts[0], expression.name)
        case Compare():
            return Compare(expression.operator, *parts)
        case Logic():
            return Logic(expression.operator, parts)
        case Piecewise(conditions):
            return Piecewise(parts[: len(conditions)], parts[len(conditions) :])


def walk(expression: Expression) -> Iterator[Expression]:
    """Every node, each before its children."""
    waiting = [expression]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, _Branch):
            waiting += children(node)[::-1]


def names(expression: Expression) -> frozenset[str]:
    if not isinstance(expression, _Branch):
        return frozenset((expression.name,) if isinstance(expression, Name) else ())
    if not hasattr(expression, "_names"):
        found = frozenset([node.name for node in walk(expression) if isinstance(node, Name)])
        object.__setattr__(expression, "_names", found)
    return expression._names


def names_in(expressions: Iterable[Expression]) -> frozenset[str]:
    return frozenset().union(*map(names, expressions))


def contains(expression: Expression, kind: type | UnionType) -> bool:
    """Whether any node is of this kind."""
    return any(isinstance(node, kind) for node in walk(expression))


def node_count(expression: Expression, limit: int = MAX_FORMULA_SIZE) -> int:
    """Counted no further than just past the limit, since a shared part may stand for a vast tree."""
    return sum(1 for _ in islice(walk(expression), limit + 1))


def replace_parts(expression: Expression, parts: Mapping[Expression, Expression]) -> Expression:
    """Replace each of `parts` wherever it appears, outermost first."""
    return parts.get(expression) or map_children(expression, lambda child: replace_parts(child, parts))


def substitute(expression: Expression, mapping: Mapping[str, Expression | Fraction | int]) -> Expression:
    """Replace names, all at once and without tidying. Work derivatives out before replacing their letter."""

    def replace(node: Expression) -> Expression:
        if isinstance(node, Name) and node.name in mapping:
            value = mapping[node.name]
            return Number(Fraction(value)) if isinstance(value, Fraction | int) else value
        return map_children(node, replace)

    return replace(expression)
