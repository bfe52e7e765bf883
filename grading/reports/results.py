"""Each student's result in one assignment, as staff see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from grading.attempts.state import AttemptState, states_of
from grading.models import Assignment, Attempt, Membership
from grading.scoring.feed.entries import ALL_MARKED, count_unmarked
from grading.scoring.loading import items_in
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.totals import chosen_items, max_points


@dataclass(frozen=True, slots=True)
class MemberResult:
    member: Membership
    attempt: Attempt | None
    points: Fraction | None
    max_points: Fraction
    pending: int  # answers that wait for a worker
    awaiting_staff: int

    @property
    def excused(self) -> bool:
        return self.attempt is not None and self.attempt.excused


def results_for(assignment: Assignment, members: Sequence[Membership]) -> list[MemberResult]:
    """One result for each of a page of members, started or not."""
    # Counted before the totals are read, so that "none pending" never comes with a total from before the grade.
    theirs = assignment.attempts.filter(member__in=members)
    unmarked = count_unmarked(list(theirs.values_list("pk", flat=True)))
    attempts = {attempt.member_id: attempt for attempt in theirs}
    catch_up_loaded(*attempts.values())
    usual = max_points(assignment, chosen_items(items_in(assignment.pk)))
    return [
        MemberResult(
            member,
            attempt := attempts.get(member.pk),
            attempt.points if attempt else None,
            attempt.max_points if attempt else usual,
            (waiting := unmarked.get(attempt.pk if attempt else 0, ALL_MARKED)).pending,
            waiting.awaiting_staff,
        )
        for member in members
    ]


def results_with_states(
    assignment: Assignment, members: Sequence[Membership]
) -> list[tuple[MemberResult, AttemptState]]:
    results = results_for(assignment, members)
    attempts = [result.attempt or Attempt() for result in results]
    for attempt, member in zip(attempts, members, strict=True):
        attempt.assignment, attempt.member = assignment, member
    return list(zip(results, states_of(attempts), strict=True))
