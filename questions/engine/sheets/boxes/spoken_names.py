"""A screen reader, and a list of unreadable answers, tell a sheet's boxes apart only by their spoken names."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from questions.engine.sheets.sheet import Field, PartSheet, TableCell, part_letter


def with_distinct_names(parts: tuple[PartSheet, ...]) -> tuple[PartSheet, ...]:
    """A name that several boxes share gains its part's letter, and its place if that part repeats it."""
    shared = _repeated(field for part in parts for field in part.fields)
    if not shared:
        return parts
    return tuple(_renamed(part, part_letter(index), shared) for index, part in enumerate(parts))


def _repeated(fields: Iterable[Field]) -> set[str]:
    names = sorted([field.spoken_label for field in fields])
    return {name for name, following in pairwise(names) if name == following}


def _renamed(part: PartSheet, letter: str, shared: set[str]) -> PartSheet:
    ending, repeated = f", part {letter}", _repeated(part.fields)
    fields = {field.name: field for field in part.fields}
    for place, field in enumerate(part.fields, 1):
        if field.spoken_label in shared:
            box = f", box {place}" if field.spoken_label in repeated else ""
            array = field.array and replace(field.array, spoken_label=field.array.spoken_label + ending)
            fields[field.name] = replace(field, spoken_label=field.spoken_label + ending + box, array=array)

    def renamed(cell: TableCell) -> TableCell:
        if isinstance(cell, tuple):
            return tuple(fields[field.name] for field in cell)
        return cell if isinstance(cell, str) else fields[cell.name]

    table = part.table and replace(
        part.table, rows=tuple(tuple(map(renamed, row)) for row in part.table.rows)
    )
    return replace(part, fields=tuple(fields.values()), table=table)
