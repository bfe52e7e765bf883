"""A student's homework and exam, in Firefox and in WebKit."""

import pytest

from grading.models import Attempt, Submission
from tests.support import specs
from tests.support.other_browsers import firefox, webkit
from tests.support.school import PASSWORD
from tests.support.services import eventually

from .samples import SLOPE, TRACE, TRACE_KEY, TRACE_SLIP

pytestmark = pytest.mark.browser
LEFT, BACKSPACE = "\ue012", "\ue003"  # WebDriver's codes for these keys


@pytest.fixture(params=[firefox, webkit])
def window(request, school, live_server, background, tmp_path):
    """At the sign-in page."""
    with request.param(tmp_path) as window:
        window.goto(f"{live_server.url}/login/")
        yield window


def sign_in(window):
    window.type("username", "student")
    window.type("password", PASSWORD)
    window.follow("Sign in")


def reload(window):
    window.goto(window.run("return location.href"))


def test_homework_from_signing_in_to_the_solution(school, window):
    school.assignment(TRACE, SLOPE, shuffle=False)
    sign_in(window)
    window.follow("Homework 1")
    window.follow("Start")
    window.find(".statement .katex")
    for name, text in TRACE_SLIP.items():
        window.type(name, text)
    window.find("#saved", "Draft saved")
    reload(window)
    assert {name: window.value(name) for name in TRACE_SLIP} == TRACE_SLIP
    window.click("#submit")
    window.find("#answer", "Got a sign the wrong way round")
    for name, text in TRACE_KEY.items():
        window.type(name, BACKSPACE * len(TRACE_SLIP[name]) + text)
    window.click("#submit")
    window.find("#outcome", "Correct: full marks")
    window.click("#show-solution")
    window.find("#solution .katex", "8.58275")

    window.follow("2", ".navigator")
    window.type("slope.theta", "3+1" + LEFT * 2)
    for key in "θ²":
        window.click(".symbol-keys button", key)
    assert window.value("slope.theta") == "3θ²+1"
    assert window.run("return document.activeElement.name") == "slope.theta"
    window.find(".reading .katex", r"\theta")
    window.click("#submit")
    window.find("#outcome", "Correct: full marks")
    tries = Submission.objects.order_by("pk").values_list("answers", flat=True)
    assert list(tries) == [TRACE_SLIP, TRACE_KEY, {"slope.theta": "3θ²+1"}]
    assert Attempt.objects.get().points == 20


def test_an_exam_from_the_access_code_to_handing_in(school, window):
    school.assignment(TRACE, specs.CHOICE, mode="exam", time_limit=60, access_code="owl", shuffle=False)
    sign_in(window)
    window.follow("Homework 1")
    window.type("access_code", "owl")
    window.follow("Start the exam")
    window.find("#timer", " left")
    for name, text in TRACE_KEY.items():
        window.type(name, text)
    window.follow("2", ".navigator")
    window.click("label", "Against the gradient")
    window.follow("1", ".navigator")
    assert {name: window.value(name) for name in TRACE_KEY} == TRACE_KEY
    window.follow("2", ".navigator")
    window.find("label:has(:checked)", "Against the gradient")
    window.follow("Save and review")
    window.find("main", "Every question has an answer")
    window.follow("Hand in")
    window.find("main", "Results are shown when your teacher releases them")
    assert eventually(lambda: Attempt.objects.get().points == 20)
