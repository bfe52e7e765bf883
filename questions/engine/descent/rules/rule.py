"""An update rule, parsed. A line is worked on all the weights at once, after the terms that mix their entries."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from questions.engine.arithmetic.batch import constant, exact
from questions.engine.arrays import Shape, Shaped
from questions.engine.arrays.tree import Node, array, is_a, put_in, rewritten, size_of, spread
from questions.engine.expressions import (
    Call,
    Expression,
    Multiply,
    Name,
    Number,
    differentiate,
    map_children,
    names,
    substitute,
    sum_of,
)

AGAIN = "'"  # ends the name of a value that a later line replaces, as the first `w` of two


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    written: Shaped
    # For each `L(...)`, the name that stands for it, and its point.
    losses: tuple[tuple[str, Shaped], ...] = ()

    @cached_property
    def _split(self) -> tuple[Expression, dict[str, Shaped]]:
        terms = {}

        def named(part: Expression) -> Expression:
            if not isinstance(part, Node):
                return map_children(part, named)
            if is_a("array", part):
                return Name(part.name)
            terms[name := f"#{self.name} {part.name}"] = Shaped(part)
            return Name(name)

        return named(self.written.tree), terms

    @property
    def formula(self) -> Expression:
        """Entry by entry, with a name for each of `terms`."""
        return self._split[0]

    @property
    def terms(self) -> Mapping[str, Shaped]:
        """Such as `norm(g)` or `H^-1*g`."""
        return self._split[1]

    @cached_property
    def inside(self) -> frozenset[str]:
        """The letters that its terms and losses use."""
        return frozenset().union(
            *(each.names for each in (*self.terms.values(), *dict(self.losses).values()))
        )


@dataclass(frozen=True, eq=False)
class Rule:
    lines: tuple[Line, ...]
    gradient_at: Expression
    shapes: Mapping[str, Shape]  # of the arrays. With one weight there are none

    def __iter__(self) -> Iterator[str]:
        return (line.name for line in self.lines)

    def is_number(self, name: str) -> bool:
        """Whether it has one value, and not one for each weight."""
        return name == "lr" or (bool(self.shapes) and name not in self.shapes)

    def uses(self, name: str) -> bool:
        return name in self._letters

    @cached_property
    def _letters(self) -> frozenset[str]:
        return frozenset().union(*(line.inside | line.written.names for line in self.lines))

    def replacing(self, letters: Mapping[str, Expression], until_set: bool = False) -> "Rule":
        """With other formulas for some letters: everywhere, or only until the rule has set each one."""
        arrays = {name: array(name, shape) for name, shape in self.shapes.items()}
        shaped = {
            name: spread(put_in(formula, arrays), size_of(arrays.get(name, Name(name))))
            for name, formula in letters.items()
        }
        lines = []
        for line in self.lines:
            losses = tuple((name, Shaped(put_in(point.tree, shaped))) for name, point in line.losses)
            lines.append(Line(line.name, Shaped(put_in(line.written.tree, shaped)), losses))
            if until_set:
                shaped.pop(line.name, None)
        return Rule(tuple(lines), substitute(self.gradient_at, letters), self.shapes)

    def with_line(self, name: str, formula: Expression) -> "Rule":
        """With another formula, worked entry by entry, for one line."""
        lines = (Line(name, Shaped(formula)) if line.name == name else line for line in self.lines)
        return replace(self, lines=tuple(lines))

    def without_bounds(self) -> "Rule":
        """With each `max` and `min` left out. What is kept is the value that moves, or else the plain number."""
        moving = {name for name in ("w", "g", *self) if not self.is_number(name)}

        def freed(part: Expression) -> Expression:
            if not (isinstance(part, Call) and part.function in ("max", "min", "relu")):
                return part
            return max(part.arguments, key=lambda each: (bool(names(each) & moving), not names(each)))

        lines = (replace(line, written=Shaped(rewritten(line.written.tree, freed))) for line in self.lines)
        return replace(self, lines=tuple(lines))

    @cached_property
    def climbs(self) -> bool:
        """Whether a larger gradient makes the weights larger, as in ascent."""
        values: dict[str, Expression] = {}
        slopes: dict[str, Expression] = {"g": Number(Fraction(1))}
        for line in self.without_bounds().lines:
            slope = sum_of(Multiply((differentiate(line.formula, name), slopes[name])) for name in slopes)
            slopes[line.name], values[line.name] = (_probed(each, values) for each in (slope, line.formula))
        return isinstance(slopes["w"], Number) and slopes["w"].value > 0


def _probed(formula: Expression, values: Mapping[str, Expression]) -> Expression:
    """Its value where each letter that has none is 1/2."""
    found = constant(substitute(formula, {**dict.fromkeys(names(formula), Fraction(1, 2)), **values}))
    return Number(exact(found) or Fraction(0))
