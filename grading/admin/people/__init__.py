"""Courses, and who is in them."""

from . import courses, members, sections  # noqa: F401
