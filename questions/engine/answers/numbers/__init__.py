"""Read a typed number, and judge whether it is close enough."""
