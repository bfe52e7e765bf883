"""The teacher's pages. Each module registers its own; none holds grading logic."""

from . import assignments, class_work, people  # noqa: F401
