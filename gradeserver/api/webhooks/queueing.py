"""Turn the feed of changed totals into deliveries. Following the feed means that no change can be forgotten."""

from datetime import timedelta
from typing import Any

import pydantic_core
from django.utils import timezone

from grading.models import Attempt
from grading.scoring.feed.following import follow_feed

from ..changes import changed_result, with_students
from ..models import Delivery, Webhook
from ..models.webhooks import CHANGED

KEPT_FOR = timedelta(days=30)


def new_delivery(webhook: Webhook, event: str, data: object, **about: Any) -> Delivery:
    now = timezone.now()
    body = pydantic_core.to_json({"type": event, "timestamp": now, "data": data}).decode()
    return Delivery(webhook=webhook, type=event, body=body, created_at=now, next_try_at=now, **about)


def queue_changes() -> bool:
    """Read one chunk of the feed for all webhooks at once. Returns whether more may be waiting."""
    attempts = Attempt.objects.filter(member__course__in=Webhook.objects.values("course"))
    return follow_feed(Webhook.objects.working(), "sequence", with_students(attempts), _queue)


def _queue(webhooks: list[Webhook], attempts: list[Attempt]) -> None:
    # Practice, or a paper dealt only to be printed, has never had a total.
    attempts = [each for each in attempts if each.points is not None or each.revision > 1]
    changes, kept_since = {each: changed_result(each) for each in attempts}, timezone.now() - KEPT_FOR
    for webhook in webhooks:
        news = {
            attempt: result
            for attempt, result in changes.items()
            if attempt.member.course_id == webhook.course_id and (attempt.sequence or 0) > webhook.sequence
        }
        earlier = webhook.deliveries.filter(attempt__in=list(news))
        # An old total that was retried after a newer one would overwrite it at the other end.
        earlier.filter(type=CHANGED, state__in=[Delivery.State.WAITING, Delivery.State.FAILED]).update(
            state=Delivery.State.REPLACED, next_try_at=None
        )
        # An entry names past events too. The log says which were told, as far back as it goes.
        told = set(earlier.exclude(type=CHANGED).values_list("attempt", "type", "revision"))
        since = max(webhook.created_at, kept_since)
        new = []
        for attempt, result in news.items():
            happened: dict[str, int] = {CHANGED: attempt.revision}
            happened |= {each["type"]: each["revision"] for each in result["events"] if each["at"] >= since}
            new += [
                new_delivery(webhook, event, result, attempt=attempt, revision=revision)
                for event, revision in happened.items()
                if (attempt.pk, event, revision) not in told
            ]
        Delivery.objects.bulk_create(new)
    Delivery.objects.filter(created_at__lt=kept_since).delete()
