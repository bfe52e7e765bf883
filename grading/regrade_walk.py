"""A worker's side of a regrade: a slice of attempts at a time, so memory stays flat and live work gets its turn."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db import DatabaseError, transaction
from django.db.models import F, QuerySet

from questions.claims import claim
from questions.models import QuestionVersion

from .grades import grade_from, mark, record
from .models import Attempt, Grade, Regrade, RegradeChange
from .results import lock_attempts, refresh
from .total import Work, total
from .work import load_work

SLICE = 60
State = Regrade.State

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Change:
    attempt_id: int
    item_id: int
    old: Grade
    new: Grade


def walk_next() -> bool:
    """Take one regrade one slice further. Returns whether there was one."""
    running = Regrade.objects.filter(state__in=[State.PREPARING, State.APPLYING])
    ready = running.exclude(version__state=QuestionVersion.State.PREPARING)
    claimed = claim(ready.order_by("pk"), count=1, seconds=10)
    for regrade in running.filter(pk__in=claimed).select_related("version"):
        try:
            _walk(regrade)
        except DatabaseError:
            raise
        except Exception as error:
            logger.exception("The engine failed in regrade %s", regrade.pk)
            # A half-applied regrade can't just stop: its claim runs out, and it is tried again.
            state = State.FAILED if regrade.state == State.PREPARING else regrade.state
            running.filter(pk=regrade.pk).update(state=state, error=f"The engine failed: {error!r}"[:1000])
    return bool(claimed)


def _walk(regrade: Regrade) -> None:
    # Matches only while no other worker has taken this slice.
    place = Regrade.objects.filter(
        pk=regrade.pk, state=regrade.state, undoing=regrade.undoing, last_attempt=regrade.last_attempt
    )
    if regrade.version.state == QuestionVersion.State.FAILED:
        place.update(state=State.FAILED, error=regrade.version.error)
        return
    onward = Attempt.objects.filter(assignment=regrade.assignment_id, pk__gt=regrade.last_attempt).order_by(
        "pk"
    )
    ids = list(onward.values_list("pk", flat=True)[:SLICE])
    progress = {"claims": 0, "claimed_until": None, "error": ""}
    if not ids:
        applied = State.UNDONE if regrade.undoing else State.APPLIED
        place.update(state=State.PREVIEWED if regrade.state == State.PREPARING else applied, **progress)
        return
    progress |= {"last_attempt": ids[-1], "walked": regrade.walked + len(ids)}

    if regrade.state == State.PREPARING:
        moves, unchanged = _preview(regrade, ids)
        raised = sum(move.after > move.before for move in moves)
        with transaction.atomic():
            if place.update(
                raised=F("raised") + raised,
                lowered=F("lowered") + len(moves) - raised,
                unchanged=F("unchanged") + unchanged,
                **progress,
            ):
                RegradeChange.objects.bulk_create(moves)
        return

    # Marking is the slow part, so it is done before taking any lock, and again only if a grade came meanwhile.
    grades = _grades(regrade, ids)
    changes = _changes(regrade, grades)
    with transaction.atomic():
        attempts = lock_attempts(ids)
        if place.update(**progress):
            if _grade_rows(regrade, ids).count() != len(grades):
                changes = _changes(regrade, _grades(regrade, ids))
            if not (regrade.allow_lower or regrade.undoing):
                changes = [change for change in changes if not _is_lower(change)]
            record([change.new for change in changes])
            touched = {change.attempt_id for change in changes}
            refresh([attempt for attempt in attempts if attempt.pk in touched])


def _preview(regrade: Regrade, ids: list[int]) -> tuple[list[RegradeChange], int]:
    attempts = Attempt.objects.filter(pk__in=ids, member__role="student", started_at__isnull=False)
    students = list(attempts.select_related("member").prefetch_related("assignment"))
    changes: dict[int, list[Change]] = {}
    for change in _changes(regrade, _grades(regrade, ids)):
        changes.setdefault(change.attempt_id, []).append(change)
    moves = []
    for work in load_work([attempt for attempt in students if attempt.pk in changes]):
        before, after = total(work).points, total(_with(work, changes[work.attempt.pk])).points
        if before != after:
            moves.append(RegradeChange(regrade=regrade, attempt=work.attempt, before=before, after=after))
    return moves, len(students) - len(moves)


def _with(work: Work, changes: Sequence[Change]) -> Work:
    tries = {item_id: dict(each) for item_id, each in work.tries.items()}
    for change in changes:
        known, new = tries[change.item_id], change.new
        known[new.submission_id] = known[new.submission_id].regraded(new.kind, new.score, new.wrong_choices)
    return replace(work, tries=tries)


def _grade_rows(regrade: Regrade, ids: list[int]) -> QuerySet[Grade]:
    return Grade.objects.filter(submission__item__attempt__in=ids, submission__item__item__in=regrade.pinned)


def _grades(regrade: Regrade, ids: list[int]) -> list[Grade]:
    """Every grade of the question's submissions in these attempts, oldest first."""
    return list(_grade_rows(regrade, ids).select_related("submission__item").order_by("pk"))


def _changes(regrade: Regrade, grades: Sequence[Grade]) -> list[Change]:
    histories: dict[int, list[Grade]] = {}
    for grade in grades:
        histories.setdefault(grade.submission_id, []).append(grade)
    changes = []
    for history in histories.values():
        old, submission = history[-1], history[-1].submission
        item = submission.item
        if not regrade.undoing:
            new = mark(submission.pk, submission.answers, regrade.version_id, item.variant_id, old)
        elif old.regrade_id == regrade.pk and old.kind == Grade.Kind.REGRADE:
            before = history[-2]
            new = grade_from(submission.pk, before.version_id, before.results, before.staff_fields)
            new.engine_version = before.engine_version
        elif old.version_id == regrade.version_id != (restored := regrade.pinned[str(item.item_id)]):
            new = mark(submission.pk, submission.answers, restored, item.variant_id, old)  # it came after applying
        else:
            continue
        if (new.score, new.wrong_choices, new.fields) != (old.score, old.wrong_choices, old.fields):
            new.kind, new.regrade_id = Grade.Kind.UNDO if regrade.undoing else Grade.Kind.REGRADE, regrade.pk
            changes.append(Change(item.attempt_id, item.item_id, old, new))
    return changes


def _is_lower(change: Change) -> bool:
    old, new = change.old, change.new
    return new.score < old.score or (new.score == old.score and new.wrong_choices > old.wrong_choices)
