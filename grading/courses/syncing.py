"""Create a record or, if the caller's own id for it is known, update it. So a sync can run twice."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import transaction

from gradeserver.core.assigning import assign
from gradeserver.core.errors import RefusedError
from grading.assignments.editing import arrange, create_assignment, new_item, update_assignment
from grading.assignments.publishing import assign_set
from grading.attempts.secrecy.seen_solutions import guarding_solutions
from grading.models import Assignment, Course, Membership, Section
from grading.models.access import STAFF
from questions.sets import QuestionSet

from .editing import change_course, create_course
from .people.members import add_member, change_member, lock_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


@transaction.atomic
def sync_course(teacher: User, **fields: Any) -> tuple[Course, bool]:
    """The course, and whether it is new. The id is looked for among the courses that the teacher can change."""
    course = _course_known_as(teacher, fields.get("external_id", ""))
    if course is None:
        return create_course(teacher, Course(**fields)), True
    assign(course, fields)
    return change_course(teacher, course), False


def require_free_id(teacher: User, external_id: str) -> None:
    """Inside the transaction that gives a course this id."""
    if _course_known_as(teacher, external_id):
        raise ValidationError({"external_id": "Another of your courses has this external ID."})


def _course_known_as(teacher: User, external_id: str) -> Course | None:
    if not external_id:
        return None
    get_user_model().objects.select_for_update(no_key=True).get(pk=teacher.pk)  # two syncs take turns
    known = Course.objects.for_teacher(teacher).filter(external_id=external_id)
    # An administrator can change every course, and other teachers' ids may clash with theirs.
    found = list(known.filter(pk__in=teacher.memberships.teaching().values("course"))[:2] or known[:2])
    if len(found) > 1:
        raise RefusedError("ambiguous", "Several of your courses have this external ID. Change one of them.")
    return found[0] if found else None


@transaction.atomic
def sync_member(
    actor: User,
    course: Course,
    username: str = "",
    sections: Collection[Section] | None = None,
    **details: Any,
) -> tuple[Membership, bool]:
    lock_course(course)
    # Only staff are found by their address, since a program goes on calling a student by the name that it gave.
    users = get_user_model().objects
    if details.get("role") in STAFF and (colleague := users.meant_by(username, users.INVITED).one()):
        username = colleague.username
    fold, external_id = get_user_model().fold, details.get("external_id")
    if not external_id:
        details.pop("external_id", None)  # an empty one must not clear the id of a member who has one
    elif known := course.members.filter(external_id=external_id).select_related("user").first():
        if username and fold(username) != known.user.folded_username:
            problem = (
                f"The member with this external ID is “{known.user.username}”, and a username can't change."
            )
            raise ValidationError({"username": problem})
        username = known.user.username
    elif not username:
        username = "user-" + hashlib.sha256(f"{course.pk} {external_id}".encode()).hexdigest()[:16]
    if not username:
        raise ValidationError({"username": "Give a username, or an external_id."})
    is_new = not course.members.filter(user__folded_username=fold(username)).exists()
    member = add_member(actor, course, username, **details)
    if sections is not None:
        change_member(actor, member, sections)
    return member, is_new


@transaction.atomic
def sync_assignment(
    actor: User, course: Course, items: Sequence[Mapping[str, Any]] | None = None, **fields: Any
) -> tuple[Assignment, bool]:
    """Each of `items` has an item's `version`, and any other fields. If given, they become its questions."""
    assignment = _assignment_known_as(course, fields.get("external_id", ""))
    if assignment is None:
        new = [new_item(each) for each in items or ()]
        return create_assignment(actor, Assignment(course=course, **fields), new), True
    if items is None:
        update_assignment(actor, assignment, fields)
        return assignment, False
    unmatched, wanted = list(assignment.items.select_related("version")), []
    for position, values in enumerate(items, start=1):
        question_id = values["version"].question_id
        if item := next((each for each in unmatched if each.version.question_id == question_id), None):
            unmatched.remove(item)
            assign(item, {**values, "version": item.version})  # only a regrade moves it
        item = item or new_item(values)
        item.position = position
        wanted.append(item)
    with guarding_solutions(assignment, False):
        assign(assignment, fields)
        arrange(actor, assignment, list(fields), wanted, unmatched)
    return assignment, False


@transaction.atomic
def sync_set(actor: User, course: Course, chosen: QuestionSet, **fields: Any) -> tuple[Assignment, bool]:
    """A repeat changes only `fields`, so it doesn't undo what a teacher has done to the questions."""
    assignment = _assignment_known_as(course, fields.get("external_id", ""))
    if assignment is None:
        return assign_set(actor, course, chosen, **fields), True
    wanted = {entry.slug for entry in chosen.questions}
    held = set(assignment.items.values_list("version__question__slug", flat=True))
    # Sets share a few questions, and a teacher may have added or removed some, so most must agree.
    if 2 * len(wanted & held) <= min(len(wanted), len(held)):
        raise ValidationError({"set": f"“{assignment}” has this external ID, and wasn't made from that set."})
    update_assignment(actor, assignment, fields)
    return assignment, False


def _assignment_known_as(course: Course, external_id: str) -> Assignment | None:
    if not external_id:
        return None
    return lock_course(course).assignments.filter(external_id=external_id).first()
