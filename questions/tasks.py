from celery import shared_task

from .preparing import prepare_next


@shared_task(lane="bulk")
def prepare_versions() -> bool:
    return prepare_next()
