"""Send waiting deliveries. Each webhook gets a thread of its own, which the worker never waits long for."""

import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta
from http import HTTPStatus

from django.db import connection, transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from gradeserver.core.workers.backoff import Backoff
from gradeserver.core.workers.leases import lease
from grading.models import AuditRecord

from ..models import Delivery, Webhook
from ..models.webhooks import TEST
from .posting import Outcome, post

THREADS = 16
BATCH = 100
BATCH_SECONDS = 2
LEASE_SECONDS = 60  # longer than a batch can last
PATIENCE_SECONDS = 0.1
UNCOLLECTED_SECONDS = 2
MOST_RETRIES = 10
FAILURES_KEPT = 50  # of one message, which can be resent any number of times
RETRY = Backoff(timedelta(seconds=5), longest=timedelta(days=1), factor=4)  # of one message
REST = Backoff(timedelta(seconds=2), longest=timedelta(minutes=5))  # of its address

Sent = list[tuple[Delivery, Outcome]]

_threads = ThreadPoolExecutor(THREADS, thread_name_prefix="webhook")
_in_flight: dict[Future[Sent], Webhook] = {}


def send_due() -> bool:
    """Start what is due, and record what has ended. Returns whether more may be waiting."""
    resting = Q(resting_until__gt=timezone.now())
    ready = Webhook.objects.working().exclude(resting).filter(Exists(_due().filter(webhook=OuterRef("pk"))))
    if free := THREADS - len(_in_flight):
        for webhook in Webhook.objects.filter(
            pk__in=lease(ready.order_by("failures", "pk"), free, LEASE_SECONDS)
        ):
            later = Case(When(type=TEST, then=0), default=1)  # a batch ends at its first failure
            batch = list(_due().filter(webhook=webhook).order_by(later, "next_try_at", "pk")[:BATCH])
            sending = _threads.submit(_send, webhook, batch)
            _in_flight[sending] = webhook
            sending.add_done_callback(_collect_if_left)
    if not _in_flight:
        return False
    for ended in wait(list(_in_flight), PATIENCE_SECONDS, FIRST_COMPLETED).done:
        _collect(ended)
    return True


def _collect(ended: Future[Sent]) -> None:
    if webhook := _in_flight.pop(ended, None):
        _record(webhook, ended.result())


def _collect_if_left(ended: Future[Sent]) -> None:
    """Celery may give the next slices to other processes, which can't see what this one has sent."""

    def collect() -> None:
        try:
            _collect(ended)
        finally:
            connection.close()

    threading.Timer(UNCOLLECTED_SECONDS, collect).start()


def count_failing() -> int:
    return failing(Delivery.objects.all()).count()


def failing(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """The totals that have failed and still aren't delivered. A test message holds none."""
    failed = Q(state=Delivery.State.FAILED) | Q(state=Delivery.State.WAITING, tries__gt=0)
    return deliveries.filter(failed).exclude(attempt=None)


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(state=Delivery.State.WAITING, next_try_at__lte=timezone.now())


def _send(webhook: Webhook, batch: list[Delivery]) -> Sent:
    """In order, until one fails or the time is up. It runs in a thread, and never touches the database."""
    sent, stop_at = [], time.monotonic() + BATCH_SECONDS
    for delivery in batch:
        now = timezone.now()
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "gradeserver",
            "webhook-id": delivery.message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(webhook.secret).sign(delivery.message_id, now, delivery.body),
        }
        outcome = post(webhook.url, delivery.body.encode(), headers)
        sent.append((delivery, outcome))
        if not outcome.delivered or time.monotonic() > stop_at:
            break
    return sent


@transaction.atomic
def _record(webhook: Webhook, sent: Sent) -> None:
    now, stored = timezone.now(), Webhook.objects.filter(pk=webhook.pk)
    if not stored.update(claims=0, claimed_until=None, failures=0, resting_until=None):
        return  # it was deleted meanwhile
    for delivery, outcome in sent:
        row = Delivery.objects.filter(pk=delivery.pk)
        tried = {"tries": F("tries") + 1, "tried_at": now, "outcome": outcome.text[:300]}
        if outcome.delivered:
            row.update(state=Delivery.State.DELIVERED, next_try_at=None, **tried)
            continue
        failure = [now.isoformat(), webhook.host, tried["outcome"]]
        row.update(failures=[*delivery.failures, failure][-FAILURES_KEPT:], **tried)
        waiting = row.filter(state=Delivery.State.WAITING)  # unless a newer total has replaced it
        if delivery.tries < MOST_RETRIES:
            waiting.update(next_try_at=now + RETRY.wait(delivery.tries))
        else:
            waiting.update(state=Delivery.State.FAILED, next_try_at=None)
        # An address that is down gets one message now and then, however many are waiting.
        earlier = 0 if len(sent) > 1 else webhook.failures
        stored.update(failures=earlier + 1, resting_until=now + REST.wait(earlier))
        if outcome.status == HTTPStatus.GONE and stored.filter(url=webhook.url).update(active=False):
            AuditRecord.write(
                None, webhook.course_id, f"Switched off the webhook to {webhook.host}: it is gone"
            )
