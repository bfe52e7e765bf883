"""Give a member their questions and numbers. It only picks from ready pools, and computes nothing."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from random import Random

from gradeserver.core.errors import RefusedError
from grading.models import Assignment, AssignmentItem, Attempt, AttemptItem
from questions.versions.variants import pools

from . import queries

# A prime step, so that one question set twice, or in two assignments, starts at different places in its pool.
ITEM_STRIDE = 7919


def choose_variants(attempt: Attempt, items: Sequence[AssignmentItem], round: int = 0) -> list[AttemptItem]:
    """Unsaved items, with numbers that this person has never been dealt, for as long as the pool has any."""
    if not items:
        return []
    seen = queries.seen_fingerprints(attempt.member.user_id)
    dealt = []
    for item in items:
        if not pools.is_ready(item.version_id):
            raise RefusedError(
                "preparing",
                "The questions are still being prepared. If this lasts a minute, tell your teacher.",
            )
        entries = in_dealing_order(attempt, item, round)
        entry = next(entries)
        if entry.fingerprint in seen:
            entry = next((each for each in entries if each.fingerprint not in seen), entry)
        seen.add(entry.fingerprint)
        dealt.append(
            AttemptItem(
                attempt=attempt, item=item, variant_id=entry.variant_id, round=round, sitting=attempt.sitting
            )
        )
    return dealt


def in_dealing_order(attempt: Attempt, item: AssignmentItem, round: int) -> Iterator[pools.PoolEntry]:
    """The question's pool, from this member's own place in it."""
    pool = pools.pool_of(item.version_id)
    entries = pool.practice if attempt.assignment.is_practice else pool.marked
    # A later go starts far away, or it would have the numbers whose solution the next student has just read.
    onward = round if attempt.assignment.is_practice else round * (attempt.seed % len(entries))
    start = (attempt.member.seat + item.pk * ITEM_STRIDE + onward) % len(entries)
    return (entries[place] for place in range(start - len(entries), start))


def give_numbers(attempt: Attempt, new: Sequence[AttemptItem], held: Sequence[AttemptItem]) -> None:
    """Number unsaved items after those that the member has, in the teacher's order or shuffled."""
    ordered = sorted(new, key=lambda each: (each.item.position, each.item_id))
    if attempt.assignment.is_shuffled and not attempt.assignment.is_practice:
        Random(attempt.seed).shuffle(ordered)
    last = max((each.number for each in held), default=0)
    for number, each in enumerate(ordered, start=last + 1):
        each.number = number


def page_order(assignment: Assignment) -> tuple[str, ...]:
    return ("round", "number", "pk") if assignment.is_practice else ("sitting", "number", "pk")


def in_page_order(items: Sequence[AttemptItem]) -> list[AttemptItem]:
    """Only each question's latest go, which has the first one's place. Practice keeps all of its rounds."""
    latest = [each for each in items if not each.replaced]
    return sorted(latest, key=attrgetter(*page_order(latest[0].attempt.assignment))) if latest else []
