"""Put a backup in the place of whatever the database holds: all of it, or nothing."""

import ast
import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from gradeserver.core.chunking import chunks
from grading.scoring.feed.following import restart_feed

from .serving_lock import STILL_SERVED, nothing_serving
from .writing import (
    FORMAT,
    MANIFEST,
    ROWS_AT_ONCE,
    SECRET_KEY,
    Migration,
    applied_migrations,
    file_of,
    tables_after,
)


@dataclass(frozen=True, slots=True)
class Backup:
    archive: zipfile.ZipFile
    format: int
    applied: list[Migration]
    key: str


def restore(path: Path, replace: bool) -> None:
    """Load a backup under the schema that it was made with, then migrate it to today's."""
    backup = _open(path)
    new_key = settings.SECRET_KEY_FILE.with_suffix(f".{os.getpid()}")
    try:
        with backup.archive, nothing_serving():
            if not replace and _has_accounts():
                raise CommandError("This database already holds a site. Add --replace to overwrite it.")
            new_key.touch(mode=0o600)
            new_key.write_text(backup.key)
            with _file_aside() if connection.vendor == "sqlite" else nullcontext():
                _drop_tables()
                _migrate(backup.applied)
                _load(backup)
                _migrate(MigrationLoader(None).graph.leaf_nodes())
                call_command("migrate", verbosity=0)  # for what Django's own apps do afterwards
                restart_feed()
    except Exception as error:
        new_key.unlink(missing_ok=True)
        if isinstance(error, CommandError):
            raise
        cause = f"{type(error).__name__}: {error}"
        raise CommandError(f"{path} can't be restored, so nothing was changed. {cause}") from error
    new_key.replace(settings.SECRET_KEY_FILE)


def _open(path: Path) -> Backup:
    try:
        archive = zipfile.ZipFile(path)
        manifest = json.loads(archive.read(MANIFEST))
        applied = [(app, name) for app, name in manifest["migrations"]]
        backup = Backup(archive, int(manifest["format"]), applied, archive.read(SECRET_KEY).decode())
    except (OSError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise CommandError(f"{path} can't be read as a gradeserver backup: {error}") from error
    if os.environ.get("GRADESERVER_SECRET_KEY") not in (None, "", backup.key):
        raise CommandError(
            f"GRADESERVER_SECRET_KEY differs from the backup's. Set it to the zip's {SECRET_KEY}."
        )
    if backup.format > FORMAT or not MigrationLoader(None).graph.nodes.keys() >= set(applied):
        raise CommandError("This backup comes from a newer gradeserver. Upgrade this one first.")
    return backup


def _has_accounts() -> bool:
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


@contextmanager
def _file_aside() -> Iterator[None]:
    """Work on a new SQLite file, which takes the old one's place if all goes well.

    One transaction would not do, since Django can't change SQLite's tables inside one.
    """
    name = connection.settings_dict["NAME"]
    old = Path(name).resolve()
    new = old.with_suffix(".restoring")
    connection.close()
    _remove(new, "", "-wal", "-shm")  # left by a restore that was killed
    connection.settings_dict["NAME"] = str(new)
    try:
        yield
        connection.close()
        _fold_in_log(new)
        if old.exists():
            shutil.copymode(old, new)
            with suppress(PermissionError):
                os.chown(new, old.stat().st_uid, old.stat().st_gid)
            with suppress(sqlite3.DatabaseError):  # damage may be the reason for restoring
                _fold_in_log(old)
        _remove(old, "-wal", "-shm")
        new.replace(old)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name
        _remove(new, "", "-wal", "-shm")


def _fold_in_log(database: Path) -> None:
    """Make the file whole without its write-ahead log. SQLite refuses while anything else has it open."""
    with closing(sqlite3.connect(database)) as file:
        try:
            file.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CommandError(STILL_SERVED) from error
            raise


def _remove(database: Path, *endings: str) -> None:
    for ending in endings:
        Path(f"{database}{ending}").unlink(missing_ok=True)


def _drop_tables() -> None:
    """Only our own: the database may hold someone else's too."""
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    ours |= {model._meta.db_table for model in tables_after(applied_migrations())}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _migrate(targets: list[Migration]) -> None:
    def settle(action: str, *details: Any) -> None:
        """PostgreSQL alters no table whose foreign keys still wait to be checked."""
        if action == "apply_start" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    plan = {step: None for target in targets for step in executor.loader.graph.forwards_plan(target)}
    waiting = [step for step in plan if step not in executor.loader.applied_migrations]
    executor.migrate(targets, [(executor.loader.graph.nodes[step], False) for step in waiting])


@transaction.atomic
def _load(backup: Backup) -> None:
    """Plain inserts: saving would stamp each `auto_now_add` time anew."""
    tables, quote = tables_after(backup.applied), connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in tables:
            table, fields = quote(model._meta.db_table), model._meta.concrete_fields
            columns = ", ".join(quote(str(field.column)) for field in fields)
            cursor.execute(f"DELETE FROM {table}")  # a migration may have made rows
            with backup.archive.open(file_of(model)) as lines:
                for batch in chunks(map(json.loads, lines), ROWS_AT_ONCE):
                    cursor.executemany(
                        f"INSERT INTO {table} ({columns}) VALUES ({', '.join('%s' for _ in fields)})",
                        [[_stored(backup, field, row[field.attname]) for field in fields] for row in batch],
                    )
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
        # Without statistics, it reads whole tables for one student's page.
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")


def _stored(backup: Backup, field: "models.Field[Any, Any]", value: Any) -> Any:
    if backup.format == 1 and isinstance(field, models.BinaryField) and value is not None:
        value = ast.literal_eval(value)  # that format wrote bytes as Python shows them: b'...'
    return field.get_db_prep_save(None if value is None else field.to_python(value), connection)
