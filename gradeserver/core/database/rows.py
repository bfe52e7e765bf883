"""Read models with plain SQL. On the busiest paths, a queryset takes longer to build than to run.

`Manager.raw()` reads one model at a time, and works out how to convert its columns again on every call.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models

from .prepared import execute_select

Row = TypeVar("Row")
Record = TypeVar("Record", bound=models.Model)
Converter = Callable[[Any], Any]


def only_row(rows: Iterable[Row]) -> Row | None:
    """Of a query that matches one row at most. `first()` would build an ordering and a slice as well."""
    return next(iter(rows), None)


def select(sql: str, *parameters: int | str) -> list[tuple[Any, ...]]:
    """Rows as the driver gives them. Only integers and text come back alike from both databases."""
    if any(isinstance(each, int) and abs(each) > models.BigIntegerField.MAX_BIGINT for each in parameters):
        return []  # an address can name such an id: no row has it, and SQLite would raise
    with connection.cursor() as cursor:
        execute_select(cursor, sql, parameters)
        return list(cursor.fetchall())


def blanks(values: Collection[int]) -> str:
    """For `IN`, which can't take an empty list."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


def fetch(model: type[Record], sql: str, *parameters: int | str) -> list[Record]:
    """`SELECT` the model's columns `FROM` its table, followed by `sql`."""
    return [record for [record] in fetch_joined([model], sql, *parameters)]


def fetch_joined(tables: Sequence[type[models.Model]], sql: str, *parameters: int | str) -> list[list[Any]]:
    """For each row, one record of each model. `sql` follows `FROM` the first one's table, and joins the others."""
    readers = [_reader(model) for model in tables]
    columns = ", ".join(reader.columns for reader in readers)
    rows = select(f"SELECT {columns} FROM {tables[0]._meta.db_table} {sql}", *parameters)
    return [[reader.read(values) for reader in readers] for values in map(iter, rows)]


class _Reader:
    def __init__(self, model: type[models.Model]) -> None:
        fields = model._meta.concrete_fields
        self.model = model
        self.columns = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in fields)
        self.names = [field.attname for field in fields]
        self.converters = [_converter(field) for field in fields]

    def read(self, values: Iterable[Any]) -> models.Model:
        """It takes this model's values, and leaves the rest of the row."""
        converted = [
            convert(value) if convert and value is not None else value
            for convert, value in zip(self.converters, values, strict=False)
        ]
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, converted)


_reader = cache(_Reader)


def _converter(field: Any) -> Converter | None:
    if hasattr(field, "from_db_value"):
        return lambda value: field.from_db_value(value, None, connection)
    if isinstance(field, models.DateTimeField):  # SQLite's are in UTC, and don't say so
        return lambda value: value if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(field, models.DecimalField):  # SQLite's are floats
        step = Decimal(10) ** -field.decimal_places
        return lambda value: Decimal(value).quantize(step)
    return None
