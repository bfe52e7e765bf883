"""Record which marks and solutions have been open, and refuse more time or tries that would let a key be copied.

Only a change by staff can take back what was open, so `record_shown` runs before each one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from gradeserver.core.chunking import chunks
from gradeserver.core.errors import RefusedError
from grading.attempts.state import AttemptState, states_of
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    Course,
    Grade,
    Membership,
    Opened,
    Role,
)
from grading.scoring.loading import items_in
from grading.scoring.locks import hold_attempts

from .other_work import same_question
from .shared_keys import gives_a_key

MOST_NAMED = 3

# The assignment that is being changed.
_recorded: ContextVar[int | None] = ContextVar("recorded", default=None)


def record_shown(assignment: Assignment, attempts: QuerySet[Attempt] | None = None) -> None:
    """Store what is open now in these attempts, or in all. The stored facts only ever grow."""
    marks, solutions = set(), defaultdict(list)
    for state, item, pk in _dealt(assignment, attempts):
        attempt = state.attempt
        if not attempt.marks_shown and state.shows_marks:
            marks.add(attempt.pk)
        if (opened := state.ever_opened(item)) > item.opened:
            solutions[opened].append(pk)
    for chunk in chunks(sorted(marks)):
        with transaction.atomic():
            attempts = Attempt.objects.filter(pk__in=chunk)
            hold_attempts(attempts)
            attempts.update(marks_shown=True)
    for opened, ids in solutions.items():
        for chunk in chunks(ids):
            AttemptItem.objects.filter(pk__in=chunk, opened__lt=opened).update(opened=opened)


@contextmanager
def after_recording(assignment: Assignment, attempts: QuerySet[Attempt] | None = None) -> Iterator[None]:
    """Run `record_shown` before a change, unless an enclosing block has run it for the whole class.

    Enter it before the transaction, since on SQLite that holds up every submission.
    """
    if _recorded.get() != assignment.pk:
        record_shown(assignment, attempts)
    token = _recorded.set(assignment.pk if attempts is None else _recorded.get())
    try:
        yield
    finally:
        _recorded.reset(token)


@contextmanager
def guarding_solutions(
    assignment: Assignment,
    despite_solutions: bool,
    attempts: QuerySet[Attempt] | None = None,
    otherwise: str = "allow it despite the solutions",
) -> Iterator[None]:
    """Take back the block's changes if they let a student answer a question whose solution was open to them.

    With fresh numbers they never do: see `AttemptState.is_owed_fresh_numbers`.
    `attempts` narrows the search, where the change can reach only some. The block is one transaction.
    """
    if assignment.is_practice or assignment.pk is None:
        with transaction.atomic():
            yield
        return
    # Where the release waits for those who are sitting, one student's time reaches the whole class.
    with after_recording(assignment, None if assignment.closes_on_release else attempts):
        seen = {
            pk
            for state, item, pk in (() if despite_solutions else _dealt(assignment, attempts, opened=True))
            if not _can_earn(state, item) and gives_a_key(item, item.opened)
        }
        with transaction.atomic():
            yield
            students = {
                state.attempt.member
                for state, item, pk in (_dealt(assignment, attempts, opened=True) if seen else ())
                if pk in seen and _can_earn(state, item) and state.may_know_a_key(item)
            }
            if students:
                who = (
                    ", ".join(sorted(map(str, students)))
                    if len(students) <= MOST_NAMED
                    else f"{len(students):,} students"
                )
                raise RefusedError(
                    "solutions_seen",
                    f"This would let {who} answer again in “{assignment}” with the same numbers, after the solution "
                    f"was open to them. Nothing was changed. Excuse them, override the mark, or {otherwise}.",
                )


@contextmanager
def guarding_members(course: Course, members: Collection[Membership]) -> Iterator[None]:
    """The same, for a block that changes these members' sections or extra time."""
    attempts = Attempt.objects.filter(member__in=members)
    otherwise = "first extend it for them despite the solutions"
    with ExitStack() as guards:
        for assignment in course.assignments.order_by("pk") if members else ():
            if assignment.extended or assignment.is_timed:
                guards.enter_context(guarding_solutions(assignment, False, attempts, otherwise))
        yield


