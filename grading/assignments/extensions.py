"""Give a student or a section more time or more tries."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from grading.attempts.secrecy.seen_solutions import guarding_solutions
from grading.models import Attempt, AuditRecord, Extension, Membership
from grading.scoring.stored_totals import recompute

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

LONGEST_EXTENSION = timedelta(days=3650)


def grant_extension(actor: User, extension: Extension, despite_solutions: bool = False) -> Extension:
    """Save a new or changed extension."""
    extension.full_clean()
    check_effect(extension)
    reached = Attempt.objects.filter(member__in=covered_by(extension))
    with guarding_solutions(extension.assignment, despite_solutions, reached):
        earlier = Extension.objects.filter(pk=extension.pk).first()
        extension.save()
        if earlier:
            _follow(actor, earlier, "Replaced")
        _follow(actor, extension, "Granted")
    return extension


def check_effect(extension: Extension) -> None:
    """Refuse what would change nothing, or the student would be promised time that they don't have."""
    assignment, problems = extension.assignment, {}
    usual = assignment.due_at or assignment.closes_at
    if extension.member and not extension.member.is_student:
        problems["member"] = "Choose a student. Dates don't apply to staff."
    if usual is None:
        undated = "This assignment has no due or closing time to extend."
        problems |= {name: undated for name in ("days", "due_at") if getattr(extension, name)}
    elif extension.due_at and extension.due_at <= usual:
        problems["due_at"] = "An extension can't shorten the time. Give a time later than the usual one."
    elif extension.due_at and extension.due_at - max(usual, timezone.now()) > LONGEST_EXTENSION:
        problems["due_at"] = "Give a time within ten years."
    if extension.extra_minutes and not assignment.is_timed:
        problems["extra_minutes"] = "This assignment has no clock. Give more days or a new due time."
    if problems:
        raise ValidationError(problems)


@transaction.atomic
def withdraw_extension(actor: User, extension: Extension) -> None:
    extension.delete()
    _follow(actor, extension, "Withdrew")


def grants(extension: Extension) -> str:
    """What it gives, in words."""
    counts = [
        (extension.days, "more day", "more days"),
        (extension.extra_minutes, "extra minute", "extra minutes"),
        (extension.extra_tries, "extra try", "extra tries"),
    ]
    words = [f"{count} {one if count == 1 else many}" for count, one, many in counts if count]
    if extension.due_at:
        words.append(f"due {extension.assignment.course.local_time(extension.due_at)}")
    return ", ".join(words)


def _follow(actor: User, extension: Extension, verb: str) -> None:
    whom = f" for {extension.section}" if extension.section else ""
    text = f"{verb} an extension{whom} on {extension.assignment} ({grants(extension)}). {extension.reason}"
    AuditRecord.write(actor, extension.assignment.course_id, text.strip(), extension.member)
    recompute(extension.assignment, members=_named_by(extension))


def covered_by(extension: Extension) -> QuerySet[Membership]:
    return _named_by(extension) & Membership.objects.students()


def _named_by(extension: Extension) -> QuerySet[Membership]:
    """Staff and dropped students too."""
    if extension.member_id:
        return Membership.objects.filter(pk=extension.member_id)
    return Membership.objects.filter(sections=extension.section_id)
