"""Queue slices in Redis. One waiting message for each task is enough, so none pile up while workers are down."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Task, current_app
from celery.beat import ScheduleEntry, Scheduler
from django.db import close_old_connections

from gradeserver.core.workers.queues import SWEEP_SECONDS, task_queues

MOST_READ = 100  # of a queue's messages

logger = logging.getLogger(__name__)
_failing = False


class SliceTask(Task):  # type: ignore[type-arg]
    """What a Celery worker does around each slice."""

    def before_start(self, *call: Any) -> None:
        close_old_connections()

    def on_success(self, more_is_waiting: Any, *call: Any) -> None:
        if more_is_waiting:
            queue_slice(self.name)


class SweepScheduler(Scheduler):
    """Beat's schedule: every task, each second. It keeps no file, and any number of beats may run at once."""

    def setup_schedule(self) -> None:
        entries: Any = {name: {"task": name, "schedule": SWEEP_SECONDS} for name in task_queues()}
        self.merge_inplace(entries)

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        queue_slice(str(entry.task))


def route(task_name: str, *call: Any, **options: Any) -> dict[str, str] | None:
    return {"queue": task_queues()[task_name]} if task_name in task_queues() else None


def queue_slice(task_name: str) -> None:
    """Unless one is waiting already. If Redis is down nothing is lost, since the sweep will find the work."""
    global _failing
    try:
        with _redis() as redis:
            waiting = redis.lrange(task_queues()[task_name], 0, MOST_READ)
        if all(json.loads(each)["headers"]["task"] != task_name for each in waiting):
            current_app.tasks[task_name].delay()
    except Exception as error:  # whatever it is, beat and the waking thread must go on
        if not _failing:
            logger.warning("Tasks can't be queued in Redis: %r", error)
        _failing = True
    else:
        _failing = False


def is_up() -> bool:
    """It tries a write, since a Redis that is full or read-only still answers a ping."""
    try:
        with _redis() as redis:
            redis.set("gradeserver:up", 1, ex=10)
    except Exception:
        return False
    return True


@contextmanager
def _redis() -> Iterator[Any]:
    """The client of Celery's own connection, so an embedded site never imports one."""
    app: Any = current_app
    with app.pool.acquire(block=True) as connection:
        yield connection.default_channel.client
