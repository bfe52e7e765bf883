"""Exceptions that staff make: extensions, excusing, overrides, and marks given by a person."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction

from questions.engine.results import Result, Status

from .attempts import deal_attempt
from .errors import RefusedError
from .grades import grade_from, record
from .models import (
    Assignment,
    AssignmentItem,
    AuditRecord,
    Extension,
    Grade,
    Membership,
    Override,
    Submission,
)
from .results import lock_attempts, recompute, refresh

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


@transaction.atomic
def grant_extension(actor: User, extension: Extension) -> Extension:
    """Save a new or changed extension."""
    extension.full_clean()
    earlier = Extension.objects.filter(pk=extension.pk).first()
    extension.save()
    if earlier:
        _follow(actor, earlier, "Replaced")
    _follow(actor, extension, "Granted")
    return extension


@transaction.atomic
def withdraw_extension(actor: User, extension: Extension) -> None:
    extension.delete()
    _follow(actor, extension, "Withdrew")


def _follow(actor: User, extension: Extension, verb: str) -> None:
    grants = [
        f"{name} {value}"
        for name, value in [
            ("days", extension.days),
            ("due", extension.due_at),
            ("extra minutes", extension.extra_minutes),
            ("extra tries", extension.extra_tries),
            ("section", extension.section),
        ]
        if value
    ]
    text = f"{verb} an extension on {extension.assignment} ({', '.join(grants)}). {extension.reason}".strip()
    AuditRecord.write(actor, extension.assignment.course_id, text, extension.member)
    recompute(extension.assignment, [extension.member] if extension.member else None)


@transaction.atomic
def excuse(actor: User, assignment: Assignment, member: Membership, excused: bool = True) -> None:
    [attempt] = lock_attempts([_attempt_id(assignment, member)])
    if attempt.excused != excused:
        # The revision rises even where the points were empty already.
        attempt.excused, attempt.revision, attempt.sequence = excused, attempt.revision + 1, None
        attempt.save()
        verb = "Excused from" if excused else "No longer excused from"
        AuditRecord.write(actor, assignment.course_id, f"{verb} {assignment}", member)
        refresh([attempt])


@transaction.atomic
def override(
    actor: User,
    assignment: Assignment,
    member: Membership,
    points: Decimal | None,
    reason: str,
    item: AssignmentItem | None = None,
) -> Override:
    """Set the points for one question or for the whole assignment. `None` withdraws an earlier override."""
    [attempt] = lock_attempts([_attempt_id(assignment, member)])
    if item is not None and not attempt.items.filter(item=item).exists():
        raise ValidationError({"item": "This student wasn't dealt that question."})
    new = Override(attempt=attempt, item=item, points=points, reason=reason, author=actor)
    new.full_clean(exclude=["item"])
    new.save()
    subject = f"“{item}” in {assignment}" if item else str(assignment)
    text = f"Withdrew the override of {subject}" if points is None else f"Set {subject} to {points:f} points"
    AuditRecord.write(actor, assignment.course_id, f"{text}. {reason}", member)
    refresh([attempt])
    return new


def _attempt_id(assignment: Assignment, member: Membership) -> int:
    if member.course_id != assignment.course_id or not member.is_student:
        raise ValidationError({"member": "Choose a student of the assignment's own course."})
    return deal_attempt(assignment, member).pk


@transaction.atomic
def mark_field(actor: User, submission: Submission, field: str, credit: Fraction, comment: str = "") -> Grade:
    """Give one field a share of its marks, from 0 to 1: an explanation, or a formula that couldn't be settled."""
    [attempt] = lock_attempts([submission.item.attempt_id])
    current = submission.grades.order_by("pk").last()
    if current is None:
        raise RefusedError("pending", "This answer hasn't been graded yet.")
    if field not in current.fields:
        raise ValidationError({"field": f"This question's fields are {', '.join(current.fields)}."})
    if not 0 <= credit <= 1:
        raise ValidationError({"credit": "Give a share from 0 to 1."})
    result = (
        Result(Status.CORRECT, comment)
        if credit == 1
        else Result(Status.INCORRECT, comment, part_credit=credit)
    )
    grade = grade_from(
        submission.pk, current.version_id, {**current.results, field: result}, {*current.staff_fields, field}
    )
    grade.kind = Grade.Kind.STAFF
    record([grade])
    text = f"Gave {float(credit):.0%} for {field} of “{submission.item}” in {attempt.assignment}"
    AuditRecord.write(actor, attempt.member.course_id, text, attempt.member)
    refresh([attempt])
    return grade
