"""Stored totals: keep them equal to `total`."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from gradeserver.core.chunking import chunks
from gradeserver.core.database.storing import upsert
from gradeserver.core.workers.queues import wake_after_commit
from grading.assignments.deadlines import deadlines_for, load_deadlines
from grading.attempts.secrecy.other_work import OtherWork
from grading.attempts.secrecy.seen_solutions import record_shown
from grading.attempts.state import AttemptState
from grading.models import Assignment, Attempt, Membership
from questions.models import new_seed

from .feed.entries import ALL_MARKED, Unmarked, count_unmarked, finishes_at, revise
from .loading import load_total_inputs
from .locks import hold_attempts, lock_attempts
from .totals import TotalInputs, total

REVIEWED_AT_ONCE = 100  # a change that reaches more attempts than this is left to a worker
OUTDATED = datetime(2000, 1, 1, tzinfo=UTC)  # as `review_at`: a change by staff has yet to reach the total
ENDING_SOON = timedelta(minutes=5)
DERIVED_FIELDS = [
    "points",
    "max_points",
    "answered_at",
    "overridden",
    "released",
    "marks_shown",
    "review_at",
    "entry",
    "revision",
    "sequence",
    "ends_at",
    "finished_at",
    "timed_out",
]


def refresh(attempts: Sequence[Attempt]) -> None:
    """Bring locked attempts' stored totals up to date."""
    others = OtherWork(attempts, timezone.now())
    unmarked = count_unmarked([attempt.pk for attempt in attempts])
    changed = [
        work for work in load_total_inputs(attempts) if settle(work, others, unmarked[work.attempt.pk])
    ]
    upsert([work.attempt for work in changed], DERIVED_FIELDS)


def settle(work: TotalInputs, others: OtherWork, unmarked: Unmarked = ALL_MARKED) -> bool:
    """Set the attempt's derived fields from its work, without saving. Returns whether any changed."""
    attempt, now = work.attempt, timezone.now()
    before = [getattr(attempt, name) for name in DERIVED_FIELDS]

    ends_at = work.deadlines.ends_at(attempt.started_at)
    if attempt.timed_out and (ends_at is None or ends_at > now):
        attempt.finished_at, attempt.timed_out = None, False
    running = attempt.assignment.is_timed and attempt.member.is_student and attempt.started_at
    attempt.ends_at = ends_at if running and not attempt.finished_at else None

    earned, state = total(work), AttemptState(attempt, work.deadlines, now, others)
    arrivals = [each.arrived_at for tries in work.tries.values() for each in tries.values()]
    attempt.answered_at = max(arrivals, default=(attempt.answered_at or now) if work.overrides else None)
    attempt.points, attempt.max_points = earned.points, earned.max_points
    attempt.overridden = bool(work.overrides)
    moments = filter(None, [state.feedback_may_change_at, finishes_at(state)])
    attempt.review_at = min((each for each in moments if each > now), default=None)
    attempt.released = state.shows_feedback
    attempt.marks_shown |= state.shows_marks
    revise(work, state, unmarked)
    return before != [getattr(attempt, name) for name in DERIVED_FIELDS]


def follow_releases() -> bool:
    """Settle attempts that are outdated, or that the clock may have finished, released or hidden.

    Returns whether more may be waiting.
    """
    due = Attempt.objects.filter(review_at__lte=timezone.now()).order_by("review_at")
    if ids := list(due.values_list("pk", flat=True)[:REVIEWED_AT_ONCE]):
        with transaction.atomic():
            refresh(lock_attempts(ids))
    return bool(ids)


def outdated(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    return attempts.filter(review_at=OUTDATED)


def catch_up(attempts: QuerySet[Attempt]) -> None:
    """Whatever shows or sends stored totals calls this first, since the worker may not have reached them yet."""
    for chunk in chunks(sorted(outdated(attempts).values_list("pk", flat=True)), REVIEWED_AT_ONCE):
        with transaction.atomic():
            refresh(lock_attempts(chunk))


def catch_up_loaded(*attempts: Attempt) -> None:
    """The same for attempts in memory. It costs no query unless one is outdated."""
    if stale := [each for each in attempts if each.review_at == OUTDATED]:
        catch_up(Attempt.objects.filter(pk__in=[each.pk for each in stale]))
        for attempt in stale:
            attempt.refresh_from_db(fields=DERIVED_FIELDS)


@transaction.atomic
def recompute(*assignments: Assignment, members: Collection[Membership] | None = None) -> None:
    """Follow a change to the assignments' points, dates or extensions, for these members or for all."""
    moved = [each for each in assignments if _restate(each, for_some=members is not None)]
    every = Attempt.objects.filter(assignment__in=assignments)
    reached, waiting = (
        every if members is None else every.filter(member__in=members),
        every.filter(assignment__in=moved, marks_shown=False),
    )
    hold_attempts(reached | waiting)
    waiting = waiting.exclude(review_at=OUTDATED)
    waiting.update(released=False, review_at=timezone.now())  # hidden, until a worker has looked
    if reached.count() > REVIEWED_AT_ONCE:
        reached.update(review_at=OUTDATED)
        wake_after_commit("grading.tasks.follow_releases")
        # Whether these may be answered depends on their derived fields, so they can't wait.
        reached = reached.filter(Q(timed_out=True) | Q(ends_at__lt=timezone.now() + ENDING_SOON))
    for chunk in chunks(reached.order_by("pk").values_list("pk", flat=True)):
        refresh(lock_attempts(chunk))


def _restate(assignment: Assignment, for_some: bool) -> bool:
    """Lock it and set its derived fields. Returns whether the time that everyone's marks wait for has moved."""
    stored = Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    stored.extended = stored.extensions.exists()
    favoured = (
        Membership.objects.filter(course=stored.course_id)
        .students()
        .filter(
            Q(time_factor__gt=1)
            | Q(pk__in=stored.extensions.values("member"))
            | Q(pk__in=_one_of_each_mix_of_sections(stored) if stored.extended else [])
        )
    )
    deadlines = [deadlines_for(stored), *load_deadlines((stored, member) for member in favoured)]
    last_close_at = max((each.closes_at for each in deadlines if each.closes_at), default=None)
    had_closed = stored.last_close_at is not None and stored.last_close_at < timezone.now()
    if for_some and had_closed and last_close_at != stored.last_close_at:
        record_shown(stored)  # it had closed for everyone, and may now reopen for one
    moved = last_close_at != stored.last_close_at and stored.feedback_rule != Assignment.Feedback.INSTANT
    stored.last_close_at, stored.stamp = last_close_at, new_seed()
    stored.save(update_fields=["extended", "last_close_at", "stamp"])
    assignment.refresh_from_db(fields=["extended", "last_close_at", "stamp"])
    return moved


def _one_of_each_mix_of_sections(assignment: Assignment) -> list[int]:
    """Students who are in the same extended sections get the same time from them, so one stands for all."""
    students = Membership.objects.students().filter(sections__in=assignment.extensions.values("section"))
    sections = defaultdict(set)
    for member, section in students.values_list("pk", "sections"):
        sections[member].add(section)
    return list({frozenset(mix): member for member, mix in sections.items()}.values())
