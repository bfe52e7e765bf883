"""Calls about a course and who is in it."""
