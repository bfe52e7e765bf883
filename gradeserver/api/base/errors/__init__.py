"""How a call is refused: the error format, its codes, and unknown addresses."""
