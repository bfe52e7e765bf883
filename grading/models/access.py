"""Who may see what. Every page, call and dropdown starts from one of these querysets."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

from django.db import models

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

Row = TypeVar("Row", bound=models.Model, covariant=True)


class Role(models.TextChoices):
    STUDENT = "student"
    ASSISTANT = "assistant"
    TEACHER = "teacher"


class InCourse(models.Model):
    """A record that belongs to one course, reached by the lookup `course_path`."""

    course_path: ClassVar[str]

    class Meta:
        abstract = True


class CourseRows(models.QuerySet[Row]):
    def for_teacher(self, user: User) -> Self:
        """What the user may change."""
        return self if user.is_superuser else self._in(user.memberships.teaching().values("course"))

    def for_staff(self, user: User) -> Self:
        """What the user may view, mark and extend: assistants too."""
        return self if user.is_superuser else self._in(user.memberships.staff().values("course"))

    def in_course(self, course_id: int) -> Self:
        return self._in([course_id])

    def _in(self, courses: object) -> Self:
        assert issubclass(self.model, InCourse)
        return self.filter(**{f"{self.model.course_path}__in": courses})


class WorkRows(CourseRows[Row]):
    """Records of one member's work. `course_path` runs through their membership."""

    def owned_by(self, user: User) -> Self:
        """The user's own work, while the assignment is published. Staff also preview unpublished ones."""
        assert issubclass(self.model, InCourse)
        attempt = self.model.course_path.removesuffix("member__course")
        return self.filter(
            models.Q(**{f"{attempt}assignment__published": True})
            | models.Q(**{f"{attempt}member__role__in": [Role.TEACHER, Role.ASSISTANT]}),
            **{
                f"{attempt}member__user": user,
                f"{attempt}member__dropped": False,
                f"{attempt}member__locked": False,
            },
        )
