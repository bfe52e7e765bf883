"""The Celery app, and the task class through which every layer reaches the queue."""

from functools import cache, partial
from typing import Any, cast

from celery import Celery, Task
from django.db import transaction

from .background import lanes, waking


class BackgroundTask(Task):  # type: ignore[type-arg]
    """A task that drains what the database says is waiting. It is declared with its `lane`."""

    lane: str

    def delay(self, *args: Any, **kwargs: Any) -> Any:
        """Wake a worker once the transaction commits. It never waits for the broker, and never fails."""
        transaction.on_commit(partial(waking.wake, self))

    def __call__(self) -> None:
        lanes.run_slice(self)


app = Celery("gradeserver", task_cls=BackgroundTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@cache
def background_tasks() -> list[BackgroundTask]:
    app.loader.import_default_modules()
    return [
        cast(BackgroundTask, task)
        for name, task in sorted(app.tasks.items())
        if not name.startswith("celery.")
    ]
