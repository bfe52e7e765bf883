from playwright.sync_api import expect

from grading.courses.editing import create_course
from grading.models import Course
from questions.versions.banks import default_bank
from tests.gradeserver.web.test_accessibility import faults_of
from tests.support.school import PASSWORD, make_user

from .visitors import FIRST, add, choose, join_link, link_from, link_in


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


def paste_list(teacher, course, text):
    teacher.goto(f"/admin/grading/course/{course.pk}/import/")
    teacher.get_by_label("Or paste a list").fill(text)
    teacher.get_by_role("button", name="Preview").click()


def test_a_student_comes_to_the_next_course_by_address_and_a_namesake_is_left_out(school, open_page):
    choose(link_from(school.teacher.user, add(school.teacher, "kim", email="kim@example.edu")), PASSWORD)
    add(school.outsider, "jsmith")
    course = create_course(school.teacher.user, Course(title="Next term"))
    teacher = open_page("teacher")
    paste_list(teacher, course, "kim@example.edu\njsmith")
    expect(teacher.get_by_label("They are the same people")).not_to_be_checked()
    teacher.get_by_role("button", name="Import").click()
    expect(teacher.get_by_text("Left out, as they may be other people: jsmith.")).to_be_visible()
    expect(open_page("Kim@example.edu").get_by_role("main")).to_contain_text("Next term")


def test_a_teacher_hands_over_to_a_colleague_named_by_address(school, open_page):
    bank = default_bank(school.teacher.user)
    make_user("ada", email="ada@example.edu", is_staff=True)
    teacher = open_page("teacher")
    teacher.goto(f"/admin/grading/course/{school.course.pk}/change/")
    teacher.get_by_role("link", name="Hand over your courses and banks").click()
    assert faults_of(teacher, teacher.url) == []
    teacher.get_by_label("Hand over to").fill("ada@example.edu")
    teacher.get_by_role("button", name="Hand over").click()
    expect(teacher.get_by_text(f"Handed over to ada: Machine learning, {bank}.")).to_be_visible()
    expect(open_page("ada@example.edu").get_by_role("link", name="Machine learning")).to_be_visible()
