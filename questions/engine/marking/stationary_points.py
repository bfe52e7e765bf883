"""Mark a list of stationary points and their kinds, in any order."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from questions.engine.answers import read_number
from questions.engine.answers.numbers.numbers import number_latex
from questions.engine.answers.results import CORRECT, FOR_STAFF, Reading, Result, Status
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.arithmetic.numerals import UNDEFINED, decimal_text
from questions.engine.arithmetic.symbolic.closed_forms import closed_form
from questions.engine.descent.minima.stationary import Kind, Stationary, UnlistedError, stationary_points
from questions.engine.descent.step import Descent
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.engine.errors import InputError
from questions.engine.expressions import to_text
from questions.engine.follow_through.earlier_answers import FOLLOWED, own_descents
from questions.engine.marking.formulas.formulas import domains_in
from questions.engine.marking.typed_points import typed_points
from questions.engine.parts.part import Marker, Part, Response
from questions.engine.parts.precision import CLOSED_FORM, Precision
from questions.engine.sheets.boxes.symbol_keys import POINTS
from questions.engine.solutions.writer import SolutionWriter


def points_of(part: Part, variant: BatchVariant, descent: Descent) -> list[Stationary] | str:
    """Those inside the weights' domains, or why they can't be listed."""

    def find() -> list[Stationary] | str:
        writer = SolutionWriter(part.source.notation, variant)
        gradients = {weight: writer.with_numbers(slope) for weight, slope in descent.gradients.items()}
        ranges = domains_in(part, variant).of_letters
        try:
            return stationary_points(descent.loss and writer.with_numbers(descent.loss), gradients, ranges)
        except UnlistedError as error:
            return str(error)

    if descent is not part.descent:
        return find()
    ends = [end for own in part.model.domains.values() for end in own.stated]
    return variant.shared((part, "points"), [*part.model.written.values(), *ends], find)


def place_in(coordinates: Sequence[str]) -> str:
    return f"({', '.join(coordinates)})" if coordinates[1:] else coordinates[0]


@dataclass(frozen=True, eq=False)
class PointsMarker(Marker):
    kind = "lines"

    precision: Precision

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        weights = part.model.weights
        how = (
            "exactly, as in sqrt(2)"
            if self.precision is CLOSED_FORM
            else self.precision.of(variant).instruction
        )
        example, third = ("(0.5, -7)", "saddle") if weights[1:] else ("0.5", "inflection")
        return (
            f'One point on each line, with its kind, as in "{place_in(weights)} = {example}: minimum". '
            f"A kind is minimum, maximum or {third}. Give numbers {how}"
        )

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        return POINTS

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        def text(value: Fraction) -> str:
            closed = closed_form(value)
            return to_text(closed) if closed else decimal_text(to_decimal(value))

        points = points_of(part, variant, part.descent)
        if isinstance(points, str):
            return UNDEFINED
        lines = (f"{place_in(list(map(text, each.place)))}: {word(part, each.kind)}" for each in points)
        return "\n".join(lines) or "none"

    def _typed(self, part: Part, text: str) -> list[Stationary]:
        exact = self.precision is CLOSED_FORM
        return [
            Stationary(tuple(read_number(cell, exact=exact) for cell in place), kind)
            for place, kind in typed_points(text, part.model.weights)
        ]

    def read(self, part: Part, name: str, text: str) -> Reading:
        try:
            shown = [
                place_in([number_latex(cell, exact=self.precision is CLOSED_FORM) for cell in place])
                + rf"\ \text{{({word(part, kind)})}}"
                for place, kind in typed_points(text, part.model.weights)
            ]
        except InputError as error:
            return Reading(problem=str(error))
        return Reading(latex=r";\quad ".join(shown) or r"\text{none}")

    def _pairs(
        self, variant: BatchVariant, typed: Sequence[Stationary], points: Sequence[Stationary]
    ) -> list[tuple[Kind, Kind]]:
        """For each of `points` that was typed, the kind that it was given and the kind that it has."""
        tolerance, left, pairs = self.precision.of(variant), list(typed), []
        for point in points:
            there = [own for own in left if all(map(tolerance.accepts, own.place, point.place))]
            if there:
                own = max(there, key=lambda each: each.kind == point.kind)
                left.remove(own)
                pairs.append((own.kind, point.kind))
        return pairs

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        """A point earns half its share for its place, and half for its kind. One too many costs a share."""
        try:
            typed = list(dict.fromkeys(self._typed(part, text)))
        except InputError as error:
            return Result(Status.INVALID, str(error))
        variant = response.variant
        points = points_of(part, variant, part.descent)
        if isinstance(points, str):
            return FOR_STAFF

        def credit(right: Sequence[Stationary]) -> Fraction:
            halves = sum(1 + (given == kind) for given, kind in self._pairs(variant, typed, right))
            return Fraction(halves, 2 * max(len(typed), len(right))) if typed or right else Fraction(1)

        if credit(points) == 1:
            return CORRECT
        for descent in own_descents(part, response) if typed else ():
            own = points_of(part, variant, descent)
            if not isinstance(own, str) and credit(own) == 1:
                return FOLLOWED
        pairs = self._pairs(variant, typed, points)
        wrong = [{given, kind} for given, kind in pairs if given != kind]
        found = {
            "not_stationary": len(pairs) < len(typed),
            "missed_point": len(pairs) == len(typed) < len(points),
            "kinds_swapped": {Kind.MINIMUM, Kind.MAXIMUM} in wrong,
            "missed_saddle": any(Kind.SADDLE in kinds for kinds in wrong),
        }
        codes = tuple(code for code, is_made in found.items() if is_made)
        message = " ".join(MISTAKES[code].message for code in codes)
        return Result(Status.INCORRECT, message, codes, part_credit=credit(points))


def word(part: Part, kind: Kind) -> str:
    return "inflection" if kind is Kind.SADDLE and len(part.model.weights) == 1 else str(kind)
