"""Tell a lane that there is work. A wake-up that is lost costs only time, since the sweep finds the work."""

from __future__ import annotations

import logging
import os
import socket
import threading
import time
from functools import cache
from queue import SimpleQueue
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from gradeserver.celery import BackgroundTask

# A lone wake-up leaves at once. Under load, all that arrive in this long leave as one, and are graded as a batch.
COALESCE_SECONDS = 0.1

logger = logging.getLogger(__name__)


def port_variable(lane: str) -> str:
    """Where `serve` tells its own processes the loopback port on which a lane listens."""
    return f"_GRADESERVER_LANE_{lane.upper()}"


def wake(task: BackgroundTask) -> None:
    if settings.REDIS_URL or port_variable(task.lane) in os.environ:
        _outbox().put(task)


@cache
def _outbox() -> SimpleQueue[BackgroundTask]:
    outbox: SimpleQueue[BackgroundTask] = SimpleQueue()
    threading.Thread(target=_send_forever, args=[outbox], name="wake-ups", daemon=True).start()
    return outbox


def _send_forever(outbox: SimpleQueue[BackgroundTask]) -> None:
    failing = False
    while True:
        tasks = {outbox.get()}
        while not outbox.empty():
            tasks.add(outbox.get())
        try:
            for task in tasks:
                _send(task)
            failing = False
        except Exception as error:
            if not failing:
                logger.warning("Workers can't be woken, so they will find their work by sweeping: %r", error)
            failing = True
        time.sleep(COALESCE_SECONDS)


def _send(task: BackgroundTask) -> None:
    if settings.REDIS_URL:
        task.apply_async(queue=task.lane)
    else:
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.sendto(task.name.encode(), ("127.0.0.1", int(os.environ[port_variable(task.lane)])))
