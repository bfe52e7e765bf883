"""Keep a restore and a running site apart.

Whatever serves the database shares one lock, and a restore needs it alone. The operating system or PostgreSQL
drops it when its holder dies, so a site that was killed leaves nothing to clear up.
"""

from __future__ import annotations

import fcntl
import os
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NoReturn

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction

if TYPE_CHECKING:  # it is imported late, as SQLite needs none
    import psycopg

LOCK_NUMBER = 0x7365727665
HOLDER = "GRADESERVER_LOCK_HOLDER"
RECONNECT_SECONDS = 0.2
STILL_SERVED = (
    "Another process is using this database, so nothing was restored. "
    "Stop every `serve` and worker, or let another backup or restore finish, and try again."
)
# A transaction's lock, since a pooler lends a session to someone else between transactions. The transaction reads
# no table, so it holds up no vacuum. The keepalives free the lock a minute after its holder's machine vanishes.
SHARE = f"""
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 10; SET LOCAL tcp_keepalives_count = 3;
    SELECT pg_advisory_xact_lock_shared({LOCK_NUMBER})
"""


def hold_while_serving(**signal: Any) -> None:
    """Share the lock until this process ends, after waiting for any restore. Its children need no share."""
    if os.environ.get(HOLDER) in (str(os.getpid()), str(os.getppid())):
        return
    os.environ[HOLDER] = str(os.getpid())
    if connection.vendor == "sqlite":
        fcntl.flock(_open_lock_file(), fcntl.LOCK_SH)
        return
    parameters = connection.get_connection_params()
    threading.Thread(target=_keep_share, args=[parameters, _share(parameters)], daemon=True).start()


@contextmanager
def nothing_serving() -> Iterator[None]:
    """Hold the lock alone, or refuse. On PostgreSQL the block is one transaction."""
    if connection.vendor == "sqlite":
        with open(_open_lock_file()) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise CommandError(STILL_SERVED) from None
            yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [LOCK_NUMBER])
        if not cursor.fetchone()[0]:
            raise CommandError(STILL_SERVED)
        yield


def _open_lock_file() -> int:
    return os.open(settings.GRADESERVER_HOME / "serving.lock", os.O_RDONLY | os.O_CREAT, 0o644)


def _share(parameters: dict[str, Any]) -> psycopg.Connection | None:
    """The connection that holds a share, or None while PostgreSQL is down."""
    import psycopg

    with suppress(psycopg.OperationalError):
        holder = psycopg.connect(**parameters)
        holder.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        holder.execute(SHARE)
        return holder
    return None


def _keep_share(parameters: dict[str, Any], holder: psycopg.Connection | None) -> NoReturn:
    """The site outlives a restart of PostgreSQL, so its share must too."""
    import psycopg

    while True:
        if holder:
            with suppress(psycopg.Error):
                while True:
                    select.select([holder], [], [])  # an idle connection hears little but its own end
                    holder.execute("SELECT 1")
            holder.close()
        time.sleep(RECONNECT_SECONDS)
        holder = _share(parameters)
