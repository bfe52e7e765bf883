from django.db import models

from gradeserver.core.workers.leases import Leasable
from grading.models.access import CourseRows, InCourse
from grading.models.assignments import Assignment
from grading.models.fields import FractionField
from questions.models import QuestionVersion

from .attempts import Attempt


class Regrade(InCourse, Leasable):
    """Marking one question's stored answers again, under `version`. A worker walks it a slice at a time."""

    course_path = "assignment__course"

    class State(models.TextChoices):
        PREPARING = "preparing"
        PREVIEWED = "previewed"
        APPLYING = "applying"
        APPLIED = "applied"
        UNDONE = "undone"
        FAILED = "failed"
        DISCARDED = "discarded"

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="regrades")
    version = models.ForeignKey(QuestionVersion, on_delete=models.PROTECT, related_name="+")
    pinned = models.JSONField(help_text="Assignment item id -> the version id that it had before.")
    state = models.CharField(max_length=10, choices=State, default=State.PREPARING, db_index=True)
    allow_lower = models.BooleanField(default=False)
    undoing = models.BooleanField(default=False, help_text="While applying: whether it is being taken back.")
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    last_attempt = models.BigIntegerField(default=0, help_text="The id that the walk has reached.")
    walked = models.PositiveIntegerField(default=0, help_text="Attempts so far in this walk.")
    raised = models.PositiveIntegerField(default=0)
    lowered = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)

    objects = CourseRows["Regrade"].as_manager()

    def __str__(self) -> str:
        return f"Regrade of {self.version}"

    @property
    def can_be_discarded(self) -> bool:
        """It has changed no mark."""
        return self.state in (self.State.PREPARING, self.State.PREVIEWED, self.State.FAILED)


class RegradeChange(InCourse):
    """A student whose total the preview found would move, if lowering were allowed."""

    course_path = "regrade__assignment__course"

    regrade = models.ForeignKey(Regrade, on_delete=models.CASCADE, related_name="changes")
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="+")
    before = FractionField()
    after = FractionField()

    objects = CourseRows["RegradeChange"].as_manager()

    def __str__(self) -> str:
        return f"{self.before} to {self.after}"


class RegradeDraft(models.Model):
    """The new grades that the preview found for one attempt, kept until they are applied."""

    regrade = models.ForeignKey(Regrade, on_delete=models.CASCADE, related_name="drafts", db_index=False)
    attempt = models.ForeignKey(Attempt, on_delete=models.CASCADE, related_name="+")
    grades = models.PositiveIntegerField(help_text="How many it had. With any more, this draft is stale.")
    engine_version = models.CharField(max_length=20)
    changes = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["regrade", "attempt"], name="one_regrade_draft_each")]

    def __str__(self) -> str:
        return f"Draft of {self.regrade}"
