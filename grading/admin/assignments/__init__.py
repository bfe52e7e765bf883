"""Building, publishing and printing assignments."""

from . import admin  # noqa: F401
