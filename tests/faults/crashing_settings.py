"""The real settings, with an engine that one answer makes raise and another makes kill its process."""

import os
import signal

from gradeserver.settings import *  # noqa: F403
from questions.engine import Variant

RAISES, KILLS = "-111", "-222"
mark = Variant.results


def crashing_mark(self, answers):
    if answers["p"] == RAISES:
        raise RuntimeError("a sample fault")
    if answers["p"] == KILLS:
        os.kill(os.getpid(), signal.SIGKILL)
    return mark(self, answers)


Variant.results = crashing_mark
