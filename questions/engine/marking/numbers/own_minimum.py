"""Mark a number that says where something is least, which a student may solve for from a formula of their own."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from questions.engine.answers.results import Result
from questions.engine.descent.minima.stationary import Kind, UnlistedError, stationary_points
from questions.engine.expressions import Expression, Name, differentiate, names
from questions.engine.expressions.tree import node_count
from questions.engine.follow_through.earlier_answers import FOLLOWED, own_descents
from questions.engine.marking.formulas.formulas import domains_in
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.parts.fields import Quantity
from questions.engine.parts.part import Part, Response
from questions.engine.parts.reading.context import LONGEST_DIFFERENTIATED
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import LOSS_NODE

Slopes = Iterator[tuple[str, Expression]]  # each with the letter that it is a slope by


def own_gradients(part: Part, response: Response, name: str) -> Slopes:
    """For the minimiser of a loss that has one weight."""
    if part.model.weights == (part.source.weight_of.get(name),):
        for descent in own_descents(part, response):
            yield from descent.gradients.items()


def own_slopes_by_rate(part: Part, response: Response, _: str) -> Slopes:
    """With one weight, the fastest rate is the one that makes the loss after one update least."""
    for other in response.before(part) if len(part.model.weights) == 1 else ():
        rate = other.descent.method.settings.get("lr")
        for name, quantity in other.quantities(response.variant).items():
            if isinstance(rate, Name) and quantity == Quantity(LOSS_NODE, 1) and response.was_read(name):
                loss = other.marker.own_answer(other, response, name)
                if not isinstance(loss, Fraction) and node_count(loss) <= LONGEST_DIFFERENTIATED:
                    yield rate.name, differentiate(loss, rate.name)


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnMinimumMarker(NumberMarker):
    slopes: Callable[[Part, Response, str], Slopes]

    def _followed(self, part: Part, response: Response, name: str, value: Fraction) -> Result | None:
        if found := super()._followed(part, response, name, value):
            return found
        variant = response.variant
        for letter, slope in self.slopes(part, response, name) if value else ():
            own = SolutionWriter(part.source.notation, variant).with_numbers(slope)
            if names(own) != {letter}:
                continue
            with suppress(UnlistedError):
                points = stationary_points(None, {letter: own}, domains_in(part, variant).of_letters)
                least = [each.place[0] for each in points if each.kind is Kind.MINIMUM]
                if len(least) == 1 and part.precision(name).about(variant).accepts(value, least[0]):
                    response.unrounded[name] = least[0]
                    return FOLLOWED
        return None
