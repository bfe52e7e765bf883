"""Run plain SQL, and read models with it. On the busiest paths, a queryset takes longer to build than to run.

`Manager.raw()` reads one model at a time, and works out how to convert its columns again on every call.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models

from .prepared import Query, execute_selects

Row = TypeVar("Row")
Record = TypeVar("Record", bound=models.Model)
Converter = Callable[[Any], Any]
Parameter = int | str | Collection[int]
Lock = tuple[type[models.Model], Collection[int]]  # a model, and the ids of its rows

_LISTS = {"postgresql": ("= ANY(%s)", "{%s}"), "sqlite": ("IN (SELECT value FROM json_each(%s))", "[%s]")}


def only_row(rows: Iterable[Row]) -> Row | None:
    """Of a query that matches one row at most. `first()` would build an ordering and a slice as well."""
    return next(iter(rows), None)


def select(sql: str, *parameters: Parameter, lock: Lock | None = None) -> list[tuple[Any, ...]]:
    """Rows as the driver gives them. Only integers and text come back alike from both databases.

    `IN %s` takes a collection of ids, which may be empty. The rows that `lock` names are locked first, by id, until
    the transaction ends. That is a statement of its own, or the rows that are read would date from before the wait.
    """
    if any(isinstance(each, int) and abs(each) > models.BigIntegerField.MAX_BIGINT for each in parameters):
        return []  # an address can name such an id: no row has it, and SQLite would raise
    queries = [_with_lists(sql, parameters)]
    if lock and (ending := locking("NO KEY UPDATE")):
        table, ids = lock[0]._meta.db_table, lock[1]
        queries.insert(0, _with_lists(f"SELECT id FROM {table} WHERE id IN %s ORDER BY id {ending}", [ids]))
    with connection.cursor() as cursor:
        execute_selects(cursor, queries)
        return list(cursor.fetchall())


def change(sql: str, *parameters: Parameter) -> int:
    """Run an `UPDATE`, and return how many rows it matched."""
    with connection.cursor() as cursor:
        cursor.execute(*_with_lists(sql, parameters))
        return int(cursor.rowcount)


def _with_lists(sql: str, parameters: Sequence[Parameter]) -> Query:
    """Each collection is sent as one text, so that the statement is the same whatever its length."""
    test, brackets = _LISTS[connection.vendor]
    values = [
        each if isinstance(each, int | str) else brackets % ",".join(map(str, each)) for each in parameters
    ]
    return sql.replace("IN %s", test), values


def locking(strength: str) -> str:
    """The end of a `SELECT` that locks its rows. On SQLite, a transaction has locked everything already."""
    return f"FOR {strength}" if connection.features.has_select_for_update else ""


def in_utc(moment: datetime) -> datetime:
    """SQLite's times are in UTC, and don't say so."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def fetch(model: type[Record], sql: str, *parameters: Parameter) -> list[Record]:
    """`SELECT` the model's columns `FROM` its table, followed by `sql`."""
    return [record for [record] in fetch_joined([model], sql, *parameters)]


def fetch_joined(
    tables: Sequence[type[models.Model]], sql: str, *parameters: Parameter, lock: Lock | None = None
) -> list[list[Any]]:
    """For each row, one record of each model. `sql` follows `FROM` the first one's table, and joins the others.

    A record is None where a `LEFT JOIN` found none.
    """
    readers = [_reader(model) for model in tables]
    columns = ", ".join(reader.columns for reader in readers)
    rows = select(f"SELECT {columns} FROM {tables[0]._meta.db_table} {sql}", *parameters, lock=lock)
    return [[reader.read(values) for reader in readers] for values in map(iter, rows)]


class _Reader:
    def __init__(self, model: type[models.Model]) -> None:
        fields = model._meta.concrete_fields
        self.model = model
        self.columns = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in fields)
        self.names = [field.attname for field in fields]
        self.key_place = self.names.index(model._meta.pk.attname)
        self.converters = [_converter(field) for field in fields]

    def read(self, values: Iterable[Any]) -> models.Model | None:
        """It takes this model's values, and leaves the rest of the row."""
        converted = [
            convert(value) if convert and value is not None else value
            for convert, value in zip(self.converters, values, strict=False)
        ]
        is_missing = converted[self.key_place] is None
        return None if is_missing else self.model.from_db(DEFAULT_DB_ALIAS, self.names, converted)


_reader = cache(_Reader)


def _converter(field: Any) -> Converter | None:
    if hasattr(field, "from_db_value"):
        return lambda value: field.from_db_value(value, None, connection)
    if isinstance(field, models.DateTimeField):
        return in_utc
    if isinstance(field, models.DecimalField):  # SQLite's are floats
        step = Decimal(10) ** -field.decimal_places
        return lambda value: Decimal(value).quantize(step)
    return None
