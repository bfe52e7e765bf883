"""Put a pasted vector or matrix into the fields of its grid."""

import re
from collections.abc import Mapping
from contextlib import suppress

from questions.engine.answers import number_reading, read_array
from questions.engine.errors import InputError
from questions.engine.sheets.sheet import Sheet

_ONLY_IN_ARRAYS = re.compile(r"\S\s*[\t\n;&]\s*\S|\[.*[,\s].*\]")
_NEGATIVE_ENTRY = re.compile(r"\s[-−]\S")  # `1 -2` would read as a subtraction


def pasted_cells(sheet: Sheet, name: str, text: str) -> dict[str, str]:
    """The text for each field that is covered by pasting `text` into the field `name`. One number covers none.

    A whole array fills the grid from any cell, and a smaller one starts at this cell. Raises InputError.
    """
    cells = {field.name: field.array for part in sheet.parts for field in part.fields if field.array}
    if name not in cells or not (rows := _rows(text)):
        return {}
    here = cells[name]
    if len(here.shape) == 1 and len(rows) == 1:
        rows = tuple(zip(*rows, strict=True))
    size, room = (len(rows), len(rows[0])), (*here.shape, 1)[:2]
    top, left = (1, 1) if size == room else (*here.index, 1)[:2]
    if top + size[0] - 1 > room[0] or left + size[1] - 1 > room[1]:
        wanted = f"{room[0]} × {room[1]} matrix" if here.shape[1:] else f"vector of {room[0]}"
        given = f"has {max(size)} entries" if 1 in size else f"is {size[0]} × {size[1]}"
        raise InputError(f"What you pasted {given}, so it doesn't fit here in this {wanted}.")
    names = {(*cell.index, 1)[:2]: field for field, cell in cells.items() if cell.name == here.name}
    return {
        names[row, column]: entry
        for row, entries in enumerate(rows, top)
        for column, entry in enumerate(entries, left)
    }


def with_arrays_spread(sheet: Sheet, typed: Mapping[str, str]) -> dict[str, str]:
    """For a form that no script has helped. What doesn't fit stays where it was typed."""
    spread = dict(typed)
    for name, text in typed.items():
        with suppress(InputError):
            spread |= pasted_cells(sheet, name, text)
    return spread


def _rows(text: str) -> tuple[tuple[str, ...], ...]:
    """None, for what is meant as one number."""
    if _ONLY_IN_ARRAYS.search(text):
        return read_array(text)
    if not number_reading(text).problem and not _NEGATIVE_ENTRY.search(text):
        return ()
    with suppress(InputError):
        rows = read_array(text)
        if not any(number_reading(entry).problem for row in rows for entry in row):
            return rows
    return ()
