"""Asks whose answer the author writes: a number, a formula, a choice or an explanation."""
