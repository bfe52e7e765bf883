"""People who come to a course from another one: who its teachers know already, and who vouched for them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from django.contrib.auth import get_user_model
from django.db.models import Q, QuerySet

from grading.models import Course, Membership, Role

from .identity import Details, without_proof

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

# The audit records of a member being added, or given another address.
GAVE_ADDRESS = Q(text__regex=r"^(Added as|(Changed|Updated from a class list).*email)")


def known_members(course: Course) -> QuerySet[Membership]:
    """Everyone whom this course's teachers have let into any course of theirs, this one included."""
    taught = Membership.objects.teaching().filter(user__in=course.members.teaching().values("user"))
    return Membership.objects.filter(course__in=taught.values("course"), locked=False)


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


def vouchers(members: Collection[Membership]) -> set[int]:
    """The ids of the teachers who answer for these members' addresses, or for the link or LMS that let them in."""
    found: set[int] = set()
    for member in members:
        record = member.audit_records.filter(GAVE_ADDRESS).select_related("actor").order_by("pk").last()
        if record and record.actor and record.actor != member.user and not record.actor.is_superuser:
            found.add(record.actor.pk)
        else:  # a teacher can be put into a course unasked, so only those count who have done something in it
            active = member.course.audit_records.values("actor")
            found.update(
                member.course.members.teaching().filter(user__in=active).values_list("user", flat=True)
            )
    return found
