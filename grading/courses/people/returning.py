"""People who come to a course from another one: whether its teachers know them already."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.contrib.auth import get_user_model
from django.db.models import Exists, OuterRef, QuerySet

from grading.models import AuditRecord, Course, Membership, Role

from .identity import Details, without_proof

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def willing_teachers() -> QuerySet[Membership]:
    """A teacher can be put into a course unasked, so only those count who have done something in it."""
    acted = AuditRecord.objects.filter(course=OuterRef("course"), actor=OuterRef("user"))
    return Membership.objects.teaching().filter(Exists(acted))


def known_members(course: Course) -> QuerySet[Membership]:
    """Everyone whom this course's teachers have let into any course of theirs, this one included.

    Invited teachers are left out: they enter any course without a link, and can list any address for themselves.
    """
    taught = willing_teachers().filter(user__in=willing_teachers().filter(course=course).values("user"))
    places = Membership.objects.filter(course__in=taught.values("course"), locked=False)
    return places.filter(user__is_staff=False, user__is_superuser=False)


def account_for(course: Course, name: str) -> User | None:
    """The account that a teacher of the course means. Other teachers' class lists have no say in that."""
    users = get_user_model().objects
    return (
        users.meant_by(name, users.INVITED).one() or users.meant_by(name, lists=known_members(course)).one()
    )


def in_doubt(
    actor: User | None, course: Course, newcomers: Sequence[tuple[str, Details]], role: str = Role.STUDENT
) -> set[str]:
    """The usernames that only other teachers' courses have, with no email or ID to show that it is one person.

    An administrator speaks for the whole site, so usernames that they give, to anyone, are taken as meant.
    """
    if actor is not None and actor.is_superuser:
        return set()
    users = get_user_model()
    accounts = users.objects.named(username for username, _ in newcomers)
    strangers = accounts.exclude(memberships=None).exclude(pk__in=known_members(course).values("user"))
    if role != Role.STUDENT:
        strangers = strangers.filter(is_staff=False, is_superuser=False)
    names = set(strangers.values_list("folded_username", flat=True))
    return without_proof([each for each in newcomers if users.fold(each[0]) in names])


def fill_in_names(teacher: User, newcomers: Sequence[Membership]) -> None:
    """Someone who is added by address alone gets the name that they have in another of this teacher's courses.

    An invited teacher gets their account's. The API doesn't call this, since a token may see only one course.
    """
    nameless = {member.user_id: member for member in newcomers if not member.name}
    named = Membership.objects.for_teacher(teacher).exclude(given_name="", family_name="").order_by("pk")
    earlier = named.filter(user__in=nameless).values_list("user", "given_name", "family_name")
    names = {user: (given, family) for user, given, family in earlier}
    for user, member in nameless.items():
        if not member.is_student and member.user.is_staff:
            names.setdefault(user, (member.user.first_name, member.user.last_name))
    for user, name in names.items():
        nameless[user].given_name, nameless[user].family_name = name
    Membership.objects.bulk_update([nameless[user] for user in names], ["given_name", "family_name"], 500)


def doubt_message(username: str) -> str:
    return (
        f"The username “{username}” belongs to someone in another course, who may not be this person. If it "
        "is theirs, give the email or student ID that it has, or confirm it. If not, give another username."
    )
