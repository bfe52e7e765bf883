from playwright.sync_api import expect

from tests.gradeserver.web.test_accessibility import faults_of

from .visitors import FIRST, add, join_link, link_from, link_in


def test_a_teacher_pastes_a_class_list_and_a_student_gets_in_from_a_printed_slip(school, open_page):
    teacher = open_page("teacher", timezone_id="Europe/Paris")
    teacher.goto("/admin/grading/course/add/")
    expect(teacher.get_by_label("Time zone")).to_have_value("Europe/Paris")
    teacher.get_by_label("Title").fill("Optimisation")
    teacher.get_by_role("button", name="Create the course").click()
    teacher.get_by_role("link", name="Import or paste a list").click()
    teacher.get_by_label("Or paste a list").fill("Name\tEmail\nJosé Núñez\tjose@example.edu")
    teacher.get_by_role("button", name="Preview").click()
    teacher.get_by_role("button", name="Import").click()
    teacher.get_by_role("link", name="Give out sign-in links").click()
    teacher.get_by_role("button", name="Make slips").click()

    student = open_page(java_script_enabled=False)
    student.goto(link_in(teacher.locator(".slips code").inner_text()))
    student.get_by_label("New password", exact=True).fill(FIRST)
    student.get_by_label("New password again").fill(FIRST)
    student.keyboard.press("Enter")
    expect(student.get_by_role("main")).to_contain_text("Optimisation")


def test_the_account_pages_are_accessible_and_fit_a_phone(school, open_page, email):
    add(school.outsider, "student")
    links = [link_from(school.teacher.user, each) for each in (add(school.teacher, "k" * 80), school.student)]
    page = open_page()
    paths = ["/login/", "/password/reset/", join_link(school.teacher), *links]
    assert [fault for path in paths for fault in faults_of(page, path)] == []
