from .background import background_task
from .preparing import prepare_next


@background_task("bulk")
def prepare_versions() -> bool:
    return prepare_next()
