"""Calls with which staff set an assignment, make exceptions to it, and regrade it."""
