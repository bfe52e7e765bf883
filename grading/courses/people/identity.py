"""Whether two sets of details describe two people. A shared username says nothing: many people are a jsmith."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from django.contrib.auth import get_user_model
from django.db.models import Q

from grading.models import Membership, Role
from grading.models.courses import DETAILS

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


class Details(Protocol):
    @property
    def given_name(self) -> str: ...
    @property
    def family_name(self) -> str: ...
    @property
    def email(self) -> str: ...
    @property
    def student_id(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Person:
    given_name: str
    family_name: str
    email: str
    student_id: str = ""


def bare(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text[:100]).casefold())


def name_words(person: Details) -> frozenset[str]:
    return frozenset(map(bare, f"{person.given_name} {person.family_name}".split()))


def is_same_id(one: str, other: str) -> bool:
    """A spreadsheet drops an ID's leading zeros."""
    return one.casefold() == other.casefold() or (one.isdigit() and one.lstrip("0") == other.lstrip("0"))


def ids_differ(one: Details, other: Details) -> bool:
    return bool(one.student_id and other.student_id) and not is_same_id(one.student_id, other.student_id)


def names_differ(one: Details, other: Details) -> bool:
    """A name that only lacks some of the other's words, or is missing, doesn't."""
    return not (name_words(one) <= name_words(other) or name_words(other) <= name_words(one))


def emails_differ(one: Details, other: Details) -> bool:
    return bool(one.email and other.email) and one.email.lower() != other.email.lower()


def is_another_person(given: Details, member: Membership) -> bool:
    """Within a course, a new name or a new address is a correction. Both at once are someone else's."""
    if not names_differ(given, member):
        return False
    keeps_id = bool(given.student_id and member.student_id) and not ids_differ(given, member)
    return ids_differ(given, member) or (emails_differ(given, member) and not keeps_id)


def agree(username: str, given: Details, known: Details) -> bool:
    """Whether an email address, a student ID or the whole name is the same."""
    return bool(
        _fits(username, given, known) or (name_words(given) and name_words(given) == name_words(known))
    )


def held_by_others(newcomers: Sequence[tuple[str, Details]], role: str = Role.STUDENT) -> set[str]:
    """Those of the newcomers' usernames whose accounts, by all that the site knows, are other people's.

    A teacher's account gets into any course without a link, so it is taken for a student's only on proof.
    """
    users, usernames = get_user_model(), [username for username, _ in newcomers]
    known = _known_details(usernames)
    teachers = users.objects.named(usernames).filter(Q(is_staff=True) | Q(is_superuser=True))
    need_proof = set(teachers.values_list("folded_username", flat=True) if role == Role.STUDENT else ())
    return {
        username
        for username, given in newcomers
        if (verdicts := {_fits(username, given, each) for each in known[users.fold(username)]})
        and (False in verdicts or users.fold(username) in need_proof)
        and True not in verdicts
    }


def without_proof(newcomers: Sequence[tuple[str, Details]]) -> set[str]:
    """Those of the newcomers' usernames whose accounts have neither the email nor the ID that was given."""
    known, fold = _known_details([username for username, _ in newcomers]), get_user_model().fold
    return {
        username
        for username, given in newcomers
        if not any(_fits(username, given, each) for each in known[fold(username)])
    }


def is_known_to_hold(user: User, given: Details) -> bool:
    """Whether the email or ID that was given is on record for the account. A membership can't prove itself."""
    known = _known_details([user.username], [given.pk] if isinstance(given, Membership) else [])
    return any(_fits(user.username, given, each) for each in known[user.folded_username])


def taken_message(username: str) -> str:
    return (
        f"The username “{username}” belongs to someone with another name, email or ID. Give this person "
        "another username, such as their email address. If the account is theirs, give the email that it has."
    )


def _fits(username: str, given: Details, known: Details) -> bool | None:
    """None where the details don't settle it. Names can tell people apart, but never prove them one."""
    address = username.lower() if "@" in username else ""
    if (email := given.email.lower() or address) and email in (known.email.lower(), address):
        return True
    if ids_differ(given, known) or names_differ(given, known):
        return False
    if given.student_id and known.student_id:
        return True
    return False if emails_differ(given, known) else None


def _known_details(usernames: Sequence[str], but_members: Sequence[int] = ()) -> dict[str, list[Details]]:
    """What each account and its courses say of its holder, by folded username."""
    known: dict[str, list[Details]] = defaultdict(list)
    accounts = get_user_model().objects.named(usernames)
    for name, *details in accounts.values_list("folded_username", "first_name", "last_name", "email"):
        known[name].append(Person(*details))
    places = Membership.objects.filter(user__in=accounts).exclude(pk__in=but_members)
    for name, *details in places.values_list("user__folded_username", *DETAILS):
        known[name].append(Person(*details))
    return known
