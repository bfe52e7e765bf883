"""From tokens to an expression, by recursive descent."""
