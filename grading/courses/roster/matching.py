"""Decide which member each entry of a class list is, so that one person is never two, nor two people one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db.models import Q

from grading.courses.people.identity import (
    emails_differ,
    held_by_others,
    ids_differ,
    is_another_person,
    name_words,
    names_differ,
    taken_message,
)
from grading.courses.people.returning import in_doubt, known_members
from grading.models import Course, Membership
from grading.models.courses import DETAILS

from .entries import Entry, Problem, fault_in

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

Key = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    member: Membership | None
    username: str  # of the account that a new member gets
    in_doubt: bool = False  # that account may be someone else's


def match(
    actor: User, course: Course, entries: Sequence[Entry], members: Sequence[Membership]
) -> tuple[list[Match], list[Problem]]:
    """One match for each person, however many rows name them."""
    people, problems = _without_repeats(entries)
    index = _Index(members, people)
    matches: list[Match] = []
    rows: dict[int, int] = {}
    returning = _returning(course, [entry for entry in people if not index.find(entry)], problems)
    by_account = {member.user_id: [member] for member in members}
    for entry in people:
        earlier = returning.get(entry.row)
        found = by_account.get(earlier.user_id, []) if earlier else index.find(entry)
        if len(found) > 1:
            names = " and ".join(f"{member} ({member.user.username})" for member in found[:2])
            problems.append(Problem(entry.row, f"This row fits two members of the course: {names}."))
        elif not found:
            username = get_user_model()._meta.get_field("username")
            if problem := fault_in(entry.row, username, entry.new_username):
                problems.append(problem)
            else:
                matches.append(_newcomer(entry, earlier))
        elif (first := rows.setdefault(found[0].pk, entry.row)) != entry.row:
            problems.append(Problem(entry.row, f"This row and row {first} both fit {found[0]}."))
        elif _is_someone_else(entry, found[0]):
            message = f"This row has the username, ID or email of {found[0]}, but seems to be someone else."
            problems.append(Problem(entry.row, f"{message} Correct the row, or that member's page."))
        else:
            matches.append(Match(entry, found[0], found[0].user.username))
    new = [(each.username, each.entry) for each in matches if each.member is None]
    taken, doubted = held_by_others(new), in_doubt(actor, course, new)
    first_rows: dict[str, int] = {}
    for name, entry in new:
        if name in taken:
            problems.append(Problem(entry.row, taken_message(name)))
        elif (first := first_rows.setdefault(get_user_model().fold(name), entry.row)) != entry.row:
            problems.append(Problem(entry.row, f"This row and row {first} both fit the account {name}."))
    return [replace(each, in_doubt=True) if each.username in doubted else each for each in matches], problems


def _returning(course: Course, entries: Sequence[Entry], problems: list[Problem]) -> dict[int, Membership]:
    """By row, the place that a student who is listed by address alone has in a course of the same teachers."""
    known = known_members(course)
    unnamed = [entry for entry in entries if entry.email and entry.username.lower() in ("", entry.email)]
    among = Q(pk__in=known.values("user"))
    meant = get_user_model().objects.meant_by_each({entry.email for entry in unnamed}, among, known)
    accounts: dict[int, int] = {}
    for entry in unnamed:
        try:
            if account := meant[entry.email].one():
                accounts[entry.row] = account.pk
        except ValidationError as error:
            problems.append(Problem(entry.row, error.messages[0]))
    places = known.filter(user__in=accounts.values()).select_related("user").order_by("pk")
    latest = {place.user_id: place for place in places}
    return {
        entry.row: place
        for entry in unnamed
        if (place := latest.get(accounts.get(entry.row, 0))) and not names_differ(entry, place)
    }


def _newcomer(entry: Entry, earlier: Membership | None) -> Match:
    if earlier is None:
        return Match(entry, None, entry.new_username)
    # At a join link they typed the address themselves, so it proves nothing without their name.
    unchecked = earlier.user.origin == earlier.user.Origin.JOINED and not name_words(entry)
    return Match(entry, None, earlier.user.username, unchecked)


def _keys(person: Entry | Membership, *usernames: str) -> set[Key]:
    """A username and an address are one kind of key, since many usernames are addresses."""
    logins = [*usernames, person.email, person.lms_ids.get("canvas_login", "")]
    logins += [value for name, value in person.lms_ids.items() if name.endswith("_username")]
    keys = {("login", get_user_model().fold(login)) for login in logins}
    keys |= {("id", person.student_id.casefold()), ("canvas", person.lms_ids.get("canvas_id", ""))}
    return {key for key in keys if key[1]}


def _likenesses(person: Entry | Membership, keys: Iterable[Key]) -> Iterator[Key]:
    """Weaker signs. One LMS lists ada@example.edu where another lists ada, under the same name."""
    name = " ".join(sorted(name_words(person)))
    for kind, value in keys:
        if kind == "id" and value.isdigit():
            yield "number", value.lstrip("0")
        elif kind == "login" and name:
            yield "namesake", f"{value.partition('@')[0]} {name}"


class _Index:
    def __init__(self, members: Iterable[Membership], entries: Sequence[Entry]) -> None:
        self.members: dict[Key, list[Membership]] = defaultdict(list)
        listed = {key for entry in entries for key in _keys(entry, entry.new_username)}
        for member in members:
            keys = _keys(member, member.user.username)
            for key in keys if keys & listed else {*keys, *_likenesses(member, keys)}:
                self.members[key].append(member)

    def find(self, entry: Entry) -> list[Membership]:
        keys = _keys(entry, entry.new_username)
        return self._under(keys) or [
            member for member in self._under(_likenesses(entry, keys)) if not ids_differ(entry, member)
        ]

    def _under(self, keys: Iterable[Key]) -> list[Membership]:
        return sorted({member for key in keys for member in self.members.get(key, ())}, key=lambda m: m.pk)


def _is_someone_else(entry: Entry, member: Membership) -> bool:
    """A reused ID or address would hand one student's work to another."""
    if emails_differ(entry, member) and is_another_person(entry, member):
        return True
    if not (name_words(entry) and name_words(member)) or name_words(entry) & name_words(member):
        return False
    if member.user.origin == member.user.Origin.JOINED:  # they typed the address themselves
        return True
    own = _keys(member, member.user.username)
    logins = {("login", get_user_model().fold(login)) for login in (entry.username, entry.email) if login}
    return ids_differ(entry, member) or bool(logins and not logins & own)


def _without_repeats(entries: Sequence[Entry]) -> tuple[list[Entry], list[Problem]]:
    """Some lists have a row for each of a student's sections."""
    people: list[Entry] = []
    problems: list[Problem] = []
    places: dict[Key, int] = {}
    for entry in entries:
        keys = _keys(entry, entry.new_username)
        shared = min(keys & places.keys(), default=None)
        if shared is None:
            places |= dict.fromkeys(keys, len(people))
            people.append(entry)
            continue
        earlier = people[places[shared]]
        if all(
            getattr(entry, n).casefold() == getattr(earlier, n).casefold() for n in ("username", *DETAILS)
        ):
            people[places[shared]] = replace(earlier, sections=[*earlier.sections, *entry.sections])
        else:
            problems.append(
                Problem(entry.row, f"Row {earlier.row} has “{shared[1]}” too, but other details.")
            )
    return people, problems
