from __future__ import annotations

from decimal import Decimal
from itertools import pairwise
from typing import TYPE_CHECKING, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q

from questions.models import Question, QuestionVersion
from questions.usual_tries import USUAL_TRIES

from .access import STAFF, CourseRows, InCourse, lets_in
from .courses import Course, Membership, Section
from .external_ids import HasExternalId, unique_in_course
from .fields import validate_year

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

MOST_GOES = 50


class AssignmentRows(CourseRows["Assignment"]):
    def for_member(self, user: User) -> Self:
        """What the user may attempt: published assignments, and for staff, as a preview, the others too."""
        return self.within_reach(user).filter(
            Q(course__members__user=user),
            lets_in("course__members__"),
            Q(published=True) | Q(course__members__role__in=STAFF),
        )

    def visible_to(self, user: User) -> Self:
        """Those that the user may attempt. An administrator sees them all."""
        return self.within_reach(user) if user.is_superuser else self.for_member(user)


class Assignment(InCourse, HasExternalId):
    course_path = "course"

    class Mode(models.TextChoices):
        HOMEWORK = "homework"
        PRACTICE = "practice"
        EXAM = "exam"

    class Counts(models.TextChoices):
        BEST = "best", "The best try"
        LAST = "last", "The last try"

    class SittingCounts(models.TextChoices):
        BEST = "best", "The best sitting"
        LAST = "last", "The last sitting"

    class Feedback(models.TextChoices):
        INSTANT = "instant", "At once (in an exam, on handing in)"
        AFTER_CLOSE = "after_close", "When it has closed for everyone"
        ON_RELEASE = "on_release", "On release"

    class Solutions(models.TextChoices):
        WHEN_DONE = "when_done", "When a question is right, out of tries, or closed for everyone"
        AFTER_CLOSE = "after_close", "When it has closed for everyone"
        ON_RELEASE = "on_release", "On release"
        NEVER = "never", "Never"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=200)
    instructions = models.TextField(blank=True, max_length=20_000, help_text="Markdown, with $maths$.")
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.HOMEWORK)
    published = models.BooleanField(default=False)

    opens_at = models.DateTimeField("opens", null=True, blank=True, validators=[validate_year])
    due_at = models.DateTimeField("due", null=True, blank=True, validators=[validate_year])
    closes_at = models.DateTimeField(
        "closes",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="If empty, it closes when due, unless late work earns credit.",
    )
    late_credit = models.PositiveSmallIntegerField(
        default=0,
        validators=[MaxValueValidator(100)],
        help_text="The percentage that counts of the marks gained after the due time.",
    )
    time_limit = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Minutes from the student's start.",
    )

    # Left empty, these three follow the mode, so that an exam is never open by an oversight.
    counts = models.CharField(
        max_length=4, choices=Counts, blank=True, help_text="Usually the best try, and in an exam the last."
    )
    feedback = models.CharField(
        max_length=12, choices=Feedback, blank=True, help_text="Usually at once, and in an exam on release."
    )
    solutions = models.CharField(
        max_length=12,
        choices=Solutions,
        blank=True,
        help_text="Usually when done, and in an exam on release.",
    )
    release_at = models.DateTimeField(
        "release",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Release also waits until it has closed for everyone.",
    )

    released_by_hand = models.BooleanField(
        default=False, editable=False, help_text="The release time records an action, and isn't a schedule."
    )

    shuffle = models.BooleanField(
        "shuffle questions", null=True, blank=True, help_text="Usually only in an exam."
    )
    access_code = models.CharField(max_length=100, blank=True, help_text="Needed to start, if set.")
    negative_marking = models.BooleanField(
        default=False, help_text="As in GATE: a wrong single choice costs a third of its marks."
    )

    fresh_numbers = models.BooleanField(
        default=False,
        help_text="In a homework, a student who is out of tries may try again with new numbers. The best go counts.",
    )
    goes = models.PositiveSmallIntegerField(
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_GOES)],
        help_text="With fresh numbers, how many sets of numbers a student may have for each question.",
    )
    sittings = models.PositiveSmallIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_GOES)],
        help_text="How many times a student may sit an exam, each with fresh numbers and a new clock.",
    )
    sitting_counts = models.CharField(max_length=4, choices=SittingCounts, default=SittingCounts.BEST)

    # Kept by `grading.scoring.stored_totals.recompute`, which follows every change that could move them.
    last_close_at = models.DateTimeField(
        null=True, editable=False, help_text="Counting extensions and extra time."
    )
    stamp = models.BigIntegerField(default=0, editable=False, help_text="New after each such change.")
    extended = models.BooleanField(default=False, editable=False, help_text="Whether it has any extension.")

    objects = AssignmentRows.as_manager()

    class Meta:
        constraints = [unique_in_course("assignment")]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        times = [
            (name, time) for name in ("opens_at", "due_at", "closes_at") if (time := getattr(self, name))
        ]
        for (_, earlier), (name, later) in pairwise(times):
            if later < earlier:
                raise ValidationError({name: "The times must run in order: opens, due, closes."})
        closes = self.closes_at or (self.due_at and not self.late_credit)
        for name in ("feedback", "solutions"):
            if getattr(self, name) == self.Feedback.AFTER_CLOSE and not closes:
                raise ValidationError({name: "It never closes. Give it a closing time."})

    @property
    def full_title(self) -> str:
        """For wherever several courses' assignments are listed: next term's have the same titles."""
        return f"{self.title} ({self.course})"

    @property
    def is_exam(self) -> bool:
        return self.mode == self.Mode.EXAM

    @property
    def is_practice(self) -> bool:
        return self.mode == self.Mode.PRACTICE

    @property
    def is_timed(self) -> bool:
        """Whether saved answers are handed in for the student when time ends."""
        return self.is_exam or (self.time_limit is not None and not self.is_practice)

    @property
    def deals_fresh_numbers(self) -> bool:
        return self.fresh_numbers and self.mode == self.Mode.HOMEWORK

    @property
    def counts_rule(self) -> str:
        return self.counts or (self.Counts.LAST if self.is_exam else self.Counts.BEST)

    @property
    def feedback_rule(self) -> str:
        return self.feedback or (self.Feedback.ON_RELEASE if self.is_exam else self.Feedback.INSTANT)

    @property
    def solutions_rule(self) -> str:
        return self.solutions or (self.Solutions.ON_RELEASE if self.is_exam else self.Solutions.WHEN_DONE)

    @property
    def closes_on_release(self) -> bool:
        """With no closing time, its release has to close it, or students could answer with the solutions out."""
        if self.last_close_at or self.is_practice or self.solutions_rule == self.Solutions.NEVER:
            return False
        return self.is_timed or self.solutions_rule == self.Solutions.ON_RELEASE

    @property
    def is_shuffled(self) -> bool:
        return self.is_exam if self.shuffle is None else self.shuffle


