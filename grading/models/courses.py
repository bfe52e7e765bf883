from __future__ import annotations

from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Self
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.formats import date_format

from gradeserver.core.database.searching import Alphabetical
from gradeserver.core.origins import origin_of

from .access import STAFF, CourseRows, InCourse, Role, lets_in, on_class_list
from .external_ids import HasExternalId, unique_in_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


DETAILS = ("given_name", "family_name", "email", "student_id")  # the fields that say who a member is


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("Give a time zone by its IANA name, such as Asia/Kolkata or Europe/London.")


def validate_origins(lines: str) -> None:
    for address in lines.split():
        try:
            is_origin = origin_of(address) == address.lower().removesuffix("/")
        except ValueError:
            is_origin = False
        if not is_origin:
            raise ValidationError(
                f"“{address[:200]}” isn't an origin. Give https:// and a host alone, such as https://app.example.com."
            )


class Courses(CourseRows["Course"]):
    def visible_to(self, user: User) -> Self:
        """The courses that the user is in. An administrator sees them all."""
        rows = self.within_reach(user)
        return rows if user.is_superuser else rows._in(user.memberships.usable().values("course"))


class Course(InCourse, HasExternalId):
    course_path = "pk"

    title = models.CharField(max_length=200)
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="Every date in the course is typed and shown in this zone.",
    )
    frame_origins = models.TextField(
        "sites that may frame it",
        max_length=2000,
        blank=True,
        default="",
        validators=[validate_origins],
        help_text="Only for an app that sends students in through the API. One a line, such as https://app.example.com.",
    )
    join_code = models.CharField(
        max_length=64,
        blank=True,
        db_index=True,
        editable=False,
        help_text="Empty while the join link is off.",
    )
    joined = models.PositiveIntegerField(default=0, editable=False, help_text="By the present join link.")
    sample = models.BooleanField(default=False, editable=False, help_text="Made by `gradeserver demo`.")
    archived = models.BooleanField(
        default=False,
        help_text="An archived course is left out of lists. Its students can read their work, and do no more.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Courses.as_manager()

    def __str__(self) -> str:
        return self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def origins(self) -> list[str]:
        return [origin_of(address) for address in self.frame_origins.split()]

    def local_time(self, time: datetime, weekday: bool = False) -> str:
        """On the course's clock, which it names, since one page may list several courses."""
        return date_format(time.astimezone(self.zone), "DEADLINE_FORMAT" if weekday else "DATETIME_FORMAT")


class Section(InCourse):
    course_path = "course"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="sections")
    name = models.CharField(max_length=200)

    objects = CourseRows["Section"].as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "name"], name="one_section_per_name")]

    def __str__(self) -> str:
        return self.name


def name_order(path: str = "") -> list[models.Func]:
    """The order of every list of people. `path` leads to their memberships, as "attempt__member__" does."""
    return [Alphabetical(f"{path}{name}") for name in ("family_name", "given_name")]


class MembershipRows(CourseRows["Membership"]):
    def by_name(self) -> Self:
        return self.order_by(*name_order(), "user__folded_username")

    def usable(self) -> Self:
        """Memberships that let their account into the course."""
        return self.filter(lets_in())

    def staff(self) -> Self:
        """A deactivated account keeps its place, but counts for nothing."""
        return self.usable().filter(role__in=STAFF, user__is_active=True)

    def teaching(self) -> Self:
        return self.staff().filter(role=Role.TEACHER)

    def students(self) -> Self:
        """The class list."""
        return self.filter(on_class_list())

    def acted_for_by(self, user: User) -> Self:
        """The students in whose name the user may work. A lock keeps out the account's holder, not the teacher."""
        return self.for_teacher(user).students()


class Membership(InCourse, HasExternalId):
    """An account's place in a course.

    Names and addresses are the course's own copy, so a class list neither reads nor rewrites an account.
    """

    course_path = "course"
    SEARCHED = (*DETAILS, "user__username")

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDENT)
    given_name = models.CharField(max_length=150, blank=True)
    family_name = models.CharField(max_length=150, blank=True)
    email = models.EmailField(blank=True)
    student_id = models.CharField("student ID", max_length=100, blank=True)
    lms_ids = models.JSONField(
        default=dict,
        blank=True,
        editable=False,
        help_text="Ids from the class list that a grade import needs.",
    )
    sections = models.ManyToManyField(Section, related_name="members", blank=True)
    time_factor = models.DecimalField(
        "extra-time factor",
        max_digits=4,
        decimal_places=2,
        default=Decimal(1),
        validators=[MinValueValidator(1), MaxValueValidator(10)],
        help_text="1.5 gives half as long again in every timed assignment.",
    )
    dropped = models.BooleanField(
        default=False, help_text="A dropped student keeps their work but can't enter."
    )
    locked = models.BooleanField(
        default=False,
        editable=False,
        help_text="A teacher from elsewhere could get into the account, so it needs this course's own link.",
    )
    code_guesses = models.PositiveSmallIntegerField(
        default=0, editable=False, help_text="Wrong access codes in a row."
    )
    code_guessed_at = models.DateTimeField(null=True, editable=False)
    seat = models.PositiveIntegerField(editable=False, help_text="Spreads the class evenly over each pool.")

    objects = MembershipRows.as_manager()

    class Meta:
        verbose_name = "member"
        constraints = [
            models.UniqueConstraint(fields=["course", "user"], name="one_membership_per_course"),
            unique_in_course("member"),
        ]

    def __str__(self) -> str:
        return self.name or self.user.get_username()

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()

    @property
    def is_student(self) -> bool:
        return self.role == Role.STUDENT
