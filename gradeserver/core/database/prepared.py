"""Have PostgreSQL plan each short query once. Planning a join takes it six times as long as running it.

A prepared statement belongs to one session, and a pooler such as PgBouncer lends sessions out between transactions.
So behind one, nothing is prepared.
"""

from collections.abc import Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

MOST_PARAMETERS = 8  # each length of an `IN` list makes another statement, which the server keeps

_calls: WeakKeyDictionary[BaseDatabaseWrapper, dict[str, str]] = WeakKeyDictionary()  # by their SQL
_numbers = count()


def note_connection(connection: Any, **signal: Any) -> None:
    """A pooler has no one process to name when a client connects, so it makes up an id."""
    _calls.pop(connection, None)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            if cursor.fetchone() == (connection.connection.info.backend_pid,):
                _calls[connection] = {}


def execute_select(cursor: CursorWrapper, sql: str, parameters: Sequence[int | str]) -> None:
    """Like `cursor.execute`, for a `SELECT` whose only `%` signs are its `%s`."""
    calls = _calls.get(cursor.db)
    if calls is None or not 0 < len(parameters) <= MOST_PARAMETERS:
        cursor.execute(sql, parameters)
    elif sql in calls:
        cursor.execute(calls[sql], parameters)
    else:
        name = f"select_{next(_numbers)}"  # new for each try, as one that fails may still have taken its name
        numbered = sql % tuple(f"${place + 1}" for place in range(len(parameters)))
        call = f"EXECUTE {name}({', '.join(['%s'] * len(parameters))})"
        cursor.execute(f"PREPARE {name} AS {numbered}; {call}", parameters)
        cursor.nextset()
        calls[sql] = call
