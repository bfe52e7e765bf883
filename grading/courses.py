"""Create a course, and say who is in it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Max
from django.db.models.functions import Lower

from .errors import RefusedError
from .models import AuditRecord, Course, Membership, Role, Section
from .removal import delete_work
from .results import recompute

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

MOST_MEMBERS = 50_000


@transaction.atomic
def create_course(teacher: User, course: Course) -> Course:
    if not teacher.can_create_courses:
        raise PermissionDenied("Only an administrator, or a teacher whom one invited, can create a course.")
    course.full_clean()
    course.save()
    own = Membership(
        user=teacher,
        role=Role.TEACHER,
        given_name=teacher.first_name,
        family_name=teacher.last_name,
        email=teacher.email,
    )
    enrol(teacher, course, [own])
    return course


def accounts_for(usernames: Sequence[str]) -> list[User]:
    """The account of each name, whatever its letter case. A new one is made with no password and no email."""
    users = get_user_model()
    names = [users.normalize_username(name.strip()) for name in usernames]
    for name in names:
        try:
            users._meta.get_field("username").clean(name, None)
        except ValidationError as error:
            raise ValidationError({"username": f"“{name[:200]}”: {error.messages[0]}"}) from None
    matching = users.objects.alias(lower=Lower("username")).filter(lower__in={name.lower() for name in names})
    known = {user.username.lower(): user for user in matching | users.objects.filter(username__in=names)}
    new = {
        name.lower(): users(username=name, password=make_password(None))
        for name in names
        if name.lower() not in known
    }
    users.objects.bulk_create(new.values())
    known |= new
    return [known[name.lower()] for name in names]


@transaction.atomic
def add_member(actor: User | None, course: Course, username: str, role: str, **details: Any) -> Membership:
    """Add an account, making it if it is new. Adding someone again updates them, and undoes a drop."""
    _lock(course)
    [user] = accounts_for([username])
    if member := course.members.filter(user=user).first():
        for name, value in {**details, "role": role, "dropped": False}.items():
            setattr(member, name, value)
        return change_member(actor, member)
    member = Membership(user=user, role=role, **details)
    member.clean_fields(exclude=["course", "user", "seat"])
    return enrol(actor, course, [member])[0]


@transaction.atomic
def enrol(actor: User | None, course: Course, members: Sequence[Membership]) -> Sequence[Membership]:
    """Save new memberships, each with its `user` set. Every way into a course comes through here."""
    _lock(course)
    last = course.members.aggregate(last=Max("seat"))["last"] or 0
    if last + len(members) > MOST_MEMBERS:
        raise RefusedError("too_many", f"A course can have at most {MOST_MEMBERS:,} members.")
    teachers = set(course.members.filter(role=Role.TEACHER, dropped=False).values_list("user", flat=True))
    for seat, member in enumerate(members, start=last + 1):
        member.course, member.seat = course, seat
        member.locked = member.user.sponsor_id is not None and member.user.sponsor_id not in teachers
    Membership.objects.bulk_create(members)
    if actor is not None and actor.is_superuser:  # an administrator's own choice of teacher is an invitation
        invited = [member.user_id for member in members if member.role == Role.TEACHER and not member.locked]
        get_user_model().objects.filter(pk__in=invited).update(is_staff=True)
    AuditRecord.objects.bulk_create(
        AuditRecord(actor=actor, course=course, member=member, text=f"Added as {member.role}")
        for member in members
    )
    if any(member.time_factor != 1 for member in members):
        follow_terms(course, members)
    return members


@transaction.atomic
def change_member(
    actor: User | None, member: Membership, sections: Collection[Section] | None = None
) -> Membership:
    """Save changes to a membership. A dropped student keeps their work."""
    _lock(member.course)
    member.clean_fields()
    stored = Membership.objects.get(pk=member.pk)
    if stored.is_student != member.is_student and stored.attempts.exists():
        if stored.is_student:  # staff attempts are previews, which are thrown away
            raise ValidationError(
                {"role": "This student has work in the course, so they stay a student in it."}
            )
        delete_work(stored.attempts.all())
    changed = [
        str(field.verbose_name) + (f" to {value}" if field.name in ("role", "time_factor", "dropped") else "")
        for field in Membership._meta.fields
        if (value := field.value_from_object(member)) != field.value_from_object(stored)
    ]
    member.save()
    if (
        stored.role == Role.TEACHER
        and not member.course.members.filter(role=Role.TEACHER, dropped=False).exists()
    ):
        raise ValidationError({"role": "A course needs a teacher. Add another one first."})
    if sections is not None and set(sections) != set(member.sections.all()):
        if any(section.course_id != member.course_id for section in sections):
            raise ValidationError({"sections": "Choose sections of the member's own course."})
        member.sections.set(sections)
        changed.append("sections")
    if changed:
        AuditRecord.write(actor, member.course_id, f"Changed {', '.join(changed)}", member)
        follow_terms(member.course, [member])
    return member


def follow_terms(course: Course, members: Collection[Membership] | None = None) -> None:
    """After a change to members' extra time or sections, or to the course's time zone."""
    for assignment in course.assignments.order_by("pk"):
        recompute(assignment, members)


def _lock(course: Course) -> None:
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
