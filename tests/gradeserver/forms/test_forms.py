"""What the walk through every form can't show: races, secrets, other people, and a real browser's Back."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

from django.db import connection
from django.test import Client
from playwright.sync_api import expect

from gradeserver.api.models import Token
from gradeserver.forms.models import HeldForm, Receipt
from gradeserver.forms.sent import ID, new_id
from grading.courses.people.members import add_member
from grading.models import Assignment, Course
from grading.reports.student_data import student_data
from questions.versions.publishing import delete_question
from tests.gradeserver.routes.filling import confirm, form_on, sign_in
from tests.support import specs

ADD = "/admin/grading/assignment/add/"


def opened(client, school, address, box="title"):
    client.force_login(school.teacher.user)
    return form_on(client.get(address), f".//*[@name='{box}']")


def test_clicks_that_arrive_together_make_one_assignment(client, school, transactional_db):
    form = opened(client, school, ADD)

    def click(_):
        tab = Client()
        tab.cookies = deepcopy(client.cookies)
        try:
            return form.send(tab, form.filled("Week 1")).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        addresses = set(threads.map(click, range(4)))
    assert addresses == {f"/admin/grading/assignment/{Assignment.objects.get().pk}/change/"}


def test_a_reload_shows_the_same_token_which_is_not_stored(client, school):
    form = opened(client, school, "/admin/api/token/add/", "days")
    values = form.filled("LMS", {"read_results": "on", "course": str(school.course.pk)})
    first, second = (re.findall(r"<code[^>]*>([^<]+)", form.send(client, values).text) for _ in range(2))
    assert first == second
    assert Token.objects.count() == 1
    assert first[0] not in str(list(Receipt.objects.values()))


def test_a_held_form_is_for_its_sender_alone(client, school):
    form = opened(client, school, "/admin/grading/course/add/")
    client.force_login(school.outsider.user)
    refusal = form.send(client, form.filled("Optimisation"))
    address = f"/held/{HeldForm.objects.get().pk}/"
    assert (refusal.status_code, client.get(address).status_code) == (403, 404)
    assert "Optimisation" not in refusal.text
    client.logout()
    assert address in client.get(sign_in(client, "teacher").url).text
    confirm(client.get(address))
    assert Course.objects.for_teacher(school.teacher.user).filter(title="Optimisation").exists()


def test_a_students_download_has_the_forms_held_for_that_course_alone(client, school):
    [item] = school.start(school.assignment())
    elsewhere = add_member(school.outsider.user, school.outsider.course, "student", "student", confirmed=True)
    page = f"/questions/{item.pk}/report/"
    client.post(page, {ID: new_id(school.student.user_id), "text": "The sign is wrong"})
    [held] = student_data(school.student)["held_forms"]
    assert (held["page"], held["values"]) == (page, {"text": ["The sign is wrong"]})
    assert student_data(elsewhere)["held_forms"] == student_data(school.classmate)["held_forms"] == []


def test_a_question_deleted_meanwhile_is_named_and_its_editor_keeps_the_typing(client, school):
    question = school.question(specs.CHOICE)
    editor = opened(client, school, f"/admin/questions/question/{question.pk}/change/")
    builder = opened(client, school, ADD)
    row = {"row": "new1", "new1-question": question.pk, "new1-title": "Gone", "new1-points": 1}
    delete_question(question)
    assert "“Gone” was deleted" in builder.send(client, builder.filled("Week 1") | row).text
    assert not Assignment.objects.exists()
    assert "A better title" in editor.send(client, editor.filled("A better title") | {"button": "save"}).text


def test_back_from_the_preview_of_a_new_assignment_opens_the_saved_one(school, open_page):
    page = open_page("teacher")
    page.goto(ADD)
    page.fill("[name=title]", "Week 1")
    page.get_by_role("button", name="Save and preview").click()
    page.wait_for_url(re.compile(r"/assignments/\d+/$"))
    page.go_back(wait_until="commit")
    expect(page).to_have_url(re.compile(f"/assignment/{Assignment.objects.get().pk}/change/"))


def test_a_second_new_assignment_is_not_taken_for_the_first_sent_again(school, open_page):
    page = open_page("teacher")
    page.goto(ADD)
    page.fill("[name=title]", "Week 1")
    page.get_by_role("button", name="Save draft").click()
    page.wait_for_url(re.compile("/change/"))
    assert "You sent this form" in page.goto(ADD).text()  # which is all that a browser without scripts gets
    expect(page.get_by_text("You sent this form")).to_have_count(0)
