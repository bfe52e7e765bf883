"""Load what totals depend on, for many attempts in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction

from django.db.models import prefetch_related_objects

from grading.assignments.deadlines import load_deadlines
from grading.attempts.queries import assignment_items
from grading.models import AssignmentItem, Attempt, AttemptItem

from . import queries
from .totals import SetPoints, TotalInputs, own_items
from .tries import Try


def items_in(assignment_id: int) -> list[AssignmentItem]:
    return load_items([assignment_id])[assignment_id]


def load_items(assignment_ids: Collection[int]) -> dict[int, list[AssignmentItem]]:
    items = defaultdict(list)
    found = assignment_items(assignment_ids)
    prefetch_related_objects([item for item in found if item.group_id], "group")
    for item in found:
        items[item.assignment_id].append(item)
    return items


def load_total_inputs(attempts: Sequence[Attempt]) -> list[TotalInputs]:
    """Each attempt's work. The attempts come with their `assignment` and `member` loaded."""
    ids = [attempt.pk for attempt in attempts]
    items = load_items({attempt.assignment_id for attempt in attempts})
    dealt: dict[int, set[int]] = defaultdict(set)
    if any(item.group_id or item.offered_at for each in items.values() for item in each):
        for attempt_id, item_id in AttemptItem.objects.filter(attempt__in=ids).values_list("attempt", "item"):
            dealt[attempt_id].add(item_id)
    deadlines = load_deadlines((attempt.assignment, attempt.member) for attempt in attempts)
    tries, overrides = _tries(ids), _overrides(ids)
    return [
        TotalInputs(
            each,
            its_deadlines,
            own_items(each, its_deadlines, items[each.assignment_id], dealt[each.pk]),
            tries[each.pk],
            overrides[each.pk],
        )
        for each, its_deadlines in zip(attempts, deadlines, strict=True)
    ]


def _tries(attempt_ids: list[int]) -> dict[int, dict[int, dict[int, Try]]]:
    tries: dict[int, dict[int, dict[int, Try]]] = defaultdict(dict)
    for attempt, item, kind, marked in queries.graded_tries(attempt_ids):
        known = tries[attempt].setdefault(item, {})
        earlier = known.get(marked.submission)
        known[marked.submission] = (
            earlier.regraded(kind, marked.score, marked.wrong_choices) if earlier else marked
        )
    return tries


def _overrides(attempt_ids: list[int]) -> dict[int, dict[int | None, SetPoints]]:
    overrides: dict[int, dict[int | None, SetPoints]] = defaultdict(dict)
    for each in queries.overrides(attempt_ids):
        if each.points is None:
            overrides[each.attempt_id].pop(each.item_id, None)
        else:
            overrides[each.attempt_id][each.item_id] = SetPoints(Fraction(each.points), Fraction(each.bonus))
    return overrides
