"""Locks that must be taken in one order."""

from django.db.models import QuerySet

from .models import Attempt


def hold_attempts(attempts: QuerySet[Attempt]) -> None:
    """Lock at once, by id, all that a change will reach in several steps. A worker locks by id, so none deadlock."""
    list(attempts.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))
