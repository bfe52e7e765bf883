"""The feed of changed totals, for whatever follows them from outside."""

from django.db import transaction
from django.db.models import QuerySet

from .chunking import CHUNK
from .models import Attempt, FeedCounter, Role
from .storing import upsert


def changed_since(sequence: int, attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Those of the students' attempts whose total changed after `sequence`, oldest change first."""
    while number_changes():
        pass
    return attempts.filter(sequence__gt=sequence, member__role=Role.STUDENT).order_by("sequence")


def number_changes() -> bool:
    """Give committed changes their place in the feed. Returns whether more may be waiting.

    A writer only clears the number. If it took one itself, a lower number could commit after a reader had
    passed it. Here numbers are given under one lock, so they commit in order.
    """
    unnumbered = Attempt.objects.filter(sequence=None)
    if not unnumbered.exists():
        return False
    with transaction.atomic():
        counter, _ = FeedCounter.objects.select_for_update().get_or_create(pk=1)
        attempts = list(unnumbered.order_by("pk").select_for_update(skip_locked=True, no_key=True)[:CHUNK])
        for attempt in attempts:
            attempt.sequence = counter.last = counter.last + 1
        upsert(attempts, ["sequence"])
        counter.save()
    return len(attempts) == CHUNK
