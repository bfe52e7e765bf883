"""Each mode in Chromium. `open_page` fails a test on a console error, a breach of policy or a foreign request."""

import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from grading.models import Attempt, Draft, Submission
from tests.support import specs
from tests.support.answering import fresh, half_right, points, right
from tests.support.browser import PHONE
from tests.support.school import PASSWORD
from tests.support.services import eventually

from .browsing import fill, url
from .samples import TRACE, TRACE_KEY


def tab_to(page, name):
    """Press Tab until the control with this name or text has the focus."""
    for _ in range(40):
        page.keyboard.press("Tab")
        if name in page.evaluate("[document.activeElement.name, document.activeElement.innerText]"):
            return
    pytest.fail(f"Tab never reaches {name}")


def follow(page, name):
    tab_to(page, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def sign_in(page, username):
    page.goto("/login/")
    fill(page, {"username": username, "password": PASSWORD})
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def saved_text(name):
    return Draft.objects.values_list("answers", flat=True).first() and Draft.objects.get().answers[name]


def test_homework_by_keyboard_from_home_to_the_solution(school, open_page):
    school.assignment(TRACE)
    page = open_page("student")
    follow(page, "Homework 1")
    follow(page, "Start")
    scripts = page.request.get(page.url).headers["content-security-policy"]
    assert [each for each in ("unsafe-inline", "unsafe-eval", "*") if each in scripts] == []
    expect(page.locator(".statement .katex").first).to_be_visible()
    page.evaluate("window.sameLoad = true")

    tab_to(page, "run.0.grad_w")
    for number, text in enumerate(TRACE_KEY.values()):
        page.keyboard.type(text)
        if number < 3:  # Enter, too, goes on to the next cell while one is empty
            page.keyboard.press("Enter" if number else "Tab")
    expect(page.locator(".cell-notes.current .read annotation")).to_have_text("8.583")
    page.keyboard.press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Correct: full marks")
    assert Submission.objects.get().answers == TRACE_KEY

    tab_to(page, "Show the worked solution")
    page.keyboard.press("Enter")
    expect(page.locator("#solution")).to_contain_text("8.58275")
    assert page.evaluate("window.sameLoad")


def test_a_double_click_is_one_try_and_the_last_try_locks_the_boxes(school, open_page):
    [item] = school.start(school.assignment(tries=2))
    page = open_page("student", viewport=PHONE)
    page.goto(url(item))
    expect(page.locator("[name='next.w']")).to_have_attribute("inputmode", "text")  # "decimal" has no minus
    fill(page, {"next.w": "8,315"})
    expect(page.locator("[name='next.w']")).to_have_attribute("aria-invalid", "true")
    fill(page, half_right(item))
    page.dblclick("#submit")
    expect(page.locator("#answer")).to_contain_text("Got a sign the wrong way round")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.click("#submit")
    assert fresh(item).tries_used == 1

    fill(page, right(item))
    expect(page.get_by_text("Your last try").last).to_be_visible()
    page.click("#submit")
    expect(page.locator("#outcome")).to_contain_text("Correct: full marks")
    expect(page.locator("[name='next.w']")).not_to_be_editable()
    assert points(item) == 10


def test_text_typed_offline_outlives_the_tab_and_is_sent_only_for_its_owner(school, open_page):
    assignment = school.assignment()
    [item] = school.start(assignment)
    school.start(assignment, school.classmate)
    page = open_page("student")
    context = page.context
    page.goto(url(item))
    context.set_offline(True)
    fill(page, {"next.w": "0.123"})
    page.click("#submit")
    expect(page.locator("#unsent")).to_contain_text("kept on this device")
    page.goto("about:blank")
    page.close()
    context.set_offline(False)

    context.clear_cookies()
    page, sent = context.new_page(), []
    sign_in(page, "classmate")
    page.on("request", lambda request: sent.append(request.url))
    page.goto(f"/assignments/{assignment.pk}/")
    assert [each for each in sent if "draft" in each] == []

    context.clear_cookies()
    sign_in(page, "student")
    page.goto(url(item))
    expect(page.locator("[name='next.w']")).to_have_value("0.123")
    assert eventually(lambda: saved_text("next.w")) == "0.123"
    page.wait_for_function("() => localStorage.length === 0")
    assert fresh(item).tries_used == 0


def test_after_a_lapsed_login_the_same_page_saves_and_submits(school, open_page):
    [item] = school.start(school.assignment())
    page = open_page("student")
    page.goto(url(item))
    Session.objects.all().delete()
    fill(page, right(item))
    expect(page.locator("#unsent")).to_contain_text("you have been signed out")
    sign_in(page.context.new_page(), "student")
    page.click("#submit")
    expect(page.locator("#outcome")).to_contain_text("Correct: full marks")
    expect(page.locator("#unsent")).to_be_hidden()


@pytest.mark.parametrize("cause", ["signed out", "can't be reached"])
def test_a_submission_that_some_other_page_answers_is_kept_through_a_reload(school, open_page, cause):
    [item] = school.start(school.assignment())
    page = open_page("student")
    page.goto(url(item))
    if cause == "signed out":
        Session.objects.all().delete()
    else:
        page.route("**/questions/**", lambda route: route.fulfill(body="<h1>Welcome to our wifi</h1>"))
    fill(page, {"next.w": "0.123"})
    page.click("#submit")
    expect(page.locator("#unsent")).to_contain_text(re.compile(f"no receipt came back.*{cause}"))
    page.unroute("**/questions/**")
    page.context.clear_cookies()
    sign_in(page, "student")
    page.goto(url(item))
    expect(page.locator("[name='next.w']")).to_have_value("0.123")
    assert eventually(lambda: saved_text("next.w")) == "0.123"


def test_practice_gives_solutions_at_once_and_fresh_numbers(school, open_page):
    practice = school.assignment(specs.product(), mode="practice")
    page = open_page("student")
    page.goto(f"/assignments/{practice.pk}/")
    follow(page, "Start practising")
    first = page.inner_text(".statement")
    page.click("#show-solution")
    expect(page.locator("#solution h2")).to_be_visible()
    fill(page, {"p": "1"})
    page.click("#submit")
    expect(page.locator("#outcome")).to_contain_text("Not right yet")
    follow(page, "Again, with new numbers")
    assert page.inner_text(".statement") != first
    expect(page.locator("[name=p]")).to_have_value("")


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])
def test_an_exam_from_the_access_code_to_handing_in(school, open_page, scripts):
    exam = school.assignment(
        TRACE, specs.CHOICE, mode="exam", time_limit=60, access_code="owl", shuffle=False
    )
    page = open_page("student", java_script_enabled=scripts)
    page.goto(f"/assignments/{exam.pk}/")
    fill(page, {"access_code": "owl"})
    follow(page, "Start the exam")
    expect(page.locator("#timer")).to_contain_text("left" if scripts else "Ends")
    fill(page, TRACE_KEY)
    page.get_by_role("button", name="Question 2, not answered").click()
    expect(page.get_by_role("button", name="Question 1, saved")).to_be_visible()
    page.get_by_label("Against the gradient").check()
    follow(page, "Save and review")
    expect(page.get_by_text("Every question has an answer")).to_be_visible()
    follow(page, "Hand in")
    expect(page.locator("main")).to_contain_text("Results are shown when your teacher releases them")
    assert eventually(lambda: Attempt.objects.get().points == 20)


