"""Have PostgreSQL keep the plan of each plain query. Planning a join takes it six times as long as running it.

A prepared statement belongs to one session, and a pooler such as PgBouncer lends sessions out between transactions.
So behind one, nothing is prepared.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

PLAN_SECONDS = 5  # a plan for a small table reads all of it, and a class can fill that table in a moment

Query = tuple[str, Sequence[int | str]]  # a `SELECT` whose only `%` signs are its `%s`, and their values


class _Call(NamedTuple):
    prepare: str
    execute: str


@dataclass(slots=True)
class _Session:
    planned_at: float
    calls: dict[str, _Call] = field(default_factory=dict)  # by the SQL that they stand for


_sessions: WeakKeyDictionary[BaseDatabaseWrapper, _Session] = WeakKeyDictionary()
_numbers = count()


def note_connection(connection: Any, **signal: Any) -> None:
    """A pooler has no one process to name when a client connects, so it makes up an id."""
    _sessions.pop(connection, None)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_backend_pid()")
            if cursor.fetchone() == (connection.connection.info.backend_pid,):
                # Or a query that takes a list is planned at every call, and may read a whole table for 30 ids.
                cursor.execute("SET plan_cache_mode = force_generic_plan")
                _sessions[connection] = _Session(time.monotonic())


def execute_selects(cursor: CursorWrapper, queries: Sequence[Query]) -> None:
    """Run these in order, in one trip to the server, and leave the cursor at the last one's rows."""
    statements, calls = [sql for sql, _ in queries], {}
    if session := _sessions.get(cursor.db):
        calls = {sql: session.calls.get(sql) or _new_call(sql) for sql in statements}
        first = [call.prepare for sql, call in calls.items() if sql not in session.calls]
        if time.monotonic() > session.planned_at + PLAN_SECONDS:
            first.append("DISCARD PLANS")
            session.planned_at = time.monotonic()
        statements = [*first, *(calls[sql].execute for sql in statements)]
    cursor.execute("; ".join(statements), [each for _, parameters in queries for each in parameters])
    for _ in statements[1:]:
        cursor.nextset()
    if session:
        session.calls |= calls


def _new_call(sql: str) -> _Call:
    name = f"select_{next(_numbers)}"  # new for each try, as one that fails may still have taken its name
    places = tuple(f"${n + 1}" for n in range(sql.count("%s")))
    blanks = f"({', '.join(['%s'] * len(places))})" if places else ""
    return _Call(f"PREPARE {name} AS {sql % places}", f"EXECUTE {name}{blanks}")
