"""SQLite has a waiting writer sleep for up to 100 ms and try again, so its lock lies idle while a class waits.

Here writing transactions first queue on a lock of the database's folder, and each begins as the last one ends.
"""

import fcntl
import os
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base, features


class DatabaseFeatures(features.DatabaseFeatures):
    minimum_database_version = (3, 35)  # for RETURNING


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = DatabaseFeatures
    transaction_mode: str | None
    _turn: int | None = None

    def _start_transaction_under_autocommit(self) -> None:
        try:
            if self.transaction_mode == "IMMEDIATE":
                self._turn = os.open(Path(self.settings_dict["NAME"]).parent, os.O_RDONLY)
                fcntl.flock(self._turn, fcntl.LOCK_EX)
            self._stock._start_transaction_under_autocommit()
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        self._stock._commit()  # if it fails, Django rolls back
        self._end_turn()

    def _rollback(self) -> None:
        self._stock._rollback()  # if it fails, Django closes the connection
        self._end_turn()

    def _close(self) -> None:
        try:
            self._stock._close()
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._turn is not None:
            os.close(self._turn)
            self._turn = None

    @property
    def _stock(self) -> Any:
        """Django's own methods, which its type stubs leave out."""
        return super()
