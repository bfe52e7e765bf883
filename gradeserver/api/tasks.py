from gradeserver.core.workers.queues import background_task

from .webhooks.queueing import queue_changes
from .webhooks.sending import send_due


@background_task("outgoing")
def send_webhooks() -> bool:
    more = queue_changes()
    return send_due() or more
