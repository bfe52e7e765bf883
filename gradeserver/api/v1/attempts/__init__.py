"""Calls about one student's work."""
