"""What the asks whose answers are formulas have in common."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from questions.engine.answers import (
    Form,
    FormulaKey,
    formula_reading,
)
from questions.engine.asks.ask import Ask, Script
from questions.engine.asks.probing import probed, same
from questions.engine.batch import Array, Batch, Lane, only
from questions.engine.expressions import (
    Expression,
    Scope,
    names,
    parse,
    simplify,
    substitute,
    to_text,
)
from questions.engine.expressions.wording import listed
from questions.engine.mistakes import Skill, Slip, diagnosis, slips
from questions.engine.results import Reading, Result, Status
from questions.engine.screening import Flaw, Trial
from questions.engine.sheet import FieldKind
from questions.engine.spec.schema import PartSpec
from questions.engine.writing.notation import numbers_in

S = TypeVar("S", bound=PartSpec)


class SymbolicAsk(Ask[S]):
    kind: FieldKind = "formula"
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
        # A formula shows which letter was meant, even one that the page gave as a number.
        model = replace(self.model, lettered=frozenset(self.context.shown))
        tried = slips(self.descent, model, Skill.GRADIENT if self.slopes else Skill.NONE)
        return tuple(slip for slip in tried if slip.descent.gradients != self.descent.gradients)

    def reference(self, name: str, own: Mapping[str, Expression]) -> Expression:
        return self.formulas[name]

    # On the whole batch

    def faulty_values(self, batch: Batch, name: str) -> Array:
        """Shaped (slips, probes, lanes)."""
        faulty = (slip.descent.gradients[self.slopes[name]] for slip in self.slips)
        return batch.remember(
            (self, name), lambda: np.array([probed(formula, self.model, batch) for formula in faulty])
        )

    def flaws(self, batch: Batch) -> Iterator[Flaw]:
        for formula in self.formulas.values():
            yield self.flaw(
                "the answer is undefined",
                ~np.isfinite(probed(formula, self.model, batch)).any(axis=0),
                fatal=True,
            )
        for formula in self.formulas.values():
            if names(formula):
                yield self.flaw(
                    "the answer comes to 0", (probed(formula, self.model, batch) == 0).all(axis=0)
                )

    def trials(self, batch: Batch) -> Iterator[Trial]:
        if self.slips:
            passes = [
                same(self.faulty_values(batch, name), probed(self.formulas[name], self.model, batch))
                for name in self.fields
            ]
            for slip, escapes in zip(self.slips, np.all(passes, axis=0), strict=True):
                yield Trial(slip.mistake, ~escapes, escapes, has_effect=not escapes.all())

    # On one variant

    def in_letters(self, formula: Expression, lane: Lane) -> Expression:
        """With a number for whatever the student has no letter for."""
        return numbers_in(formula, lane.batch.values.keys() - set(self.scope.names), lane)

    def right_formula(self, lane: Lane, name: str) -> Expression:
        return self.in_letters(self.formulas[name], lane)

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

    def formula_key(self, lane: Lane, batch: Batch, name: str) -> FormulaKey:
        """`batch` is the lane alone, perhaps with the student's earlier answers in it."""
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
        return FormulaKey(reference, self.scope, values, lane.columns, domain, definitions)

    def read(self, text: str) -> Reading:
        return formula_reading(text, self.scope)

    def own_answer(self, script: Script, name: str) -> Expression:
        return substitute(parse(script.answers[name], self.scope), self.model.definitions)

    def is_trivial(self, script: Script, name: str) -> bool:
        own, right = (
            probed(formula, self.model, script.lane.alone)
            for formula in (self.own_answer(script, name), self.formulas[name])
        )
        return bool(same(own[:1], own)) and not (own.any() and same(right[:1], right))

    def judge(self, script: Script, name: str, key: FormulaKey) -> Result:
        return key.check(script.answers[name], self.form)

    def mark(self, script: Script, name: str, text: str) -> Result:
        lane = script.lane
        result = self.judge(
            script, name, lane.remember((self, name), lambda: self.formula_key(lane, lane.alone, name))
        )
        if result.status is not Status.INCORRECT:
            return result
        following = self.following(script)
        if (
            following
            and self.judge(script, name, self.formula_key(lane, following[0], name)).status is Status.CORRECT
        ):
            return following[1]
        if not self.slips:
            return result
        own = probed(self.own_answer(script, name), self.model, lane.alone)
        faulty = self.faulty_values(lane.batch, name)[:, :, lane.index, None]
        right = probed(self.formulas[name], self.model, lane.alone)
        matches = np.flatnonzero(same(own, faulty) & ~same(faulty, right))
        codes, message = diagnosis((self.slips[index] for index in matches), of_gradient=True)
        return replace(result, message=f"{message} {result.message}".strip(), mistakes=codes)

    def wrong_answers(self, lane: Lane) -> Iterator[tuple[str, str, str]]:
        for name, weight in self.slopes.items():
            for slip in self.slips:
                yield (
                    name,
                    slip.mistake.code,
                    to_text(simplify(self.in_letters(slip.descent.gradients[weight], lane))),
                )

    def instruction(self, about: Expression) -> str:
        """Every weight is named, since leaving one out would say something about the answer."""
        model, used = self.model, names(about)
        free = [*model.weights, *(name for name in model.symbols if name in used)]
        text = f"A formula in {listed(free)}" if free else "A formula"
        stated = [
            name for name in model.parameters if name in model.lettered and (name in used or not self.slopes)
        ]
        if stated and not self.form:
            text += f"; for {listed(stated)}, use the letter or its number"
        if used & set(model.columns) and not self.form:
            text += (
                f"; write a sum over the data as in sum({model.columns[0]}^2) or mean({model.columns[0]}^2)"
            )
        return text
