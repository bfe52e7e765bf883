"""Solutions in whole vectors and matrices."""
