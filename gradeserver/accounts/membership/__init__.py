"""Joining a course, and handing over courses on leaving."""
