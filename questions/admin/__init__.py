"""The teacher's pages for questions and banks."""

from . import banks, questions  # noqa: F401
