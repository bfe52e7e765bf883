"""Every write first queues on a lock of the database's folder, and begins as the last one ends.

Left alone, SQLite has a waiting writer sleep for up to 100 ms and try again, so its lock lies idle while a class
waits. Before 3.51.3 it can also corrupt the file if one connection commits while another checkpoints (its "WAL-reset
bug"). A checkpoint runs as the last step of a commit, so holding our lock until then rules that out.
"""

import fcntl
import os
import re
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base, features

from gradeserver.core.database.searching import plain

COMMITS_NOTHING = re.compile(r"[\s(]*(SELECT|BEGIN|PRAGMA|EXPLAIN)\b", re.IGNORECASE)


class DatabaseFeatures(features.DatabaseFeatures):
    minimum_database_version = (3, 35)  # for RETURNING


class WriteLock:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: int | None = None

    def take(self) -> None:
        if self._file is None:
            self._file = os.open(self._folder, os.O_RDONLY)
            fcntl.flock(self._file, fcntl.LOCK_EX)

    def release(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None


class Cursor(base.SQLiteCursorWrapper):
    """Takes the lock for a write outside any transaction, which commits by itself."""

    lock: WriteLock

    def execute(self, query: str, params: Any = None) -> Any:
        return self._run(super().execute, query, params)

    def executemany(self, query: str, param_list: Any) -> Any:
        return self._run(super().executemany, query, param_list)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self.lock.release()

    def _run(self, run: Any, query: str, params: Any) -> Any:
        if self.connection.in_transaction or COMMITS_NOTHING.match(query):
            return run(query, params)
        try:
            self.lock.take()
            run(query, params)
        except BaseException:
            self.lock.release()
            raise
        if self.description is None:  # with RETURNING, it commits only once its rows have been read
            self.lock.release()
        return self


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = DatabaseFeatures
    transaction_mode: str | None
    _lock: WriteLock

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self._folder = Path(self.settings_dict["NAME"]).parent
        self._lock = WriteLock(self._folder)
        connection = super().get_new_connection(conn_params)
        connection.create_function("plain", 1, plain, deterministic=True)
        return connection

    def create_cursor(self, name: str | None = None) -> Cursor:
        cursor: Cursor = self.connection.cursor(factory=Cursor)
        cursor.lock = WriteLock(self._folder)
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        try:
            if self.transaction_mode == "IMMEDIATE":
                self._lock.take()
            self._stock._start_transaction_under_autocommit()
        except BaseException:
            self._lock.release()
            raise

    def _commit(self) -> None:
        self._stock._commit()  # if it fails, Django rolls back
        self._lock.release()

    def _rollback(self) -> None:
        self._stock._rollback()  # if it fails, Django closes the connection
        self._lock.release()

    def _close(self) -> None:
        try:
            self._stock._close()
        finally:
            self._lock.release()

    @property
    def _stock(self) -> Any:
        """Django's own methods, which its type stubs leave out."""
        return super()
