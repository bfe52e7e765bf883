from __future__ import annotations

from django.db import models
from django.utils.functional import cached_property

from grading.models.access import InCourse, WorkRows
from questions.models import Variant

from .attempts import AttemptItem


class SlipRound(InCourse):
    """One part of a question, with new numbers, asked to see whether a student still makes one of their slips."""

    course_path = "item__attempt__member__course"

    item = models.ForeignKey(
        AttemptItem,
        on_delete=models.CASCADE,
        related_name="slip_rounds",
        help_text="Where they made the slip.",
    )
    code = models.CharField(max_length=100)
    part = models.TextField()
    variant = models.ForeignKey(Variant, on_delete=models.CASCADE, related_name="+")
    answers = models.JSONField(default=dict)
    fields = models.JSONField(default=dict, help_text="The verdicts, as a grade holds them.")
    avoided = models.BooleanField(default=False)
    answered_at = models.DateTimeField(null=True)

    objects = WorkRows["SlipRound"].as_manager()

    def __str__(self) -> str:
        return f"Practice of {self.code}"

    @cached_property
    def question(self) -> AttemptItem:
        """An unsaved item that has this round's numbers."""
        return AttemptItem(attempt=self.item.attempt, item=self.item.item, variant_id=self.variant_id)
