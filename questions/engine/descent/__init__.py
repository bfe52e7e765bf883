"""Optimizers, the one loop that runs them over a batch, and what a run does in the end."""
