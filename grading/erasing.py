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

from .courses import follow_terms
from .models import AuditRecord, Extension, Membership, Override
from .removal import delete_work

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

# For whatever keeps a student's details where no cascade reaches. It is sent before anything is deleted,
# with the `member`, and `with_account`: whether their account goes too.
erasing = Signal()

ERASED = "[erased]"
SHORTEST_MENTION = 5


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
    # Held so that no other course takes the account in between asking and deleting.
    user = get_user_model().objects.select_for_update().get(pk=member.user_id)
    with_account = loses_account(member)
    erasing.send(Membership, member=member, with_account=with_account)
    _strike_out_mentions(member)
    _delete_log_entries(member, with_account)
    course.exports.all().delete()
    delete_work(member.attempts.all())
    member.delete()
    if with_account:
        user.delete()
    AuditRecord.write(actor, course.pk, "Erased a student" + (" and their account" if with_account else ""))
    follow_terms(course, [])  # their extensions may have been the last to close
    return with_account


def _strike_out_mentions(member: Membership) -> None:
    """Staff type reasons freely, and a classmate's or a section's may name this student."""
    known = (member.name, member.email, member.user.username, member.student_id)
    # One plain word or a short number may as well mean something else.
    names = [name for name in known if len(name) >= SHORTEST_MENTION and not name.isalpha()]
    if not names:
        return
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
    for rows, field in [
        (AuditRecord.objects.in_course(member.course_id), "text"),
        (Extension.objects.in_course(member.course_id), "reason"),
        (Override.objects.in_course(member.course_id), "reason"),
    ]:
        limit = getattr(rows.model._meta.get_field(field), "max_length", None)
        naming = [row for row in rows.values_list("pk", field).iterator() if pattern.search(row[1])]
        for pk, text in naming:
            rows.filter(pk=pk).update(**{field: pattern.sub(ERASED, text)[:limit]})


def _delete_log_entries(member: Membership, with_account: bool) -> None:
    """Django's admin keeps the name of whatever it changed. Extensions and marks are never logged there."""
    named = Q(pk__in=[])
    for row in [member, member.user] if with_account else [member]:
        named |= Q(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))
    LogEntry.objects.filter(named).delete()
