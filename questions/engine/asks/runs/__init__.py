"""Asks about a run of descent: its updates, how many it needs, and how it ends."""
