"""Declare background work, and say that some is waiting. `gradeserver.background` decides where it runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Literal, get_args

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal
from django.utils.module_loading import autodiscover_modules

Queue = Literal["live", "bulk", "outgoing"]
QUEUES: tuple[Queue, ...] = get_args(Queue)
SWEEP_SECONDS = 1.0

Task = Callable[[], bool]

work_committed = Signal()  # its sender is the task's name
_queues: dict[str, Queue] = {}
_tasks: dict[str, Task] = {}


def background_task(queue: Queue) -> Callable[[Task], Task]:
    """A task takes no arguments: it does one slice of what the database says is waiting.

    It returns whether more may be waiting, and if so it is queued again. The sweep queues every task each second,
    so a run that finds nothing must cost no more than an indexed read. With Redis, it is a Celery task.
    """

    def declare(function: Task) -> Task:
        name = f"{function.__module__}.{function.__name__}"
        _queues[name], _tasks[name] = queue, function
        if not settings.REDIS_URL:
            return function
        from celery import shared_task  # late, as an embedded site would hold it in every process for nothing

        return shared_task(name=name)(function)

    return declare


def wake_after_commit(task_name: str) -> None:
    """Have a task run once the transaction commits, and not at the next sweep. It never waits for the broker."""
    if task_name not in task_queues():
        raise LookupError(f"There is no background task named {task_name}.")
    transaction.on_commit(partial(work_committed.send, task_name))


@cache
def task_queues() -> dict[str, Queue]:
    """Each task's name, with its queue."""
    autodiscover_modules("tasks")
    return dict(sorted(_queues.items()))


def background_tasks() -> dict[str, Task]:
    return {name: _tasks[name] for name in task_queues()}
