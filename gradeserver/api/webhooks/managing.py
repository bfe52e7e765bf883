"""What a teacher does with a webhook."""

from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from gradeserver.accounts.membership.leaving import handed_over
from gradeserver.accounts.models import User
from gradeserver.core.errors import RefusedError
from gradeserver.core.workers.queues import wake_after_commit
from grading.models import AuditRecord, Course
from grading.scoring.feed.following import feed_end

from ..access.tokens import revoke_token
from ..models import Delivery, Webhook
from ..models.webhooks import TEST
from .posting import PRIVATE, is_allowed
from .queueing import new_delivery

MOST_PER_COURSE = 5


def check_address(address: str) -> None:
    url = urlsplit(address)
    if url.scheme != "https" and not (url.scheme == "http" and settings.WEBHOOKS_ALLOW_PRIVATE):
        raise ValidationError("Marks travel in these messages, so give an https address.")
    if url.username is not None:
        raise ValidationError("Leave out the name and password: each message is signed instead.")
    with suppress(ValueError):  # a name is checked each time that it is looked up
        if not is_allowed(url.hostname or ""):
            raise ValidationError(PRIVATE)


def check_room(course: Course) -> None:
    if course.webhooks.count() >= MOST_PER_COURSE:
        raise ValidationError(f"A course can have at most {MOST_PER_COURSE} webhooks.")


@transaction.atomic
def save_webhook(actor: User, webhook: Webhook) -> None:
    """A new one hears of changes from now on. Whoever saved it last answers for it."""
    webhook.owner, webhook.failures, webhook.resting_until = actor, 0, None
    if is_new := webhook.pk is None:
        webhook.sequence, webhook.created_at = feed_end(), timezone.now()
    webhook.save(update_fields=None if is_new else ["url", "active", "owner", "failures", "resting_until"])
    text = f"{'Added a' if is_new else 'Changed the'} webhook to {webhook.host} ({'on' if webhook.active else 'off'})"
    AuditRecord.write(actor, webhook.course_id, text)


@receiver(handed_over)
def hand_over_programs(
    actor: User, leaver: User, successor: User, courses: Collection[Course], **_: object
) -> None:
    """Webhooks carry on. Tokens can't, since the leaver knows their text."""
    for webhook in Webhook.objects.filter(owner=leaver, course__in=courses):
        webhook.owner = successor
        webhook.save(update_fields=["owner"])
        AuditRecord.write(actor, webhook.course_id, f"Handed over the webhook to {webhook.host}")
    for token in leaver.api_tokens.filter(course__in=courses):
        revoke_token(actor, token)


@transaction.atomic
def delete_webhook(actor: User, webhook: Webhook) -> None:
    AuditRecord.write(actor, webhook.course_id, f"Deleted the webhook to {webhook.host}")
    webhook.delete()


@transaction.atomic
def send_test(webhook: Webhook) -> None:
    _wake(webhook)
    new_delivery(webhook, TEST, {"course": str(webhook.course_id)}).save()


@transaction.atomic
def resend(delivery: Delivery) -> None:
    """The same message under the same id, with its retries afresh."""
    _wake(delivery.webhook)
    if delivery.attempt_id and delivery.webhook.deliveries.filter(
        attempt=delivery.attempt_id, type=delivery.type, pk__gt=delivery.pk
    ):
        raise RefusedError(
            "replaced", "This student's total has changed since. Resend the newer message instead."
        )
    Delivery.objects.filter(pk=delivery.pk).update(
        state=Delivery.State.WAITING, tries=0, next_try_at=timezone.now()
    )


def _wake(webhook: Webhook) -> None:
    if not Webhook.objects.working().filter(pk=webhook.pk).update(resting_until=None):
        raise RefusedError("inactive", "This webhook is off. Tick Active to send from it.")
    wake_after_commit("gradeserver.api.tasks.send_webhooks")
