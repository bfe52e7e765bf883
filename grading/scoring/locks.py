"""Locks that must be taken in one order: the assignment, then its attempts by id."""

from collections.abc import Collection

from django.db.models import QuerySet

from gradeserver.core.database.rows import locking, select
from grading.models import Assignment, Attempt

from . import queries


def hold_attempts(attempts: QuerySet[Attempt]) -> None:
    """Lock at once, by id, all that a change will reach in several steps. A worker locks by id, so none deadlock."""
    list(attempts.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))


def lock_attempts(ids: Collection[int]) -> list[Attempt]:
    """Hold the attempts until the transaction ends. Whatever changes a grade or a total does this first."""
    return queries.locked_attempts(ids)


def hold_unchanged(assignment: Assignment) -> bool:
    """Keep `recompute` waiting until this transaction ends, and say whether none has run since it was loaded.

    It can't see an attempt that isn't committed yet. The lock is shared, so students don't wait for each other.
    """
    stamps = select(f"SELECT stamp FROM grading_assignment WHERE id = %s {locking('SHARE')}", assignment.pk)
    return stamps == [(assignment.stamp,)]
