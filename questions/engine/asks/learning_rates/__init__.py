"""Asks about the learning rate."""
