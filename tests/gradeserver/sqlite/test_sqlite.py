"""No connection may commit while another holds the write lock, since that one may be checkpointing."""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db.utils import ConnectionHandler


@pytest.fixture
def run(tmp_path, django_db_blocker):
    """Starts a statement on another thread's connection."""
    settings = {"ENGINE": "gradeserver.sqlite", "NAME": str(tmp_path / "sample.sqlite3")}
    connections = ConnectionHandler({"default": settings})

    def execute(sql):
        with connections["default"].cursor() as cursor:
            return cursor.execute(sql).fetchall()

    with django_db_blocker.unblock(), ThreadPoolExecutor(1) as thread:
        thread.submit(execute, "CREATE TABLE marks AS SELECT 1 AS points").result()
        yield lambda sql: thread.submit(execute, sql)
        thread.submit(connections.close_all)


@pytest.mark.parametrize(
    ("write", "points"),
    [
        ("UPDATE marks SET points = 2", 2),
        ("INSERT INTO marks VALUES (3) RETURNING points", 4),
        ("WITH more AS (SELECT 5) INSERT INTO marks SELECT * FROM more", 6),
    ],
)
def test_a_write_outside_a_transaction_waits_for_the_lock_and_a_read_does_not(run, tmp_path, write, points):
    lock = os.open(tmp_path, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert run("SELECT points FROM marks").result(timeout=30) == [(1,)]
        assert not wait([run(write)], timeout=0.2).done
        fcntl.flock(lock, fcntl.LOCK_UN)
        assert run("SELECT sum(points) FROM marks").result(timeout=30) == [(points,)]
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # it was given back
    finally:
        os.close(lock)
