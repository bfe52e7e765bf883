"""Mark a number: against its key, then by follow-through; and if it is wrong, say why."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from questions.engine.answers import number_reading, read_number
from questions.engine.answers.numbers.numbers import is_plain, with_rate_named, without_others
from questions.engine.answers.numbers.subjects import check_subject
from questions.engine.answers.results import BLANK, CORRECT, FOR_STAFF, Reading, Result, Status
from questions.engine.arithmetic.batch import Array, BatchVariant, exact
from questions.engine.arithmetic.number_types.decimals import NAN, to_decimal
from questions.engine.arithmetic.symbolic.closed_forms import is_rational
from questions.engine.diagnosis.matching.numbers import diagnose_number
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.engine.errors import InputError
from questions.engine.expressions import Power
from questions.engine.follow_through.earlier_answers import ROUNDED, follow_through
from questions.engine.follow_through.reworking import Reworking
from questions.engine.marking.numbers.bands import bands, carried_values
from questions.engine.marking.numbers.number_keys import key_text, right_value, rounded_key
from questions.engine.parts.fields import AuthorsLabel, Cell, Quantity
from questions.engine.parts.part import Marker, OwnValue, Part, Response, Skill
from questions.engine.parts.precision import CLOSED_FORM
from questions.engine.parts.reading.context import key_name
from questions.engine.sheets.boxes.symbol_keys import CLOSED_FORMS
from questions.engine.spec.model.graph import LOSS_NODE, Nodes, line_node

TOO_ROUGH = "This is close, but it is rounded too far."


def check_label(part: Part, name: str, text: str) -> None:
    """Raises InputError if the text gives the value of some function of the box's label."""
    label = part.by_name[name].label
    if isinstance(label, AuthorsLabel):
        latex = "".join(map(str, part.source.label.pieces)).strip("$")
    else:
        latex = (label(1) if callable(label) else label).latex
    check_subject(text, latex, part.model.shaped.weights)


def _own_quantity(part: Part, name: str, text: str) -> str:
    """Where the box is for a weight, a gradient or the loss, other quantities in the text are not its answer."""
    if is_plain(text):
        return text
    check_label(part, name, text)
    if Skill.BOUND in part.skills:
        return with_rate_named(text)
    holds = part.by_name[name].holds
    if "=" not in text or not (quantity := holds(1) if callable(holds) else holds):
        return text
    weights = part.model.weights
    known = (*weights, *(line_node("g", weight) for weight in weights), LOSS_NODE)
    return without_others(text, quantity.node, weights) if quantity.node in known else text


