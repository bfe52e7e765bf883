"""Run one queue's tasks in a plain loop: on an embedded site, and in `gradeserver worker` while Redis is down."""

import logging
import math
import select
import socket
import time
from contextlib import suppress

from django.db import close_old_connections

from gradeserver.core.workers.queues import SWEEP_SECONDS, Queue, background_tasks, task_queues

BACKLOG_SECONDS = 2  # between looks at whether there is one

logger = logging.getLogger(__name__)


def run_queue(queue: Queue, inbox: socket.socket | None, seconds: float = math.inf) -> bool:
    """Run every task each second. Between times, run those that have more to do, or are named to the `inbox`.

    Returns whether any had more to do when the time was up.
    """
    tasks = [name for name, its_queue in task_queues().items() if its_queue == queue]
    wanted: set[str] = set()
    end, next_sweep = time.monotonic() + seconds, 0.0
    while time.monotonic() < end:
        wanted |= _listen(inbox, 0 if wanted else max(next_sweep - time.monotonic(), 0))
        if time.monotonic() >= next_sweep:
            wanted, next_sweep = set(tasks), time.monotonic() + SWEEP_SECONDS
        wanted = {name for name in tasks if name in wanted and _run_slice(name)}
    return bool(wanted)


def run_until_backlog_clears(queue: Queue, inbox: socket.socket | None) -> None:
    """Return once the queue has had a backlog, and has none."""
    while not run_queue(queue, inbox, BACKLOG_SECONDS):
        pass
    while run_queue(queue, inbox, BACKLOG_SECONDS):
        pass


def _listen(inbox: socket.socket | None, seconds: float) -> set[str]:
    names = set()
    while ready := select.select([inbox] if inbox else [], [], [], seconds)[0]:
        with suppress(BlockingIOError):  # another process of this queue took it
            names.add(ready[0].recv(200, socket.MSG_DONTWAIT).decode(errors="replace"))
        seconds = 0
    return names


def _run_slice(task_name: str) -> bool:
    close_old_connections()
    try:
        return bool(background_tasks()[task_name]())
    except Exception:
        logger.exception("%s failed; the sweep will run it again", task_name)
        return False