class AssignmentItem(InCourse):
    """A question in an assignment."""

    course_path = "assignment__course"

    class Repair(models.TextChoices):
        FULL_MARKS = "full_marks", "Full marks for all"
        DROPPED = "dropped", "Dropped"

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="items")
    version = models.ForeignKey(QuestionVersion, on_delete=models.PROTECT, related_name="assignment_items")
    position = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(1_000_000)])
    points = models.DecimalField(
        max_digits=8, decimal_places=3, default=Decimal(1), validators=[MinValueValidator(0)]
    )
    tries = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        default=USUAL_TRIES,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text="Empty for no limit.",
    )
    group = models.ForeignKey(
        "ItemGroup", null=True, blank=True, on_delete=models.SET_NULL, related_name="items"
    )
    repair = models.CharField(max_length=10, choices=Repair, blank=True)
    offered_at = models.DateTimeField(
        null=True,
        editable=False,
        help_text="When it was added, or its group changed, if students already had their questions.",
    )
    correction = models.ForeignKey(
        Question,
        null=True,
        blank=True,
        editable=False,
        on_delete=models.SET_NULL,
        related_name="+",
        help_text="A copy made to correct it, by a teacher who can't edit its own question.",
    )

    objects = CourseRows["AssignmentItem"].as_manager()

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return str(self.version.question)

    @property
    def latest_question(self) -> Question:
        """The question whose newest version a regrade would move it to."""
        return self.correction or self.version.question


class ItemGroup(InCourse):
    """Any `pick` of these: each student is dealt that many of the group's questions."""

    course_path = "assignment__course"

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="groups")
    name = models.CharField(max_length=100)
    pick = models.PositiveSmallIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )

    objects = CourseRows["ItemGroup"].as_manager()

    def __str__(self) -> str:
        return f"Any {self.pick} of {self.name}"


class Extension(InCourse):
    """More time or tries for a student or a section. Where several apply, the most generous counts."""

    course_path = "assignment__course"

    assignment = models.ForeignKey(Assignment, on_delete=models.CASCADE, related_name="extensions")
    member = models.ForeignKey(
        Membership,
        verbose_name="student",
        null=True,
        blank=True,
        on_delete=models.CASCADE,
        related_name="extensions",
    )
    section = models.ForeignKey(
        Section, null=True, blank=True, on_delete=models.PROTECT, related_name="extensions"
    )
    days = models.PositiveSmallIntegerField(
        default=0,
        validators=[MaxValueValidator(3650)],
        help_text="Later by this many days, at the same local time.",
    )
    due_at = models.DateTimeField(
        "due", null=True, blank=True, validators=[validate_year], help_text="Or a new due time."
    )
    extra_minutes = models.PositiveSmallIntegerField(
        default=0, validators=[MaxValueValidator(30_000)], help_text="Added to a timed assignment's clock."
    )
    extra_tries = models.PositiveSmallIntegerField(
        default=0, validators=[MaxValueValidator(10_000)], help_text="Added to each question's tries."
    )
    reason = models.CharField(max_length=500, blank=True)

    objects = CourseRows["Extension"].as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(member__isnull=True, section__isnull=False)
                | Q(member__isnull=False, section__isnull=True),
                name="extension_for_student_or_section",
                violation_error_message="Choose either a student or a section.",
            )
        ]

    def __str__(self) -> str:
        return f"Extension for {self.member or self.section}"

    def clean(self) -> None:
        for name in ("member", "section"):
            whom = getattr(self, name)
            if whom and self.assignment_id and whom.course_id != self.assignment.course_id:
                raise ValidationError({name: "Choose one from the assignment's own course."})
        if not (self.days or self.due_at or self.extra_minutes or self.extra_tries):
            raise ValidationError("Give more days, a new due time, extra minutes or extra tries.")
