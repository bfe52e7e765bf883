"""Match a typed number or formula with the wrong methods that lead to it."""
