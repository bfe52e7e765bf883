"""Differentiate, factor and tidy a shaped formula."""
