"""The rows of a file of marks: plain, or in the shape that an LMS imports.

Everywhere, a student who hasn't started has an empty cell, and one who earned nothing has 0.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import count

from grading.models import Attempt, Export, Membership, Role
from grading.reports.gradebook import Row
from grading.scoring.course_total import Column, Mark
from grading.scoring.stored_totals import catch_up

from .import_keys import username_in
from .spreadsheets import Cell

STEPS_IN_A_POINT = 10_000
EXCUSED_FROM = "Excused from"
MOODLE_MAXIMUM = 100  # of a new column
# Canvas takes a heading that holds one of these for a total of its own, and drops it.
CANVAS_TOTALS = re.compile(r"(current|final|override) (score|points|grade|status)", re.I)
CANVAS_NAMES = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]

Lines = Iterator[list[Cell]]


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[Column]
    rows: Iterable[Row]
    chosen_headings: Mapping[str, str]  # by assignment id

    def headings(
        self, pattern: str = "{title}", taken: Sequence[str] = (), reword: Callable[[str], str] = str
    ) -> list[str]:
        """A heading that the teacher gave is kept as it is, since it may end in the LMS's id for the column."""
        titles: list[str] = []
        for column in self.columns:  # an LMS would take two columns of one name for the same
            title = reword(column.assignment.title)
            names = (title if n == 1 else f"{title} #{n}" for n in count(1))
            titles.append(next(name for name in names if name not in titles and name not in taken))
        return [
            self.chosen_headings.get(str(column.assignment.pk))
            or pattern.format(title=title, out_of=f"{_number(column.max_points):f}")
            for title, column in zip(titles, self.columns, strict=True)
        ]

    def anyone_excused(self) -> bool:
        attempts = Attempt.objects.filter(assignment__in=[column.assignment for column in self.columns])
        return attempts.of_class().filter(excused=True).exists()

    def uneven(self) -> list[int]:
        """The places of the columns in which some student's marks are out of another number."""
        attempts = Attempt.objects.filter(
            assignment__in=[column.assignment for column in self.columns], member__role=Role.STUDENT
        )
        catch_up(attempts)
        maxima = set(attempts.values_list("assignment", "max_points").distinct())
        return [
            place
            for place, column in enumerate(self.columns)
            if any(pk == column.assignment.pk and out_of != column.max_points for pk, out_of in maxima)
        ]


def _plain(table: Table) -> Lines:
    uneven, titles = table.uneven(), table.headings()
    yield [
        *("Family name", "Given name", "Username", "Email", "Student ID", "Sections"),
        *table.headings("{title} (out of {out_of})"),
        *("Total", "Out of"),
        *(f"{titles[place]}: this student's maximum" for place in uneven),
    ]
    for row in table.rows:
        member = row.member
        yield [
            *(member.family_name, member.given_name, member.user.username, member.email, member.student_id),
            _sections(member),
            *("excused" if mark.excused else _number(mark.points) for mark in row.marks),
            *(_number(row.points), _number(row.max_points)),
            *(_number(row.marks[place].max_points) for place in uneven),
        ]


def _canvas(table: Table) -> Lines:
    def without_totals(heading: str) -> str:
        return CANVAS_TOTALS.sub(r"\1-\2", heading)

    def reword(title: str) -> str:
        """A number in brackets at the end would be read as the id of one of Canvas's assignments."""
        return re.sub(r"\((\d+)\)$", r"[\1]", without_totals(title))

    taken = [*CANVAS_NAMES, "Integration ID", "Root Account"]
    yield [*CANVAS_NAMES, *map(without_totals, table.headings(taken=taken, reword=reword))]
    yield ["Points Possible", "", "", "", "", *(_number(column.max_points) for column in table.columns)]
    for row in table.rows:
        member, ids = row.member, row.member.lms_ids
        yield [
            ", ".join(filter(None, [member.family_name, member.given_name])) or member.user.username,
            ids.get("canvas_id", ""),
            member.student_id,
            username_in(Export.Layout.CANVAS, member),
            ids.get("canvas_section") or _sections(member),
            *("EX" if mark.excused else _scaled(mark) for mark in row.marks),
        ]