@dataclass(frozen=True, eq=False)
class NumberMarker(Marker):
    kind = "number"
    is_usable = True

    no_answer: str = "the answer is undefined or infinite"
    takes_bound: bool = False  # whether `η < 2/3` is read as 2/3
    is_count: bool = False
    # A field's value given the earlier answers, where neither its quantity nor the part's `values` gives that.
    rework: Callable[[Part, Reworking, BatchVariant, str], Array] | None = None
    # The gradients that a student's value implies, for a later part: (part, value, key, later part).
    implies: Callable[[Part, Fraction, Fraction, Part], Nodes] | None = None

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        if self.is_count:
            return "A whole number"
        if part.precision(name) is CLOSED_FORM:
            return "An exact value, with no rounding, as in 2/7, sqrt(3) or ln(5)/e"
        how = part.precision(name).of(variant).instruction
        text = "An exact number" if how == "exactly" else f"A number, {how}"
        if isinstance(part.by_name[name].value_of, Power):
            text += "; a very large one may be written as a power, such as 10^12"
        return text

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        return CLOSED_FORMS if part.precision(name) is CLOSED_FORM else ()

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return key_text(part, variant, name)

    def read(self, part: Part, name: str, text: str) -> Reading:
        closed = part.precision(name) is CLOSED_FORM
        try:
            return number_reading(_own_quantity(part, name, text), bound=self.takes_bound, exact=closed)
        except InputError as error:
            return Reading(problem=str(error))

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        try:
            value = self.own_answer(part, response, name)
        except InputError as error:
            return Result(Status.INVALID, str(error))
        variant = response.variant
        key, tolerance = right_value(part, variant, name), part.precision(name).of(variant)
        if key is None:
            return FOR_STAFF
        if value.as_integer_ratio() != key.as_integer_ratio():
            response.inexact.add(name)
        if tolerance.accepts(value, key):
            response.unrounded[name] = key
            return CORRECT
        rough = float(value) if abs(value.numerator) < value.denominator * 10**300 else np.nan
        # The batch's bands are cheap and a little generous, so few answers need the exact runs.
        low, high = bands(part, variant.batch)[name]
        near = low[variant.index] <= rough <= high[variant.index]
        if near and any(tolerance.accepts(value, carried) for carried in carried_values(part, variant)[name]):
            return ROUNDED
        if followed := self._followed(part, response, name, value):
            return followed
        reveal = variant.remember(
            (part, "reveal", name), lambda: f"The answer is ${rounded_key(part, variant, name)}$."
        )
        if part.precision(name) is CLOSED_FORM and is_rational(value) and abs(value - key) < abs(key) / 200:
            mistake = MISTAKES["not_exact"]
            return Result(Status.INCORRECT, mistake.message, (mistake.code,), reveal)
        is_rough = not self.is_count and _is_rounding(value, key)
        wrong = Result(
            Status.INCORRECT, TOO_ROUGH if is_rough else "This is not the right value.", reveal=reveal
        )
        return diagnose_number(part, variant, name, text, rough, wrong)

    def _reworked(self, part: Part, reworking: Reworking, variant: BatchVariant, name: str) -> Array:
        if self.rework:
            return self.rework(part, reworking, variant, name)
        if quantity := part.quantities(variant).get(name):
            return reworking.computed(quantity)
        return part.compute(reworking.descent, reworking.batch)[name]

    def _followed(self, part: Part, response: Response, name: str, value: Fraction) -> Result | None:
        tolerance = part.precision(name).about(response.variant)

        def fits(reworking: Reworking) -> bool:
            ways = dict.fromkeys(self._reworked(part, reworking, response.variant, name)[::-1])
            for expected in map(exact, ways):
                if expected is not None and tolerance.accepts(value, expected):
                    response.unrounded[name] = expected
                    return True
            return False

        result = follow_through(part, response, fits)
        if result and (self._is_filler(part, response, name) or self._only_repeats(part, response, name)):
            return None
        # With a range, the author has said exactly what is close enough.
        return None if result is ROUNDED and part.precision(name).kind == "range" else result

    def _is_filler(self, part: Part, response: Response, name: str) -> bool:
        """In an array, a 0 or an unmoved weight is ordinary, as after a ReLU, unless every entry is one."""
        return self._takes_no_work(part, response, name) and all(
            not self.own_number(part, response, each) or self._takes_no_work(part, response, each)
            for each in part.alongside(name)
        )

    def _takes_no_work(self, part: Part, response: Response, name: str) -> bool:
        """Whether the answer could be written down without working: 0, or a weight left where it was."""
        value, quantity = self.own_answer(part, response, name), part.quantities(response.variant).get(name)
        if quantity is None or quantity.node not in part.model.weights:
            return value <= 1 if self.is_count else value == 0
        if quantity.updates and part.descent.method.moving(quantity.updates - 1) not in ("", quantity.node):
            return False
        # A weight may stay where it was, if the student has worked out a gradient too small to move it.
        gradient = Cell(quantity.updates - 1, "g", quantity.node)
        if any(
            each.cell == gradient and response.results.get(each.name, BLANK).status is Status.FOLLOW_THROUGH
            for each in part.fields
        ):
            return False
        before = self._own_weights(part, response, quantity.updates - 1) or self._own_weights(
            part, response, 0
        )
        return value == before[quantity.node]

    def _only_repeats(self, part: Part, response: Response, name: str) -> bool:
        """Whether a wrong 1 or −1 fills every box so far. It would follow from itself in a square or a product."""
        value, key = self.own_answer(part, response, name), right_value(part, response.variant, name)
        wrong = [
            (other.marker.own_answer(other, response, each), right_value(other, response.variant, each))
            for other in (*response.before(part), part)
            if isinstance(other.marker, NumberMarker)
            for each in other.names
            if response.differs_from_key(each)
        ]
        fills_table = part.table and all(
            self.own_number(part, response, each) == value for each in part.names
        )
        is_for_others = fills_table or any(right != key for _, right in wrong)
        return abs(value) == 1 and all(own == value for own, _ in wrong) and is_for_others

    def own_answer(self, part: Part, response: Response, name: str) -> Fraction:
        def read() -> Fraction:
            text = _own_quantity(part, name, response.answers[name])
            return read_number(text, bound=self.takes_bound, exact=part.precision(name) is CLOSED_FORM)

        return response.remember(name, read)

    def own_number(self, part: Part, response: Response, name: str) -> Fraction | None:
        """For a field that may be blank or unreadable."""
        try:
            return self.own_answer(part, response, name) if name in response.answers else None
        except InputError:
            return None

    def _own_weights(self, part: Part, response: Response, row: int) -> Mapping[str, Fraction | None]:
        """Empty if this part doesn't ask for that row. The right weight stands in for one that can't be read."""
        variant = response.variant
        if not row:
            return {weight: variant.number(start) for weight, start in part.model.starts.items()}
        return {
            weight: right_value(part, variant, name)
            if (own := self.own_number(part, response, name)) is None
            else own
            for weight, name in weight_fields(part, variant).get(row, {}).items()
        }

    def is_trivial(self, part: Part, response: Response, name: str) -> bool:
        """A wrong 0; or a wrong weight that never moved, or at which every gradient is 0."""
        variant, value = response.variant, self.own_answer(part, response, name)
        quantity = part.quantities(variant).get(name)
        if value and not (quantity and quantity.node in part.model.weights):
            return False
        key = right_value(part, variant, name)
        if key is not None and part.precision(name).of(variant).accepts(value, key):
            return False
        if not value or not quantity or self._takes_no_work(part, response, name):
            others = (each for each in part.alongside(name) if self.own_number(part, response, each))
            return all(self._takes_no_work(part, response, each) for each in others)
        row = quantity.updates
        return response.remember((part, "level", row), lambda: self._is_level(part, response, row))

    def _is_level(self, part: Part, response: Response, row: int) -> bool:
        weights = self._own_weights(part, response, row).items()
        point = {weight: np.array([NAN if own is None else to_decimal(own)]) for weight, own in weights}
        return bool(point) and not np.count_nonzero(
            part.model.graph.gradient_function(response.variant.alone)(point)
        )

    def own_values(self, part: Part, response: Response) -> Mapping[Quantity, OwnValue]:
        def own_value(name: str) -> OwnValue:
            number = self.own_number(part, response, name)
            if number is None:
                return OwnValue(name, response.variant.alone.values[key_name(name)], None)
            written = NAN if self.is_trivial(part, response, name) else to_decimal(number)
            return OwnValue(name, np.array([written]), part.precision(name))

        quantities = part.quantities(response.variant).items()
        return response.remember(
            (part, "own values"), lambda: {quantity: own_value(name) for name, quantity in quantities}
        )

    def own_nodes(self, part: Part, response: Response, later: Part) -> Nodes:
        if not self.implies or not response.was_read(part.name) or self.is_trivial(part, response, part.name):
            return {}
        own, key = self.own_answer(part, response, part.name), right_value(part, response.variant, part.name)
        return {} if key is None or own == key else self.implies(part, own, key, later)


def _is_rounding(value: Fraction, key: Fraction) -> bool:
    """To two figures or more, since one could be a guess."""
    above, below = abs(value.numerator), value.denominator
    for scale in (1, 10, 100, 10**3, 10**4, 10**5, 10**6):
        if scale % below == 0 and above * scale >= 10 * below:  # the fewest places allow the widest gap
            top, bottom = key.as_integer_ratio()
            return 2 * scale * abs(value.numerator * bottom - top * below) <= below * bottom
    return False


def weight_fields(part: Part, variant: BatchVariant) -> Mapping[int, Mapping[str, str]]:
    """After each number of updates, the field that holds each weight."""
    rows: dict[int, dict[str, str]] = {}
    for name, quantity in part.quantities(variant).items() if Skill.WEIGHTS in part.skills else ():
        if quantity.node in part.model.weights:
            rows.setdefault(quantity.updates, {})[quantity.node] = name
    return rows
