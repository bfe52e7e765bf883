"""The ways in which a part can be got wrong. Screening, marking and previews all take them from here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.diagnosis.array_methods import faulty_descents, faulty_entries, faulty_formulas
from questions.engine.diagnosis.mistakes import MISTAKES, Mistake
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.altering.working import values_of
from questions.engine.expressions import Expression, walk
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.context import key_name


@dataclass(frozen=True, eq=False)
class WrongMethod:
    """One way of making a mistake on one part."""

    mistake: Mistake
    outcome: Outcome
    far_fetched: bool = False
    by_author: bool = False
    must_lose: bool = False  # marks, on every variant that is served


def wrong_methods(part: Part) -> tuple[WrongMethod, ...]:
    return part.remember("wrong methods", lambda: (*_authors(part), *_built_in(part)))


def _authors(part: Part) -> Iterator[WrongMethod]:
    """A field that the author's answer leaves out is taken to be right."""

    def values(answer: Mapping[str, Expression], batch: Batch, carry: CarryForward | None) -> Arrays:
        keys = {name: batch.values[key_name(name)] for name in part.names}
        return {**keys, **values_of(part, answer, batch, carry)}

    for entry in part.wrong:
        # One formula for several boxes needn't be wrong in all of them.
        sole = len(entry.answers) == 1
        mistake = Mistake(entry.code, f"gave the wrong answer “{entry.code.replace('_', ' ')}”", "")
        for answer in entry.answers:
            formulas = {**part.right_formulas, **answer} if part.right_formulas else {}
            outcome = Outcome(partial(values, answer), formulas)
            yield WrongMethod(mistake, outcome, by_author=True, must_lose=sole)


def _built_in(part: Part) -> Iterator[WrongMethod]:
    if any(each.shaped for each in part.fields):
        for code, shaped in faulty_formulas(part):
            formulas = {name: part.model.as_one_number(found) for name, found in shaped.items()}
            outcome = Outcome(formulas={**part.right_formulas, **formulas}, shaped=shaped)
            yield WrongMethod(MISTAKES[code], outcome)
        return
    for code, entries in faulty_entries(part):
        yield WrongMethod(MISTAKES[code], Outcome(partial(values_of, part, entries)))
    in_steps = Skill.GRADIENT in part.skills and part.model.arrays and part.model.arrays.steps
    if in_steps or Skill.BACKPROP in part.skills:
        for code, faulty in faulty_descents(part):
            mistake, outcome = MISTAKES[code], Outcome(partial(part.compute, faulty))
            yield WrongMethod(mistake, outcome, _is_far_fetched(part, mistake, faulty))
    yield from _entry_by_entry(
        part, [each for each in MISTAKES.values() if not (in_steps and Skill.GRADIENT in each.skills)]
    )


def _entry_by_entry(part: Part, mistakes: Iterable[Mistake]) -> Iterator[WrongMethod]:
    model, true = part.model, part.descent
    slopes = {each.name: each.gradient_of for each in part.fields if each.formula and each.gradient_of}
    if slopes:
        # A formula shows which letter was meant, even one that the page gave as a number.
        model = replace(model, lettered=part.on_sheet)
    for mistake in mistakes:
        for faulty in mistake.fault(true, model) if mistake.skills & part.skills else ():
            if part.in_letters:
                if formulas := part.in_letters(faulty):
                    yield WrongMethod(
                        mistake, Outcome(formulas=formulas), _is_far_fetched(part, mistake, faulty)
                    )
            elif not slopes or faulty.gradients != true.gradients:
                formulas = {name: faulty.gradients[weight] for name, weight in slopes.items()}
                outcome = Outcome(partial(part.compute, faulty), formulas)
                yield WrongMethod(mistake, outcome, _is_far_fetched(part, mistake, faulty))


def _is_far_fetched(part: Part, mistake: Mistake, faulty: Descent) -> bool:
    if mistake.needs and part.model.loss:
        return not any(map(mistake.needs, walk(part.model.loss)))
    if faulty.gradients is part.descent.gradients:
        return mistake.far_fetched
    # Giving one weight's gradient for another's is never far-fetched.
    return mistake.far_fetched and not set(faulty.gradients.values()) < set(part.descent.gradients.values())


def diagnosis(matches: Sequence[WrongMethod], of_gradient: bool) -> list[Mistake]:
    """The mistakes that explain an answer, likeliest first. An author's stands alone."""
    if authors := [wrong.mistake for wrong in matches if wrong.by_author]:
        return authors[:1]
    likeliest = [wrong for wrong in matches if not wrong.far_fetched] or matches
    found = list(dict.fromkeys(wrong.mistake for wrong in likeliest))
    if of_gradient:
        found.sort(key=lambda mistake: not mistake.of_chain_rule)
    return found
