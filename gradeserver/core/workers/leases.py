"""Rows that wait for a worker, and how one worker takes them."""

from datetime import timedelta
from typing import Any

from django.db import models, transaction
from django.utils import timezone

from .backoff import Backoff


class Leasable(models.Model):
    """A lease runs out, so a dead worker's rows come back. Whatever is done under it must be safe to do twice."""

    # How many leases it has had, and when the last one ends. Databases and backups hold them under these names.
    claims = models.PositiveIntegerField(default=0, editable=False)
    claimed_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True


def unleased() -> models.Q:
    return models.Q(claimed_until=None) | models.Q(claimed_until__lte=timezone.now())


def lease(waiting: models.QuerySet[Any], count: int, seconds: float) -> list[int]:
    """Take the first `count` free rows. Each further lease lasts twice as long, so a faulty row backs off."""
    free = waiting.filter(unleased())
    if not free.exists():  # most sweeps find nothing, and SQLite's transactions take the write lock
        return []
    with transaction.atomic():
        rows = dict(free.select_for_update(skip_locked=True, of=["self"]).values_list("pk", "claims")[:count])
        first = timedelta(seconds=seconds)
        length = Backoff(first, longest=64 * first).wait(max(rows.values(), default=0))
        waiting.model.objects.filter(pk__in=rows).update(
            claims=models.F("claims") + 1, claimed_until=timezone.now() + length
        )
    return list(rows)
