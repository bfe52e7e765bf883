from __future__ import annotations

import base64
import secrets
from typing import Self
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from gradeserver.core.workers.leases import Leasable
from grading.models import Attempt, Course, Membership
from grading.models.access import CourseRows, InCourse

CHANGED = "result.changed"
TEST = "webhook.test"


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def new_message_id() -> str:
    return "msg_" + secrets.token_hex(12)


class WebhookRows(CourseRows["Webhook"]):
    def working(self) -> Self:
        """Marks stop going to a teacher's address when they stop teaching the course."""
        teaching = Membership.objects.teaching().filter(user=OuterRef("owner"), course=OuterRef("course"))
        return self.filter(Q(owner__is_superuser=True) | Exists(teaching), active=True, owner__is_active=True)

    def stopped(self) -> Self:
        """Those that send nothing, though no teacher switched them off."""
        unchosen = self.filter(Q(active=True) | Q(failures__gt=0))
        return unchosen.exclude(pk__in=Webhook.objects.working().values("pk"))


class Webhook(InCourse, Leasable):
    """An address that is told of each changed total in a course. One worker at a time sends to it."""

    course_path = "course"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="webhooks")
    url = models.URLField("address", max_length=1000)
    secret = models.CharField("signing secret", max_length=60, default=new_secret, editable=False)
    active = models.BooleanField(
        default=True, help_text="Switched on again, it catches up on what it missed."
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, editable=False, on_delete=models.SET_NULL, related_name="+"
    )

    created_at = models.DateTimeField("created", default=timezone.now, editable=False)
    sequence = models.BigIntegerField(default=0, editable=False, help_text="How far it has read the feed.")
    failures = models.PositiveIntegerField(default=0, editable=False, help_text="Since the last success.")
    resting_until = models.DateTimeField(null=True, editable=False)

    objects = WebhookRows.as_manager()

    def __str__(self) -> str:
        return self.host

    @property
    def host(self) -> str:
        """The rest of the address may hold a secret, so the audit trail has only this."""
        return urlsplit(self.url).hostname or ""


class Delivery(InCourse):
    """One message, and how sending it went."""

    course_path = "webhook__course"

    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        REPLACED = "replaced", "Replaced by a newer total"
        FAILED = "failed", "Given up"

    webhook = models.ForeignKey(Webhook, on_delete=models.CASCADE, related_name="deliveries")
    # Empty for a test message. Erasing a student erases the messages about them.
    attempt = models.ForeignKey(Attempt, null=True, on_delete=models.CASCADE, related_name="+")
    type = models.CharField(max_length=30, default=CHANGED)
    revision = models.PositiveIntegerField(default=0, help_text="The attempt's, when this happened.")
    message_id = models.CharField("message ID", max_length=30, default=new_message_id)
    body = models.TextField()
    created_at = models.DateTimeField("created", db_index=True)

    state = models.CharField(max_length=9, choices=State, default=State.WAITING)
    tries = models.PositiveIntegerField(default=0)
    tried_at = models.DateTimeField("last tried", null=True)
    outcome = models.CharField("last outcome", max_length=300, blank=True)
    failures = models.JSONField(default=list, help_text="The time, host and outcome of each failed try.")
    next_try_at = models.DateTimeField("next try", null=True)

    objects = CourseRows["Delivery"].as_manager()

    class Meta:
        verbose_name, verbose_name_plural = "webhook delivery", "webhook deliveries"
        indexes = [
            models.Index(
                fields=["webhook", "next_try_at"], condition=Q(state="waiting"), name="deliveries_waiting"
            )
        ]

    def __str__(self) -> str:
        return str(self.attempt or "A test")
