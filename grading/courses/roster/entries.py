"""Read the students out of a class list's rows. Nothing here knows the course."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.utils.text import Truncator

from grading.courses.people.identity import bare
from grading.models import Membership, Section
from grading.models.courses import DETAILS

from .columns import HEADER_WITHIN, IDENTIFYING, recognised, system_of
from .tables import MOST_COLUMNS, MOST_ROWS, Row, read_rows, too_long, unreadable

MOST_SECTIONS = 30

_SUMMARIES = {"pointspossible", "average", "classaverage", "overallaverage", "total", "totals", "grandtotal"}
_NOT_STUDENTS = {"date", "points", *_SUMMARIES}
_CANVAS_TEST_LOGIN = re.compile("[0-9a-f]{40}")
_LISTED_ADDRESS = re.compile(r"[\s,;]*+(?:([^<>@]*+)<([^<>]++)>|([^\s,;<>@]++@[^\s,;<>]++))[\s,;]*+")
_STAFF_ROLE = re.compile(r"teacher|instructor|assistant|\bta\b|tutor|grader|manager|designer|observer", re.I)
_NAMED_ADDRESS = re.compile(r"([^<>]*)<([^<>]+)>")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+?\d+|\dE\+\d+", re.I)
_ASK_FOR_HEADINGS = (
    "Put headings above the columns, such as First name, Last name, Email, Username, Student ID."
)


@dataclass(frozen=True, slots=True)
class Problem:
    row: int
    message: str


@dataclass(frozen=True, slots=True)
class Entry:
    """One student as the list gives them. What it doesn't say is empty."""

    row: int
    username: str = ""
    given_name: str = ""
    family_name: str = ""
    email: str = ""
    student_id: str = ""
    sections: Sequence[str] = ()
    lms_ids: dict[str, str] = field(default_factory=dict)

    @property
    def new_username(self) -> str:
        """What they will sign in with, if they aren't in the course yet."""
        canvas_id = self.lms_ids.get("canvas_id")
        return self.username or self.email or self.student_id or (f"canvas-{canvas_id}" if canvas_id else "")


@dataclass(frozen=True, slots=True)
class ClassList:
    entries: Sequence[Entry]
    problems: Sequence[Problem] = ()

    def without(self, names: Iterable[str]) -> "ClassList":
        """Moodle's list has its staff too, and no roles. Each name is a username, email or student ID."""
        unwanted = {name.strip().casefold() for name in names} - {""}
        kept = [
            entry
            for entry in self.entries
            if unwanted.isdisjoint(map(str.casefold, (entry.new_username, entry.email, entry.student_id)))
        ]
        return replace(self, entries=kept)


def read_class_list(content: bytes | str) -> ClassList:
    rows = read_rows(content)
    start = _header_position(rows)
    read = _plain_list(rows) if start is None else _table(rows[start], rows[start + 1 :])
    found = list(islice(read, MOST_ROWS + 1))
    if len(found) > MOST_ROWS:
        raise too_long()
    if not found:
        raise unreadable("There are no students in this list.")
    checked = [_fault(each) or each if isinstance(each, Entry) else each for each in found]
    return ClassList(
        [each for each in checked if isinstance(each, Entry)],
        [each for each in checked if isinstance(each, Problem)],
    )


def _header_position(rows: Sequence[Row]) -> int | None:
    headings = [recognised(row.cells[:MOST_COLUMNS]) for row in rows[:HEADER_WITHIN]]
    usable = [place for place, columns in enumerate(headings) if columns.keys() & IDENTIFYING]
    if not usable:
        if any(len(columns) > 1 for columns in headings):
            raise unreadable("This list needs a column headed Email, Username or Student ID.")
        return None
    best = max(usable, key=lambda place: len(headings[place]))
    # Far down a plain list, “login” is somebody's username.
    listed_above = best and all(len(row.cells) == 1 and " " not in row.cells[0] for row in rows[: best + 1])
    return None if listed_above else best


def _plain_list(rows: Sequence[Row]) -> Iterator[Entry | Problem]:
    """Usernames, one a line, or addresses as a mail program lists them."""
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        line, end = ", ".join(cells), 0
        if len(cells) == 1 and "@" not in line:
            yield Entry(row.number, line)
            continue
        while found := _LISTED_ADDRESS.match(line, end):
            given, family = _split_name((found[1] or "").strip('" '))
            yield Entry(row.number, "", given, family, _address(found[2] or found[3]))
            end = found.end()
        if end < len(line):
            yield Problem(row.number, f"We can't tell what this row holds. {_ASK_FOR_HEADINGS}")


