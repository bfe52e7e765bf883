"""Previews are made apart from students' requests."""

import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.urls import reverse

from gradeserver.operations.serving import arrivals, authoring


@pytest.mark.parametrize(
    ("method", "name", "ids", "is_apart"),
    [
        ("POST", "admin:questions_question_preview", [], True),
        ("POST", "admin:questions_question_add", [], True),
        ("POST", "admin:questions_question_change", [1], True),
        ("POST", "admin:questions_question_version", [1, 2], True),
        ("GET", "admin:questions_question_sample", [1], True),
        ("GET", "admin:grading_assignment_sample", [1, 2], True),
        ("POST", "admin:questions_bank_upload", [], True),
        ("GET", "admin:questions_bank_moodle", [1], True),
        ("POST", "api:PreviewFile", [], True),
        ("POST", "api:PreviewQuestion", [1], True),
        ("POST", "api:ImportIntoBank", [1], True),
        ("GET", "api:BankForMoodle", [1], True),
        ("GET", "admin:questions_question_change", [1], False),
    ],
)
def test_requests_that_draw_variants_are_served_apart(method, name, ids, is_apart):
    environ = {"REQUEST_METHOD": method, "PATH_INFO": reverse(name, args=ids)}
    assert authoring.draws_variants(environ) == is_apart


class Arriving(dict):
    """A request's environment, which tells when its request has taken a place in the line."""

    def __getitem__(self, name):
        if name == "PATH_INFO":  # read under the lock that orders requests
            self.has_joined.set()
        return super().__getitem__(name)


def test_a_slow_preview_holds_up_nobody_else_and_replaced_ones_are_dropped(monkeypatch):
    began, may_end, made = threading.Event(), threading.Event(), []

    def answer(self, environ, body):
        made.append(body)
        if body == b"slow":
            began.set()
            assert may_end.wait(30)
        return "200 OK", [], body

    monkeypatch.setattr(authoring.AuthoringProcess, "answer", answer)
    site = arrivals.queued(lambda environ, start_response: [b"accepted"])

    def send(body, teacher="ada", tab="1", path="/admin/questions/question/preview/"):
        environ = Arriving(
            REQUEST_METHOD="POST", PATH_INFO=path, CONTENT_LENGTH=len(body), HTTP_COOKIE=teacher
        )
        environ |= {authoring.TAB: tab, "wsgi.input": BytesIO(body)}
        environ.has_joined = threading.Event()
        reply = pool.submit(site, environ, lambda *head: None)
        assert path == "/answer/" or environ.has_joined.wait(30)
        return reply

    with ThreadPoolExecutor(20) as pool:
        send(b"slow")
        assert began.wait(30)
        typed = [send(str(number).encode()) for number in range(6)]
        other_tab = send(b"other tab", tab="2")
        assert send(b"colleague", teacher="bo").result(30) == [b"colleague"]
        assert send(b"w=1", path="/answer/").result(30) == [b"accepted"]
        may_end.set()
    assert sorted(made) == [b"5", b"colleague", b"other tab", b"slow"]
    assert (typed[5].result(), other_tab.result()) == ([b"5"], [b"other tab"])
    assert b"replaced" in typed[0].result()[0]
