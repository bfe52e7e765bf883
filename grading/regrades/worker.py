"""A worker's side of a regrade: a slice of attempts at a time, so that memory stays flat."""

import logging
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.utils import timezone

from gradeserver.core.database.storing import insert
from gradeserver.core.workers.leases import lease
from grading.models import Attempt, AttemptItem, Regrade, RegradeChange, Submission
from grading.scoring.loading import load_total_inputs
from grading.scoring.locks import lock_attempts
from grading.scoring.marking.grades import record
from grading.scoring.stored_totals import refresh
from grading.scoring.totals import TotalInputs, total
from questions.models import QuestionVersion

from .changes import Change, drafts_of, due_changes, find_changes, grade_counts

# A slice ends at whichever comes first. Applying one holds SQLite's only write lock.
SLICE_ATTEMPTS, SLICE_ANSWERS = 150, 1000
BUSY_SLICE_ANSWERS = 200
BUSY_FOR = timedelta(seconds=2)
State = Regrade.State

logger = logging.getLogger(__name__)


def walk_next() -> bool:
    """Take one regrade one slice further. Returns whether there was one."""
    running = Regrade.objects.filter(state__in=[State.PREPARING, State.APPLYING])
    ready = running.exclude(version__state=QuestionVersion.State.PREPARING)
    leased = lease(ready.order_by("pk"), count=1, seconds=10)
    for regrade in running.filter(pk__in=leased).select_related("version"):
        busy, began = _students_are_submitting(), time.monotonic()
        try:
            _walk(regrade, BUSY_SLICE_ANSWERS if busy else SLICE_ANSWERS)
        except DatabaseError:
            raise
        except Exception as error:
            logger.exception("The engine failed in regrade %s", regrade.pk)
            # A half-applied regrade can't just stop: its lease runs out, and it is tried again.
            state = State.FAILED if regrade.state == State.PREPARING else regrade.state
            running.filter(pk=regrade.pk).update(state=state, error=f"The engine failed: {error!r}"[:1000])
        if busy:  # leave them the database and the core for at least half of the time
            time.sleep(time.monotonic() - began)
    return bool(leased)


def _students_are_submitting() -> bool:
    latest = Submission.objects.order_by("-pk").values_list("arrived_at", flat=True).first()
    return latest is not None and timezone.now() - latest < BUSY_FOR


def _walk(regrade: Regrade, answers: int) -> None:
    # Matches only while no other worker has taken this slice.
    place = Regrade.objects.filter(
        pk=regrade.pk, state=regrade.state, undoing=regrade.undoing, last_attempt=regrade.last_attempt
    )
    progress: dict[str, Any] = {"claims": 0, "claimed_until": None, "error": ""}
    if regrade.version.state == QuestionVersion.State.FAILED:
        place.update(state=State.FAILED, error=regrade.version.error)
    elif ids := _next_slice(regrade, answers):
        step = _preview if regrade.state == State.PREPARING else _apply
        step(regrade, ids, place, progress | {"last_attempt": ids[-1], "walked": regrade.walked + len(ids)})
    else:
        applied = State.UNDONE if regrade.undoing else State.APPLIED
        place.update(state=State.PREVIEWED if regrade.state == State.PREPARING else applied, **progress)


def _next_slice(regrade: Regrade, answers: int) -> list[int]:
    dealt = AttemptItem.objects.filter(attempt=OuterRef("pk"), item__in=regrade.pinned).values("attempt")
    onward = Attempt.objects.filter(assignment=regrade.assignment_id, pk__gt=regrade.last_attempt)
    first = Attempt.objects.filter(pk__in=onward.order_by("pk")[:SLICE_ATTEMPTS]).order_by("pk")
    tries = dict(first.values_list("pk", Subquery(dealt.annotate(tries=Sum("tries_used")).values("tries"))))
    so_far = accumulate((each or 0 for each in tries.values()), initial=0)
    return [pk for pk, before in zip(tries, so_far, strict=False) if before < answers]


def _preview(regrade: Regrade, ids: list[int], place: QuerySet[Regrade], progress: dict[str, Any]) -> None:
    counts = grade_counts(regrade, ids)
    changes = find_changes(regrade, ids)
    by_attempt = defaultdict(list)
    for change in changes:
        by_attempt[change.attempt_id].append(change)
    started = Attempt.objects.of_class().filter(pk__in=ids, started_at__isnull=False)
    students = list(started.order_by("pk").select_related("member").prefetch_related("assignment"))
    moves = []
    for work in load_total_inputs([attempt for attempt in students if attempt.pk in by_attempt]):
        before, after = total(work).points, total(_with(work, by_attempt[work.attempt.pk])).points
        if before != after:
            moves.append(RegradeChange(regrade=regrade, attempt=work.attempt, before=before, after=after))
    raised, drafts = sum(move.after > move.before for move in moves), drafts_of(regrade, counts, changes)
    with transaction.atomic():
        if place.update(
            raised=F("raised") + raised,
            lowered=F("lowered") + len(moves) - raised,
            unchanged=F("unchanged") + len(students) - len(moves),
            **progress,
        ):
            insert(moves)
            insert(drafts)


def _with(work: TotalInputs, changes: Sequence[Change]) -> TotalInputs:
    tries = {item_id: dict(each) for item_id, each in work.tries.items()}
    for change in changes:
        known, new = tries[change.item_id], change.grade
        known[new.submission_id] = known[new.submission_id].regraded(new.kind, new.score, new.wrong_choices)
    return replace(work, tries=tries)


def _apply(regrade: Regrade, ids: list[int], place: QuerySet[Regrade], progress: dict[str, Any]) -> None:
    # The slow part is done before taking any lock, and again only if a grade came meanwhile.
    counts = grade_counts(regrade, ids)
    changes = due_changes(regrade, counts)
    with transaction.atomic():
        attempts = lock_attempts(ids)
        if not place.update(**progress):
            return
        if (now := grade_counts(regrade, ids)) != counts:
            changes = due_changes(regrade, now)
        if not (regrade.allow_lower or regrade.undoing):
            changes = [change for change in changes if not change.is_lower]
        record([change.grade for change in changes])
        touched = {change.attempt_id for change in changes}
        refresh([attempt for attempt in attempts if attempt.pk in touched])
        regrade.drafts.filter(attempt__in=ids).delete()
