"""Write rows in plain SQL. On the busiest paths, `bulk_create` takes longer to build a statement than to run it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper
from pydantic_core import to_json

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
    table, connection = _table(type(rows[0]), with_key), connections[DEFAULT_DB_ALIAS]
    start = f"INSERT INTO {table.name} ({table.columns})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # As one parameter, since psycopg takes longer over many than the server takes to store them.
            values = table.values(rows, lambda field, value: field.get_prep_value(value))
            records = to_json([dict(zip(table.column_names, each, strict=True)) for each in values]).decode()
            source = f"SELECT {table.columns} FROM json_populate_recordset(NULL::{table.name}, %s)"
            cursor.execute(f"{start} {source} {ending}", [records])
        else:
            values = table.values(rows, lambda field, value: field.get_db_prep_save(value, connection))
            source = "VALUES " + ", ".join([table.blanks] * len(rows))
            cursor.execute(f"{start} {source} {ending}", list(chain.from_iterable(values)))
        yield cursor


class _Table:
    def __init__(self, model: type[models.Model], with_key: bool) -> None:
        fields = [field for field in model._meta.concrete_fields if with_key or not field.primary_key]
        self.name, self.column_names = model._meta.db_table, [field.column for field in fields]
        self.columns = ", ".join(f'"{name}"' for name in self.column_names)
        self.blanks = f"({', '.join(['%s'] * len(fields))})"
        self._read = attrgetter(*(field.attname for field in fields))
        self._to_prepare = [each for each in enumerate(fields) if type(each[1]) not in STORED_AS_GIVEN]

    def values(self, rows: Sequence[models.Model], prepare: Callable[[Any, Any], Any]) -> Iterator[list[Any]]:
        for row in rows:
            values = list(self._read(row))
            for place, field in self._to_prepare:
                values[place] = prepare(field, field.pre_save(row, True))
            yield values


_table = cache(_Table)
