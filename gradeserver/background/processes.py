"""Start the processes that do background work, and start each again if it dies.

Each queue has its own, so that no regrade or slow LMS holds up live grading. They are forked once everything is
imported, so they share most of their memory.
"""

import gc
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing.process import BaseProcess

from django.db import connection

from gradeserver.core.workers.queues import QUEUES, Queue, background_tasks

from . import brokerless, waking

RESTART_SECONDS = 0.5
BULK_NICENESS = 10
# A second grader halves a backlog, and takes the next answer while the first is marking a slow one.
PROCESSES: dict[Queue, int] = {"live": 2, "bulk": 1, "outgoing": 1}

Job = Callable[[], object]

_forking = threading.Lock()


def start_embedded() -> None:
    """Loops for each queue, which share its inbox."""
    loops = {queue: partial(_run_embedded, queue, waking.open_inbox(queue)) for queue in QUEUES}
    keep_running([loops[queue] for queue in QUEUES for _ in range(PROCESSES[queue])])


def run_apart(job: Job) -> None:
    """Run it in a process that then ends, so that none which stays holds the memory that it took."""
    connection.close()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), end_with_parent) as apart:
        apart.submit(job).result()


def end_with_parent() -> None:
    """Even a parent that is killed outright leaves nothing behind to hold its port."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()


def collect_garbage_less() -> None:
    """Call it once everything is imported. Solved pools are many small objects, which each collection walks."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def keep_running(jobs: list[Job]) -> None:
    background_tasks()  # imports them
    connection.close()
    collect_garbage_less()
    processes = [_fork(job) for job in jobs]
    for job, process in zip(jobs, processes, strict=True):
        threading.Thread(target=_restart, args=[job, process], daemon=True).start()


def _restart(job: Job, process: BaseProcess) -> None:
    while True:
        process.join()
        time.sleep(RESTART_SECONDS)
        if not threading.main_thread().is_alive():
            return
        process = _fork(job)


def _fork(job: Job) -> BaseProcess:
    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends this
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        end_with_parent()
        job()

    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    with _forking:  # two children forked at once would each keep the other from seeing the parent end
        process.start()
    return process


def _run_embedded(queue: Queue, inbox: socket.socket) -> None:
    give_way(queue)
    waking.start_waking()
    if queue == "bulk":  # only ending gives back the memory that a large job took. It is then started again
        brokerless.run_until_backlog_clears(queue, inbox)
    else:
        brokerless.run_queue(queue, inbox)


def give_way(queue: Queue) -> None:
    """On a busy machine a regrade gives way. Not on SQLite, where students would wait for the lock that it holds."""
    if queue == "bulk" and connection.vendor == "postgresql":
        os.nice(BULK_NICENESS)
