from contextlib import contextmanager

from django.db import connection


@contextmanager
def recorded_statements():
    """The first word of each statement sent meanwhile. Savepoints are there only because a test is a transaction."""
    words = []

    def note(execute, sql, *rest):
        if "SAVEPOINT" not in sql:
            word = sql.split()[0]
            words.append("SELECT" if word in ("DISCARD", "PREPARE", "EXECUTE") else word)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield words
