"""Read lines of working, and judge each step."""
