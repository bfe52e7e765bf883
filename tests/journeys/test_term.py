"""A teacher's whole term in a browser, by the links and buttons on each page, and with no YAML."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from grading.models import Assignment, Course
from questions.models import Bank
from questions.versions.publishing import add_question
from tests.support import specs
from tests.support.school import PASSWORD, make_user

CLASS_LIST = """\
First name,Last name,Email
Sample,One,one@example.org
Sample,Two,two@example.org
"""
# The prediction after one update is 4 × 0.7 = 2.8. This `answer` forgets the input, so its key is 0.7.
QUESTION = {
    "title": "The new prediction",
    "prompt": "A model predicts $4w$. Make one update.",
    "parameters": "x = 4\ny = 3",
    "loss": "1/2*(w*x - y)^2",
    "weights": "w = 0.5",
    "optimizer.lr": "0.05",
}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def fill(page, boxes):
    for name, text in boxes.items():
        page.fill(f'[name="{name}"]', text)


def accept(open_page, link):
    page = open_page()
    page.goto(link)
    fill(page, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    press(page, "Save and sign in")
    return page


def go_home(teacher):
    follow(teacher, "gradeserver")


def invite_teacher(administrator):
    administrator.goto("/admin/")
    follow(administrator, "Invite a teacher")
    fill(administrator, {"username": "teacher"})
    press(administrator, "Invite")
    return administrator.inner_text("#sign-in-link")


def set_up_course(teacher):
    """Returns the first student's sign-in link."""
    follow(teacher, "Create a course")
    fill(teacher, {"title": "Machine learning"})
    teacher.select_option("[name=time_zone]", "Asia/Kolkata")
    press(teacher, "Create the course")
    follow(teacher, "Import or paste a list")
    fill(teacher, {"text": CLASS_LIST})
    press(teacher, "Preview")
    press(teacher, "Import")
    go_home(teacher)
    follow(teacher, "give out their links")
    press(teacher, "Make slips")
    return teacher.locator("section", has_text="Sample One").locator("code").inner_text()


def write_question(teacher):
    go_home(teacher)
    follow(teacher, "Write a question")
    fill(teacher, QUESTION)
    press(teacher, "Add a part")
    teacher.select_option('[name="parts.1.ask"]', "number")
    fill(teacher, {"parts.1.answer": "a.w", "parts.1.prompt": "What does it predict now?"})
    expect(teacher.locator("#preview")).to_contain_text("What does it predict now?")
    press(teacher, "Save")
    expect(teacher.get_by_text("Ready", exact=True)).to_be_visible()


def publish_homework(teacher):
    go_home(teacher)
    follow(teacher, "New assignment")
    fill(teacher, {"title": "Homework 1", "due_at": "2099-03-01T23:59"})
    press(teacher, "Add The new prediction")
    press(teacher, "Add Why squares")
    press(teacher, "Publish")
    expect(teacher.locator(".messagelist")).to_have_text("Published.")


def answer_homework(student):
    follow(student, "Homework 1")
    overview = student.url
    with student.expect_navigation():  # the page first checks that the server can be reached
        press(student, "Start")
    for title, answers, verdict in [
        ("The new prediction", {"a.w": "0.7", "b": "2.8"}, "Partly right: 50%"),
        ("Why squares", {"why": "So that errors can't cancel."}, "still to mark"),
    ]:
        student.goto(overview)
        follow(student, title)
        fill(student, answers)
        press(student, "Submit")
        expect(student.locator("#outcome")).to_contain_text(verdict)
    student.goto(overview)
    follow(student, "The new prediction")
    follow(student, "Report a problem with this question")
    student.fill("textarea", "I think that 2.8 is right.")
    with student.expect_navigation():
        student.locator("main form button").click()


def mark_explanation(teacher):
    go_home(teacher)
    follow(teacher, "1 answer to mark")
    teacher.locator("#result_list tbody a").first.click()
    teacher.get_by_label("Errors can't cancel").check()
    press(teacher, "Save")


def correct_and_regrade(teacher):
    go_home(teacher)
    follow(teacher, "1 problem report")
    expect(teacher.get_by_text("I think that 2.8 is right.")).to_be_visible()
    follow(teacher, "Questions")
    follow(teacher, "Edit The new prediction")
    fill(teacher, {"parts.1.answer": "a.w*x"})
    press(teacher, "Save")
    follow(teacher, "Homework 1")
    follow(teacher, "Repair")
    press(teacher, "Preview a regrade")
    expect(teacher.get_by_text("1 would rise")).to_be_visible()
    press(teacher, "Apply the regrade")
    follow(teacher, "See the results")


def extend_for_second_student(teacher):
    follow(teacher, "Sample Two")
    follow(teacher, "More time or tries")
    fill(teacher, {"days": "7"})
    press(teacher, "Grant")


def export_marks(teacher):
    go_home(teacher)
    follow(teacher, "Machine learning")
    follow(teacher, "Export marks")
    with teacher.expect_download() as download:
        press(teacher, "Export")
    return list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))


def copy_to_next_term(teacher):
    go_home(teacher)
    follow(teacher, "Machine learning")
    follow(teacher, "Copy to next term")
    fill(teacher, {"title": "Next term", "days": "2099-09-01"})
    press(teacher, "Copy the course")
    expect(teacher.locator(".breadcrumbs")).to_contain_text("Next term")


def test_an_invited_teacher_runs_a_whole_term(transactional_db, open_page):
    make_user("administrator", is_superuser=True, is_staff=True)
    add_question(Bank.objects.create(name="Shipped bank", shipped=True), specs.EXPLAIN, None)

    teacher = accept(open_page, invite_teacher(open_page("administrator")))
    teacher.goto("/admin/")
    student_link = set_up_course(teacher)
    write_question(teacher)
    publish_homework(teacher)
    assert Assignment.objects.get().due_at.isoformat() == "2099-03-01T18:29:00+00:00"

    student = accept(open_page, student_link)
    answer_homework(student)
    mark_explanation(teacher)
    correct_and_regrade(teacher)
    student.reload()
    expect(student.locator("#outcome")).to_contain_text("Correct: full marks.")

    extend_for_second_student(teacher)
    assert Assignment.objects.get().last_close_at.isoformat() == "2099-03-08T18:29:00+00:00"
    marks = [text for row in export_marks(teacher) for name, text in row.items() if "Homework 1" in name]
    assert marks == ["1.5", ""]

    copy_to_next_term(teacher)
    copy = Course.objects.get(title="Next term")
    assert (copy.members.students().count(), copy.assignments.get().items.count()) == (0, 2)
