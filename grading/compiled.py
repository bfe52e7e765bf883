"""A queryset whose SQL is written once. On the busiest paths, writing it costs five times as much as running it."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models

Row = TypeVar("Row")


class Slot(models.Expression):
    """Stands in a filter for a text or an integer that is given each time the query runs."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=models.Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def fetch_prepared(sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Run it as a statement that PostgreSQL plans once for each connection. SQLite keeps every plan by itself.

    Django's setting for this covers all queries, and breaks those that group by an expression or are very long.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            return list(cursor.execute(sql, values).fetchall())
        cursor.cursor = psycopg.Cursor(connection.connection)
        connection.connection.prepare_threshold = 0
        try:
            return list(cursor.execute(sql, values).fetchall())
        finally:
            connection.connection.prepare_threshold = None


class Compiled(Generic[Row]):
    """Django still runs the query and builds its rows, whether models or `values_list`."""

    def __init__(self, build: Callable[[], "models.QuerySet[Any, Row]"]) -> None:
        self._build = build

    @cached_property
    def _written(self) -> "tuple[models.QuerySet[Any, Row], Any, str, Any]":
        rows = self._build()
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda columns: converters
        return rows, compiler, sql, parameters

    def all(self, **slots: int | str) -> list[Row]:
        if any(
            isinstance(value, int) and abs(value) > models.BigIntegerField.MAX_BIGINT
            for value in slots.values()
        ):
            return []  # no row has such an id, and SQLite would raise
        written, compiler, sql, parameters = self._written
        values = [slots[each.name] if isinstance(each, Slot) else each for each in parameters]
        # Copies, since threads share this object and each has its own connection.
        compiler = copy(compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.execute_sql = lambda *arguments, **options: [fetch_prepared(sql, values)]
        rows = written.all()
        vars(rows.query)["get_compiler"] = lambda *arguments, **options: compiler
        return list(rows)

    def first(self, **slots: int | str) -> Row | None:
        """For a query that matches one row at most, or is sliced to one."""
        return next(iter(self.all(**slots)), None)
