"""Django's settings, by subject. Operators change them through the environment: see docs/deployment.md."""

from .accounts import *  # noqa: F403
from .api import *  # noqa: F403
from .security import *  # noqa: F403
from .site import *  # noqa: F403
from .storage import *  # noqa: F403
