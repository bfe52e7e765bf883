"""The page before handing in: each question with exactly the text that will be marked."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grading.attempts.answering.answers import as_shown, filled, sheet_for
from grading.attempts.progress.attempt_progress import AttemptProgress, QuestionProgress
from grading.models import Submission
from questions.engine import Reading

from .answer_form import Box

UNREADABLE = Reading(problem="This can't be read. Unless you correct it, it goes to your teacher to mark.")


@dataclass(frozen=True, slots=True)
class MarkedText:
    submission: Submission
    boxes: Sequence[Box]  # only an unreadable one has a reading


def rows_for(
    progress: AttemptProgress, submissions: Mapping[int, Sequence[Submission]]
) -> list[tuple[QuestionProgress, list[MarkedText]]]:
    return [
        (question, [_marked_text(question, each) for each in submissions.get(question.item.pk, ())])
        for question in progress.questions
    ]


def fingerprint(submissions: Mapping[int, Sequence[Submission]]) -> str:
    """The form sends it back, so that nothing is handed in that the page didn't show."""
    texts = {pk: [filled(each.answers) for each in its] for pk, its in submissions.items()}
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()


def _marked_text(question: QuestionProgress, submission: Submission) -> MarkedText:
    answers = as_shown(question.item, submission.answers)
    boxes = [
        Box(
            field,
            reading=UNREADABLE if field.name in submission.last_readable else None,
            marked_text=answers.get(field.name, ""),
        )
        for part in sheet_for(question.item).parts
        for field in part.fields
        if field.name not in question.item.kept
    ]
    return MarkedText(submission, boxes)
