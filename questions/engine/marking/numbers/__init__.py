"""Mark a numeric field."""
