"""A backup is one zip file that either database can write or read, so it also moves a site to PostgreSQL.

It holds the secret key, the list of applied migrations, and each table's rows as lines of JSON. Django's own
`dumpdata` would not do: it cuts times to milliseconds, and its files load only into the schema of today.
"""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from grading.chunking import chunks

MANIFEST = "backup.json"
SECRET_KEY = "secret-key"
ROWS_AT_ONCE = 2000

Migration = tuple[str, str]


def back_up(path: Path) -> int:
    """Write a backup of one moment, without stopping any writer. Returns the number of rows."""
    partial, rows = path.with_name(f"{path.name}.partial"), 0
    partial.touch(mode=0o600)
    with _snapshot(), zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        loader = MigrationExecutor(connection).loader
        applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
        if not applied:
            partial.unlink()
            raise CommandError("There is no site here to back up. Check GRADESERVER_HOME and DATABASE_URL.")
        archive.writestr(MANIFEST, json.dumps({"format": 1, "migrations": applied}))
        archive.writestr(SECRET_KEY, settings.SECRET_KEY)
        for model in _tables(applied):
            with archive.open(_file_of(model), "w", force_zip64=True) as file:
                for row in model._base_manager.order_by("pk").values().iterator(ROWS_AT_ONCE):
                    file.write(json.dumps(row, default=str).encode() + b"\n")
                    rows += 1
    with partial.open("rb") as written:
        os.fsync(written.fileno())  # before it takes the place of the last good one
    partial.replace(path)
    return rows


def restore(path: Path, replace: bool) -> None:
    """Load a backup under the schema that it was made with, then migrate it to today's."""
    try:
        archive = zipfile.ZipFile(path)
        applied = [(app, name) for app, name in json.loads(archive.read(MANIFEST))["migrations"]]
        key = archive.read(SECRET_KEY).decode()
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")
    except (OSError, KeyError, zipfile.BadZipFile) as error:
        raise CommandError(f"{path} can't be read as a gradeserver backup: {error}") from error
    if os.environ.get("GRADESERVER_SECRET_KEY") not in (None, "", key):
        raise CommandError(
            f"GRADESERVER_SECRET_KEY differs from the backup's. Set it to the zip's {SECRET_KEY}."
        )
    executor = MigrationExecutor(connection)
    if not executor.loader.graph.nodes.keys() >= set(applied):
        raise CommandError("This backup comes from a newer gradeserver. Upgrade this one first.")
    if _has_accounts() and not replace:
        raise CommandError("This database already holds a site. Stop it and add --replace to overwrite it.")

    _drop_tables()
    executor = MigrationExecutor(connection)
    executor.migrate(list(dict(applied).items()))  # sorted, so each app's last
    tables = _tables(applied)
    with archive, transaction.atomic(), connection.cursor() as cursor:
        for model in tables:
            with archive.open(_file_of(model)) as lines:
                _load(model, map(json.loads, lines))
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
        # Without statistics, it reads whole tables for one student's page.
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    settings.SECRET_KEY_FILE.touch(mode=0o600)
    settings.SECRET_KEY_FILE.write_text(key)
    call_command("migrate", verbosity=0)


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        cast(Any, connection).transaction_mode = "DEFERRED"  # a reader, which takes no write lock
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def _tables(applied: list[Migration]) -> list[type[models.Model]]:
    state = MigrationExecutor(connection).loader.project_state(cast(Any, applied))
    return [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _file_of(model: type[models.Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def _load(model: type[models.Model], rows: Iterator[dict[str, Any]]) -> None:
    """Plain inserts: saving would stamp each `auto_now_add` time anew."""
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    columns, places = ", ".join(quote(str(field.column)) for field in fields), ", ".join("%s" for _ in fields)
    with connection.cursor() as cursor:
        for batch in chunks(rows, ROWS_AT_ONCE):
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})",
                [
                    [field.get_db_prep_save(row[field.attname], connection) for field in fields]
                    for row in batch
                ],
            )


def _has_accounts() -> bool:
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


def _drop_tables() -> None:
    """Only our own: the database may hold someone else's too."""
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
