"""One set of numbers for a question: its sheet, its key, and the marking of answers to it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from questions.engine.answers import is_blank
from questions.engine.answers.results import BLANK, FOR_STAFF, Marking, Reading, Result
from questions.engine.answers.work import FREE_CHARACTERS, SubmissionBudget, submission_budget
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.numerals import exact_text
from questions.engine.diagnosis.codes import is_found
from questions.engine.diagnosis.matching.formulas import wrong_formulas
from questions.engine.diagnosis.matching.numbers import wrong_numbers
from questions.engine.diagnosis.slips.matching import slipped_answers
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.parts.checked_question import CheckedQuestion
from questions.engine.parts.display.pages import part_sheets
from questions.engine.parts.part import Part, Response
from questions.engine.plotting.answers import plot_answers
from questions.engine.plotting.figures.figures import draw_figure
from questions.engine.plotting.plot import Plot
from questions.engine.sheets.array_givens import array_givens
from questions.engine.sheets.givens import data_table, method_givens, model_givens
from questions.engine.sheets.sheet import Figure, PartSolution, Sheet
from questions.engine.spec.parameters.parameters import as_texts
from questions.engine.variants.stored_keys import agrees, mark_against, solution_under


@dataclass(frozen=True, eq=False, repr=False)
class Variant:
    question: CheckedQuestion
    in_batch: BatchVariant
    stored: Mapping[str, str] = field(default_factory=dict)  # keys that mark in place of the engine's own
    find_figure: Callable[[], Figure | None] = lambda: None  # one that was drawn earlier

    def __repr__(self) -> str:
        return f"<Variant of {self.question.slug}: {self.parameters}>"

    @cached_property
    def parameters(self) -> dict[str, str]:
        values, index = self.in_batch.batch.values, self.in_batch.index
        parameters = self.question.parameters
        return as_texts(parameters, [exact_text(values[each.name][index]) for each in parameters])

    @property
    def identity(self) -> dict[str, str]:
        """What makes it another variant. The same numbers with other options have the same numeric keys."""
        question = self.question
        telling = question.parameters if question.has_fixed_numbers else question.numbers
        arranged = {each.name for each in question.parameters if each not in telling}
        return {name: text for name, text in self.parameters.items() if name not in arranged}

    @cached_property
    def key(self) -> dict[str, str]:
        """For each field, an unrounded right answer."""
        return {**{name: self._own_key(name) for name in self.question.part_of}, **self.stored}

    def _own_key(self, name: str) -> str:
        part = self.question.part_of[name]
        return part.marker.right_answer(part, self.in_batch, name)

    def with_key(self, stored: Mapping[str, str]) -> Variant:
        """This variant, marked by a key that was stored for it. `stored` then holds the fields that differ."""
        differing = {
            name: stored[name]
            for name, part in self.question.part_of.items()
            if name in stored
            and stored[name] != self._own_key(name)
            and not agrees(part, self.in_batch, name, stored[name])
        }
        return replace(self, stored=differing) if differing else self

    def read(self, answers: Mapping[str, str]) -> dict[str, Reading]:
        """How each answer is read. This never depends on the key. What is past the budget is accepted unread."""
        unread = self._past_budget(answers)
        return {
            name: Reading() if name in unread else self._reading(name, text) for name, text in answers.items()
        }

    def _reading(self, name: str, text: str) -> Reading:
        if name not in self.question.part_of:
            return Reading(problem="This question has no such field.")
        part = self.question.part_of[name]
        return Reading(blank=True) if is_blank(text) else part.marker.read(part, name, text)

    def _past_budget(self, answers: Mapping[str, str]) -> set[str]:
        """The fields that are left once reading alone has used up the budget."""
        if max(map(len, answers.values()), default=0) <= FREE_CHARACTERS:
            return set()
        budget = SubmissionBudget()
        return {
            name
            for name, part in self.question.part_of.items()
            if name in answers and not _affords(budget, part, answers[name]) and not is_blank(answers[name])
        }

    def _response(self, answers: Mapping[str, str]) -> Response:
        """Without what is past the budget, since follow-through and plots read every answer that they are given."""
        unread = self._past_budget(answers)
        read = {name: text for name, text in answers.items() if name not in unread}
        return Response(self.in_batch, read, self.question.parts)

    def mark(self, answers: Mapping[str, str]) -> Marking:
        results = self.results(answers)
        return Marking(self.question.score(results), results)

    def results(self, answers: Mapping[str, str]) -> dict[str, Result]:
        response = self._response(answers)
        with submission_budget() as budget:
            for name, part in self.question.part_of.items():
                text = answers.get(name, "")
                if is_blank(text):
                    response.results[name] = BLANK
                elif not _affords(budget, part, text):
                    response.results[name] = FOR_STAFF
                elif name in self.stored:
                    response.results[name] = mark_against(part, response, name, self.stored[name])
                else:
                    response.results[name] = part.marker.mark(part, response, name, text)
        return response.results

    def mistaken(self) -> dict[str, dict[str, str]]:
        """For each field, a wrong answer for each known mistake that it would be diagnosed as."""
        found: dict[str, dict[str, str]] = {}
        for part in self.question.parts:
            wrong_answers = wrong_formulas if part.right_formulas else wrong_numbers
            for name, code, text in wrong_answers(part, self.in_batch) if wrong_methods(part) else ():
                if code not in found.get(name, ()) and code in self.results({name: text})[name].mistakes:
                    found.setdefault(name, {})[code] = text
        return {name: found[name] for name in self.question.shares if name in found}

    def shows(self, code: str) -> bool:
        """Whether a student who made this mistake on these numbers would lose marks, and be told of it."""
        return bool(self.fields_showing(code))

    def fields_showing(self, code: str) -> set[str]:
        if not is_found(code):
            return {name for name, answers in self.mistaken().items() if code in answers}
        answers = (
            each for part in self.question.parts for each in slipped_answers(part, self.in_batch, code)
        )
        return {name for name, text in answers if code in self.results({name: text})[name].mistakes}

    @cached_property
    def sheet(self) -> Sheet:
        question, in_batch = self.question, self.in_batch
        context, hidden = question.context, question.spec.hide
        givens = (array_givens if context.model.arrays else model_givens)(context.notation, hidden, in_batch)
        if context.method:
            givens += method_givens(context.method, context.notation, hidden, in_batch)
        shown = {name: text for name, text in self.parameters.items() if name not in question.unseen}
        return Sheet(
            question.title,
            question.prompt.fill(in_batch),
            tuple(givens),
            data_table(context.notation, in_batch),
            part_sheets(question, in_batch, givens),
            shown,
            (self.find_figure() or draw_figure(question.figure, in_batch)) if question.figure else None,
        )

    def solution(self) -> tuple[PartSolution, ...]:
        return self.in_batch.remember(
            ("solution", *self.stored),
            lambda: tuple(solution_under(part, self.in_batch, self.stored) for part in self.question.parts),
        )

    def plot(self, answers: Mapping[str, str], reveal: bool = False) -> Plot | None:
        """The student's run and, with `reveal`, the true one. None if there is nothing that may be drawn."""
        return plot_answers(self._response(answers), reveal and not self.stored)


def _affords(budget: SubmissionBudget, part: Part, text: str) -> bool:
    """Prose is only passed on to staff, so it costs nothing."""
    return part.marker.kind == "text" or budget.begin(text)
