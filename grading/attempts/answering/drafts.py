"""What a member has typed but not submitted. Saving it costs no try.

Saves and tries take effect in the order in which they get their attempt's lock. The clock only says what was late.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from gradeserver.core.workers.queues import wake_after_commit
from grading.attempts.state import state_of
from grading.models import AttemptItem, AuditRecord, Draft, Submission
from questions.engine.answers.results import Reading

from .answers import filled, read_answers
from .boxes import ANY_EDIT, Boxes, Edit, lock_boxes
from .submissions import require_answerable


@dataclass(frozen=True, slots=True)
class Saved:
    readings: dict[str, Reading]  # of the text that was sent
    boxes: Boxes
    superseded: list[str]  # fields that kept other text than was sent


def save_draft(
    item: AttemptItem,
    answers: Mapping[str, str],
    audit: AuditRecord | None = None,
    arrived_at: datetime | None = None,
    edit: Edit = ANY_EDIT,
) -> Saved:
    """Keep these fields' text, and say how each was read. Other fields keep what they had."""
    state = state_of(item.attempt, arrived_at)
    require_answerable(state, item)
    stored, readings = read_answers(item, answers)
    asked = item.fields_to_answer
    typed = {name: text for name, text in stored.items() if name in asked}
    with transaction.atomic():
        boxes, finished = lock_boxes(item)
        if changes := boxes.accept(typed, edit):
            draft, due_at = boxes.draft, state.deadlines.due_at
            if due_at and draft.answers and draft.saved_at <= due_at < state.now:
                draft.on_time = {
                    name: text for name, text in draft.answers.items() if name not in draft.unreadable
                }
                draft.on_time_saved_at = draft.saved_at
            readable = {name: text for name, text in changes.items() if not readings[name].problem}
            boxes.store({**boxes.answers, **changes}, {**boxes.readable, **readable}, state.now)
        if audit:
            audit.save()
        if finished:  # it arrived in time, but the attempt was handed in while it waited
            collect_drafts([item.attempt_id])
    superseded = [
        name for name in typed if name not in changes and typed[name] != boxes.answers.get(name, "")
    ]
    return Saved(readings, boxes, superseded)


def submissions_from(draft: Draft) -> list[Submission]:
    """What would be marked, besides the tries so far, if the attempt ended now. They are unsaved.

    The review page shows these, and `collect_drafts` saves them. The last is the text in the boxes. Before it may
    come the text as it stood at the due time, so that working on does not make all of it late.
    """
    if not draft.answers:
        return []
    answers = filled(draft.answers)
    final = Submission(
        item_id=draft.item_id,
        answers=answers,
        last_readable={name: draft.readable.get(name, "") for name in draft.unreadable},
        arrived_at=draft.saved_at,
        collected=True,
    )
    if draft.on_time_saved_at is None or not (on_time := filled(draft.on_time)):
        return [final]
    timely = Submission(
        item_id=draft.item_id, answers=on_time, arrived_at=draft.on_time_saved_at, collected=True
    )
    return [timely] if on_time == answers else [timely, final]


def collect_drafts(attempt_ids: Collection[int]) -> None:
    """Submit the locked attempts' drafts, as of when they were saved. It spends no try."""
    drafts = Draft.objects.filter(item__attempt__in=attempt_ids, item__replaced=False)
    if Submission.objects.bulk_create(each for draft in drafts for each in submissions_from(draft)):
        drafts.update(answers={}, readable={}, on_time={})
        wake_after_commit("grading.tasks.grade_submissions")
