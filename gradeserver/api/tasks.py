from celery import shared_task

from .webhooks.queueing import queue_changes
from .webhooks.sending import send_due


@shared_task(lane="outgoing")
def send_webhooks() -> bool:
    more = queue_changes()
    return send_due() or more
