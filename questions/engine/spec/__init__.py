"""The question file: its YAML, and the keys that it may hold."""
