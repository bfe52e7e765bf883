"""Where a formula has to be right: each letter in an open range, or with one of a few values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from questions.engine.answers.equivalence.points import Point
from questions.engine.expressions import Call, Expression, Name, Number, sum_of
from questions.engine.expressions.tree import minus
from questions.engine.spec.domains import Domain
from questions.engine.spec.model.shaped_model import array_of

MOST_CASES = 64


@dataclass(frozen=True)
class Domains:
    """An input is a letter, or an entry or a row of one, such as `y[2]`, which has the letter's domain."""

    of_letters: Mapping[str, Domain[Fraction]]

    def _of(self, inputs: Sequence[str]) -> dict[str, Domain[Fraction]]:
        found = {name: self.of_letters.get(array_of(name)) for name in inputs}
        return {name: domain for name, domain in found.items() if domain}

    def cases(self, inputs: Sequence[str], every: bool = True) -> list[dict[str, Fraction]]:
        """Values for the inputs that have a list: in `every` way, or in enough ways for each to take each value."""
        lists = {name: domain.values for name, domain in self._of(inputs).items() if domain.values}
        ways = list(islice(product(*lists.values()), MOST_CASES + 1))
        if not every or len(ways) > MOST_CASES:
            ways = [
                tuple(values[(turn + place) % len(values)] for place, values in enumerate(lists.values()))
                for turn in range(max(map(len, lists.values()), default=1))
            ]
        return [dict(zip(lists, way, strict=True)) for way in ways]

    def within(self, inputs: Sequence[str], domain: Expression | None) -> Expression | None:
        """A formula that has a value only inside the ranges, and where `domain` has one."""
        gaps: list[tuple[Expression, Expression]] = []
        for name, own in self._of(inputs).items():
            gaps += [] if own.above is None else [(Name(name), Number(own.above))]
            gaps += [] if own.below is None else [(Number(own.below), Name(name))]
        terms = [Call("ln", (minus(high, low),)) for high, low in gaps]
        return sum_of([*filter(None, [domain]), *terms]) if terms else domain

    def moved_inside(self, point: Point) -> Point:
        """With many ranges, no point would be inside them all by chance."""
        ranges = self._of(list(point)).items()
        return {**point, **{name: own.mapped(float).inside(abs(float(point[name]))) for name, own in ranges}}


ANYWHERE = Domains({})
