"""Which member of the course each person from the LMS is. Launches and class lists both come through here."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from gradeserver.accounts.models import User
from gradeserver.core.assigning import assign
from gradeserver.lti.grades.queueing import resend_member
from gradeserver.lti.launches.messages import Person
from gradeserver.lti.models import Access, LmsCourse, Participant
from grading.courses.people.members import change_member, enrol, lock_course
from grading.models import AuditRecord, Membership, Role
from grading.models.courses import DETAILS

from .access import new_accounts, usual_accounts
from .class_list import ClassList
from .roles import settled_role


def match(lms_course: LmsCourse, people: Sequence[Person], *, listed: bool) -> list[Participant]:
    """Each person's participant, up to date. It writes nothing if nothing is new.

    Each has a role, which is the class list's if `listed`, and otherwise a launch's.
    """

    def news(person: Person) -> dict[str, Any]:
        return _news(lms_course, known.get(person.sub) or Participant(), person, listed)

    def is_stale(person: Person) -> bool:
        return bool(news(person)) or _member_lags(known[person.sub], person)

    known = _known(lms_course, people)
    if any(person.sub not in known or is_stale(person) for person in people):
        with transaction.atomic():
            lock_course(lms_course.course)
            known = _known(lms_course, people)
            new = [
                Participant(lms_course=lms_course, sub=person.sub, arrived_at=timezone.now(), **news(person))
                for person in people
                if person.sub not in known
            ]
            if new:  # first, since one of them may be the teacher who lets another step down
                _add(lms_course, new, {person.sub: person.lms_ids for person in people})
                known = _known(lms_course, people)
            for person in filter(is_stale, people):
                _update(known[person.sub], news(person), person.lms_ids)
    return [known[person.sub] for person in people]


def _known(lms_course: LmsCourse, people: Sequence[Person]) -> dict[str, Participant]:
    found = lms_course.participants.filter(sub__in=[person.sub for person in people])
    return {each.sub: each for each in found.select_related("member__user")}


def _news(lms_course: LmsCourse, participant: Participant, person: Person, listed: bool) -> dict[str, Any]:
    """The participant's fields that have changed in the LMS."""
    launched_as, listed_as = participant.launched_as, participant.listed_as
    if listed:
        if listed_as not in ("", person.role):
            launched_as = ""  # a new role in the class list outdates the last launch's
        listed_as = person.role
    elif (
        launched_as or not person.role == listed_as == Role.STUDENT
    ):  # a class's first launches write nothing
        launched_as = person.role
    role = settled_role(
        launched_as,
        listed_as,
        participant.role,
        moodle=lms_course.is_moodle,
        trusts_list=listed or lms_course.follows_roster,
    )
    facts: dict[str, Any] = {name: value for name, value in person.details.items() if value}
    facts |= {"active": True, "launched_as": launched_as, "listed_as": listed_as, "role": role}
    return {name: value for name, value in facts.items() if value != getattr(participant, name)}


def _member_lags(participant: Participant, person: Person) -> bool:
    lacks_ids = person.lms_ids.items() - participant.member.lms_ids.items()
    return participant.confirmed and (participant.role_given not in ("", participant.role) or bool(lacks_ids))


def _update(participant: Participant, news: dict[str, Any], lms_ids: dict[str, str]) -> None:
    """Follow only what changed in the LMS, so that a teacher's own changes here stand."""
    member, returned = participant.member, not participant.active
    for name, value in news.items():
        follows = name in DETAILS and getattr(member, name) in ("", getattr(participant, name))
        if follows and participant.confirmed and not _is_anothers(member, name, value):
            setattr(member, name, value)
        setattr(participant, name, value)
    if returned:
        participant.arrived_at = timezone.now()
    if participant.confirmed:
        member.dropped = member.dropped and not returned
        if returned or lms_ids.items() - member.lms_ids.items() or news.keys() & DETAILS:
            member.lms_ids |= lms_ids
            change_member(None, member)
        _give_role(participant)
        if returned:
            resend_member(member.pk)
    participant.save()


def _is_anothers(member: Membership, name: str, value: str) -> bool:
    """A student who took a classmate's ID or email in the LMS would get their row in lists and files of marks."""
    others = member.course.members.exclude(pk=member.pk)
    return name in ("student_id", "email") and others.filter(**{f"{name}__iexact": value}).exists()


