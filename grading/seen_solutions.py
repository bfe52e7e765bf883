"""More time or tries must not quietly let a student copy a solution that they have been shown."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from .chunking import chunks
from .errors import RefusedError
from .models import Assignment, Attempt, AttemptItem, Course, Membership, Role
from .standing import Standing, standings
from .work import items_in

MOST_NAMED = 3


@contextmanager
def guarding_solutions(
    assignment: Assignment,
    despite_solutions: bool,
    attempts: QuerySet[Attempt] | None = None,
    otherwise: str = "allow it despite the solutions",
) -> Iterator[None]:
    """Take back the block's changes if they let a student answer a question whose solution was open to them.

    `attempts` narrows the search, where the change can reach only some. The block is one transaction.
    """
    if despite_solutions or assignment.is_practice or assignment.pk is None:
        with transaction.atomic():
            yield
        return
    reached = (Attempt.objects.all() if attempts is None else attempts).filter(
        assignment=assignment.pk, member__role=Role.STUDENT, started_at__isnull=False
    )
    # Read before the transaction, since on SQLite that holds up every submission.
    seen = {
        (standing.attempt.pk, dealt.item_id)
        for standing, dealt in _dealt(assignment, reached)
        if not _can_answer(standing, dealt) and standing.shows_solution(dealt, full_marks=False)
    }
    with transaction.atomic():
        yield
        students = {
            standing.attempt.member
            for standing, dealt in (_dealt(assignment, reached) if seen else ())
            if (standing.attempt.pk, dealt.item_id) in seen and _can_answer(standing, dealt)
        }
        if students:
            who = (
                ", ".join(sorted(map(str, students)))
                if len(students) <= MOST_NAMED
                else f"{len(students):,} students"
            )
            raise RefusedError(
                "solutions_seen",
                f"This would let {who} answer again in “{assignment}” with the same numbers, after the solution was "
                f"open to them. Nothing was changed. Excuse them, override the mark, or {otherwise}.",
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


def _can_answer(standing: Standing, dealt: AttemptItem) -> bool:
    return standing.is_open and standing.tries_left(dealt) != 0


def _dealt(assignment: Assignment, attempts: QuerySet[Attempt]) -> Iterator[tuple[Standing, AttemptItem]]:
    """Each question that still earns its marks by being answered, with as much of it as `Standing` reads."""
    items = {item.pk: item for item in items_in(assignment.pk) if not item.repair}
    outline = cache(lambda item_id, used: AttemptItem(item=items[item_id], tries_used=used))
    for chunk in chunks(attempts.values_list("pk", flat=True)):
        loaded = Attempt.objects.filter(pk__in=chunk).select_related("member").prefetch_related("assignment")
        by_attempt = {each.attempt.pk: each for each in standings(list(loaded))}
        rows = AttemptItem.objects.filter(attempt__in=by_attempt, item__in=items)
        for attempt_id, item_id, used in rows.values_list("attempt", "item", "tries_used"):
            yield by_attempt[attempt_id], outline(item_id, used)
