"""Tell a step of working from the same line written again, reordered or padded with `+ 0` or `* 1`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from questions.engine.arrays import Shaped
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Power,
    children,
    differentiate,
    map_children,
    simplify,
    walk,
)
from questions.engine.expressions.tree import ONE, TWO, ZERO, node_count

_MINUS = "-"
_MOST_PARTS = 100  # a larger formula is left as it is, since it could be too deep for the stack


@dataclass(frozen=True, slots=True)
class Padding:
    """What says nothing in working on one loss. Numbers are not multiplied out, since `3·2w` shows the power rule."""

    plus_zero: bool = True
    times_one: bool = True
    power_of_one: bool = True

    @staticmethod
    def for_loss(loss: Expression, by: str, *, arrays: bool) -> "Padding":
        """The `+ 0` that a constant term leaves is a step. So is the `* 1` of (w - 5)², and the `^1` of any square."""
        terms = loss.terms if isinstance(loss, Add) else ()
        plus_zero = all(by in Shaped(term).names for term in terms)
        if arrays:
            return Padding(plus_zero)
        outer = [node for node in walk(loss) if isinstance(node, Power | Call | Divide)]
        insides = {inside for node in outer for inside in children(node) if isinstance(inside, Add)}
        has_unit_slope = any(simplify(differentiate(inside, by)) == ONE for inside in insides)
        has_square = any(isinstance(node, Power) and node.exponent == TWO for node in outer)
        is_linear = any(Name(by) in (term, *children(term)) for term in terms if not isinstance(term, Power))
        return Padding(plus_zero, not (has_unit_slope or is_linear), not has_square)

    def without(self, formula: Expression) -> Hashable:
        """Equal for two formulas that differ only by order, brackets and padding."""
        is_large = node_count(formula, _MOST_PARTS) >= _MOST_PARTS
        return formula if is_large else _unordered(self._terms(formula))

    def _terms(self, formula: Expression) -> Iterator[tuple[Hashable, ...]]:
        if isinstance(formula, Add):
            for term in formula.terms:
                yield from self._terms(term)
            return
        factors = list(self._factors(formula))
        signs = factors.count(_MINUS) % 2
        rest = [factor for factor in factors if factor != _MINUS]
        if self.plus_zero and ZERO in rest:
            return
        if len(rest) == 1 and not signs and isinstance(rest[0], frozenset):
            yield from (term for term, count in rest[0] for _ in range(count))
        else:
            yield (signs, _unordered(rest))

    def _factors(self, formula: Expression) -> Iterator[Hashable]:
        match formula:
            case Negate(operand):
                yield from (_MINUS, *self._factors(operand))
            case Multiply(factors):
                for factor in factors:
                    yield from self._factors(factor)
            case Divide(above, below):
                yield from (*self._factors(above), *(("/", each) for each in self._factors(below)))
            case Call("factors", run):  # matrix notation as typed, with a sign between each two factors
                for sign, factor in zip((None, *run[1::2]), run[::2], strict=True):
                    yield from self._factors(Divide(ONE, factor) if sign == Name("/") else factor)
            case Power(base, exponent) if exponent == ONE and self.power_of_one:
                yield from self._factors(base)
            case Add(terms) if (
                self.plus_zero
                and len(kept := [each for each in terms if each not in (ZERO, Negate(ZERO))]) == 1
            ):
                yield from self._factors(kept[0])
            case Add():
                yield self.without(formula)
            case _ if children(formula):
                yield map_children(formula, lambda _: ZERO), tuple(map(self.without, children(formula)))
            case _ if formula != ONE or not self.times_one:
                yield formula


def _unordered(items: Iterable[Hashable]) -> Hashable:
    return frozenset(Counter(items).items())