def _moodle(table: Table) -> Lines:
    """It refuses the whole file for one mark outside its column's range."""
    as_percent = [
        column.max_points > MOODLE_MAXIMUM and not table.chosen_headings.get(str(column.assignment.pk))
        for column in table.columns
    ]

    def in_range(mark: Mark, percent: bool) -> Cell:
        points, out_of = _scaled(mark), mark.column.max_points
        if points is None:
            return None
        kept = min(max(Fraction(points), Fraction(0)), out_of)
        return _number(kept / out_of * MOODLE_MAXIMUM if percent else kept)

    def cells(row: Row) -> list[Cell]:
        member = row.member
        return [
            *(member.given_name, member.family_name, member.student_id, member.email),
            username_in(Export.Layout.MOODLE, member),
            *map(in_range, row.marks, as_percent),
        ]

    names = ["First name", "Last name", "ID number", "Email address", "Username"]
    headings = zip(table.headings(taken=names), as_percent, strict=True)
    header = [*names, *(f"{heading} (%)" if percent else heading for heading, percent in headings)]
    return _numbers_only(table, header, cells, EXCUSED_FROM)


def _blackboard(table: Table) -> Lines:
    def cells(row: Row) -> list[Cell]:
        member, username = row.member, username_in(Export.Layout.BLACKBOARD, row.member)
        return [member.family_name, member.given_name, username, member.student_id, *map(_scaled, row.marks)]

    headings = table.headings("{title} [Total Pts: {out_of} Score]")
    return _numbers_only(
        table, ["Last Name", "First Name", "Username", "Student ID", *headings], cells, EXCUSED_FROM
    )


def _brightspace(table: Table) -> Lines:
    """Its import takes no names or addresses."""

    def cells(row: Row) -> list[Cell]:
        ids = [row.member.student_id, username_in(Export.Layout.BRIGHTSPACE, row.member)]
        return [*(each and f"#{each}" for each in ids), *map(_scaled, row.marks)]

    headings = [each if " Points Grade" in each else f"{each} Points Grade" for each in table.headings()]
    lines = _numbers_only(table, ["OrgDefinedId", "Username", *headings], cells, f"{EXCUSED_FROM} Text Grade")
    yield [*next(lines), "End-of-Line Indicator"]
    yield from ([*line, "#"] for line in lines)


def _numbers_only(
    table: Table, header: Sequence[str], cells: Callable[[Row], list[Cell]], excused_heading: str
) -> Lines:
    """For an LMS with no word for excused: the mark is left empty, and a column of text says which they are."""
    anyone_excused = table.anyone_excused()
    yield [*header, *([excused_heading] if anyone_excused else [])]
    for row in table.rows:
        excused = "; ".join(mark.column.assignment.title for mark in row.marks if mark.excused)
        yield [*cells(row), *([excused] if anyone_excused else [])]


def _scaled(mark: Mark) -> Decimal | None:
    """An LMS has one maximum for a column, so 8 out of a student's own 8 goes as 10 out of its 10."""
    if mark.points and mark.max_points and mark.max_points != mark.column.max_points:
        return _number(mark.points / mark.max_points * mark.column.max_points)
    return _number(mark.points)


@lru_cache(4096)  # a class shares few totals
def _number(points: Fraction | None) -> Decimal | None:
    if points is None:
        return None
    return Decimal(round(points * STEPS_IN_A_POINT)) / STEPS_IN_A_POINT


def _sections(member: Membership) -> str:
    return ", ".join(sorted(section.name for section in vars(member)["in_sections"]))


LAYOUTS: Mapping[str, Callable[[Table], Lines]] = {
    Export.Layout.PLAIN: _plain,
    Export.Layout.CANVAS: _canvas,
    Export.Layout.MOODLE: _moodle,
    Export.Layout.BLACKBOARD: _blackboard,
    Export.Layout.BRIGHTSPACE: _brightspace,
}
