"""Calls about banks and their questions."""
