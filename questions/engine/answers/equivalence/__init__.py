"""Decide whether two formulas are equal, and at which points to compare them. Start at `comparison.py`."""
