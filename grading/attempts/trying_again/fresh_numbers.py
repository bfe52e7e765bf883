"""A homework can let a student study a question's solution, and then try it again with new numbers."""

from collections.abc import Sequence
from contextlib import suppress

from django.db import transaction

from gradeserver.core.errors import RefusedError
from grading.attempts import queries
from grading.attempts.secrecy.shared_keys import changes_with_numbers
from grading.attempts.state import AttemptState, state_of
from grading.models import AttemptItem, AuditRecord
from grading.scoring.loading import load_total_inputs
from grading.scoring.locks import lock_attempts
from grading.scoring.tries import counting_share

from .goes import next_go, replace_go

NO_OTHER_NUMBERS = "This question has no new numbers that would change its answer."


def refusal_of_fresh_numbers(state: AttemptState, item: AttemptItem) -> RefusedError | None:
    """Why the member can't have another go at this question now, if they can't. It runs no query."""
    if not state.attempt.assignment.deals_fresh_numbers:
        return RefusedError("no_fresh_numbers", "This assignment doesn't give fresh numbers.")
    if refusal := state.refusal_of_work:
        return refusal
    if state.tries_left(item) != 0:
        return RefusedError("tries_remain", "Fresh numbers come once you have used your tries.")
    if item.item.repair:
        return RefusedError("no_fresh_numbers", "Answers to this question no longer change anyone's mark.")
    if not (state.goes_left(item) or state.is_owed_fresh_numbers(item)):
        return RefusedError("no_goes", "You have had all of your goes at this question.")
    if not changes_with_numbers(item.item):
        return RefusedError("no_fresh_numbers", NO_OTHER_NUMBERS)
    return None


@transaction.atomic
def deal_fresh_numbers(item: AttemptItem, audit: AuditRecord | None = None) -> tuple[AttemptItem, bool]:
    """The member's new go, and whether it was dealt just now: asking again with an old go finds the latest."""
    [attempt] = lock_attempts([item.attempt_id])
    state = state_of(attempt)
    latest = (
        attempt.items.select_related("item").get(item=item.item_id, replaced=False)
        if attempt.assignment.deals_fresh_numbers
        else item
    )
    if latest.pk != item.pk:
        state.require_open()
        return latest, False
    if refusal := refusal_of_fresh_numbers(state, latest):
        raise refusal
    go, is_unseen = next_go(state, latest, queries.seen_fingerprints(attempt.member.user_id))
    if not is_unseen or len(go.kept) == len(go.solved.question.shares):
        raise RefusedError("no_fresh_numbers", NO_OTHER_NUMBERS)
    replace_go(state, latest, go)
    if audit:
        audit.save()
    return go, True


def deal_owed(state: AttemptState, items: Sequence[AttemptItem]) -> bool:
    """Deal wherever staff gave more time or tries after a solution was open. Returns whether it dealt any."""
    owed = [
        each
        for each in items
        if state.is_owed_fresh_numbers(each) and not refusal_of_fresh_numbers(state, each)
    ]
    if not owed:
        return False
    [work], dealt = load_total_inputs([state.attempt]), False
    for item in owed:
        if counting_share(state.attempt.assignment, work.tries.get(item.item_id, {}).values()) < 1:
            with suppress(RefusedError):
                deal_fresh_numbers(item)
                dealt = True
    return dealt
