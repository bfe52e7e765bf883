"""The production web server."""

import os
import resource
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import CommandError
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from .arrivals import MOST_WAITING

OPEN_FILES = 10_240
MOST_DEFAULT_WORKERS = 8  # each holds several database connections


def default_workers() -> int:
    return min(os.cpu_count() or 1, MOST_DEFAULT_WORKERS)


def require_free(host: str, port: int) -> None:
    """Granian would quietly share a port with another server, and each would get half of the requests."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Can't listen on {host} port {port}: {error}. Choose another with --port."
        ) from error


@contextmanager
def _hearing_signals() -> Iterator[None]:
    """Wake the main thread each second. In Granian's one long wait, it misses a signal that reaches another thread."""
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@_hearing_signals()
def run(
    host: str,
    port: int,
    workers: int,
    target: str = "gradeserver.wsgi:application",
    threads: int = MOST_WAITING,
) -> None:
    # Each waiting student holds a socket, and the usual limit of 1,024 files would leave none for the database.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, OPEN_FILES)), hard))
    Granian(
        target,
        address="127.0.0.1" if host == "localhost" else host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=threads,
        blocking_threads_idle_timeout=600,
        # A class that arrives at once waits its turn: by default, a request is refused after one second.
        backlog=4096,
        backpressure=4096,
        backpressure_timeout=10_000,
        websockets=False,
        respawn_failed_workers=True,
        respawn_interval=0.5,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    ).serve()
