"""Turn a file, or pasted text, into rows of clean cells."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.core.exceptions import ValidationError

from .columns import HEADER_WITHIN, recognised

MOST_BYTES = 10 * 1024 * 1024
MOST_UNPACKED_BYTES = 30 * 1024 * 1024
MOST_ELEMENTS = 750_000  # about 350,000 cells
MOST_ROWS = 20_000
MOST_SHEET_ROWS = 5 * MOST_ROWS  # empty ones too
MOST_LINES = 2**20  # of text: as many as Excel has rows
LONGEST_LINE = 1_000_000
MOST_COLUMNS = 100  # a gradebook may have more, but who is who comes first
MOST_SHEETS = 10

# Controls, and the invisible marks that come along when text is copied. Joiners stay, as some names need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
# How spreadsheets are told that a cell is text, such as an ID with leading zeros.
_GUARDED = re.compile(r"""="(.*)"|'(\d+|[-=+@].*)""")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: list[str]


def unreadable(message: str) -> ValidationError:
    return ValidationError({"file": message})


def read_rows(content: bytes | str) -> list[Row]:
    """The rows that hold anything, numbered as a spreadsheet shows them."""
    if len(content) > MOST_BYTES:
        raise unreadable(f"A class list can be at most {MOST_BYTES >> 20} MB. Delete its columns of marks.")
    if isinstance(content, str):
        return _text_rows(content)
    if content.startswith(b"PK\x03\x04"):
        return _workbook_rows(content)
    if content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise unreadable(
            "This is a PDF, or an old or password-protected Excel file. Save it as .xlsx or CSV."
        )
    from charset_normalizer import from_bytes  # late, as few processes need it

    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise unreadable("This file isn't text that we can read. Save it as .xlsx or as “CSV UTF-8”.")
    return _text_rows(str(text))


def _text_rows(text: str) -> list[Row]:
    def split(delimiter: str) -> Iterator[list[str]]:
        lines = io.StringIO(text.lstrip("\ufeff"), newline=None)
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)

    def fit(delimiter: str) -> tuple[int, int]:
        try:
            top = list(islice(filter(any, split(delimiter)), HEADER_WITHIN))
        except csv.Error:
            return -1, 0
        return _header_width(top), sum(map(len, top))

    if (
        max(map(text.count, "\r\n")) > MOST_LINES
        or max(map(len, text.splitlines()), default=0) > LONGEST_LINE
    ):
        raise too_long()
    delimiter = max(",;\t|", key=fit)
    try:
        return _filled(_with_quotes_closed(split(delimiter), delimiter))
    except csv.Error:
        raise unreadable(
            "One cell runs on for pages. Look for a quotation mark that is never closed."
        ) from None


def _with_quotes_closed(table: Iterable[list[str]], delimiter: str) -> Iterator[list[str]]:
    """A stray quotation mark makes one cell of the rows after it, and their students would go missing."""
    width = 0
    for number, cells in enumerate(table, start=1):
        width = max(width, len(cells))
        if any("\n" in cell.strip() and cell.count(delimiter) >= width - 1 for cell in cells):
            raise unreadable(f"Row {number} has a quotation mark that is never closed.")
        yield cells


def _workbook_rows(content: bytes) -> list[Row]:
    """The first sheet that has a class list's headings, or else the first that has anything."""
    try:
        _check_size(content)
        first: list[Row] = []
        for sheet in islice(_sheets(content), MOST_SHEETS):
            rows = _filled(_within_limit(sheet))
            if _header_width(row.cells for row in rows[:HEADER_WITHIN]):
                return rows
            first = first or rows
        return first
    except ValidationError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip, XML or number parser does
        raise unreadable(
            "This isn't an .xlsx or .ods workbook that we can open. Save it as .xlsx or CSV."
        ) from error


def _sheets(content: bytes) -> Iterator[Iterator[list[str]]]:
    from .opendocument import CONTENT, sheets_of  # late, as few processes need lxml

    with ZipFile(io.BytesIO(content)) as archive:
        if CONTENT in archive.namelist():
            yield from sheets_of(archive, MOST_SHEET_ROWS + 1, MOST_COLUMNS)
            return
    from openpyxl import load_workbook  # late, as few processes need it

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we don't read
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    yield from (_sheet_cells(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _within_limit(sheet: Iterator[list[str]]) -> Iterator[list[str]]:
    """An .ods file can repeat one long cell over the whole sheet."""
    size = 0
    for number, cells in enumerate(sheet):
        size += sum(map(len, cells))
        if number > MOST_SHEET_ROWS or size > MOST_UNPACKED_BYTES:
            raise too_long()
        yield cells


def _check_size(content: bytes) -> None:
    """A small workbook can unpack to gigabytes, and each XML element takes far more memory than its text."""
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise unreadable(f"This workbook unpacks to over {MOST_UNPACKED_BYTES >> 20} MB. Save it as CSV.")
        elements = 0
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)  # never more than it declares
            elements += xml.count(b"<") - xml.count(b"</")
    if elements > MOST_ELEMENTS:
        raise unreadable("This workbook has too many cells. Delete its columns of marks, or save it as CSV.")


def _sheet_cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write a wrong size
    for row in sheet.iter_rows(max_col=MOST_COLUMNS):
        yield [] if len(set(map(id, row))) == 1 else [_shown(cell) for cell in row]  # one blank, repeated


def _shown(cell: Any) -> str:
    """A number as its cell shows it: 123 in the format 00000 is the ID 00123."""
    value = cell.value
    if isinstance(value, int | float) and abs(value) < 1e15 and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def _header_width(rows: Iterable[list[str]]) -> int:
    return max((len(recognised(cells[:MOST_COLUMNS])) for cells in rows), default=0)


def _filled(table: Iterable[list[str]]) -> list[Row]:
    rows: list[Row] = []
    for number, raw in enumerate(table, start=1):
        if any(raw) and any(cells := [cell and _clean(cell) for cell in raw[: MOST_ROWS + 1]]):
            rows.append(Row(number, cells))
        if len(rows) > MOST_ROWS + HEADER_WITHIN:
            raise too_long()
    return rows


def too_long() -> ValidationError:
    return unreadable(f"A class list can have at most {MOST_ROWS:,} rows. Import it in parts.")


def _clean(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    return (guarded[1] or guarded[2] or "") if (guarded := _GUARDED.fullmatch(text)) else text
