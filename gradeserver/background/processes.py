"""Start a process for each lane, and start it again if it dies."""

import gc
import multiprocessing
import os
import signal
import socket
import threading
import time
from typing import NoReturn

import django
from django.conf import settings
from django.db import connection

from . import lanes
from .waking import port_variable

RESTART_SECONDS = 0.5
BULK_NICENESS = 10


def start_lanes() -> None:
    for lane in lanes.LANES:
        inbox = None
        if not settings.REDIS_URL:
            inbox = socket.socket(type=socket.SOCK_DGRAM)
            inbox.bind(("127.0.0.1", 0))
            os.environ[port_variable(lane)] = str(inbox.getsockname()[1])
        threading.Thread(target=_keep_running, args=[lane, inbox], daemon=True).start()


def end_with_parent() -> None:
    """Even a parent that is killed outright leaves nothing behind to hold its port."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()


def collect_garbage_less() -> None:
    """Call it once everything is imported. Solved pools are many small objects, which each collection walks."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def _keep_running(lane: str, inbox: socket.socket | None) -> None:
    while threading.main_thread().is_alive():
        process = multiprocessing.get_context("spawn").Process(
            target=_run_lane, args=[lane, inbox], daemon=True
        )
        process.start()
        process.join()
        time.sleep(RESTART_SECONDS)


def _run_lane(lane: str, inbox: socket.socket | None) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends this
    end_with_parent()
    django.setup()
    from gradeserver.celery import app, background_tasks

    tasks = [task for task in background_tasks() if task.lane == lane]
    collect_garbage_less()
    # On a busy machine a regrade gives way. Not on SQLite, where students would wait for the lock that it holds.
    if lane == "bulk" and connection.vendor == "postgresql":
        os.nice(BULK_NICENESS)
    if inbox is not None:
        threading.Thread(target=lanes.listen_forever, args=[inbox], daemon=True).start()
        lanes.sweep_forever(tasks)
    threading.Thread(target=lanes.sweep_forever, args=[tasks], daemon=True).start()
    name = f"{lane}-{os.getpid()}@{socket.gethostname()}"
    app.worker_main(
        ["--quiet", "worker", "--pool=solo", f"--queues={lane}", f"--hostname={name}"]
        + [f"--without-{chatter}" for chatter in ("gossip", "mingle", "heartbeat")]
    )
    os._exit(1)
