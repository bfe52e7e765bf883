"""Write rows in plain SQL on the busiest paths, in three fifths of the time that `bulk_create` takes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper

from gradeserver.core.chunking import chunks

# Most columns are of these kinds, and their values need no preparing.
STORED_AS_GIVEN = {
    models.BigIntegerField,
    models.BooleanField,
    models.ForeignKey,
    models.PositiveIntegerField,
    models.PositiveSmallIntegerField,
}


def insert(rows: Sequence[models.Model]) -> None:
    """Add rows of one model, and give each its id. A foreign key is read from its `_id`."""
    # Python lets other threads run before each row that SQLite returns, and the write lock would wait for them.
    counted = connections[DEFAULT_DB_ALIAS].vendor == "sqlite"
    for some in chunks(rows):
        with _written(some, "" if counted else "RETURNING id", with_key=False) as cursor:
            last = cursor.lastrowid if counted else 0
            ids = range(last - len(some) + 1, last + 1) if counted else [pk for (pk,) in cursor.fetchall()]
        for row, pk in zip(some, ids, strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def upsert(rows: Sequence[models.Model], updating: Sequence[str]) -> None:
    """Of each row that exists, only these columns change. `bulk_update` would build a CASE for each."""
    changes = ", ".join(f'"{column}" = EXCLUDED."{column}"' for column in updating)
    for some in chunks(rows):
        with _written(
            some, f"ON CONFLICT ({some[0]._meta.pk.column}) DO UPDATE SET {changes}", with_key=True
        ):
            pass


@contextmanager
def _written(rows: Sequence[models.Model], ending: str, with_key: bool) -> Iterator[CursorWrapper]:
    connection, (fields, start) = connections[DEFAULT_DB_ALIAS], _columns(type(rows[0]), with_key)
    values = [
        value
        if type(field) in STORED_AS_GIVEN and type(value := getattr(row, field.attname)) in (int, bool)
        else field.get_db_prep_save(field.pre_save(row, True), connection)
        for row in rows
        for field in fields
    ]
    blanks = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        cursor.execute(f"{start} VALUES {', '.join([blanks] * len(rows))} {ending}", values)
        yield cursor


@cache
def _columns(model: type[models.Model], with_key: bool) -> tuple[list[Any], str]:
    fields = [field for field in model._meta.concrete_fields if with_key or not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return fields, f"INSERT INTO {model._meta.db_table} ({columns})"
