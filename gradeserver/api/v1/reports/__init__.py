"""Calls that say how a class or a student did."""
