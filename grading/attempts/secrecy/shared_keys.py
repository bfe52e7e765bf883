"""Which of a question's keys are the same for everyone, and so can't be hidden by giving other numbers."""

from collections.abc import Collection

from grading.models import AssignmentItem, AttemptItem, Opened
from questions.versions.variants import pools

CHOICES = ("choice", "choices")


def shared_fields(item: AttemptItem) -> Collection[str]:
    return pools.pool_of(item.item.version_id).shared_fields


def also_marked(item: AttemptItem) -> Collection[str]:
    """The fields of a practice question whose keys are also those of marked work."""
    pool = pools.pool_of(item.item.version_id)
    return (
        pools.question_of(item.item.version_id).part_of
        if pool.practice is pool.marked
        else pool.shared_fields
    )


def always_kept(item: AssignmentItem) -> set[str]:
    """The fields that fresh numbers never ask again: choices, and those whose key is shared."""
    choices = {name for name, kind in pools.question_of(item.version_id).kinds.items() if kind in CHOICES}
    return choices | pools.pool_of(item.version_id).shared_fields


def changes_with_numbers(item: AssignmentItem) -> bool:
    return not always_kept(item).issuperset(pools.question_of(item.version_id).shares)


def gives_a_key(item: AttemptItem, opened: int) -> bool:
    """Whether opening that much of its solution shows anything, to one who got nothing right."""
    if opened != Opened.OWN_PARTS:
        return opened == Opened.ALL
    question = pools.question_of(item.item.version_id)
    held = {part.name for name, part in question.part_of.items() if name in shared_fields(item)}
    return len(held) < len(question.parts)
