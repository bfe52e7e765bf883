"""Numbers in a vector or a matrix, on the pages of students and of teachers."""

import re

from playwright.sync_api import expect

from grading.attempts.answering.drafts import save_draft
from tests.gradeserver.web.browsing import box_text, send, url, words
from tests.gradeserver.web.test_accessibility import faults_of
from tests.support.answering import answer, fresh, points
from tests.support.browser import PHONE
from tests.support.school import work

HEAD = """
title: A layer
prompt: One layer.
parameters: {x: "[1, 2, 3]", y: "[1, 0]"}
weights: {W: [[1, 0, 1], [2, 1, 0]], b: [1, 2]}
optimizer: {name: gd, lr: 0.01}
"""
LAYER = f"slug: layer{HEAD}loss: 1/2*norm(W*x + b - y)^2\nparts: [{{name: g, ask: slope}}]"
TABLES = f"""slug: tables{HEAD}define: {{z: W*x + b}}
loss: 1/2*norm(z - y)^2
parts: [{{name: back, ask: backprop}}, {{name: run, ask: trace, steps: 2}}]
"""
# By hand: Wx + b − y = (4, 6), and the gradient by W is that times xᵀ.
RIGHT = {"g.W.1.1": "4", "g.W.1.2": "8", "g.W.1.3": "12", "g.W.2.1": "6", "g.W.2.2": "12", "g.W.2.3": "18"}
RIGHT |= {"g.b.1": "4", "g.b.2": "6"}
PASTE = """(input, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def test_without_scripts_an_array_in_one_cell_fills_the_grid(school, student):
    [item] = school.start(school.assignment(LAYER))
    typed = dict.fromkeys(RIGHT, "") | {"g.W.1.1": "[4 8 12; 6 12 18]", "g.b.1": "4, 6"}
    assert box_text(send(student, item, typed), "g.W.2.3") == "18"
    work()
    assert points(item) == 10


def test_one_wrong_cell_costs_one_cell(school, student):
    [item] = school.start(school.assignment(LAYER, points=8))
    answer(item, RIGHT | {"g.W.2.1": "7"})
    assert points(item) == 7
    answer(item, RIGHT)
    assert "5 of 6 right" in words(student.get(url(item)))


def test_cells_that_were_carried_forward_are_not_called_right(school, student):
    [item] = school.start(school.assignment(LAYER.replace("slope}", "slope}, {name: next, ask: update}")))
    answer(item, RIGHT | {"g.b.1": "7", "next.b.1": "0.93", "next.b.2": "1.94"})  # 1 − 0.01·7 and 2 − 0.01·6
    answer(item, RIGHT)
    assert "1 of 2 right, 1 carried forward" in words(student.get(url(item)))


def test_every_cell_has_a_spoken_name_of_its_own(school, student):
    [item] = school.start(school.assignment(TABLES))
    names = re.findall(r'<input type="text" aria-label="([^"]+)"', student.get(url(item)).text)
    assert len(set(names)) == len(names) == len(item.solved.key)
    assert "W after 1 update, row 2, column 3" in names


def test_a_grid_is_filled_by_keyboard_and_by_pasting(school, open_page):
    [item] = school.start(school.assignment(LAYER))
    page = open_page("student", viewport=PHONE)
    page.goto(url(item))

    def cell(name):
        return page.locator(f"[name='g.{name}']")

    cell("W.1.1").fill("12")
    for key, name in [
        ("ArrowLeft", "1.1"),
        ("End", "1.1"),
        ("ArrowRight", "1.2"),
        ("ArrowDown", "2.2"),
        ("Tab", "2.3"),
    ]:
        page.keyboard.press(key)
        expect(cell(f"W.{name}")).to_be_focused()
    assert cell("W.2.3").bounding_box()["y"] == cell("W.2.1").bounding_box()["y"]
    assert cell("W.2.3").bounding_box()["x"] + cell("W.2.3").bounding_box()["width"] < PHONE["width"]

    cell("W.2.3").evaluate(PASTE, "4\t6\n8\t12\n12\t18")
    expect(page.get_by_text("What you pasted is 3 × 2")).to_be_visible()
    cell("W.1.1").fill("13")
    expect(page.locator("#saved")).to_contain_text("Draft saved")
    expect(page.get_by_text("What you pasted is 3 × 2")).to_be_visible()
    cell("W.2.3").evaluate(PASTE, "4\t8\t12\n6\t12\t18\n")
    expect(cell("W.1.1")).to_have_value("4")
    cell("b.1").evaluate(PASTE, "2 + 2")
    expect(cell("b.1")).to_have_value("2 + 2")
    cell("b.2").fill("[4, 6]")
    page.keyboard.press("Tab")
    expect(cell("b.2")).to_have_value("6")
    page.click("#submit")
    expect(page.get_by_text("Correct: full marks")).to_be_visible()


def test_pages_with_grids_are_accessible_and_fit_a_phone(school, open_page):
    exam = school.assignment(LAYER, mode="exam", time_limit=30)
    homework = school.assignment(exam.items.get().version.question, TABLES)
    layer, tables = school.start(homework)
    answer(layer, RIGHT | {"g.W.2.1": "7"})
    answer(layer, {name: f"-{text}" for name, text in RIGHT.items()})
    answer(tables, {"back.z.1": "5", "back.z.2": "7", "run.0.grad_W.1.1": "4"})
    [sitting] = school.start(exam)
    save_draft(fresh(sitting), RIGHT | {"g.b.2": "6 +"})
    page = open_page("student")
    assert faults_of(page, f"/assignments/{exam.pk}/hand-in/") == []
    expect(page.get_by_role("group", name="gradient for W at the start, 2 by 3")).to_contain_text("18")
    with page.expect_navigation():
        page.click("#hand-in button")
    assert [fault for item in (layer, tables) for fault in faults_of(page, url(item))] == []


def test_a_teacher_sees_arrays_as_arrays(school, client):
    assignment = school.assignment(LAYER)
    [item] = school.start(assignment)
    answer(item, RIGHT | {"g.W.2.1": "7"})
    client.force_login(school.teacher.user)
    history = client.get(f"/admin/grading/attempt/{item.attempt_id}/change/", follow=True)
    assert "4 8 12 7 12 18 4 8 12 6 12 18 5 of 6 right" in words(history)
    papers = f"/admin/grading/assignment/{assignment.pk}/print/"
    assert client.post(papers, {"papers": "1"}).text.count("sheet-cell-room") == 2 * len(
        RIGHT
    )  # two students
    assert client.post(papers, {"key": "1"}).text.count("sheet-array") == 4
