"""Delete a course that holds no student's work."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.db import transaction

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import delete_assignment
from grading.attempts.deleting import WORKED_ON
from grading.models import Attempt, Course, Role

from .people.erasure import remove_student
from .people.members import lock_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def refusal_to_delete(course: Course) -> RefusedError | None:
    worked_on = Attempt.objects.in_course(course.pk).filter(WORKED_ON)
    if not (count := worked_on.values("member").distinct().count()):
        return None
    who = "1 student has" if count == 1 else f"{count:,} students have"
    return RefusedError(
        "in_use",
        f"{who} work or marks in this course, counting any who were dropped, so it can't be deleted. "
        "Archive it instead, or first erase each of those students.",
    )


@transaction.atomic
def delete_course(actor: User, course: Course) -> None:
    """As on erasing them, a student's account goes too if it has no other part in the site."""
    lock_course(course)
    if refusal := refusal_to_delete(course):
        raise refusal
    for assignment in course.assignments.order_by("pk"):
        delete_assignment(actor, assignment)  # it looks for work again, under its lock
    for member in course.members.filter(role=Role.STUDENT).order_by("user"):
        remove_student(member)
    course.delete()
