"""Mark a weight, a slope, a loss or a rate that is given as a formula in the question's letters."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from questions.engine.answers import FormulaKey
from questions.engine.answers.numbers.numbers import bound_in, with_rate_named
from questions.engine.answers.results import CORRECT, Reading, Result, Status
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.symbolic.collecting import collected
from questions.engine.descent.in_letters import Formulas, TooLargeError
from questions.engine.descent.step import Descent
from questions.engine.errors import InputError
from questions.engine.expressions import Expression, Number, names, to_text
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ONE, ZERO, names_in, node_count
from questions.engine.follow_through.earlier_answers import FOLLOWED, followed_from, own_descents
from questions.engine.marking.formulas.formulas import FormulaMarker, scope_of
from questions.engine.parts.fields import Quantity
from questions.engine.parts.part import Part, Response, Skill
from questions.engine.parts.precision import Precision
from questions.engine.parts.reading.context import LONGEST_DIFFERENTIATED
from questions.engine.sheets.boxes.symbol_keys import formula_keys
from questions.engine.solutions.arithmetic import value_of
from questions.engine.solutions.writer import SolutionWriter

NEGLIGIBLE = Fraction(1, 10**6)
# Each field's formula, from a descent and going on from any quantities that are given.
Working = Callable[[Descent, Mapping[Quantity, Expression]], Formulas]


@dataclass(frozen=True, eq=False, kw_only=True)
class LettersMarker(FormulaMarker):
    working: Working
    precision: Precision  # for a field in which every letter cancels, so that its answer is a number

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        """Every symbol is named, since leaving one out would say something about the answer."""
        model, used = part.model, names_in(part.right_formulas.values())
        letters = [] if used.isdisjoint(model.symbols) else [*model.symbols]
        if model.columns and not model.data:
            letters.append(
                f"sums over the data, such as sum({model.columns[0]}^2) or mean({model.columns[0]}^2)"
            )
        if not letters:
            return f"A number, {self.precision.of(variant).instruction}"
        return f"A formula in {listed(letters)}, with no rounding"

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        unusable = {*part.source.notation.numbered, *part.model.weights, *part.model.definitions}
        return formula_keys(scope_of(part), without=unusable)

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return to_text(tidy_key(part, variant, name))

    def _bare(self, part: Part, text: str) -> str:
        return bound_in(with_rate_named(text)) if Skill.BOUND in part.skills else text

    def as_written(self, part: Part, name: str, text: str) -> Expression:
        return super().as_written(part, name, self._bare(part, text))

    def _problem(self, part: Part, name: str, text: str) -> str:
        """A formula that still has a weight in it is the step before the one that is asked for."""
        try:
            typed = self.as_written(part, name, text)
        except InputError as error:
            return str(error)
        used = names(part.model.expanded(typed, ""))
        left = [weight for weight in part.model.weights if weight in used]
        return f"This still depends on `{left[0]}`. Put in its value." if left else ""

    def read(self, part: Part, name: str, text: str) -> Reading:
        problem = self._problem(part, name, text)
        return Reading(problem=problem) if problem else super().read(part, name, self._bare(part, text))

    def judge(self, part: Part, name: str, text: str, key: FormulaKey) -> Result:
        problem = self._problem(part, name, text)
        return Result(Status.INVALID, problem) if problem else key.judge(self.as_written(part, name, text))

    def followed(self, part: Part, response: Response, name: str) -> Result | None:
        variant, answer = response.variant, self.own_answer(part, response, name)

        def follows(descent: Descent, own: Mapping[Quantity, Expression]) -> bool:
            with suppress(TooLargeError):
                if reference := self.working(descent, own).get(name):
                    return self.key(part, variant, variant.alone, name, reference).judge(answer) is CORRECT
            return False

        if self._is_rounded_key(part, variant, name, answer):
            return CORRECT
        # An ε such as 1e-8 changes no number that a student writes down, so a formula may do without it too.
        method = part.descent.method
        eps = method.settings.get("eps", ONE)
        if not part.model.lacks_values(eps) and (variant.number(eps) or 0) <= NEGLIGIBLE:
            without = replace(method, settings={**method.settings, "eps": ZERO})
            if follows(replace(part.descent, method=without), {}):
                return CORRECT
        if not names(answer) and (answer == ZERO or names(tidy_key(part, variant, name))):
            return None
        own, fields = self._earlier(part, response, name)
        if own and follows(part.descent, own):
            return followed_from(response, fields)
        return FOLLOWED if any(follows(descent, own) for descent in own_descents(part, response)) else None

    def _is_rounded_key(self, part: Part, variant: BatchVariant, name: str, answer: Expression) -> bool:
        if names(answer) or names(right := tidy_key(part, variant, name)):
            return False
        typed, key = value_of(answer), value_of(right)
        return typed is not None and key is not None and self.precision.of(variant).accepts(typed, key)

    def _earlier(
        self, part: Part, response: Response, name: str
    ) -> tuple[dict[Quantity, Expression], list[str]]:
        """The student's values and formulas for other quantities of the same run, and the fields that hold them."""
        own, variant = {}, response.variant
        for other in (*response.before(part), part):
            for field, quantity in other.quantities(variant).items():
                usable = response.was_read(field) and not other.marker.is_trivial(other, response, field)
                if usable and part.shares(other, quantity) and quantity != part.quantities(variant).get(name):
                    found = other.marker.own_answer(other, response, field)
                    found = Number(found) if isinstance(found, Fraction) else found
                    if node_count(found) <= 4 * LONGEST_DIFFERENTIATED:
                        own[quantity] = field, found
        return {quantity: found for quantity, (_, found) in own.items()}, [field for field, _ in own.values()]


def tidy_key(part: Part, variant: BatchVariant, name: str) -> Expression:
    formula, writer = part.right_formulas[name], SolutionWriter(part.source.notation, variant)
    return variant.shared((part, "key", name), [formula], lambda: collected(writer.with_numbers(formula)))
