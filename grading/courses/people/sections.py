"""Divide a course into sections, which can be given extensions and viewed apart."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction

from gradeserver.core.errors import RefusedError
from grading.attempts.secrecy.seen_solutions import guarding_members
from grading.models import AuditRecord, Extension, Membership, Section

from .members import lock_course, recompute_course

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


@transaction.atomic
def save_section(actor: User, section: Section, members: Collection[Membership] | None = None) -> Section:
    """Save a new or renamed section and, if they are given, who is in it."""
    course = lock_course(section.course)
    section.full_clean()
    stored = Section.objects.filter(pk=section.pk).first()
    section.save()
    if stored is None or stored.name != section.name:
        text = f"Renamed the section {stored} to {section}" if stored else f"Made the section {section}"
        AuditRecord.write(actor, course.pk, text)
    if members is None:
        return section
    if any(member.course_id != course.pk for member in members):
        raise ValidationError({"members": "Choose members of the section's own course."})
    before = set(section.members.all())
    if moved := before ^ set(members):
        with guarding_members(course, moved - before):
            section.members.set(members)
            recompute_course(course, moved)
        AuditRecord.objects.bulk_create(
            AuditRecord(
                actor=actor,
                course=course,
                member=member,
                text=f"{'Taken out of' if member in before else 'Put in'} the section {section}",
            )
            for member in moved
        )
    return section


@transaction.atomic
def delete_section(actor: User, section: Section) -> None:
    lock_course(section.course)
    if Extension.objects.filter(section=section).exists():
        raise RefusedError(
            "extended", f"{section} has an extension, which marks may rest on. Withdraw it first."
        )
    AuditRecord.write(actor, section.course_id, f"Deleted the section {section}")
    section.delete()
