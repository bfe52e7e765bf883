"""A reply that waits for something takes no working thread, and only so many wait."""

import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.core.handlers.wsgi import WSGIRequest

from gradeserver.operations.serving import arrivals
from tests.support.services import eventually


class Site:
    def __init__(self):
        self.ready, self.waiting = threading.Event(), set()
        self.application = arrivals.queued(self.view)

    def view(self, environ, start_response):
        is_ready = self.ready.is_set()
        if environ["seconds"] and not is_ready:
            self.waiting.add(environ["name"])
            arrivals.hold_reply(WSGIRequest(environ), environ["seconds"])
        start_response("200 OK" if is_ready else "202 Accepted", [])
        return BytesIO()

    def get(self, seconds=0, name=None):
        statuses = []
        environ = {"REQUEST_METHOD": "GET", "wsgi.input": BytesIO(), "seconds": seconds, "name": name}
        self.application(environ, lambda status, headers: statuses.append(status))
        [status] = statuses
        return status


def test_others_are_served_while_more_wait_than_there_are_workers():
    site, count = Site(), 3 * arrivals.WORKING_THREADS
    with ThreadPoolExecutor(count) as threads:
        held = [threads.submit(site.get, 30, name) for name in range(count)]
        eventually(lambda: len(site.waiting) == count)
        assert site.get() == "202 Accepted"
        assert not any(each.done() for each in held)
        site.ready.set()
        assert {each.result() for each in held} == {"200 OK"}


@pytest.mark.parametrize(("room", "seconds"), [(1, 0.1), (0, 3600)])
def test_a_reply_goes_as_it_is_when_its_time_is_up_or_there_is_no_room(monkeypatch, room, seconds):
    monkeypatch.setattr(arrivals, "MOST_HELD", room)
    assert Site().get(seconds) == "202 Accepted"
