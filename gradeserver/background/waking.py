"""Tell workers of committed work, from a thread, so that no request waits. The sweep makes up for a lost wake-up."""

import os
import socket
import threading
import time
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, NoReturn

from django.conf import settings

from gradeserver.core.workers.queues import Queue, task_queues, work_committed

# A wake-up is sent at once. Under load, all that follow within this time are sent as one, and graded as a batch.
COALESCE_SECONDS = 0.1


def start_waking(**signal: Any) -> None:
    """For web and worker processes. A command leaves its work to the sweep."""
    task_queues()  # imports the tasks now, so that no request waits for it
    work_committed.connect(_wake)


def open_inbox(queue: Queue) -> socket.socket:
    """Where an embedded site's queue is woken. Processes that start later find its port in their environment."""
    inbox = socket.socket(type=socket.SOCK_DGRAM)
    inbox.bind(("127.0.0.1", 0))
    os.environ[_port_variable(queue)] = str(inbox.getsockname()[1])
    return inbox


def _port_variable(queue: Queue) -> str:
    return f"_GRADESERVER_QUEUE_{queue.upper()}"


def _wake(sender: str, **signal: Any) -> None:
    _outbox().put(sender)


@cache
def _outbox() -> SimpleQueue[str]:
    outbox: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_send_forever, args=[outbox], name="wake-ups", daemon=True).start()
    return outbox


def _send_forever(outbox: SimpleQueue[str]) -> NoReturn:
    while True:
        task_names = {outbox.get()}
        while not outbox.empty():
            task_names.add(outbox.get())
        for name in task_names:
            _send(name)
        time.sleep(COALESCE_SECONDS)


def _send(task_name: str) -> None:
    if settings.REDIS_URL:
        from .broker import queue_slice  # late, as an embedded site needs no Celery

        queue_slice(task_name)
    elif port := os.environ.get(_port_variable(task_queues()[task_name])):
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.sendto(task_name.encode(), ("127.0.0.1", int(port)))
