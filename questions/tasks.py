from gradeserver.core.workers.queues import background_task

from .versions.variants.preparing import prepare_next


@background_task("bulk")
def prepare_versions() -> bool:
    return prepare_next()
