from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from gradeserver.core.workers.leases import Leasable
from grading.models.access import InCourse, WorkRows
from grading.models.assignments import AssignmentItem
from grading.models.fields import FractionField, read_fraction
from questions.engine.answers.results import Result, Status
from questions.models import QuestionVersion

from .attempts import Attempt, AttemptItem


class Submission(InCourse, Leasable):
    """The text as typed and the time it arrived, neither of which ever changes, and its place in the queue."""

    course_path = "item__attempt__member__course"

    class State(models.TextChoices):
        PENDING = "pending"
        GRADED = "graded"

    item = models.ForeignKey(AttemptItem, on_delete=models.PROTECT, related_name="submissions")
    answers = models.JSONField(help_text="Choices are held by the author's option ids.")
    arrived_at = models.DateTimeField()
    idempotency_key = models.CharField(max_length=255, blank=True)
    collected = models.BooleanField(default=False, help_text="A draft, handed in when the attempt ended.")
    last_readable = models.JSONField(
        default=dict, help_text="For each field that was handed in unreadable, its last readable text."
    )

    state = models.CharField(max_length=7, choices=State, default=State.PENDING)
    awaiting_staff = models.BooleanField(default=False)
    fault = models.TextField(blank=True, help_text="Why the engine couldn't mark it, for staff.")

    objects = WorkRows["Submission"].as_manager()

    class Meta:
        constraints = [
            # A resent request finds its first submission, even when both are in flight at once.
            models.UniqueConstraint(
                fields=["item", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_submission_per_key",
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(state="pending"), name="submissions_pending"),
            models.Index(fields=["id"], condition=Q(awaiting_staff=True), name="submissions_awaiting_staff"),
        ]

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class RepeatKey(models.Model):
    """The idempotency key of a later request that had a submission's text, and so was answered with it."""

    submission = models.ForeignKey(Submission, on_delete=models.CASCADE, related_name="repeat_keys")
    key = models.CharField(max_length=255)

    def __str__(self) -> str:
        return f"Repeat of submission {self.submission_id}"


class GradeRows(WorkRows["Grade"]):
    def counting(self) -> Self:
        """Each submission's newest grade."""
        newer = Grade.objects.filter(submission=models.OuterRef("submission"), pk__gt=models.OuterRef("pk"))
        return self.filter(~models.Exists(newer))


class Grade(InCourse):
    """Append-only: a submission's newest grade is the one that counts."""

    course_path = "submission__item__attempt__member__course"

    class Kind(models.TextChoices):
        FIRST = "first", "Marked"
        STAFF = "staff", "Marked by staff"
        REGRADE = "regrade", "Regraded"
        UNDO = "undo", "Regrade undone"

    submission = models.ForeignKey(Submission, on_delete=models.PROTECT, related_name="grades")
    kind = models.CharField(max_length=7, choices=Kind)
    score = FractionField()
    wrong_choices = FractionField(help_text="The share of the marks that lies on wrong single choices.")
    fields = models.JSONField()
    staff_fields = models.JSONField(
        default=list, help_text="Fields marked by staff, which a regrade leaves alone."
    )
    version = models.ForeignKey(QuestionVersion, on_delete=models.PROTECT, related_name="+", db_index=False)
    engine_version = models.CharField(max_length=20)
    regrade = models.ForeignKey(
        "Regrade", null=True, on_delete=models.PROTECT, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = GradeRows.as_manager()

    class Meta:
        constraints = [
            # A task that runs twice can't grade twice.
            models.UniqueConstraint(fields=["submission"], condition=Q(kind="first"), name="one_first_grade")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.score}"

    @property
    def results(self) -> dict[str, Result]:
        return self.restore(self.fields)

    @property
    def awaited_fields(self) -> list[str]:
        """Those that staff have yet to mark."""
        return [name for name, field in self.fields.items() if field["status"] == Status.AWAITING_STAFF]

    @staticmethod
    def restore(stored: Mapping[str, Mapping[str, Any]]) -> dict[str, Result]:
        return {
            name: Result(
                Status(field["status"]),
                field.get("message", ""),
                tuple(field.get("mistakes", ())),
                field.get("reveal", ""),
                read_fraction(field.get("part_credit", 0)),
                criteria_met=tuple(field.get("criteria_met", ())),
            )
            for name, field in stored.items()
        }

    @staticmethod
    def store(results: Mapping[str, Result]) -> dict[str, dict[str, Any]]:
        """The `fields` column for these results, without what is empty."""
        stored = {}
        for name, result in results.items():
            field = {
                "status": result.status.value,
                "message": result.message,
                "mistakes": list(result.mistakes),
                "reveal": result.reveal,
                "part_credit": str(result.part_credit) if result.part_credit else "",
                "criteria_met": list(result.criteria_met),
            }
            stored[name] = {key: value for key, value in field.items() if value}
        return stored


class Override(InCourse):
    """Points set by staff, for one question or the whole attempt. Append-only: the newest counts."""

    course_path = "attempt__member__course"

    attempt = models.ForeignKey(Attempt, on_delete=models.PROTECT, related_name="overrides")
    item = models.ForeignKey(AssignmentItem, null=True, on_delete=models.PROTECT, related_name="+")
    points = models.DecimalField(
        max_digits=10, decimal_places=3, null=True, blank=True, help_text="Empty to withdraw an override."
    )
    bonus = models.DecimalField(
        max_digits=10,
        decimal_places=3,
        default=0,
        editable=False,
        help_text="How far above the maximum staff confirmed that it may go.",
    )
    reason = models.CharField(max_length=500)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WorkRows["Override"].as_manager()

    def __str__(self) -> str:
        return f"Override of {self.attempt}"
