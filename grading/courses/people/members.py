"""Add people to a course, and change their role, sections or details."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Q, QuerySet

from gradeserver.core.assigning import assign
from gradeserver.core.errors import RefusedError
from grading.attempts.deleting import delete_work
from grading.attempts.secrecy.seen_solutions import guarding_members
from grading.models import AuditRecord, Course, Membership, Role, Section
from grading.scoring.stored_totals import recompute

from .identity import agree, held_by_others, is_another_person, taken_message
from .returning import doubt_message, in_doubt

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

MOST_MEMBERS = 50_000
MOST_BY_ONE_LINK = 2000
# Members who need a sign-in link. Those who have come from an LMS need no password.
NO_WAY_IN = Q(dropped=False, user__is_active=True) & (
    Q(locked=True) | Q(user__password__startswith="!", user__last_login=None)
)


def accounts_for(usernames: Sequence[str]) -> list[User]:
    """The account of each name, whatever its letter case. A new one is made with no password and no email."""
    users = get_user_model()
    names = [users.normalize_username(name.strip()) for name in usernames]
    for name in names:
        try:
            users._meta.get_field("username").clean(name, None)
        except ValidationError as error:
            raise ValidationError({"username": f"“{name[:200]}”: {error.messages[0]}"}) from None
    known = {user.folded_username: user for user in users.objects.named(names)}
    new = {users.fold(name): name for name in reversed(names) if users.fold(name) not in known}
    if new:
        # Another course may be making the same account just now.
        made = (users(username=name, password=make_password(None)) for name in reversed(new.values()))
        users.objects.bulk_create(made, ignore_conflicts=True)
        known |= {user.folded_username: user for user in users.objects.named(new.values())}
    return [known[users.fold(name)] for name in names]


@transaction.atomic
def add_member(
    actor: User | None, course: Course, username: str, role: str, *, confirmed: bool = False, **details: Any
) -> Membership:
    """Add an account, making it if it is new. Adding someone again updates them, and undoes a drop.

    `confirmed` is the teacher's word that an account in another teacher's course is this person's.
    """
    lock_course(course)
    [user] = accounts_for([username])
    given = Membership(course=course, user=user, role=role, **details)
    if member := course.members.filter(user=user).first():
        _require_same_person(username, given, member)
        assign(member, {"dropped": False, **details, "role": role})
        return change_member(actor, member)
    given.clean_fields(exclude=["course", "user", "seat"])
    if held_by_others([(username, given)], role):
        raise ValidationError({"username": taken_message(username)})
    _require_own_ids(given, Membership())
    if not confirmed and in_doubt(actor, course, [(username, given)], role):
        raise ValidationError({"username": doubt_message(username)})
    return enrol(actor, course, [given])[0]


def teachers_place(teacher: User) -> Membership:
    return Membership(
        user=teacher,
        role=Role.TEACHER,
        given_name=teacher.first_name,
        family_name=teacher.last_name,
        email=teacher.email,
    )


def _require_same_person(username: str, given: Membership, member: Membership) -> None:
    """Other systems' ids may differ only in letter case, so another spelling needs something else to agree."""
    if given.external_id and member.external_id:
        if given.external_id == member.external_id:
            return
        problem = (
            f"The username “{username}” belongs to the member whose external ID is {member.external_id}."
        )
        raise ValidationError({"username": f"{problem} Letter case doesn't tell usernames apart."})
    if is_another_person(given, member):
        raise ValidationError({"username": taken_message(username)})
    if member.user.normalize_username(username.strip()) != member.user.username and not agree(
        username, given, member
    ):
        problem = (
            f"The course already has “{member.user.username}”, and letter case doesn't tell usernames apart."
        )
        raise ValidationError({"username": f"{problem} Spell it that way to update them, or give another."})


def _require_own_ids(member: Membership, stored: Membership) -> None:
    others = member.course.members.exclude(pk=member.pk).select_related("user")
    is_new = member.student_id not in ("", stored.student_id)
    if is_new and (other := others.filter(student_id__iexact=member.student_id).first()):
        raise ValidationError({"student_id": f"{other} already has this student ID."})
    if member.external_id and (holder := others.filter(external_id=member.external_id).first()):
        raise ValidationError({"external_id": f"The member “{holder.user.username}” has this external ID."})


