"""Whether a launch may sign in to its member's account. Being matched to the member isn't enough."""

import secrets
from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords import ownership
from gradeserver.core.errors import RefusedError
from gradeserver.lti.models import Access, Participant
from grading.courses.people.members import accounts_for, lock_course
from grading.models import AuditRecord, Membership
from grading.reports.exports.import_keys import MADE_UP_PREFIX


def new_accounts(registration_id: int, subs: Sequence[str]) -> dict[str, User]:
    """Their names say nothing. One taken from an email address would let its holder into a later class list."""
    accounts = dict(
        zip(subs, accounts_for([MADE_UP_PREFIX + secrets.token_hex(6) for _ in subs]), strict=True)
    )
    Access.objects.bulk_create(
        Access(registration_id=registration_id, sub=sub, user=accounts[sub]) for sub in subs
    )
    return accounts


def usual_accounts(registration_id: int, subs: Collection[str]) -> dict[str, User]:
    """For those seen before, an account of theirs that can enter any course, since no teacher may hold it."""
    held = Access.objects.filter(registration=registration_id, sub__in=subs, user__origin=User.Origin.OWN)
    # The last wins: one that they joined on purpose, and otherwise the oldest.
    return {each.sub: each.user for each in held.select_related("user").order_by("joined", "-pk")}


def join_account(registration_id: int, sub: str, user: User) -> None:
    Access.objects.get_or_create(
        registration_id=registration_id, sub=sub, user=user, defaults={"joined": True}
    )


def admit(participant: Participant) -> bool:
    """False if it takes a teacher's confirmation, or the account's password."""
    if not participant.confirmed:
        return False
    if _holds_account(participant) and not participant.member.locked:
        return True
    with transaction.atomic():
        lock_course(participant.lms_course.course)
        participant.refresh_from_db()
        return participant.confirmed and _give_entry(participant)


def holds(registration_id: int, sub: str, user_id: int | None) -> bool:
    held = Access.objects.filter(registration=registration_id, sub=sub)
    return user_id is not None and held.filter(user=user_id).exists()


def _holds_account(participant: Participant) -> bool:
    return holds(participant.lms_course.registration_id, participant.sub, participant.member.user_id)


def _give_entry(participant: Participant) -> bool:
    member = Membership.objects.select_related("user").get(pk=participant.member_id)
    participant.member, user = member, member.user
    has_password = user.has_usable_password()
    if member.locked and not has_password and not member.attempts.exists():
        return _move_to_new_account(participant)
    if _holds_account(participant):
        return True
    try:
        ownership.claim(member)
    except RefusedError:
        # On other class lists too, but never opened: it can't be given away, and has no password to ask for.
        return not (has_password or user.last_login) and _move_to_new_account(participant)
    join_account(participant.lms_course.registration_id, participant.sub, user)
    AuditRecord.write(None, member.course_id, "Claimed by a launch from the LMS", member)
    return True


def _move_to_new_account(participant: Participant) -> bool:
    """The entry is the course's to give. The account that it named is left alone."""
    member = participant.member
    if not member.user.is_active:
        return False
    member.user = new_accounts(participant.lms_course.registration_id, [participant.sub])[participant.sub]
    member.locked = False
    member.save(update_fields=["user", "locked"])
    AuditRecord.write(None, member.course_id, "Given an account of its own by a launch from the LMS", member)
    return True


def name_account(user: User, participant: Participant) -> None:
    """For the site's menus, since a made-up username means nothing to its holder."""
    if participant.name and not user.get_full_name() and user.username.startswith(MADE_UP_PREFIX):
        user.first_name, user.last_name = participant.given_name, participant.family_name
        user.save(update_fields=["first_name", "last_name"])


def invite(user: User) -> None:
    """An instructor in an administrator's LMS counts as invited, unless someone else may hold the account."""
    if not user.is_staff and user.origin == User.Origin.OWN:
        user.is_staff = True
        user.save(update_fields=["is_staff"])


@receiver(ownership.reclaimed)
def end_earlier_access(user: User, member: Membership | None, **kwargs: Any) -> None:
    """A joined launch is a way in that a teacher may hold, so it ends when the account is taken back."""
    joined = Access.objects.filter(user=user, joined=True)
    for asker in member.lms_participants.matched().select_related("lms_course") if member else ():
        joined = joined.exclude(registration=asker.lms_course.registration_id, sub=asker.sub)
    joined.delete()
