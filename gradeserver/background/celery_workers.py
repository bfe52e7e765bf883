"""The processes of `gradeserver worker`."""

import logging
import os
import time
from functools import partial
from typing import NoReturn

from gradeserver.celery import app
from gradeserver.core.workers.queues import QUEUES, SWEEP_SECONDS, Queue

from . import broker
from .brokerless import run_queue
from .processes import PROCESSES, give_way, keep_running

RECONNECT_SECONDS = 35  # Celery waits up to 32 seconds between tries to reach Redis

logger = logging.getLogger(__name__)


def start_celery(concurrency: int | None) -> None:
    """Beat, and for each queue a Celery worker and a loop that stands by in case Redis goes down."""
    workers = [partial(_run_worker, queue, concurrency or PROCESSES[queue]) for queue in QUEUES]
    loops = [partial(_stand_by, queue) for queue in QUEUES]
    keep_running([*workers, *loops, partial(app.start, ["--quiet", "beat"])])


def _run_worker(queue: Queue, concurrency: int) -> None:
    give_way(queue)
    options = [f"--queues={queue}", f"--concurrency={concurrency}", f"--hostname={queue}-{os.getpid()}@%h"]
    app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle"])


def _stand_by(queue: Queue) -> NoReturn:
    """Do nothing while Redis is up. Otherwise run the queue, until Celery has had time to reconnect."""
    is_down = False
    while True:
        was_down, is_down = is_down, not broker.is_up()
        if is_down and not was_down:
            logger.warning("Redis is down, so the %s queue runs without it.", queue)
        if is_down or was_down:
            run_queue(queue, None, RECONNECT_SECONDS)
        else:
            time.sleep(SWEEP_SECONDS)
