"""Asks about the loss itself: its derivatives, its minimum and its stationary points."""
