"""Create a course, change its settings or join link, or archive it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied
from django.db import transaction

from gradeserver.core.codes import new_code
from grading.models import AuditRecord, Course

from .people.members import enrol, lock_course, recompute_course, teachers_place

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


@transaction.atomic
def create_course(teacher: User, course: Course) -> Course:
    if not teacher.can_create_courses:
        raise PermissionDenied("Only an administrator, or a teacher whom one invited, can create a course.")
    course.full_clean()
    course.save()
    enrol(teacher, course, [teachers_place(teacher)])
    return course


@transaction.atomic
def change_course(actor: User, course: Course) -> Course:
    stored = lock_course(course)
    course.full_clean()
    course.save(update_fields=["title", "time_zone", "external_id", "frame_origins", "archived"])
    if course.archived != stored.archived:
        AuditRecord.write(
            actor, course.pk, "Archived the course" if course.archived else "Restored the course"
        )
    if course.title != stored.title:
        AuditRecord.write(actor, course.pk, f"Renamed the course from “{stored}” to “{course}”")
    if course.origins != stored.origins:
        AuditRecord.write(actor, course.pk, f"Let {', '.join(course.origins) or 'no site'} frame the course")
    if course.time_zone != stored.time_zone:
        text = f"Changed the time zone from {stored.time_zone} to {course.time_zone}"
        AuditRecord.write(actor, course.pk, text)
        recompute_course(course)
    return course


@transaction.atomic
def set_join_link(actor: User, course: Course, on: bool) -> None:
    """Switching it on always makes a new link, so that is also how to end one that has spread too far."""
    course.join_code, course.joined = new_code() if on else "", 0
    course.save(update_fields=["join_code", "joined"])
    AuditRecord.write(actor, course.pk, "Made a new join link" if on else "Switched the join link off")
