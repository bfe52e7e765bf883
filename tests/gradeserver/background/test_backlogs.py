"""An embedded site's bulk process ends after a backlog, to give its memory back."""

from itertools import count
from types import SimpleNamespace

from gradeserver.background import brokerless


def test_the_loop_outlasts_idle_sweeps_and_the_whole_backlog(monkeypatch):
    more_is_waiting = [False, True, True, True, False]

    def run_slice(task_name):
        return more_is_waiting.pop(0) if more_is_waiting else False

    monkeypatch.setattr(brokerless, "task_queues", lambda: {"sample": "bulk"})
    monkeypatch.setattr(brokerless, "_run_slice", run_slice)
    monkeypatch.setattr(brokerless, "time", SimpleNamespace(monotonic=count().__next__))  # one slice a look
    monkeypatch.setattr(brokerless, "BACKLOG_SECONDS", 2)
    monkeypatch.setattr(brokerless, "_listen", lambda inbox, seconds: {"sample"})
    brokerless.run_until_backlog_clears("bulk", None)
    assert more_is_waiting == []
