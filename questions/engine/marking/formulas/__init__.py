"""Mark a formula, or lines of working."""