@transaction.atomic
def enrol(actor: User | None, course: Course, members: Sequence[Membership]) -> Sequence[Membership]:
    """Save new memberships, each with its `user` set. Every way into a course comes through here."""
    lock_course(course)
    last = course.members.aggregate(last=Max("seat"))["last"] or 0
    if last + len(members) > MOST_MEMBERS:
        raise RefusedError("too_many", f"A course can have at most {MOST_MEMBERS:,} members.")
    teachers = set(course.members.teaching().values_list("user", flat=True))
    trusted = _trusted_accounts(members, teachers)
    for seat, member in enumerate(members, start=last + 1):
        member.course, member.seat = course, seat
        member.locked = member.user_id not in trusted
    Membership.objects.bulk_create(members)
    _invite_teachers(actor, members)
    AuditRecord.objects.bulk_create(
        AuditRecord(
            actor=actor,
            course=course,
            member=member,
            text=f"Added as {member.role}",
            kind=AuditRecord.Kind.MEMBER_ADDED,
        )
        for member in members
    )
    if any(member.time_factor != 1 for member in members):
        recompute_course(course, members)
    return members


@transaction.atomic
def change_member(
    actor: User | None, member: Membership, sections: Collection[Section] | None = None
) -> Membership:
    """Save changes to a membership. A dropped student keeps their work."""
    lock_course(member.course)
    member.clean_fields()
    stored = Membership.objects.select_for_update(no_key=True).get(pk=member.pk)
    member.locked = stored.locked
    check_change(stored, member)
    _require_own_ids(member, stored)
    if member.is_student and not stored.is_student:
        delete_work(stored.attempts.all())  # staff attempts are previews
    changed = [
        str(field.verbose_name) + (f" to {value}" if field.name in ("role", "time_factor") else "")
        for field in Membership._meta.fields
        if field.name != "dropped"
        and (value := field.value_from_object(member)) != field.value_from_object(stored)
    ]
    if any(section.course_id != member.course_id for section in sections or ()):
        raise ValidationError({"sections": "Choose sections of the member's own course."})
    may_gain = sections or member.time_factor > stored.time_factor
    with guarding_members(member.course, [member] if may_gain else []):
        member.save()
        if sections is not None and set(sections) != set(member.sections.all()):
            member.sections.set(sections)
            changed.append("sections")
        if changed or member.dropped != stored.dropped:
            recompute_course(member.course, [member])
    if member.role != stored.role:
        _invite_teachers(actor, [member])
    if changed:
        kind = AuditRecord.Kind.EMAIL_CHANGED if member.email != stored.email else ""
        AuditRecord.write(actor, member.course_id, f"Changed {', '.join(changed)}", member, kind)
    if member.dropped != stored.dropped:
        AuditRecord.write(actor, member.course_id, "Dropped" if member.dropped else "Restored", member)
    return member


def check_change(stored: Membership, member: Membership) -> None:
    if stored.is_student and not member.is_student and stored.attempts.exists():
        raise ValidationError({"role": "This student has work in the course, so they stay a student in it."})
    leaves = stored.role == Role.TEACHER and (member.dropped or member.role != Role.TEACHER)
    if leaves and not stored.course.members.teaching().exclude(pk=stored.pk).exists():
        raise ValidationError({"role": "A course needs a teacher. Add another one first."})


def shut_out(course: Course) -> QuerySet[Membership]:
    members = course.members.filter(NO_WAY_IN).select_related("user")
    return members.by_name()


def recompute_course(course: Course, members: Collection[Membership] | None = None) -> None:
    """After a change to members' extra time or sections, or to the course's time zone."""
    recompute(*course.assignments.order_by("pk"), members=members)


def lock_course(course: Course) -> Course:
    """Changes to who is in a course take turns. Returns the course as it is stored."""
    return Course.objects.select_for_update(no_key=True).get(pk=course.pk)


def _trusted_accounts(members: Sequence[Membership], teachers: set[int]) -> set[int]:
    """Locked and read afresh, since a sign-in link may have been used a moment ago."""
    users, ids = get_user_model().objects, [member.user_id for member in members]
    list(users.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True).values_list("pk"))
    return set(users.trusted_by(teachers).filter(pk__in=ids).values_list("pk", flat=True))


def _invite_teachers(actor: User | None, members: Sequence[Membership]) -> None:
    """An administrator's own choice of teacher is an invitation, unless someone else may hold the account."""
    if actor is not None and actor.is_superuser:
        users = get_user_model()
        chosen = [member.user_id for member in members if member.role == Role.TEACHER]
        users.objects.filter(pk__in=chosen, origin=users.Origin.OWN).update(is_staff=True)
