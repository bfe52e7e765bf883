"""Background work. A task takes no arguments: it does a little of what the database says is waiting.

It returns whether more may be waiting. The sweep runs every task anyway, so `delay()` only saves time.
"""

from celery import shared_task

from . import queue, regrade_walk


@shared_task(lane="live")
def grade_submissions() -> bool:
    return queue.grade_new()


@shared_task(lane="live")
def grade_abandoned() -> bool:
    return queue.grade_abandoned()


@shared_task(lane="live")
def hand_in_timed_out() -> bool:
    from . import attempts  # it wakes the grader, so it imports this module

    return attempts.hand_in_timed_out()


@shared_task(lane="bulk")
def walk_regrades() -> bool:
    return regrade_walk.walk_next()


@shared_task(lane="bulk")
def write_exports() -> bool:
    from .reports import exports  # it wakes this task, so it imports this module

    return exports.write_next()
