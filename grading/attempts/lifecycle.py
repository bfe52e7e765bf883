"""Start, resume and end an attempt."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from gradeserver.core.chunking import CHUNK
from gradeserver.core.database.rows import only_row
from gradeserver.core.database.storing import insert
from gradeserver.core.errors import RefusedError
from gradeserver.core.workers.queues import wake_after_commit
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    AuditRecord,
    Membership,
    Submission,
)
from grading.scoring.loading import items_in
from grading.scoring.locks import hold_unchanged, lock_attempts
from grading.scoring.stored_totals import DERIVED_FIELDS, refresh, settle
from grading.scoring.totals import TotalInputs, own_items
from questions.versions.variants import pools

from . import queries
from .access_codes import check_access_code
from .answering.drafts import collect_drafts
from .choosing_variants import choose_variants, give_numbers, in_page_order
from .secrecy.exams import require_no_exam
from .state import AttemptState, state_of, states_of
from .trying_again.fresh_numbers import deal_owed
from .trying_again.practice import offered

# Lets a save that arrived at the last second be written before its attempt is handed in.
GRACE = timedelta(seconds=1)


def attempt_of(assignment: Assignment, member: Membership) -> Attempt:
    """The member's attempt, unsaved if they have none."""
    attempt = only_row(Attempt.objects.filter(assignment=assignment, member=member)) or Attempt()
    attempt.assignment, attempt.member = assignment, member
    return attempt


def start_attempt(assignment: Assignment, member: Membership, access_code: str = "") -> list[AttemptItem]:
    """Start the member's attempt, or resume it while it is open."""
    return start_or_resume(state_of(attempt_of(assignment, member)), access_code)


def start_or_resume(
    state: AttemptState, access_code: str = "", audit: AuditRecord | None = None
) -> list[AttemptItem]:
    """The same, for a caller that has just read the attempt."""
    assignment, member = state.attempt.assignment, state.attempt.member
    state.require_open()
    if state.attempt.started_at is None and member.is_student:
        if not assignment.published:
            raise RefusedError("not_open", "This hasn't been published yet.")
        check_access_code(assignment, member, access_code)
    if assignment.is_practice:
        require_no_exam(member.user_id)
    return _with_items(state, start=True, audit=audit)


def attempt_with_variants(assignment: Assignment, member: Membership) -> Attempt:
    """The member's attempt with its numbers, to print or to override. No clock starts."""
    state = state_of(attempt_of(assignment, member))
    _with_items(state, start=False)
    return state.attempt


def items_of(state: AttemptState) -> list[AttemptItem]:
    """A saved attempt's items in page order. Questions added since it began are dealt now."""
    return _with_items(state, start=False)


def _with_items(state: AttemptState, start: bool, audit: AuditRecord | None = None) -> list[AttemptItem]:
    attempt = state.attempt
    items = items_in(attempt.assignment_id)
    held = queries.items_of(attempt.pk) if attempt.pk else []
    by_id = {item.pk: item for item in items}
    for each in held:
        each.attempt, each.item = attempt, by_id[each.item_id]
    if attempt.started_at and deal_owed(state, held):
        return _with_items(state, start, audit)
    dealt = {each.item_id for each in held}
    chosen = own_items(attempt, state.deadlines, items, dealt)
    available = offered(attempt, chosen)
    missing = [item for item in available if item.pk not in dealt]
    if attempt.started_at:  # a question added since must not shut them out of the rest while it is prepared
        missing = [item for item in missing if pools.is_ready(item.version_id)]
    new = choose_variants(attempt, missing)
    give_numbers(attempt, new, held)
    starting = start and attempt.started_at is None

    if new or starting or attempt.pk is None:
        try:
            _save(state, start, chosen, new, audit)
        except IntegrityError:  # a double click: the other request got there first
            attempt.pk = Attempt.objects.get(assignment=attempt.assignment_id, member=attempt.member_id).pk
            attempt.refresh_from_db()
            return _with_items(state, start)
    shown = {item.pk for item in available}
    return in_page_order([each for each in held + new if each.item_id in shown])


def _save(
    state: AttemptState,
    start: bool,
    chosen: list[AssignmentItem],
    new: list[AttemptItem],
    audit: AuditRecord | None,
) -> None:
    attempt, settled = state.attempt, False
    if attempt.pk is None:  # before the transaction, which on SQLite the whole class waits for
        attempt.started_at = state.now if start else None
        settle(TotalInputs(attempt, state.deadlines, chosen), state.others)
    with transaction.atomic():
        if attempt.pk is None:
            settled = hold_unchanged(attempt.assignment)
            insert([attempt])
        elif start:
            Attempt.objects.filter(pk=attempt.pk, started_at=None).update(started_at=state.now)
        for each in new:
            each.attempt = attempt  # now that it has an id
        insert(new)
        if not settled:
            refresh(lock_attempts([attempt.pk]))
            attempt.refresh_from_db(fields=["started_at", *DERIVED_FIELDS])
        if audit:
            audit.save()


@transaction.atomic
def hand_in(attempt: Attempt) -> None:
    """End a timed attempt early, submitting its saved answers. Doing it again changes nothing."""
    if not attempt.assignment.is_timed:
        raise RefusedError("not_timed", "Only an exam or a timed assignment is handed in.")
    [state] = states_of(lock_attempts([attempt.pk]))
    if state.attempt.finished_at is None:
        _finish([state])
        refresh([state.attempt])
    attempt.refresh_from_db()


def hand_in_timed_out() -> bool:
    """Hand in attempts whose time has ended, with or without a browser. Returns whether more may be waiting."""
    ended = Attempt.objects.filter(ends_at__lt=timezone.now() - GRACE)
    ids = list(ended.values_list("pk", flat=True)[: CHUNK // 10])
    if ids:
        with transaction.atomic():
            attempts = lock_attempts(ids)
            _finish(
                [each for each in states_of(attempts) if not each.attempt.finished_at and not each.is_open]
            )
            refresh(attempts)
    return bool(ids)


def _finish(ending: list[AttemptState]) -> None:
    for state in ending:
        attempt = state.attempt
        attempt.timed_out = state.ends_at is not None and state.now > state.ends_at
        attempt.finished_at = state.ends_at if attempt.timed_out else state.now
        attempt.ends_at = None
        attempt.save(update_fields=["timed_out", "finished_at", "ends_at"])
    collect_drafts([state.attempt.pk for state in ending])
    if retaken := [state.attempt.pk for state in ending if state.attempt.sitting > 1]:
        _collect_kept_marks(retaken)


def _collect_kept_marks(attempt_ids: list[int]) -> None:
    """Only a submission has marks, so a question that keeps some is handed in even if nothing was typed."""
    untouched = AttemptItem.objects.filter(attempt__in=attempt_ids, replaced=False, submissions=None)
    Submission.objects.bulk_create(
        Submission(item=item, answers={}, arrived_at=item.attempt.started_at, collected=True)
        for item in untouched.select_related("attempt")
        if item.kept and item.attempt.started_at
    )
    wake_after_commit("grading.tasks.grade_submissions")
