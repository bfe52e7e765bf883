"""Get the database ready. Any number of processes may do this at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils.crypto import salted_hmac
from filelock import FileLock

from gradeserver.background.processes import run_apart
from gradeserver.operations.backups.serving_lock import hold_while_serving
from gradeserver.operations.models import Site

STARTUP_LOCK = 0x6772616465


def prepare_site() -> None:
    """For a process that will serve: migrate, check the secret key, and install the shipped bank."""
    hold_while_serving()
    run_apart(_prepare_database)


def _prepare_database() -> None:
    from questions.exchange.importing import install_shipped_bank  # late, so that it ends with this process

    with _one_at_a_time():
        call_command("migrate", verbosity=0)
        _check_secret_key()
        install_shipped_bank()


def key_fingerprint() -> str:
    return salted_hmac("gradeserver.site", "", algorithm="sha256").hexdigest()


def _check_secret_key() -> None:
    site, _ = Site.objects.get_or_create(pk=1, defaults={"key_fingerprint": key_fingerprint()})
    if site.key_fingerprint != key_fingerprint():
        raise CommandError(
            "This process's secret key differs from the site's. Give every process the same "
            "GRADESERVER_SECRET_KEY, or the same GRADESERVER_HOME. To change the key on purpose, "
            "run `gradeserver adopt_key` with the new one."
        )


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.GRADESERVER_HOME / "startup.lock"):
            yield
        return
    import psycopg  # late, as SQLite needs none

    try:
        holder = psycopg.connect(**connection.get_connection_params())
    except psycopg.OperationalError as error:
        raise CommandError(f"DATABASE_URL: the database does not answer: {error}") from error
    # A transaction's lock, on a connection of its own: a pooler lends a session to others between transactions.
    with holder:
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [STARTUP_LOCK])
        yield
