"""What a member has typed but not submitted. Saving it costs no try."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime

from django.db import transaction

from questions.engine.results import Reading

from . import tasks
from .answers import read_answers
from .compiled import Compiled, Slot
from .models import Attempt, AttemptItem, AuditRecord, Draft, Submission
from .standing import Standing, standing_of
from .storing import upsert
from .submissions import require_answerable

_LOCKED_FINISH = Compiled(
    lambda: (
        Attempt.objects.select_for_update(no_key=True)
        .filter(pk=Slot("attempt"))
        .values_list("finished_at", flat=True)
    )
)
_DRAFT = Compiled(lambda: Draft.objects.filter(item=Slot("item")))
_LAST_SENT = Compiled(
    lambda: (
        Submission.objects.filter(item=Slot("item"), collected=False)
        .order_by("-arrived_at")
        .values_list("arrived_at", flat=True)[:1]
    )
)


def save_draft(
    item: AttemptItem,
    answers: Mapping[str, str],
    audit: AuditRecord | None = None,
    arrived_at: datetime | None = None,
) -> dict[str, Reading]:
    """Keep these fields' text, and say how each was read. Other fields keep what they had."""
    standing = standing_of(item.attempt, arrived_at)
    require_answerable(standing, item)
    stored, readings = read_answers(item, answers)
    typed = {name: text for name, text in stored.items() if name in item.solved.question.shares}
    readable = {name: text for name, text in typed.items() if not readings[name].problem}
    with transaction.atomic():
        [finished_at] = _LOCKED_FINISH.all(attempt=item.attempt_id)
        draft = _DRAFT.first(item=item.pk) or Draft(item=item, saved_at=standing.now)
        if draft.saved_at <= standing.now:  # a slow save must not undo a later one
            _set_aside(draft, standing)
            draft.answers, draft.readable = {**draft.answers, **typed}, {**draft.readable, **readable}
            draft.saved_at = standing.now
            upsert([draft], ["answers", "readable", "saved_at", "on_time", "on_time_saved_at"])
        if audit:
            audit.save()
        if finished_at is not None:  # it arrived in time, but the attempt was handed in while it waited
            collect_drafts([item.attempt_id])
    return readings


def _set_aside(draft: Draft, standing: Standing) -> None:
    """Before new text is added: drop what a later submission replaced, or keep a copy of what was on time."""
    if not draft.answers:
        return
    if (sent_at := _LAST_SENT.first(item=draft.item_id)) and sent_at >= draft.saved_at:
        draft.answers, draft.readable = {}, {}
    elif (due_at := standing.terms.due_at) and draft.saved_at <= due_at < standing.now:
        draft.on_time, draft.on_time_saved_at = draft.readable, draft.saved_at


def collect_drafts(attempt_ids: Collection[int]) -> None:
    """Submit the locked attempts' last readable text, as of when it was saved. It spends no try."""
    sent = defaultdict(list)
    for submission in Submission.objects.filter(item__attempt__in=attempt_ids).order_by("arrived_at"):
        sent[submission.item_id].append(submission)
    collected = []
    for draft in Draft.objects.filter(item__attempt__in=attempt_ids):
        last = next(reversed(sent[draft.item_id]), None)
        for text, saved_at in [(draft.on_time, draft.on_time_saved_at), (draft.readable, draft.saved_at)]:
            if saved_at is None or (last and last.arrived_at >= saved_at):
                continue
            before = _filled(last.answers if last else {})
            if (answers := _filled({**before, **text})) != before:
                last = Submission(item_id=draft.item_id, answers=answers, arrived_at=saved_at, collected=True)
                collected.append(last)
    if Submission.objects.bulk_create(collected):
        tasks.grade_submissions.delay()


def _filled(answers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in answers.items() if text.strip()}