def test_back_works_after_a_wrong_access_code(school, open_page):
    exam = school.assignment(mode="exam", access_code="owl")
    page = open_page("student")
    page.goto(f"/assignments/{exam.pk}/")
    for code in ("hawk", "owl"):
        fill(page, {"access_code": code})
        follow(page, "Start the exam")
    page.go_back()
    expect(page.get_by_role("heading", name=exam.title)).to_be_visible()


def test_a_refused_report_is_explained_in_the_colour_of_an_error(school, open_page):
    [item] = school.start(school.assignment())
    page = open_page("student")
    page.goto(f"/questions/{item.pk}/report/")
    fill(page, {"text": " "})
    follow(page, "Send the report")
    red = page.locator("#text").evaluate("box => getComputedStyle(box).borderTopColor")
    expect(page.locator("#problem")).to_have_css("color", red)


def test_when_time_ends_the_page_moves_on_and_what_was_typed_is_marked(school, open_page, monkeypatch):
    [item] = school.start(school.assignment(TRACE, mode="exam", time_limit=1, feedback="instant"))
    page = open_page("student")
    page.clock.install()
    page.goto(url(item))
    fill(page, TRACE_KEY)
    expect(page.locator("#saved")).to_have_text("Saved")
    page.context.set_offline(True)
    fill(page, {"run.2.w": "9.999"})
    expect(page.locator("#unsent")).to_be_visible()

    real = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: real() + timedelta(minutes=2))
    page.context.set_offline(False)
    page.clock.fast_forward("02:00")
    expect(page.locator("main")).to_contain_text("Total 10 / 10")
    page.goto(url(item))
    expect(page.locator("#unsent")).to_contain_text("w after 2 updates: 9.999")


def test_answering_works_without_scripts(school, open_page):
    [item] = school.start(school.assignment())
    page = open_page("student", java_script_enabled=False)
    page.goto(url(item))
    fill(page, right(item))
    follow(page, "Save for later")
    assert fresh(item).tries_used == 0
    follow(page, "Submit")
    eventually(lambda: points(item))
    page.reload()
    expect(page.locator("#outcome")).to_contain_text("Correct: full marks")
    assert fresh(item).tries_used == 1


def test_the_playground_is_dragged_stepped_and_compared(school, open_page):
    page = open_page("student")
    page.goto("/playground/?loss=ravine&steps=0")
    ground = page.locator(".ground").bounding_box()
    page.mouse.move(ground["x"] + 20, ground["y"] + 20)
    page.mouse.down()
    page.mouse.move(ground["x"] + ground["width"] * 0.9, ground["y"] + ground["height"] * 5 / 6, steps=3)
    page.mouse.up()
    expect(page.locator("#runs td")).to_have_text(["4", "−2", "9.96"])  # 0.035·16 + 2.35·4
    tab_to(page, "Step")
    page.keyboard.press("Enter")
    expect(page.locator("#runs")).to_contain_text("at step 1")
    tab_to(page, "rate")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#rate-value")).to_have_text("0.385")
    page.get_by_label("Adam", exact=True).check()
    expect(page.locator("#runs h2")).to_have_text(["Gradient descent", "Adam"])
    page.click("#play")
    page.wait_for_function("() => document.querySelector('[name=steps]').value > 2")
