"""The floor: a bare DRF view that checks a token and inserts one row, on the same server and database."""
