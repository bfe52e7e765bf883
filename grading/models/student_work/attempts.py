from __future__ import annotations

from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q

from grading.models.access import STAFF, InCourse, WorkRows
from grading.models.assignments import Assignment, AssignmentItem
from grading.models.courses import Membership
from grading.models.fields import FractionField
from questions import engine
from questions.models import Variant, new_seed
from questions.versions.variants import pools

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


class Attempt(InCourse):
    """One member's copy of an assignment, and its total. A member of staff's is a preview, and never counts."""

    course_path = "member__course"

    assignment = models.ForeignKey(
        Assignment, on_delete=models.PROTECT, related_name="attempts", db_index=False
    )
    member = models.ForeignKey(Membership, on_delete=models.PROTECT, related_name="attempts")
    seed = models.BigIntegerField(default=new_seed)
    started_at = models.DateTimeField(
        null=True, help_text="Empty if it was only dealt, to print or to override."
    )
    finished_at = models.DateTimeField(null=True)
    timed_out = models.BooleanField(
        default=False, help_text="The clock finished it, so more time reopens it."
    )
    excused = models.BooleanField(default=False)
    sitting = models.PositiveSmallIntegerField(
        default=1, help_text="It rises when an exam is retaken. The times above are the latest sitting's."
    )

    # Kept by `grading.scoring.stored_totals`. `record_shown` sets `marks_shown` too.
    ends_at = models.DateTimeField(
        null=True, help_text="When the sweep is to hand in a running timed attempt."
    )
    points = FractionField(null=True)
    max_points = FractionField(default=0)
    answered_at = models.DateTimeField(null=True, help_text="Empty until there is a grade or an override.")
    overridden = models.BooleanField(default=False, help_text="Whether any override is in force.")
    released = models.BooleanField(default=False, help_text="Whether the member may see the total.")
    marks_shown = models.BooleanField(
        default=False, help_text="Whether the member has ever had marks to see. It is never unset."
    )
    review_at = models.DateTimeField(
        null=True, help_text="When the clock may next change `released` or `entry`."
    )
    entry = models.JSONField(default=dict, help_text="What the feed says of it at this revision.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each new `entry`.")
    sequence = models.BigIntegerField(null=True, db_index=True, help_text="Its place in the feed of changes.")

    objects = WorkRows["Attempt"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "member"], name="one_attempt_each")]
        indexes = [
            models.Index(fields=["ends_at"], condition=Q(ends_at__isnull=False), name="attempts_running"),
            models.Index(
                fields=["review_at"], condition=Q(review_at__isnull=False), name="attempts_to_review"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.member}: {self.assignment}"

    def is_owned_by(self, user: User) -> bool:
        """Whether it is in `owned_by(user)`, for one that was just read with its `member` and `assignment`.

        Asking the database again was a third of the cost of an answer. A test holds the two to the same result.
        """
        member = self.member
        return (
            member.user_id == user.pk
            and (user.only_courses is None or member.course_id in user.only_courses)
            and not (member.dropped or member.locked)
            and (self.assignment.published or member.role in STAFF)
        )


class Opened(models.IntegerChoices):
    """How much of a solution has been open."""

    NOTHING = 0
    OWN_PARTS = 1, "The parts whose keys differ between students"
    ALL = 2


class AttemptItem(InCourse):
    """A question as dealt to one member."""

    course_path = "attempt__member__course"

    attempt = models.ForeignKey(Attempt, on_delete=models.PROTECT, related_name="items", db_index=False)
    item = models.ForeignKey(AssignmentItem, on_delete=models.PROTECT, related_name="dealt")
    # An index would have each start write twenty scattered pages. Only deleting a question looks one up, in one pass.
    variant = models.ForeignKey(
        Variant, on_delete=models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )
    round = models.PositiveIntegerField(
        default=0, help_text="It rises each time the question is dealt again."
    )
    sitting = models.PositiveSmallIntegerField(default=1)
    replaced = models.BooleanField(default=False, help_text="A later go at the question has taken its place.")
    kept = models.JSONField(default=list, help_text="The fields that keep their marks from earlier goes.")
    number = models.PositiveIntegerField(
        default=0, help_text="Its place on the member's screen and paper, which never changes."
    )
    tries_used = models.PositiveIntegerField(default=0)
    opened = models.PositiveSmallIntegerField(
        choices=Opened,
        default=Opened.NOTHING,
        help_text="How much of these numbers' solution was ever open, as of the last change by staff.",
    )
    solution_read = models.PositiveSmallIntegerField(
        choices=Opened, default=Opened.NOTHING, help_text="How much of it the member was ever sent."
    )

    objects = WorkRows["AttemptItem"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "item", "round"], name="dealt_once")]

    def __str__(self) -> str:
        return str(self.item)

    @property
    def go(self) -> int:
        """Outside practice, which go at the question this is, from 1."""
        return self.round + 1

    @property
    def fields_to_answer(self) -> list[str]:
        return [name for name in pools.question_of(self.item.version_id).shares if name not in self.kept]

    @property
    def solved(self) -> engine.Variant:
        """The member's own numbers, under the version that the assignment pins now."""
        return pools.solved(self.item.version_id, self.variant_id)

    @property
    def posed(self) -> engine.Variant:
        """Quicker than `solved`, for its sheet and for reading answers. Never mark with it."""
        return pools.posed(self.item.version_id, self.variant_id)


class Draft(models.Model):
    """A question's boxes, while they differ from its last submission. At other times `answers` is empty."""

    item = models.OneToOneField(AttemptItem, primary_key=True, on_delete=models.CASCADE, related_name="draft")
    answers = models.JSONField(default=dict, help_text="Each field's latest text.")
    readable = models.JSONField(default=dict, help_text="Each field's last readable text.")
    saved_at = models.DateTimeField()
    on_time = models.JSONField(
        default=dict, help_text="What was readable when due, if it was saved again later."
    )
    on_time_saved_at = models.DateTimeField(null=True)
    edits = models.JSONField(
        default=dict, help_text="For each field, the tab and the edit that last changed it."
    )

    def __str__(self) -> str:
        return f"Draft of {self.item}"

    @property
    def unreadable(self) -> list[str]:
        return [
            name for name, text in self.answers.items() if text.strip() and text != self.readable.get(name)
        ]


class ProblemReport(InCourse):
    course_path = "item__attempt__member__course"

    item = models.ForeignKey(AttemptItem, on_delete=models.CASCADE, related_name="problem_reports")
    text = models.TextField(max_length=2000)
    created_at = models.DateTimeField(auto_now_add=True)
    resolved = models.BooleanField(default=False)

    objects = WorkRows["ProblemReport"].as_manager()

    def __str__(self) -> str:
        return f"Problem with {self.item}"


class FeedCounter(models.Model):
    """The one row that holds the feed's last number."""

    last = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.last)
