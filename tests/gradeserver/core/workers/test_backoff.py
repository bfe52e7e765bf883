from datetime import timedelta

from gradeserver.core.workers.backoff import Backoff


def test_waits_grow_to_the_longest_and_stay_there():
    backoff = Backoff(timedelta(seconds=5), longest=timedelta(minutes=1), factor=3)
    assert [backoff.wait(each).seconds for each in (0, 1, 2, 3, 10**9)] == [5, 15, 45, 60, 60]
