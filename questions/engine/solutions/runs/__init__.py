"""Work through a run: each update, a line search, and what the curvature does to the error."""
