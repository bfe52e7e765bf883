"""A mistake that is made in one update of several, while the others are right."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.descent.loop import run
from questions.engine.descent.step import CarryForward, Descent, Stepper
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.kinds import KINDS
from questions.engine.diagnosis.slips.slip import FoundSlip, SlipPlace
from questions.engine.parts.part import Part, Skill

MOST_UPDATES = 4  # that are tried one by one


def in_one_update(part: Part) -> Iterator[FoundSlip]:
    faults = [
        (mistake, faulty)
        for mistake in MISTAKES.values()
        if mistake.skills & (Skill.GRADIENT | Skill.UPDATES) and not mistake.far_fetched
        for faulty in mistake.fault(part.descent, part.model)
    ]

    def worded(code: str, words: str, number: int, faulty: Descent | None) -> FoundSlip:
        place = SlipPlace(f"one update {code}", "in just one of the updates")
        outcome = partial(Outcome, partial(_values, part, number, faulty))
        return FoundSlip(replace(KINDS["one_update"], plain=words), place, (), outcome)

    for number in range(MOST_UPDATES, 0, -1):
        yield from (worded(mistake.code, mistake.label, number, faulty) for mistake, faulty in faults)
        if number > 1:
            yield worded("", "used the gradient from the update before", number, None)


def _values(part: Part, number: int, faulty: Descent | None, batch: Batch, _: CarryForward | None) -> Arrays:
    """Without a faulty descent, that update reuses the last gradient."""

    def carry(update: int, line: str, values: Arrays) -> Arrays:
        return slipped.line(line) if update == number and (faulty or line == "g") else values

    counts = part.step_counts(batch)
    if counts.max() < max(number, 2) or counts.max() > MOST_UPDATES:
        return {}
    before = run(part.descent, batch, number - 1)[-1]
    slipped = Stepper(faulty, batch).step(before) if faulty else before
    return part.compute(part.descent, batch, carry)
