"""The column by which an LMS finds each student in a file of marks. One row that it can't place fails the file."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grading.models import Export, Membership

# The account that a launch from an LMS makes. No LMS knows this name.
MADE_UP_PREFIX = "lms-"
_MADE_UP = re.compile(f"{MADE_UP_PREFIX}[0-9a-f]{{12}}")


@dataclass(frozen=True, slots=True)
class ImportKey:
    heading: str
    left_out: Sequence[Membership]  # those who have nothing in that column, or the same as a classmate


def username_in(layout: str, member: Membership) -> str:
    """The one that the LMS gave, or else ours, which a teacher may have taken from there."""
    own = "" if _MADE_UP.fullmatch(member.user.username) else member.user.username
    given: str = member.lms_ids.get(
        "canvas_login" if layout == Export.Layout.CANVAS else f"{layout}_username"
    )
    return given or own


def _moodle_username(member: Membership) -> str:
    """Not one that stands in for a missing username, or that the student chose here."""
    name, user = username_in(Export.Layout.MOODLE, member), member.user
    is_ours = "@" in name or name == member.student_id or user.origin == user.Origin.JOINED
    return "" if is_ours and "moodle_username" not in member.lms_ids else name


# The best first. Canvas needs none: it asks about each row that it can't place.
_KEYS: Mapping[str, Mapping[str, Callable[[Membership], str]]] = {
    Export.Layout.MOODLE: {
        "Email address": lambda member: member.email,
        "ID number": lambda member: member.student_id,
        "Username": _moodle_username,
    },
    Export.Layout.BLACKBOARD: {"Username": lambda member: username_in(Export.Layout.BLACKBOARD, member)},
    Export.Layout.BRIGHTSPACE: {
        "OrgDefinedId or Username": lambda member: (
            member.student_id or username_in(Export.Layout.BRIGHTSPACE, member)
        )
    },
}


def has_key(layout: str) -> bool:
    return layout in _KEYS


def import_key(layout: str, students: Sequence[Membership]) -> ImportKey:
    """The column that places the most of them."""
    keys = []
    for heading, value_of in _KEYS[layout].items():
        values = [value_of(member).casefold() for member in students]
        counts = Counter(values)
        unplaced = [
            member for member, value in zip(students, values, strict=True) if not value or counts[value] > 1
        ]
        keys.append(ImportKey(heading, unplaced))
    return min(keys, key=lambda key: len(key.left_out))
