"""Read a typed formula, judge it and its form, and say where it fails."""
