from gradeserver.core.queues import background_task

from .versions.figures import draw_next
from .versions.preparing import prepare_next


@background_task("bulk")
def prepare_versions() -> bool:
    return prepare_next()


@background_task("bulk")
def draw_figures() -> bool:
    return draw_next()