def owed_fresh_numbers(assignment_id: int | None) -> set[int]:
    """The members who have time or tries for a question whose solution they have read."""
    assignment = Assignment.objects.filter(fresh_numbers=True, pk=assignment_id or 0).first()
    if assignment is None:
        return set()
    attempts = Attempt.objects.filter(items__opened__gt=Opened.NOTHING).distinct()
    return {
        state.attempt.member_id
        for state, item, _ in _dealt(assignment, attempts)
        if state.is_open and state.is_owed_fresh_numbers(item)
    }


def students_who_saw(item: AssignmentItem) -> int:
    """How many of its course's students have had this question's key elsewhere. 0 if each student's is their own."""
    if item.assignment.is_practice or not item.version.single_key:
        return 0
    students = Membership.objects.filter(course=item.assignment.course_id).students().values("user")
    same = AssignmentItem.objects.filter(same_question([item.version_id])).exclude(
        assignment=item.assignment_id
    )
    dealt = AttemptItem.objects.filter(
        item__in=same, attempt__member__user__in=students, attempt__started_at__isnull=False
    )
    practised = dealt.filter(attempt__assignment__mode=Assignment.Mode.PRACTICE)
    right = Grade.objects.filter(
        submission__item__in=dealt, submission__item__attempt__released=True, score=1
    )
    users = {
        *practised.values_list("attempt__member__user", flat=True),
        *right.values_list("submission__item__attempt__member__user", flat=True),
    }
    ids, attempts = (
        set(dealt.values_list("pk", flat=True)),
        Attempt.objects.filter(items__in=dealt).distinct(),
    )
    for assignment in Assignment.objects.filter(pk__in=dealt.values("attempt__assignment")):
        users |= {
            state.attempt.member.user_id
            for state, each, pk in _dealt(assignment, attempts)
            if pk in ids and state.ever_opened(each) == Opened.ALL
        }
    return len(users)


def _can_earn(state: AttemptState, item: AttemptItem) -> bool:
    return not item.item.repair and state.can_answer(item)


def _dealt(
    assignment: Assignment, attempts: QuerySet[Attempt] | None, *, opened: bool = False
) -> Iterator[tuple[AttemptState, AttemptItem, int]]:
    """Each marked question that was dealt: as much of it as `AttemptState` reads, and its id.

    With `opened`, only those whose solution is on record as having been open.
    """
    if assignment.is_practice:
        return
    items = {item.pk: item for item in items_in(assignment.pk)}
    outline = cache(
        lambda item, used, opened, read, replaced: AttemptItem(
            item=items[item], tries_used=used, opened=opened, solution_read=read, replaced=replaced
        )
    )
    every = Attempt.objects.all() if attempts is None else attempts
    wanted = every.filter(assignment=assignment.pk, member__role=Role.STUDENT)
    dealt = AttemptItem.objects.filter(item__in=items)
    if opened:
        dealt = dealt.filter(opened__gt=Opened.NOTHING)
        wanted = wanted.filter(Exists(dealt.filter(attempt=OuterRef("pk"))))
    for chunk in chunks(wanted.values_list("pk", flat=True)):
        loaded = Attempt.objects.filter(pk__in=chunk).select_related("member").prefetch_related("assignment")
        by_attempt = {each.attempt.pk: each for each in states_of(list(loaded))}
        rows = dealt.filter(attempt__in=by_attempt)
        for pk, attempt_id, *columns in rows.values_list(
            "pk", "attempt", "item", "tries_used", "opened", "solution_read", "replaced"
        ):
            yield by_attempt[attempt_id], outline(*columns), pk
