"""Asks whose answers are formulas: a gradient, its derivation, or any formula that the author writes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from questions.engine.answers import (
    Form,
    FormulaKey,
    complete_square,
    derivation_reading,
    expand,
    formula_reading,
    mark_derivation,
    read_derivation,
    read_formula,
)
from questions.engine.asks.ask import Ask, Script, Secret
from questions.engine.batch import Array, Batch, Lane, Mask, exact
from questions.engine.board import Board, display, only
from questions.engine.errors import QuestionError
from questions.engine.expressions import (
    Derivative,
    Expression,
    Scope,
    evaluate,
    names,
    simplify,
    substitute,
    to_text,
    write_out,
)
from questions.engine.expressions.wording import listed
from questions.engine.mistakes import Slip, Work, diagnosis, slips
from questions.engine.notation import numbers_in
from questions.engine.precise import quietly
from questions.engine.results import Reading, Result, Status
from questions.engine.screening import Flaw, Trial
from questions.engine.sheet import Field
from questions.engine.spec.schema import Formula, PartSpec

S = TypeVar("S", bound=PartSpec)
# Where formulas are compared in floats, to screen a batch and to name a mistake. No verdict rests on them.
PROBES = np.array([0.37, -0.61, 1.43, -1.91, 2.77, -4.3, 6.7, -11.9, 0.043, 23.3, 137.1])
PROBE_ROWS = 3
FORMS = {
    None: "",
    "expanded": ", multiplied out, with like terms collected",
    "completed_square": ", as a completed square",
}


def same(first: Array, second: Array) -> Mask:
    """Whether two formulas agree at every probe at which the second is defined. Probes are the last axis but one."""
    with quietly():
        agree = np.abs(first - second) <= 1e-9 * np.abs(second) + 1e-12
    found: Mask = (agree | ~np.isfinite(second)).all(axis=-2) & np.isfinite(second).any(axis=-2)
    return found


class FormulaAsk(Ask[S]):
    kind = "formula"
    is_usable = True
    form: Form | None = None
    slopes: Mapping[str, str] = {}  # for each field that is a partial derivative, its weight

    @cached_property
    def scope(self) -> Scope:
        """Only what the sheet shows. It is first needed once the whole file has been read."""
        model = self.model
        unseen = set(model.parameters) - self.context.shown
        unseen |= set(model.definitions if "loss" in self.context.spec.hide else ())
        letters, columns = (
            [name for name in found if name not in unseen] for found in (model.letters, model.per_row)
        )
        return Scope(tuple(letters), tuple(columns), weights=model.weights)

    @cached_property
    def slips(self) -> tuple[Slip, ...]:
        tried = slips(self.descent, self.model, Work.GRADIENT if self.slopes else Work.NONE)
        return tuple(slip for slip in tried if slip.descent.gradients != self.descent.gradients)

    def reference(self, name: str, own: Mapping[str, Expression]) -> Expression:
        return self.formulas[name]

    # On the whole batch

    def probed(self, formula: Expression, batch: Batch) -> Array:
        """Shaped (probes, lanes)."""
        model, batch = self.model, batch.rough
        free = enumerate((*model.weights, *model.symbols))
        letters = {name: np.roll(PROBES, 2 * place)[:, None] * (1 + place / 17) for place, name in free}
        data = batch.data or {
            name: np.roll(PROBES[:7], 2 * place + 1)[:PROBE_ROWS] for place, name in enumerate(model.columns)
        }
        return np.broadcast_to(
            evaluate(formula, {**batch.values, **letters}, data), (len(PROBES), batch.size)
        )

    def faulty_values(self, batch: Batch, name: str) -> Array:
        """Shaped (slips, probes, lanes)."""
        faulty = (slip.descent.gradients[self.slopes[name]] for slip in self.slips)
        return batch.remember(
            (self, name), lambda: np.array([self.probed(formula, batch) for formula in faulty])
        )

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        for formula in self.formulas.values():
            yield self.flaw(
                "the answer is undefined", ~np.isfinite(self.probed(formula, batch)).any(axis=0), fatal=True
            )
        for formula in self.formulas.values():
            if names(formula):
                yield self.flaw("the answer comes to 0", (self.probed(formula, batch) == 0).all(axis=0))

    def trials(self, batch: Batch) -> Iterator[Trial]:
        if self.slips:
            passes = [
                same(self.faulty_values(batch, name), self.probed(self.formulas[name], batch))
                for name in self.fields
            ]
            for slip, escapes in zip(self.slips, np.all(passes, axis=0), strict=True):
                yield Trial(slip.mistake, ~escapes, escapes, has_effect=not escapes.all())

    # On one variant

    def _in_letters(self, lane: Lane, name: str) -> Expression:
        """The right answer, with a number for whatever the student has no letter for."""
        formula, model = self.formulas[name], self.model
        unseen = (names(formula) & lane.batch.values.keys()) - set(self.scope.names)
        if not self.form:
            return numbers_in(formula, unseen, lane)
        formula = numbers_in(formula, lane.batch.values.keys(), lane)
        return self.in_form(write_out(formula, self._data(lane.alone)) if model.data else formula)

    def in_form(self, formula: Expression) -> Expression:
        letters = [name for name in (*self.model.weights, *self.model.symbols) if name in names(formula)]
        return (
            complete_square(formula, letters[0])
            if self.form == "completed_square" and letters
            else expand(formula, letters)
        )

    def right_formula(self, lane: Lane, name: str) -> Expression:
        try:
            return self._in_letters(lane, name)
        except (ValueError, ZeroDivisionError):
            # Numbers given by hand can leave no square to complete.
            return numbers_in(self.formulas[name], lane.batch.values, lane)

    @cached_property
    def _texts(self) -> Mapping[str, str]:
        """The keys that are the same for every variant."""
        known = set(self.scope.declared)
        return {
            name: to_text(formula)
            for name, formula in self.formulas.items()
            if not self.form and names(formula) <= known
        }

    def right_answers(self, lane: Lane) -> Mapping[str, str]:
        return {
            name: self._texts.get(name) or to_text(self.right_formula(lane, name)) for name in self.fields
        }

    def _data(self, batch: Batch) -> dict[str, list[Fraction]]:
        return {
            name: [exact(cell) or Fraction(0) for cell in cells[:, 0]] for name, cells in batch.data.items()
        }

    def formula_key(self, batch: Batch, name: str) -> FormulaKey:
        """For a batch of one."""
        model, reference = self.model, self.reference(name, batch.formulas)
        wanted = {
            letter: batch.values[letter]
            for letter in (*model.parameters, *names(reference))
            if letter in batch.values
        }
        values = {letter: value or Fraction(0) for letter, value in only(wanted).items()}
        definitions = {
            letter: found for letter, found in model.definitions.items() if letter in self.scope.declared
        }
        domain = model.loss if name in self.slopes else None
        return FormulaKey(reference, self.scope, values, self._data(batch), domain, definitions)

    def read(self, text: str) -> Reading:
        return formula_reading(text, self.scope)

    def own_answer(self, script: Script, name: str) -> Expression:
        return substitute(read_formula(script.answers[name], self.scope), self.model.definitions)

    def is_trivial(self, script: Script, name: str) -> bool:
        own, right = (
            self.probed(formula, script.lane.alone)
            for formula in (self.own_answer(script, name), self.formulas[name])
        )
        return bool(same(own[:1], own)) and not (own.any() and same(right[:1], right))

    def judge(self, script: Script, name: str, key: FormulaKey) -> Result:
        return key.check(script.answers[name], self.form)

    def mark(self, script: Script, name: str, text: str) -> Result:
        lane = script.lane
        result = self.judge(
            script, name, lane.remember((self, name), lambda: self.formula_key(lane.alone, name))
        )
        if result.status is not Status.INCORRECT:
            return result
        following = self.following(script)
        if (
            following
            and self.judge(script, name, self.formula_key(following[0], name)).status is Status.CORRECT
        ):
            return following[1]
        if not self.slips:
            return result
        own = self.probed(self.own_answer(script, name), lane.alone)
        faulty = self.faulty_values(lane.batch, name)[:, :, lane.index, None]
        right = self.probed(self.formulas[name], lane.alone)
        matches = np.flatnonzero(same(own, faulty) & ~same(faulty, right))
        codes, message = diagnosis((self.slips[index] for index in matches), of_gradient=True)
        return replace(result, message=f"{message} {result.message}".strip(), mistakes=codes)

    def instruction(self) -> str:
        model, used = self.model, frozenset().union(*map(names, self.formulas.values()))
        # Every weight is named, since leaving one out would say something about the answer.
        letters = [*model.weights, *(name for name in model.symbols if name in used or self.slopes)]
        text = f"A formula in {listed(letters)}" if letters else "A formula"
        if model.columns and not self.form:
            text += (
                f"; write a sum over the data as in sum({model.columns[0]}^2) or mean({model.columns[0]}^2)"
            )
        return text + FORMS[self.form]


class Gradient(FormulaAsk[PartSpec]):
    code = "gradient"
    description = "Each partial derivative, as a formula"
    needs = ("loss", "gradient")
    secrets = Secret.NONE
    hints = (
        "Treat everything but the weight as a constant, and work from the outside in.",
        "Where a bracket is raised to a power or is inside a function, remember the derivative of what is inside.",
    )

    def prepare(self) -> None:
        self.slopes = {f"{self.name}.{weight}": weight for weight in self.model.weights}
        self.formulas = {name: self.model.gradients[weight] for name, weight in self.slopes.items()}
        self.context.first_derivation()

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(self.slopes)

    def task(self, lane: Lane) -> str:
        return (
            "Find each partial derivative of the loss."
            if len(self.fields) > 1
            else "Find the derivative of the loss."
        )

    def inputs(self, lane: Lane) -> tuple[Field, ...]:
        return tuple(
            Field(
                name,
                self.kind,
                f"${self.notation.slope(weight)}$",
                f"derivative with respect to {weight}",
                self.instruction(),
            )
            for name, weight in self.slopes.items()
        )

    def solution(self, lane: Lane) -> Iterator[str]:
        return Board(self.notation, lane).gradients(derive=True)


class Derivation(Gradient):
    code = "derivation"
    description = "Each partial derivative, as lines of working"
    kind = "lines"

    def instruction(self) -> str:
        weight = self.model.weights[0]
        return f"One step on each line. A line may hold d/d{weight}(...), but the last is the result. {super().instruction()}"

    def read(self, text: str) -> Reading:
        return derivation_reading(text, self.scope)

    def own_answer(self, script: Script, name: str) -> Expression:
        return substitute(
            read_derivation(script.answers[name], self.scope)[-1].expression, self.model.definitions
        )

    def judge(self, script: Script, name: str, key: FormulaKey) -> Result:
        return mark_derivation(
            script.answers[name], key, self.model.loss and Derivative(self.model.loss, self.slopes[name])
        )


class FormulaSpec(PartSpec):
    answer: Formula
    form: Form | None = None


class AnyFormula(FormulaAsk[FormulaSpec]):
    code = "formula"
    description = "A formula equal to the author's, perhaps expanded or as a completed square"
    Spec = FormulaSpec
    seen_settings = ("form",)
    hints = ("Work in letters, one step at a time. Check your result by putting in a simple number.",)

    def prepare(self) -> None:
        self.form = self.spec.form
        self.answer = self.using(self.context.formula(self.spec.answer, f"{self.key}.answer"))
        right = self.reference(self.name, {})
        self.formulas = {self.name: right}
        for weight, gradient in self.model.gradients.items():
            if gradient == right:
                self.slopes = {self.name: weight}

    def reference(self, name: str, own: Mapping[str, Expression]) -> Expression:
        return self.context.resolved(self.answer, own)

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        yield from super().flaws(batch)
        if self.form and not any(self._has_form(Lane(batch, index)) for index in range(min(batch.size, 20))):
            what = "a polynomial" if self.form == "expanded" else "a quadratic"
            raise QuestionError(
                f"{self.key}.form",
                f"`{self.form}` needs an `answer` that is {what}, and numbers in any `data`",
            )

    def _has_form(self, lane: Lane) -> bool:
        try:
            self._in_letters(lane, self.name)
        except (ValueError, ZeroDivisionError):
            return False
        return True

    def task(self, lane: Lane) -> str:
        return ""

    def inputs(self, lane: Lane) -> tuple[Field, ...]:
        return (Field(self.name, "formula", "Answer", "formula", self.instruction()),)

    def solution(self, lane: Lane) -> Iterator[str]:
        board, notation = Board(self.notation, lane), self.notation
        if self.slopes:
            yield from board.derivation(self.slopes[self.name])
        unseen = lane.batch.values.keys() - (set() if self.form else notation.lettered)
        written = numbers_in(self.formulas[self.name], unseen, lane)
        stages = [("Start from", written)]
        if self.form:
            stages.append(("Put the data in:", board.with_data(written)))
        collected = board.collected(self.formulas[self.name]) if self.form else self._shorter(written)
        stages.append(("Multiply out and collect like terms:", collected))
        if self.form == "completed_square":
            advice = "Take out the square's coefficient, halve the next one for the bracket, and correct the constant:"
            stages.append((advice, self.right_formula(lane, self.name)))
        last = ""
        for words, stage in stages:
            if stage and (latex := notation.latex(stage)) != last:
                yield words
                yield display(f"{'= ' if last else ''}{latex}")
                last = latex
        yield f"So the answer is ${last}$."

    def _shorter(self, formula: Expression) -> Expression:
        try:
            return min(
                simplify(formula), expand(formula, self.model.weights), key=lambda found: len(to_text(found))
            )
        except ValueError:
            return simplify(formula)
