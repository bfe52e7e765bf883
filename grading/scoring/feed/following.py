"""The feed of changed totals, for whatever follows them from outside."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Exists, F, Max, Model, Q, QuerySet, Subquery
from django.db.models.functions import Greatest
from django.utils import timezone

from gradeserver.core.chunking import CHUNK
from gradeserver.core.database.storing import upsert
from grading.models import Attempt, FeedCounter, Role

CLOCK_START = datetime(2025, 1, 1, tzinfo=UTC)  # seconds since then fit a 32-bit revision

Follower = TypeVar("Follower", bound=Model)


def changed_since(sequence: int, attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    """Those of the students' attempts whose total changed after `sequence`, oldest change first."""
    return _changed_between(sequence, feed_end(), attempts)


def feed_end() -> int:
    """The place of the last change committed so far."""
    while _number_changes():
        pass
    return FeedCounter.objects.values_list("last", flat=True).first() or 0


def follow_feed(
    followers: QuerySet[Follower],
    position: str,
    attempts: QuerySet[Attempt],
    tell: Callable[[list[Follower], list[Attempt]], None],
) -> bool:
    """Pass one chunk of changed `attempts` to `tell`, and move the followers past it, in one transaction.

    A follower is a row whose field `position` says how far it has read. With nothing new, this is one read.
    Returns whether more may be waiting.
    """
    before = f"{position}__lt"
    behind = Q(**{before: Subquery(FeedCounter.objects.values("last")[:1])})
    if not followers.filter(behind | Exists(Attempt.objects.filter(sequence=None))).exists():
        return False
    end = feed_end()
    with transaction.atomic():
        unread = followers.filter(**{before: end}).order_by("pk")
        readers = list(unread.select_for_update(of=["self"], no_key=True))
        start = min((getattr(each, position) for each in readers), default=end)
        changed = list(_changed_between(start, end, attempts)[:CHUNK])
        reached = end if len(changed) < CHUNK else changed[-1].sequence
        tell(readers, changed)
        told = followers.model._default_manager.filter(pk__in=[each.pk for each in readers])
        told.filter(**{before: reached}).update(**{position: reached})
    return reached != end


def _changed_between(start: int, end: int, attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    changed = attempts.filter(sequence__gt=start, sequence__lte=end, member__role=Role.STUDENT)
    return changed.order_by("sequence")


def _number_changes() -> bool:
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


@transaction.atomic
def restart_feed() -> None:
    """After a restore, tell every total again, under numbers that no follower has seen.

    Followers may hold cursors, revisions and attempts' ids from after the backup was made, and the site that gave
    them out may be gone. So each of the three goes on from the clock, which runs faster than any of them.
    """
    elapsed = timezone.now() - CLOCK_START
    seconds = elapsed // timedelta(seconds=1)
    counter, _ = FeedCounter.objects.get_or_create(pk=1)
    counter.last = max(counter.last, elapsed // timedelta(microseconds=1))
    counter.save()
    Attempt.objects.update(sequence=None)
    has_had_total = Q(points__isnull=False) | Q(revision__gt=1)
    Attempt.objects.filter(has_had_total).update(revision=Greatest(F("revision") + 1, seconds))
    _skip_attempt_ids(max(seconds, Attempt.objects.aggregate(last=Max("pk", default=0))["last"]))


def _skip_attempt_ids(last: int) -> None:
    table = Attempt._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
