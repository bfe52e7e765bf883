from gradeserver.core.workers.queues import background_task

from . import scheduler
from .grades import passback
from .launches import handshake


@background_task("outgoing")
def call_lms() -> bool:
    return passback.follow_results() | scheduler.take_turn()


@background_task("bulk")
def prune_launches() -> bool:
    return handshake.prune()
