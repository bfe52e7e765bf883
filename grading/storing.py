"""Write rows on the busiest paths. `bulk_create` takes several times as long, under SQLite's only write lock."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from .chunking import chunks
from .compiled import prepared_cursor


def insert(rows: Sequence[models.Model]) -> None:
    """Add rows of one model, and give each its id. A foreign key is read from its `_id`."""
    _write(rows, updating=())


def upsert(rows: Sequence[models.Model], updating: Sequence[str]) -> None:
    """Of each row that exists, only these fields change. `bulk_update` would build a CASE for each."""
    _write(rows, tuple(updating))


def _write(rows: Sequence[models.Model], updating: tuple[str, ...]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    for some in chunks(rows):
        fields, start, blanks, end = _statement(type(some[0]), updating)
        values = [
            field.get_db_prep_save(field.pre_save(row, True), connection) for row in some for field in fields
        ]
        # Each number of rows is another statement, so only one is worth planning.
        with prepared_cursor() if len(some) == 1 else connection.cursor() as cursor:
            ids = cursor.execute(start + ", ".join([blanks] * len(some)) + end, values).fetchall()
        for row, (pk,) in zip(some, sorted(ids), strict=True):
            row.pk, row._state.adding, row._state.db = row.pk or pk, False, DEFAULT_DB_ALIAS


@cache
def _statement(model: type[models.Model], updating: tuple[str, ...]) -> tuple[list[Any], str, str, str]:
    meta: Any = model._meta
    fields = [field for field in meta.concrete_fields if updating or not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    changes = ", ".join(
        f'"{field.column}" = EXCLUDED."{field.column}"' for field in map(meta.get_field, updating)
    )
    conflict = f" ON CONFLICT ({meta.pk.column}) DO UPDATE SET {changes}" if updating else ""
    blanks = f"({', '.join(['%s'] * len(fields))})"
    return (
        fields,
        f"INSERT INTO {meta.db_table} ({columns}) VALUES ",
        blanks,
        f"{conflict} RETURNING {meta.pk.column}",
    )
