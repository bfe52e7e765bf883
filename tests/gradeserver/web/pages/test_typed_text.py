"""In Chromium, with and without scripts: what a student typed, in any tab, is what is marked."""

import pytest
from playwright.sync_api import expect

from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.drafts import save_draft
from grading.models import Draft, Submission
from tests.gradeserver.web.browsing import fill, url
from tests.support import specs
from tests.support.answering import answer, fresh, points, right
from tests.support.services import eventually

either_way = pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without"])


def two_tabs(open_page, item, scripts=True):
    first = open_page("student", java_script_enabled=scripts)
    tabs = first, first.context.new_page()
    for tab in tabs:
        tab.goto(url(item))
    return tabs


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def box(page, name):
    return page.locator(f"[name='{name}']")


@either_way
def test_each_of_two_tabs_adds_its_own_box(school, open_page, scripts):
    [item] = school.start(school.assignment(mode="exam"))
    first, second = two_tabs(open_page, item, scripts)
    for tab, (name, text) in zip((first, second), right(item).items(), strict=True):
        fill(tab, {name: text})
        press(tab, "Save and review")
    expect(second.locator(".to-be-marked dd")).to_have_text(list(right(item).values()))

    press(first, "Hand in")  # this page was opened before the second box was filled
    expect(first.get_by_text("Nothing was handed in")).to_be_visible()
    press(first, "Hand in")
    assert Submission.objects.get().answers == right(item)


def test_a_tab_catches_up_as_it_saves_and_when_it_is_looked_at(school, open_page):
    [item] = school.start(school.assignment(mode="exam"))
    first, second = two_tabs(open_page, item)
    for tab, typed in [(first, {"grad.w": "2w"}), (second, {"next.w": "3"})]:
        fill(tab, typed)
        expect(tab.locator("#saved")).to_have_text("Saved")
    expect(box(second, "grad.w")).to_have_value("2w")
    first.evaluate("dispatchEvent(new Event('focus'))")
    expect(box(first, "next.w")).to_have_value("3")


def test_two_offline_tabs_each_keep_their_text_and_an_old_copy_gives_way_openly(school, open_page):
    [item] = school.start(school.assignment(mode="exam"))
    first, second = two_tabs(open_page, item)
    context = first.context
    context.route("**/draft/", lambda route: route.abort())
    for tab, typed in [(first, {"grad.w": "2w"}), (second, {"next.w": "3"})]:
        fill(tab, typed)
        expect(tab.locator("#unsent")).to_contain_text("kept on this device")
        tab.evaluate(
            "() => { fetch = () => Promise.reject(); }"
        )  # a closing page's request escapes the route
        tab.goto("about:blank")
    context.unroute("**/draft/")
    assert not Draft.objects.exists()
    save_draft(fresh(item), {"grad.w": "5w"})

    first.clock.install()
    first.clock.fast_forward("10:00")
    first.goto(url(item))
    first.wait_for_function("() => localStorage.length === 0")
    assert Draft.objects.get().answers == {"grad.w": "5w", "next.w": "3"}
    expect(box(first, "grad.w")).to_have_value("5w")
    expect(first.locator("#unsent")).to_contain_text("2w")


def test_without_scripts_a_stale_tab_leaves_a_choice_alone(school, open_page):
    [item] = school.start(school.assignment(specs.CHOICE, mode="exam"))
    save_draft(fresh(item), as_shown(item, {"way": "uphill"}))
    first, second = two_tabs(open_page, item, scripts=False)
    first.get_by_label("Against the gradient").check()
    for tab in (first, second):
        press(tab, "Save and review")
    expect(second.locator(".to-be-marked dd")).to_contain_text("Against the gradient")


@either_way
def test_submitting_from_a_stale_tab_keeps_what_the_other_saved(school, open_page, scripts):
    [item] = school.start(school.assignment())
    answer(item, {"next.w": "1"})
    page = open_page("student", java_script_enabled=scripts)
    page.goto(url(item))
    save_draft(fresh(item), {"grad.w": "2w"})
    page.click("#submit")
    expect(box(page, "grad.w")).to_have_value("2w")
    page.goto(f"/assignments/{item.attempt.assignment_id}/")
    expect(page.get_by_text("Changed, not submitted")).to_be_visible()
    page.goto("/")
    expect(page.get_by_text("1 with changes that you haven't submitted")).to_be_visible()


@either_way
def test_neither_enter_with_an_empty_box_nor_an_unchanged_answer_spends_a_try(school, open_page, scripts):
    [item] = school.start(school.assignment())
    page = open_page("student", java_script_enabled=scripts)
    page.goto(url(item))
    fill(page, {"next.w": "1"})
    box(page, "next.w").press("Enter")
    if scripts:
        expect(box(page, "grad.w")).to_be_focused()
    else:
        expect(page.locator("#outcome")).to_contain_text("Some boxes are empty")
    assert fresh(item).tries_used == 0

    fill(page, {"grad.w": "w"})
    box(page, "grad.w").press("Enter")
    expect(page.locator("#outcome")).to_contain_text("Try 1 received")
    page.reload()
    page.click("#submit")
    expect(page.locator("#outcome")).to_contain_text("no new try was used")
    assert fresh(item).tries_used == 1


def test_the_review_page_shows_a_change_in_place_of_the_mark_that_it_replaces(school, open_page):
    [item] = school.start(school.assignment(time_limit=30, counts="last"))
    answer(item, right(item))
    page = open_page("student")
    page.goto(url(item))
    press(page, "Review and hand in")
    expect(page.locator(".score")).to_have_text("10 / 10")
    page.goto(url(item))
    fill(page, {"next.w": "123"})
    press(page, "Review and hand in")
    expect(page.locator(".to-be-marked dd").last).to_have_text("123")
    expect(page.get_by_text("Its mark will replace the one that you have")).to_be_visible()
    expect(page.locator(".score")).to_have_count(0)
    press(page, "Hand in")
    assert eventually(lambda: points(item) == 5)
