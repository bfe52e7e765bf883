"""Who may see what. Every page, call and dropdown starts from one of these querysets."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Self, TypeVar, cast

from django.db import models

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


Row = TypeVar("Row", bound=models.Model, covariant=True)


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    TEACHER = "teacher"


STAFF = [Role.TEACHER, Role.ASSISTANT]


def lets_in(member: str = "") -> models.Q:
    """The membership lets its account into the course. `member` is the lookup to it, such as `attempt__member__`."""
    return models.Q(**{f"{member}dropped": False, f"{member}locked": False})


def on_class_list(member: str = "") -> models.Q:
    """The membership is a student's, and not a dropped one. `member` is as for `lets_in`."""
    return models.Q(**{f"{member}role": Role.STUDENT, f"{member}dropped": False})


class InCourse(models.Model):
    """A record that belongs to one course, reached by the lookup `course_path`."""

    course_path: ClassVar[str]

    class Meta:
        abstract = True


Record = TypeVar("Record", bound=InCourse)


class CourseRows(models.QuerySet[Row]):
    def within_reach(self, user: User) -> Self:
        """A launched session reaches only the courses that it was launched into."""
        return self if user.only_courses is None else self._in(user.only_courses)

    def for_teacher(self, user: User) -> Self:
        """What the user may change."""
        rows = self.within_reach(user)
        return rows if user.is_superuser else rows._in(user.memberships.teaching().values("course"))

    def for_staff(self, user: User) -> Self:
        """What the user may view, mark and extend: assistants too."""
        rows = self.within_reach(user)
        return rows if user.is_superuser else rows._in(user.memberships.staff().values("course"))

    def current(self) -> Self:
        """Without archived courses, which lists and choosers leave out."""
        assert issubclass(self.model, InCourse)
        path = self.model.course_path
        return self.filter(**{"archived" if path == "pk" else f"{path}__archived": False})

    def in_course(self, course_id: int) -> Self:
        return self._in([course_id])

    def _in(self, courses: object) -> Self:
        assert issubclass(self.model, InCourse)
        return self.filter(**{f"{self.model.course_path}__in": courses})


class WorkRows(CourseRows[Row]):
    """Records of one member's work. `course_path` runs through their membership."""

    def owned_by(self, user: User) -> Self:
        """The user's own work, while the assignment is published. Staff also preview unpublished ones."""
        member = self._to_attempt("member__")
        return self.within_reach(user).filter(
            models.Q(**{f"{member}user": user}),
            lets_in(member),
            self._published() | models.Q(**{f"{member}role__in": STAFF}),
        )

    def acted_for_by(self, user: User) -> Self:
        """What a teacher may do in a student's name: current students' work on published assignments."""
        return self.for_teacher(user).of_class().filter(self._published())

    def of_class(self) -> Self:
        """The work of the students on the class list: what every work list and count is about."""
        return self.filter(on_class_list(self._to_attempt("member__")))

    def _published(self) -> models.Q:
        return models.Q(**{self._to_attempt("assignment__published"): True})

    def _to_attempt(self, lookup: str) -> str:
        """A lookup that starts at an attempt, made to start at these rows."""
        assert issubclass(self.model, InCourse)
        return self.model.course_path.removesuffix("member__course") + lookup


def rows_of(model: type[Record]) -> CourseRows[Record]:
    return cast("CourseRows[Record]", model._default_manager.all())
