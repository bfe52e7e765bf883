from gradeserver.core.workers.queues import background_task

from .grades import queueing
from .launches import pruning
from .models import Registration


@background_task("outgoing")
def call_lms() -> bool:
    if not Registration.objects.exists():
        return False
    from . import scheduler  # late, as only this queue needs its libraries, and only with an LMS

    return queueing.follow_results() | scheduler.take_turn()


@background_task("bulk")
def prune_launches() -> bool:
    return pruning.prune()
