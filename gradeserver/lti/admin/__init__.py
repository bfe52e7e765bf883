from . import courses, registrations

__all__ = ["courses", "registrations"]
