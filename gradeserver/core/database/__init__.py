"""Reading, writing and searching rows, alike on SQLite and PostgreSQL."""
