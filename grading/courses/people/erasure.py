"""Erase a student from a course: their work, their name, and their account if nothing else needs it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user_model
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.dispatch import Signal

from grading.attempts.deleting import delete_work
from grading.models import AuditRecord, Extension, Membership, Override, ProblemReport

from .members import recompute_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

# For whatever keeps a student's details where no cascade reaches. It is sent before the member is deleted,
# with the `member`, and `with_account`: whether their account goes too.
erasing = Signal()

ERASED = "[erased]"
SHORTEST_LOGIN = 4
SHORTEST_LONE_NAME = 3


def loses_account(member: Membership) -> bool:
    """Whether erasing them removes their account too: it has no other part in the site."""
    user = member.user
    return not (
        user.can_create_courses or user.memberships.exclude(pk=member.pk).exists() or user.banks.exists()
    )


@transaction.atomic
def erase_student(actor: User, member: Membership) -> bool:
    """It can't be undone. Returns whether the account was removed as well."""
    if not member.is_student:
        raise ValidationError({"member": "Only a student can be erased."})
    course = member.course
    # Before their attempts, which is the order in which every other change locks them.
    list(course.assignments.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    _strike_out_mentions(member)
    course.exports.all().delete()
    with_account = remove_student(member)
    AuditRecord.write(actor, course.pk, "Erased a student" + (" and their account" if with_account else ""))
    recompute_course(course, [])  # their extensions may have been the last to close
    return with_account


def remove_student(member: Membership) -> bool:
    """Inside a transaction: delete the member, their work and perhaps their account. Returns whether that went."""
    # Held so that no other course takes the account in between asking and deleting.
    user = get_user_model().objects.select_for_update().get(pk=member.user_id)
    with_account = loses_account(member)
    erasing.send(Membership, member=member, with_account=with_account)
    _delete_log_entries(member, with_account)
    delete_work(member.attempts.all())
    member.delete()
    if with_account:
        user.delete()
    return with_account


def _strike_out_mentions(member: Membership) -> None:
    """Staff type reasons freely, and classmates type reports, and any of them may name this student."""
    pattern = _mentions(member)
    for rows, field in [
        (AuditRecord.objects.in_course(member.course_id), "text"),
        (Extension.objects.in_course(member.course_id), "reason"),
        (Override.objects.in_course(member.course_id), "reason"),
        (ProblemReport.objects.in_course(member.course_id), "text"),
    ]:
        limit = getattr(rows.model._meta.get_field(field), "max_length", None)
        naming = [row for row in rows.values_list("pk", field).iterator() if pattern.search(row[1])]
        for pk, text in naming:
            rows.filter(pk=pk).update(**{field: pattern.sub(ERASED, text)[:limit]})


def _mentions(member: Membership) -> re.Pattern[str]:
    """Their addresses, IDs and whole name, however typed, and any word of the name that is theirs alone."""
    user = member.user
    logins = {member.email, user.email, user.username, member.student_id}
    forms = [re.escape(login) for login in logins if len(login) >= SHORTEST_LOGIN]
    names = member.course.members.exclude(pk=member.pk).values_list("given_name", "family_name")
    others = {word.casefold() for name in names for word in " ".join(name).split()}
    for given, family in [(member.given_name, member.family_name), (user.first_name, user.last_name)]:
        words = f"{given} {family}".split()
        if len(words) > 1:
            orders = (words, f"{family} {given}".split(), [words[0], words[-1]])
            forms += [r"[\s,]+".join(map(re.escape, order)) for order in orders]
        # Only with its capital: a Mark or a Will must not take every "mark" and "will" with him.
        lone = [word for word in words if len(word) >= SHORTEST_LONE_NAME and word.casefold() not in others]
        forms += [f"(?-i:{re.escape(word[0].upper())}){re.escape(word[1:])}" for word in lone]
    longest_first = sorted(forms, key=len, reverse=True) or ["(?!)"]
    return re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)", re.IGNORECASE)


def _delete_log_entries(member: Membership, with_account: bool) -> None:
    """Django's admin keeps the name of whatever it changed. Extensions and marks are never logged there."""
    named = Q(pk__in=[])
    for row in [member, member.user] if with_account else [member]:
        named |= Q(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))
    LogEntry.objects.filter(named).delete()
