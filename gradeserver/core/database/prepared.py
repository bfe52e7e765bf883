"""Have PostgreSQL keep the plan of each plain query. Planning a join takes it six times as long as running it.

A prepared statement belongs to one session, and a pooler such as PgBouncer lends sessions out between transactions.
So behind one, nothing is prepared.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

PLAN_SECONDS = 5  # a plan for a small table reads all of it, and a class can fill that table in a moment


@dataclass(slots=True)
class _Session:
    planned_at: float
    calls: dict[str, str] = field(default_factory=dict)  # by the SQL that they stand for


_sessions: WeakKeyDictionary[BaseDatabaseWrapper, _Session] = WeakKeyDictionary()
_numbers = count()


def note_connection(connection: Any, **signal: Any) -> None:
    """A pooler has no one process to name when a client connects, so it makes up an id."""
    _sessions.pop(connection, None)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            if cursor.fetchone() == (connection.connection.info.backend_pid,):
                _sessions[connection] = _Session(time.monotonic())


def execute_select(cursor: CursorWrapper, sql: str, parameters: Sequence[int | str]) -> None:
    """Like `cursor.execute`, for a `SELECT` whose only `%` signs are its `%s`. The server keeps each `sql`."""
    session = _sessions.get(cursor.db)
    if session is None:
        cursor.execute(sql, parameters)
        return
    first = []
    if time.monotonic() > session.planned_at + PLAN_SECONDS:
        first.append("DISCARD PLANS")
        session.planned_at = time.monotonic()
    call = session.calls.get(sql)
    if call is None:
        name = f"select_{next(_numbers)}"  # new for each try, as one that fails may still have taken its name
        first.append(f"PREPARE {name} AS " + sql % tuple(f"${n + 1}" for n in range(len(parameters))))
        blanks = ", ".join(["%s"] * len(parameters))
        call = f"EXECUTE {name}({blanks})" if blanks else f"EXECUTE {name}"
    cursor.execute("; ".join([*first, call]), parameters)
    for _ in first:
        cursor.nextset()
    session.calls[sql] = call
