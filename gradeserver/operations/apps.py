import sqlite3
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created

from gradeserver.core.database.prepared import note_connection


class OperationsConfig(AppConfig):
    name = "gradeserver.operations"

    def ready(self) -> None:
        connection_created.connect(_use_sqlites_own_limit)
        connection_created.connect(note_connection)
        if settings.REDIS_URL:
            from celery.signals import worker_init

            from gradeserver.celery import app

            from .backups.serving_lock import hold_while_serving

            app.set_default()  # `shared_task` looks here from every thread
            worker_init.connect(hold_while_serving)


def _use_sqlites_own_limit(connection: Any, **signal: Any) -> None:
    """Django 5.2 assumes 999 values in a statement, and would split every bulk insert into dozens."""
    if connection.vendor == "sqlite":
        connection.features.max_query_params = connection.connection.getlimit(
            sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER
        )
