"""Archiving and deleting a course."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from gradeserver.accounts.models import User
from grading.assignments.extensions import grant_extension
from grading.assignments.printing import papers_for
from grading.attempts.problem_reports import report_problem
from grading.courses.copying import copy_course
from grading.courses.editing import set_join_link
from grading.courses.people.erasure import erase_student
from grading.courses.people.members import add_member
from grading.models import Course, Extension, Membership, Section
from questions.models import Question
from tests.gradeserver.api.calling import Api
from tests.questions.admin.pages import signed_in
from tests.support import specs
from tests.support.answering import answer, points, right

LISTS = [
    "course",
    "assignment",
    "submission",
    "problemreport",
    "regrade",
    "extension",
    "auditrecord",
    "attempt",
]


@pytest.fixture
def teacher(client, school):
    return signed_in(client, school.teacher)


def page_of(course, name):
    return reverse(f"admin:grading_course_{name}", args=[course.pk])


def archive(school, archived=True):
    Api.of(school.teacher).patch(f"courses/{school.course.pk}/", {"archived": archived})


def test_an_archived_course_leaves_every_list_and_chooser_until_it_is_restored(school, teacher):
    assignment = school.assignment(specs.EXPLAIN)
    [item] = school.start(assignment)
    answer(item, {"why": "It is smooth."})
    report_problem(item, "A typo.")
    grant_extension(
        school.teacher.user, Extension(assignment=assignment, member=school.student, extra_tries=1)
    )
    copy_course(school.teacher.user, school.course, "Next term", 0).audit_records.all().delete()
    pages = ["index", *(f"grading_{name}_changelist" for name in LISTS), "api_token_add"]
    pages += ["grading_assignment_add", "grading_assignment_sets", "grading_extension_add"]

    def naming_it():
        return [name for name in pages if "Machine learning" in teacher.get(reverse(f"admin:{name}")).text]

    teacher.post(page_of(school.course, "archive"), follow=True)
    assert naming_it() == []
    assert "Machine learning" in teacher.get("/admin/grading/course/?show=archived").text
    for query in (f"course={school.course.pk}", f"assignment={assignment.pk}"):
        assert teacher.get(f"/admin/grading/submission/?{query}").context["cl"].result_count == 1
    teacher.post(page_of(school.course, "archive"), {"restore": ""}, follow=True)
    assert naming_it() == pages


def test_a_teacher_whose_courses_are_all_archived_is_led_to_them(school, teacher):
    archive(school)
    assert '"/admin/grading/course/?show=archived"' in teacher.get("/admin/").text


def test_filters_tell_two_terms_assignments_apart(school, teacher):
    school.assignment(specs.CHOICE)
    copy_course(school.teacher.user, school.course, "Next term", 0)
    for name in ("submission", "problemreport", "regrade", "extension"):
        page = teacher.get(reverse(f"admin:grading_{name}_changelist")).text
        assert "Homework 1 (Machine learning)" in page
        assert "Homework 1 (Next term)" in page


def test_students_of_an_archived_course_read_their_marks_and_do_no_more(school):
    assignment, student = school.assignment(), Api.of(school.student)
    [item] = school.start(assignment)
    answer(item, right(item))
    set_join_link(school.teacher.user, school.course, on=True)
    join, start = reverse("join", args=[school.course.join_code]), f"assignments/{assignment.pk}/attempts/"

    archive(school)

    assert points(item) == 10
    for member in (school.student, school.classmate):
        browser = signed_in(Client(), member)
        pages = [reverse("home"), reverse("assignment", args=[assignment.pk])]
        for page in pages + ([reverse("question", args=[item.pk])] if member == school.student else []):
            text = browser.get(page).text
            assert "This course is archived" in text
            assert not re.search(">(To do<|Start</button|Continue<|Submit<)", text)
    assert "archived" in str(
        student.post(f"attempt-items/{item.pk}/submissions/", {"answers": right(item)}, 409)
    )
    assert "archived" in str(Api.of(school.classmate).post(start, {}, 409))
    assert Client().get(join).status_code == 404
    assert student.get("courses/")["results"] == student.get("assignments/")["results"] == []
    assert [each["archived"] for each in student.get("courses/?archived=true")["results"]] == [True]
    assert len(student.get(f"assignments/?course={school.course.pk}")["results"]) == 1
    archive(school, False)
    Api.of(school.classmate).post(start, {})
    assert Client().get(join).status_code == 200


def test_archiving_does_not_cut_an_exam_short_or_show_its_marks(school):
    [item] = school.start(school.assignment(mode="exam", time_limit=30, feedback="instant"))
    archive(school)
    student = Api.of(school.student)
    student.post(f"attempt-items/{item.pk}/submissions/", {"answers": right(item)})
    item.attempt.refresh_from_db()
    assert not item.attempt.marks_shown


@pytest.mark.parametrize("dropped", [False, True])
def test_a_course_with_a_student_s_work_is_not_deleted_until_they_are_erased(school, teacher, dropped):
    school.start(school.assignment(specs.CHOICE))
    Membership.objects.filter(pk=school.student.pk).update(dropped=dropped)
    api, path = Api.of(school.teacher), f"courses/{school.course.pk}/"

    refused = teacher.post(page_of(school.course, "delete")).text
    assert "1 student has work" in refused
    assert "Archive it instead</button>" in refused
    assert "in_use" in str(api.delete(path, 409))

    erase_student(school.teacher.user, school.student)
    api.delete(path, 204)
    assert not Course.objects.filter(pk=school.course.pk).exists()


def test_a_course_with_no_work_is_deleted_with_the_accounts_that_only_it_needed(school, teacher):
    assignment = school.assignment(specs.CHOICE)
    school.start(assignment, school.teacher)
    papers_for(assignment, [school.student])
    section = Section.objects.create(course=school.course, name="A")
    grant_extension(school.teacher.user, Extension(assignment=assignment, section=section, extra_tries=1))
    add_member(school.outsider.user, school.outsider.course, "classmate", "student", confirmed=True)

    assert "Deleted “Machine learning”" in teacher.post(page_of(school.course, "delete"), follow=True).text

    assert Course.objects.get() == school.outsider.course
    assert {each.username for each in User.objects.all()} == {"teacher", "outsider", "assistant", "classmate"}
    assert Question.objects.count() == 1
