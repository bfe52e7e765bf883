"""Accept an answer. Once this returns, it is in the database and will be graded, whatever else fails."""

from collections.abc import Collection, Mapping
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction

from gradeserver.core.database.storing import insert
from gradeserver.core.errors import RefusedError
from gradeserver.core.workers.queues import wake_after_commit
from grading.attempts import queries
from grading.attempts.secrecy.exams import refusal_during_exam
from grading.attempts.state import AttemptState, state_of
from grading.attempts.trying_again.practice import require_offered
from grading.models import AttemptItem, AuditRecord, RepeatKey, Submission

from .answers import read_answers, same_answers
from .boxes import ANY_EDIT, Boxes, Edit, lock_boxes

MOST_TRIES = 1000  # on one question that has no limit of its own


def submit(
    item: AttemptItem,
    answers: Mapping[str, str],
    idempotency_key: str = "",
    audit: AuditRecord | None = None,
    arrived_at: datetime | None = None,
    edit: Edit = ANY_EDIT,
) -> Submission:
    """Spend a try. The item comes with its `item` and its attempt's `assignment` and `member` loaded.

    Unreadable or wholly blank answers raise `ValidationError`, and cost nothing. The text of the latest submission
    returns that submission, and costs nothing. A repeated key returns its first submission, even once the
    assignment has closed. `audit` is saved with a new one, when staff act for the member.
    """
    state = state_of(item.attempt, arrived_at)
    stored, readings = read_answers(item, answers)
    try:
        _require_open(state, item)
    except RefusedError:
        if first := _sent_before(item, idempotency_key, stored):
            return first
        raise
    problems = {
        name: reading.problem
        for name, reading in readings.items()
        if reading.problem and name not in item.kept
    }
    if problems or all(reading.blank for reading in readings.values()):
        require_answerable(state, item)
        raise ValidationError(problems or "Every field is blank, so nothing was submitted.", code="blank")
    refusal = refusal_during_exam(item)  # before the transaction, which on SQLite the whole class waits for
    with transaction.atomic():
        boxes, _ = lock_boxes(item)
        if boxes.last and (first := _sent_before(item, idempotency_key, stored)):
            return first
        unsubmitted = _unsubmitted(boxes, but=boxes.accept(stored, edit))
        if not (boxes.last and same_answers(stored, boxes.submitted)):
            if refusal:
                raise refusal
            allowed = 0 if state.is_owed_fresh_numbers(item) else state.tries_allowed(item) or MOST_TRIES
            if not queries.spend_try(item.pk, allowed):
                raise _no_tries(item)
            item.tries_used += 1
            boxes.last = Submission(
                item=item, answers=stored, arrived_at=state.now, idempotency_key=idempotency_key
            )
            insert([boxes.last])
            if audit:
                audit.save()
        elif idempotency_key and boxes.last.repeat_keys.count() < MOST_TRIES:
            insert([RepeatKey(submission=boxes.last, key=idempotency_key)])
        if state.tries_left(item) == 0:  # handing them in would be one more try
            unsubmitted = []
        if boxes.draft.answers or edit.tab:
            boxes.draft.on_time = {}
            boxes.store(
                {**stored, **{name: boxes.answers[name] for name in unsubmitted}},
                {**stored, **{name: boxes.readable.get(name, "") for name in unsubmitted}},
                state.now,
            )
    wake_after_commit("grading.tasks.grade_submissions")
    return boxes.last


def _sent_before(item: AttemptItem, key: str, answers: Mapping[str, str]) -> Submission | None:
    first = queries.submission_with_key(item.pk, key) if key else None
    if first and not same_answers(first.answers, answers):
        raise RefusedError("key_reused", "This key was already used for other answers.")
    return first


def _unsubmitted(boxes: Boxes, but: Collection[str]) -> list[str]:
    """The fields whose saved text a submission leaves in the draft, as it was typed somewhere else."""
    return [
        name
        for name, text in boxes.answers.items()
        if name not in but and text != boxes.submitted.get(name, "")
    ]


def require_answerable(state: AttemptState, item: AttemptItem) -> None:
    _require_open(state, item)
    if state.tries_left(item) == 0:
        raise _no_tries(item)


def _require_open(state: AttemptState, item: AttemptItem) -> None:
    state.require_open()
    require_offered(item)
    if item.attempt.started_at is None:
        raise RefusedError("not_open", "This attempt hasn't been started.")


def _no_tries(item: AttemptItem) -> RefusedError:
    if item.replaced:
        return RefusedError("no_tries", "You have newer numbers for this question.")
    return RefusedError("no_tries", "There are no tries left on this question.")
