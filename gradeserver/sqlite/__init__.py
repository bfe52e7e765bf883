"""The embedded database: Django's own SQLite backend, with a queue for writers."""
