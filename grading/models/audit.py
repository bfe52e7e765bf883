from __future__ import annotations

from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models

from .access import CourseRows, InCourse
from .courses import Course, Membership

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


class AuditRecord(InCourse):
    """A staff change to a grade, a date or the class list, written in the same transaction as the change."""

    course_path = "course"

    class Kind(models.TextChoices):
        """The records that decide something later. Their text can't say, since erasing a student rewrites it."""

        MEMBER_ADDED = "member_added"
        EMAIL_CHANGED = "email_changed"
        PAUSE_LIFTED = "pause_lifted"

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="audit_records")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    # The student is named here and never in the text, so that erasing them erases this too.
    member = models.ForeignKey(Membership, null=True, on_delete=models.CASCADE, related_name="audit_records")
    text = models.TextField()
    kind = models.CharField(max_length=20, choices=Kind, blank=True, db_default="", default="")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CourseRows["AuditRecord"].as_manager()

    class Meta:
        verbose_name_plural = "audit trail"

    def __str__(self) -> str:
        return self.text

    @classmethod
    def write(
        cls, actor: User | None, course_id: int, text: str, member: Membership | None = None, kind: str = ""
    ) -> None:
        cls.objects.create(actor=actor, course_id=course_id, text=text, member=member, kind=kind)