def _table(header: Row, rows: Sequence[Row]) -> Iterator[Entry | Problem]:
    columns = recognised(header.cells[:MOST_COLUMNS])
    system = system_of(header.cells, [cell for row in rows[:3] for cell in row.cells[:MOST_COLUMNS]])
    tables = [{kind: "".join(row.cells[at : at + 1]) for kind, at in columns.items()} for row in rows]
    section_cells = {cells.get("section", "") for cells in tables}
    for row, cells in zip(rows, tables, strict=True):
        if row.cells == header.cells or _is_no_student(cells):
            continue
        if any(row.cells[len(header.cells) :]):
            yield Problem(
                row.number, "This row has more cells than there are headings. Quote names that hold a comma."
            )
            continue
        entry = replace(_entry(row.number, cells, system), sections=_sections(cells, section_cells))
        yield entry if entry.new_username else Problem(row.number, "Give a username, email or student ID.")


def _is_no_student(cells: dict[str, str]) -> bool:
    """The rows that an LMS or a spreadsheet adds for its own ends, and the staff."""
    names = [bare(cells.get(kind, "")) for kind in ("name", "family_name", "given_name")]
    ids = [bare(cells.get(kind, "")) for kind in IDENTIFYING]
    if not any(ids):
        return _NOT_STUDENTS.issuperset(filter(None, names))
    if (words := {word for word in names + ids if word and not word.isdigit()}) and words <= _SUMMARIES:
        return True
    is_test = "".join(names) in ("studenttest", "teststudent") or _CANVAS_TEST_LOGIN.fullmatch(
        cells.get("username", "")
    )
    if is_test and "id" in cells and not cells.get("student_id"):
        return True
    role = cells.get("role", "")
    is_staff = bool(_STAFF_ROLE.search(role)) and "student" not in role.casefold()
    return is_staff or cells.get("username", "").casefold().endswith("_previewuser")


def _entry(number: int, cells: dict[str, str], system: str) -> Entry:
    username, student_id = (_id(cells.get(kind, "")) for kind in ("username", "student_id"))
    if system == "Canvas":
        ids = {
            "canvas_id": _id(cells["id"]),
            "canvas_login": username,
            "canvas_section": cells.get("section", ""),
        }
    else:
        ids = {f"{system.lower()}_username": username} if system else {}
        student_id = student_id if "student_id" in cells else _id(cells.get("id", ""))
    given, family = cells.get("given_name", ""), cells.get("family_name", "")
    if not (given or family):
        given, family = _split_name(cells.get("name", ""))
    elif ("given_name" in cells) != ("family_name" in cells):  # beside “Surname”, “Name” is the other half
        given, family = given or cells.get("name", ""), family or cells.get("name", "")
    return Entry(
        number,
        username,
        given,
        family,
        _address(cells.get("email", "")),
        student_id,
        lms_ids={key: value for key, value in ids.items() if value},
    )


def _id(cell: str) -> str:
    """Without Brightspace's mark, or the decimal point that a data tool adds."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell.removeprefix("#"))


def _address(cell: str) -> str:
    named = _NAMED_ADDRESS.fullmatch(cell)
    return (named[2] if named else cell).strip().lower().removeprefix("mailto:")


def _split_name(name: str) -> tuple[str, str]:
    if "," in name:
        family, _, given = name.rpartition(",")
    else:
        given, _, family = name.rpartition(" ")
    return (given.strip(), family.strip()) if given else (family, "")


def _sections(cells: dict[str, str], section_cells: Collection[str]) -> list[str]:
    if "sections" in cells:
        return [name.strip() for name in re.split("[,;]", cells["sections"]) if name.strip()]
    # Canvas writes “A and B” for two sections, but “Maths and Physics” may be one.
    whole = cells.get("section", "")
    parts = [part for part in re.split(", and |, | and ", whole) if part]
    return parts if any(part in section_cells for part in parts) or not whole else [whole]


def _fault(entry: Entry) -> Problem | None:
    if _ROUNDED_NUMBER.fullmatch(entry.student_id):
        cause = "has been rounded by a spreadsheet. Export the list again, and upload it without opening it."
        return Problem(entry.row, f"The student ID {entry.student_id} {cause}")
    if len(entry.sections) > MOST_SECTIONS:
        return Problem(entry.row, f"A student can be in at most {MOST_SECTIONS} sections.")
    values = [
        *((Membership._meta.get_field(name), getattr(entry, name)) for name in DETAILS),
        (get_user_model()._meta.get_field("username"), entry.username),
        *((Section._meta.get_field("name"), name) for name in entry.sections),
    ]
    for model_field, value in values:
        if problem := fault_in(entry.row, model_field, value):
            return problem
    return None


def fault_in(row: int, model_field: Any, value: str) -> Problem | None:
    try:
        model_field.run_validators(value)
    except ValidationError as error:
        label = "section" if model_field.model is Section else model_field.verbose_name
        return Problem(row, f"The {label} “{Truncator(value).chars(80)}” won't do. {error.messages[0]}")
    return None
