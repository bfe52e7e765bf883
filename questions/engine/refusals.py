"""Faults that stop a file from being saved, though it loads.

A version that was stored with one still loads and marks, and its teachers are shown the fault. So a rule that
earlier releases didn't have belongs here, and not where the file is read.
"""

from collections.abc import Iterator

from questions.engine.descent.kinks import joints
from questions.engine.diagnosis.codes import label_on
from questions.engine.errors import QuestionError
from questions.engine.question import Question
from questions.engine.screening.answers import part_flaws
from questions.engine.screening.runs import CHAOS_STEPS
from questions.engine.spec.checking.misreadings import dashed_range
from questions.engine.spec.parameters.parameters import draws


def refusals(question: Question) -> Iterator[QuestionError]:
    for name, spec in question.spec.parameters.items():
        for value in spec if isinstance(spec, list) else [spec]:
            if cause := dashed_range(value):
                yield QuestionError(f"parameters.{name}", cause)
    for part in question.parts:
        try:
            part.source.read_label()
        except QuestionError as error:
            yield error
    yield from _unknown_codes(question)
    yield from _unfounded_keys(question)


def _unknown_codes(question: Question) -> Iterator[QuestionError]:
    for part in question.parts:
        for index, entry in enumerate(part.wrong):
            if not label_on(part, entry.code):
                cause = f"`{entry.code}` is not a known mistake on this part, so it needs an `answer`"
                yield QuestionError(f"{part.source.key}.wrong.{index}.code", cause)


def _unfounded_keys(question: Question) -> Iterator[QuestionError]:
    """Where numbers are drawn, such variants are only left out. Fixed numbers have no others to take their place."""
    doubtful = joints(question.parts[0].descent) or any(part.effort > CHAOS_STEPS for part in question.parts)
    if not doubtful or not question.has_fixed_numbers:
        return
    batch = question.solved(question.context.model.with_data(next(draws(question.parameters, seed=0))))
    for part in question.parts:
        for flaw in part_flaws(part, batch):
            if flaw.refused and flaw.variants.any():
                yield QuestionError(flaw.key, flaw.reason)
