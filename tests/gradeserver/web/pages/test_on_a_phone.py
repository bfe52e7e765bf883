"""A student's pages on a touch screen that is 360 px wide."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from grading.models import Attempt, Submission
from tests.gradeserver.web.browsing import fill, url
from tests.gradeserver.web.samples import EVERY_BOX, TRACE, TRACE_KEY
from tests.support.browser import PHONE

RIDGE = """\
slug: ridge
title: The gradient of ridge regression
symbols: {X: [n, d], y: [n], lam: []}
weights: {w: {shape: [d]}}
loss: norm(X*w - y)^2 + lam*norm(w)^2
prompt: Use matrix notation.
parts: [{name: slope, ask: gradient}]
"""


@pytest.fixture
def phone(school, open_page):
    return open_page("student", viewport=PHONE, has_touch=True, is_mobile=True)


def test_keys_type_at_the_caret_and_the_box_never_loses_the_keyboard(school, phone):
    [item] = school.start(school.assignment(RIDGE))
    phone.goto(url(item))
    box = phone.locator("[name='slope.w']")

    def tap(symbols):
        for symbol in symbols:
            phone.locator(".symbol-keys").get_by_text(symbol, exact=True).tap()

    box.tap()
    box.evaluate("(box) => box.addEventListener('blur', () => (window.blurred = true))")
    phone.keyboard.type("2")
    tap("λw")
    phone.keyboard.press("Home")
    phone.keyboard.type("2")
    tap("Xᵀ(Xw−y)+")
    expect(box).to_have_value("2Xᵀ(Xw−y)+2λw")
    assert phone.evaluate("window.blurred") is None
    for key in phone.locator(".symbol-keys button").all():
        expect(key).to_be_in_viewport(ratio=0.99)
    assert len({key.bounding_box()["y"] for key in phone.locator(".symbol-keys button").all()[:9]}) == 1
    phone.tap("#submit")
    expect(phone.locator("#outcome")).to_contain_text("Correct: full marks")
    assert Submission.objects.get().answers == {"slope.w": "2Xᵀ(Xw−y)+2λw"}


def test_the_clock_stays_in_view_at_the_foot_of_a_long_question(school, phone):
    [item] = school.start(school.assignment(EVERY_BOX, mode="exam", time_limit=60))
    phone.goto(url(item))
    phone.get_by_text("Report a problem").scroll_into_view_if_needed()
    assert phone.evaluate("scrollY") > PHONE["height"]
    expect(phone.locator("#time-left")).to_be_in_viewport(ratio=0.99)


def test_handing_in_offline_stays_on_the_page_and_says_why(school, phone):
    exam = school.assignment(TRACE, mode="exam", time_limit=60)
    school.start(exam)
    phone.goto(f"/assignments/{exam.pk}/hand-in/")
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Hand in").tap()
    expect(phone.locator("#offline")).to_contain_text("The server can't be reached")
    assert Attempt.objects.get().finished_at is None
    phone.context.set_offline(False)
    with phone.expect_navigation():
        phone.get_by_role("button", name="Hand in").tap()
    assert Attempt.objects.get().finished_at


def test_a_cell_shows_all_of_a_long_number_and_a_refusal_goes_with_its_cause(school, phone):
    [item] = school.start(school.assignment(TRACE))
    phone.goto(url(item))
    fill(phone, dict.fromkeys(TRACE_KEY, "-12.3456") | {"run.2.w": "8,,5"})
    cut_off = "(cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length"
    assert phone.locator(".cell input").evaluate_all(cut_off) == 0
    phone.tap("#submit")
    expect(phone.locator("#refusal")).to_contain_text("w after 2 updates")
    fill(phone, {"run.2.w": "8.5"})
    expect(phone.locator("#refusal")).to_have_count(0)


@pytest.mark.parametrize("others", ["", "&optimizer=adam"], ids=["one picture", "two"])
def test_the_playgrounds_picture_is_in_view_beside_each_slider(phone, others):
    phone.goto(f"/playground/?loss=ravine&rate=0.44&optimizer=gd{others}")
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for slider in phone.locator("[type=range]:visible").all():
        slider.evaluate("(slider) => slider.scrollIntoView({block: 'end'})")
        slider.tap(trial=True)  # nothing covers it
        expect(phone.locator(".ground").last).to_be_in_viewport(ratio=0.99)
    expect(phone.get_by_text("Diverged")).to_be_in_viewport()


def test_the_playground_offers_no_fifth_optimizer(phone):
    phone.goto("/playground/?optimizer=gd&optimizer=adam&optimizer=momentum")
    phone.tap("[value=newton]")
    expect(phone.locator(".ground")).to_have_count(4)
    expect(phone.locator("[value=adagrad]")).to_be_disabled()
    phone.tap("[value=adam]")
    expect(phone.locator("[value=adagrad]")).to_be_enabled()


def test_a_slip_that_is_made_in_every_row_is_explained_once(school, phone):
    [item] = school.start(school.assignment(TRACE))
    phone.goto(url(item))
    # With half the gradient, 7.5(w - 10.1).
    halved = {"run.0.grad_w": "-15.75", "run.1.w": "8.1575", "run.1.grad_w": "-14.569", "run.2.w": "8.303"}
    fill(phone, halved)
    phone.locator("[name='run.0.grad_w']").tap()
    phone.tap("#submit")
    expect(phone.locator(".cell-notes:visible > b")).to_have_text(
        ["gradient for w at the start, and 1 more cell", "w after 1 update, and 1 more cell"]
    )
    expect(phone.locator(".mistake:visible")).to_have_text(["Lost the 2 from the square"])
    phone.locator("[name='run.1.grad_w']").tap()
    expect(phone.locator(".mistake:visible")).to_have_count(2)


def test_text_that_missed_the_end_of_an_exam_is_named_on_its_page_and_no_other(school, phone):
    exam, other = school.assignment(TRACE, mode="exam", time_limit=60), school.assignment(TRACE)
    school.start(other)
    [item] = school.start(exam)
    phone.goto(url(item))
    phone.context.set_offline(True)
    fill(phone, {"run.1.w": "8.315"})
    expect(phone.locator("#unsent")).to_contain_text("kept on this device")
    now, hour = timezone.now(), timedelta(hours=1)
    Attempt.objects.filter(assignment=exam).update(started_at=now - 2 * hour, ends_at=now - hour)
    phone.context.set_offline(False)
    expect(phone.locator("#unsent")).to_contain_text("Not saved. ")
    phone.goto(f"/assignments/{other.pk}/")
    expect(phone.locator("#unsent")).to_contain_text("too late to count")  # the script has run
    expect(phone.locator("#unsent")).to_be_hidden()
    phone.goto(f"/assignments/{exam.pk}/")
    phone.locator("#unsent").get_by_text("Two updates on a line fit").tap()
    expect(phone.locator("#unsent")).to_contain_text("w after 1 update: 8.315")
