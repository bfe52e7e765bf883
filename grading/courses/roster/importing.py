"""Bring a course's members into line with a class list: all of it, or none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction

from gradeserver.core.database.storing import upsert
from grading.attempts.secrecy.seen_solutions import guarding_members
from grading.courses.people.identity import is_same_id
from grading.courses.people.members import accounts_for, enrol, lock_course, recompute_course
from grading.courses.people.returning import doubt_message
from grading.models import AuditRecord, Course, Membership, Section
from grading.models.courses import DETAILS

from .entries import ClassList, Entry, Problem, read_class_list
from .matching import Match, match

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

Placement = Membership.sections.through


@dataclass(frozen=True, slots=True)
class Change:
    """A member as the list leaves them."""

    member: Membership
    username: str
    sections: Sequence[str]
    is_new: bool
    listed_as: str  # what leaves their rows out of the list
    changed: Sequence[str] = ()
    in_doubt: bool = False  # nothing shows that the account is this person's


@dataclass(frozen=True, slots=True)
class Report:
    changes: Sequence[Change]
    missing: Sequence[Membership]  # students who aren't on the list
    leaving: Sequence[Membership]  # those of them who are dropped
    problems: Sequence[Problem]

    @property
    def added(self) -> int:
        return sum(change.is_new for change in self.changes)

    @property
    def doubted(self) -> list[Change]:
        return [change for change in self.changes if change.in_doubt]

    @property
    def dropped(self) -> int:
        return len(self.leaving)

    @property
    def updated(self) -> int:
        return sum(bool(change.changed) for change in self.changes)

    @property
    def unchanged(self) -> int:
        return len(self.changes) - self.added - self.updated


def import_roster(
    actor: User,
    course: Course,
    content: bytes | str,
    *,
    dry_run: bool = False,
    drop_missing: bool = False,
    leave_out: Collection[str] = (),
    confirmed: bool = False,
) -> Report:
    """`content` is a file's bytes, or pasted text."""
    droppable = set(course.members.values_list("pk", flat=True)) if drop_missing else ()
    class_list = read_class_list(content).without(leave_out)
    return apply_class_list(
        actor, course, class_list, dry_run=dry_run, droppable=droppable, confirmed=confirmed
    )


def apply_class_list(
    actor: User,
    course: Course,
    class_list: ClassList,
    *,
    dry_run: bool = False,
    droppable: Collection[int] = (),
    confirmed: bool = False,
) -> Report:
    """Nothing is saved if the report has any problem. Of the missing students, only `droppable` ids are dropped.

    `confirmed` is the teacher's word that the accounts in doubt are the right people's.
    """
    if dry_run or class_list.problems:
        return _plan(actor, course, class_list, droppable, confirmed)
    with transaction.atomic():
        lock_course(course)
        report = _plan(actor, course, class_list, droppable, confirmed)
        if not report.problems:
            _save(actor, course, report)
    return report


def _plan(
    actor: User, course: Course, class_list: ClassList, droppable: Collection[int], confirmed: bool
) -> Report:
    members = list(course.members.select_related("user").by_name())
    matches, problems = match(actor, course, class_list.entries, members)
    if not confirmed:
        problems += [
            Problem(each.entry.row, doubt_message(each.username)) for each in matches if each.in_doubt
        ]

    placed: dict[int, set[str]] = defaultdict(set)
    placements = Placement.objects.filter(section__course=course)
    for member_id, name in placements.values_list("membership", "section__name"):
        placed[member_id].add(name)
    listed = [name for entry in class_list.entries for name in entry.sections]
    spelling = {
        name.casefold(): name for name in [*reversed(listed), *course.sections.values_list("name", flat=True)]
    }
    # A section that the list never names was made here, and may carry an extension.
    managed = {spelling[name.casefold()] for name in listed}

    changes = []
    for each in matches:
        before = placed[each.member.pk] if each.member else set()
        after = before - managed | {spelling[name.casefold()] for name in each.entry.sections}
        changes.append(_change(each, before, after))
    named = {each.member for each in matches}
    missing = [
        member for member in members if member.is_student and not member.dropped and member not in named
    ]
    problems = sorted([*class_list.problems, *problems], key=lambda problem: problem.row)
    return Report(changes, missing, [member for member in missing if member.pk in droppable], tuple(problems))


def _change(each: Match, before: Collection[str], after: Collection[str]) -> Change:
    entry, member = each.entry, each.member
    if member is None:
        details = {name: getattr(entry, name) for name in DETAILS}
        return Change(
            Membership(lms_ids=entry.lms_ids, **details),
            each.username,
            sorted(after),
            True,
            entry.new_username,
            in_doubt=each.in_doubt,
        )
    if not member.is_student:  # an LMS lists the staff too
        return Change(member, member.user.username, sorted(before), False, entry.new_username)

    changed = []
    for name in DETAILS:
        if _is_news(entry, member, name):
            setattr(member, name, getattr(entry, name))
            changed.append(name.replace("_id", " ID").replace("_", " "))
    if entry.lms_ids.items() - member.lms_ids.items():
        member.lms_ids |= entry.lms_ids
        changed.append("LMS ids")
    if before != after:
        changed.append("sections")
    if member.dropped:
        member.dropped = False
        changed.append("restored")
    return Change(member, member.user.username, sorted(after), False, entry.new_username, changed)


def _is_news(entry: Entry, member: Membership, name: str) -> bool:
    """An empty cell erases nothing, and an ID that has lost its zeros is no correction."""
    listed, stored = getattr(entry, name), getattr(member, name)
    if name == "student_id" and is_same_id(listed, stored):
        return len(listed) > len(stored)
    return bool(listed) and listed != (stored.lower() if name == "email" else stored)


def _save(actor: User, course: Course, report: Report) -> None:
    new = [change for change in report.changes if change.is_new]
    for change, user in zip(new, accounts_for([change.username for change in new]), strict=True):
        change.member.user = user
    enrol(actor, course, [change.member for change in new])

    updated = [change for change in report.changes if change.changed]
    dropped = report.leaving
    for member in dropped:
        member.dropped = True
    upsert([*(change.member for change in updated), *dropped], [*DETAILS, "lms_ids", "dropped"])
    texts = {change.member: f"Updated from a class list: {', '.join(change.changed)}" for change in updated}
    texts |= dict.fromkeys(dropped, "Dropped, being missing from a class list")
    kinds = {change.member: AuditRecord.Kind.EMAIL_CHANGED for change in updated if "email" in change.changed}
    AuditRecord.objects.bulk_create(
        AuditRecord(actor=actor, course=course, member=member, text=text, kind=kinds.get(member, ""))
        for member, text in texts.items()
    )

    moved = [change for change in report.changes if (change.is_new and change.sections) or change.changed]
    with guarding_members(course, [change.member for change in updated if "sections" in change.changed]):
        _place(course, moved)
        if moved or dropped:
            recompute_course(course, [change.member for change in updated])


def _place(course: Course, changes: Sequence[Change]) -> None:
    names = sorted({name for change in changes for name in change.sections})
    Section.objects.bulk_create((Section(course=course, name=name) for name in names), ignore_conflicts=True)
    sections = dict(course.sections.values_list("name", "pk"))
    Placement.objects.filter(membership__in=[change.member for change in changes]).delete()
    Placement.objects.bulk_create(
        Placement(membership_id=change.member.pk, section_id=sections[name])
        for change in changes
        for name in change.sections
    )