def _give_role(participant: Participant) -> None:
    member = participant.member
    if member.role != participant.role_given:
        participant.role_given = ""
    elif member.role != participant.role:
        _try_change(member, role=participant.role)
        participant.role_given = member.role


def _try_change(member: Membership, **changes: object) -> None:
    """A student with work stays a student, and a course keeps its last teacher."""
    assign(member, changes)
    with suppress(ValidationError):
        change_member(None, member)
    member.refresh_from_db()


@transaction.atomic
def remove(participant: Participant) -> None:
    """They have left the LMS course. Their work is kept."""
    lock_course(participant.lms_course.course)
    Participant.objects.filter(pk=participant.pk).update(active=False)
    member = Membership.objects.get(pk=participant.member_id)
    if participant.confirmed and not member.lms_participants.matched().filter(active=True).exists():
        _try_change(member, dropped=True)


def _add(
    lms_course: LmsCourse, participants: Sequence[Participant], lms_ids: dict[str, dict[str, str]]
) -> None:
    class_list = ClassList(lms_course, participants)
    # Sure matches come first, so that nobody is offered an entry that is plainly someone else's.
    unsure = [each for each in participants if not class_list.recognise(each)]
    _enrol(
        lms_course, [each for each in unsure if not class_list.suggest(each)], class_list.accounts, lms_ids
    )
    Participant.objects.bulk_create(participants)
    resend_member(*(each.member_id for each in participants if each.confirmed))
    for each in participants:
        if each.member_id in class_list.left and each.confirmed:  # moved from one LMS section to another
            _try_change(each.member, dropped=False)


def _enrol(
    lms_course: LmsCourse,
    participants: Sequence[Participant],
    taken: Collection[int],
    lms_ids: dict[str, dict[str, str]],
) -> None:
    """As new members. `taken` are the accounts that are in the course already."""
    if not participants:
        return
    subs = [each.sub for each in participants]
    # By account, since two people in the LMS may have joined one, and it can be in the course only once.
    usual = {user: sub for sub, user in usual_accounts(lms_course.registration_id, subs).items()}
    accounts = {sub: user for user, sub in usual.items() if user.pk not in taken}
    accounts |= new_accounts(lms_course.registration_id, [sub for sub in subs if sub not in accounts])
    members = [
        Membership(
            user=accounts[each.sub],
            role=each.role,
            lms_ids=lms_ids.get(each.sub, {}),
            **{name: getattr(each, name) for name in DETAILS},
        )
        for each in participants
    ]
    for each, member in zip(participants, enrol(None, lms_course.course, members), strict=True):
        each.member, each.confirmed, each.role_given = member, True, each.role


@transaction.atomic
def confirm(actor: User | None, participant: Participant, member: Membership | None) -> None:
    """A teacher's word on who this is. None is for someone who isn't on the class list yet."""
    lms_course = participant.lms_course
    lock_course(lms_course.course)
    if participant.confirmed and participant.member == member:
        return
    held = Access.objects.filter(registration=lms_course.registration_id)
    if participant.confirmed:
        earlier = participant.member
        held.filter(sub=participant.sub, user=earlier.user_id, joined=True).delete()
        if held.filter(sub=participant.sub, user=earlier.user_id).exists() and not earlier.attempts.exists():
            _try_change(earlier, dropped=True)  # a double, made when they weren't recognised
    if member is None:
        _enrol(lms_course, [participant], set(lms_course.course.members.values_list("user", flat=True)), {})
    else:
        # Whoever was taken for this member goes back to waiting, and loses the way in.
        rivals = member.lms_participants.matched().filter(lms_course__registration=lms_course.registration_id)
        rivals = rivals.exclude(sub=participant.sub)
        held.filter(sub__in=rivals.values("sub"), user=member.user_id, joined=True).delete()
        rivals.update(confirmed=False)
        participant.member, participant.confirmed = member, True
        participant.follow_role(member.role)
        _give_role(participant)
    participant.save()
    text = f"Matched to a person in {lms_course.registration}"
    AuditRecord.write(actor, lms_course.course_id, text, participant.member)
    resend_member(participant.member_id)
