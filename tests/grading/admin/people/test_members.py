from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from grading.assignments.extensions import grant_extension
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.courses.roster import import_roster
from grading.models import Course, Extension, Section
from tests.support.school import make_user

MEMBERS, SECTIONS = "/admin/grading/membership/", "/admin/grading/section/"
FORM = {"role": "student", "time_factor": "1"}


def edit(client, member, **fields):
    response = client.post(f"{MEMBERS}{member.pk}/change/", FORM | fields)
    member.refresh_from_db()
    return response


def test_a_new_student_is_added_and_the_teacher_is_led_to_their_link(school, teacher):
    lab = Section.objects.create(course=school.course, name="Lab")
    details = {"username": "kim", "given_name": "Kim", "student_id": "007", "sections": [lab.pk]}
    response = teacher.post(f"{MEMBERS}add/?course={school.course.pk}", FORM | details)
    kim = lab.members.get()
    assert (kim.user.username, kim.student_id, response.url) == ("kim", "007", f"{MEMBERS}{kim.pk}/link/")


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"username": "Teacher"}, "is in the course already"),
        ({"username": "new", "student_id": "007"}, "has this already"),
        ({"username": "two words"}, "no spaces"),
        ({"username": "new", "time_factor": "0.5"}, "greater than or equal to 1"),
    ],
)
def test_a_faulty_new_member_is_refused_in_the_form(school, teacher, details, cause):
    school.add_student("bond", student_id="007")
    assert cause in teacher.post(f"{MEMBERS}add/?course={school.course.pk}", FORM | details).text


def test_nobody_adds_to_a_course_that_they_do_not_teach(school, assistant, outsider):
    for client in (assistant, outsider):
        client.post(f"{MEMBERS}add/?course={school.course.pk}", FORM | {"username": "friend"})
        client.post(f"{SECTIONS}add/?course={school.course.pk}", {"name": "Mine"})
    assert not school.course.members.filter(user__username="friend").exists()
    assert not Section.objects.exists()


def test_an_assistant_gives_extra_time_and_changes_nothing_else(school, assistant):
    edit(assistant, school.student, time_factor="1.5", role="teacher", email="mine@example.edu")
    assert (school.student.time_factor, school.student.role, school.student.email) == (
        Decimal("1.5"),
        "student",
        "",
    )
    assert school.student.audit_records.latest("pk").text == "Changed extra-time factor to 1.5"
    edit(assistant, school.assistant, role="teacher")
    assert school.assistant.role == "assistant"
    assert assistant.post(f"{MEMBERS}{school.student.pk}/drop/").status_code == 403


def test_a_dropped_student_keeps_their_work_and_can_be_restored(school, teacher):
    school.start(school.assignment())
    teacher.post(f"{MEMBERS}{school.student.pk}/drop/")
    assert list(school.course.members.students()) == [school.classmate]
    teacher.post(f"{MEMBERS}{school.student.pk}/drop/", {"restore": ""})
    assert school.course.members.students().get(pk=school.student.pk).attempts.count() == 1
    assert [each.text for each in school.student.audit_records.order_by("pk")][1:] == ["Dropped", "Restored"]


def test_a_course_keeps_a_teacher_and_a_student_with_work_stays_one(school, teacher):
    school.start(school.assignment())
    assert "needs a teacher" in edit(teacher, school.teacher, role="assistant").text
    assert "needs a teacher" in teacher.post(f"{MEMBERS}{school.teacher.pk}/drop/", follow=True).text
    assert "stay a student" in edit(teacher, school.student, role="assistant").text
    assert school.course.members.teaching().count() == 1


@pytest.mark.parametrize(
    "query", ["", "?course={course}", "?section={section}", "?q=class", "?course=x", "?course=" + "9" * 30]
)
def test_lists_and_filters_show_nothing_of_another_course(school, outsider, query):
    section = Section.objects.create(course=school.course, name="Secret lab")
    section.members.add(school.classmate)
    for changelist in (MEMBERS, SECTIONS):
        text = outsider.get(
            changelist + query.format(course=school.course.pk, section=section.pk), follow=True
        ).text
        assert [word for word in ("classmate", "Secret lab", "Machine learning") if word in text] == []


def test_another_courses_records_cannot_be_opened_or_chosen(school, teacher):
    theirs = Section.objects.create(course=school.outsider.course, name="Theirs")
    own = Section.objects.create(course=school.course, name="Own")
    assert teacher.get(f"{MEMBERS}{school.outsider.pk}/change/").status_code == 404
    assert teacher.post(f"{SECTIONS}{theirs.pk}/remove/").status_code == 404
    assert "Select a valid choice" in edit(teacher, school.student, sections=[theirs.pk]).text
    chosen = {"name": "Own", "members": [school.outsider.pk]}
    assert "Select a valid choice" in teacher.post(f"{SECTIONS}{own.pk}/change/", chosen).text


def test_the_class_list_takes_no_more_queries_as_it_grows(school, teacher):
    counts = []
    for size in (2, 60):
        rows = "".join(f"s{number},<b>x</b>,Lab {number % 2}\n" for number in range(size))
        import_roster(school.teacher.user, school.course, "Username,Name,Section\n" + rows)
        with CaptureQueriesContext(connection) as queries:
            text = teacher.get(f"{MEMBERS}?course={school.course.pk}").text
        assert "<b>x</b>" not in text
        assert text.count("Needs a sign-in link") == size
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_joining_a_section_brings_its_extension_which_keeps_the_section_from_deletion(
    school, teacher, assistant
):
    adding = f"{SECTIONS}add/?course={school.course.pk}"
    teacher.post(adding, {"name": "Lab"})
    assert "of that name already" in teacher.post(adding, {"name": "LAB"}).text
    lab = school.course.sections.get()
    assignment = school.assignment(due_at=datetime(2031, 1, 10, tzinfo=UTC))
    extension = grant_extension(school.teacher.user, Extension(assignment=assignment, section=lab, days=2))

    teacher.post(f"{SECTIONS}{lab.pk}/change/", {"name": "Lab", "members": [school.student.pk]})
    assignment.refresh_from_db()
    assert assignment.last_close_at == datetime(2031, 1, 12, tzinfo=UTC)
    assert assistant.get(f"{SECTIONS}{lab.pk}/change/").status_code == 200
    assert assistant.post(f"{SECTIONS}{lab.pk}/remove/").status_code == 403

    assert "Withdraw it first" in teacher.post(f"{SECTIONS}{lab.pk}/remove/", follow=True).text
    extension.delete()
    teacher.post(f"{SECTIONS}{lab.pk}/remove/")
    assert not school.course.sections.exists()


def test_someone_added_by_address_alone_has_the_name_that_the_teacher_knows(school, teacher):
    for name in ("kim", "lee"):
        school.add_student(f"{name}@example.edu", given_name=name.title(), family_name="Sample")
    elsewhere = school.outsider
    add_member(elsewhere.user, elsewhere.course, "jo@example.edu", "student", given_name="Hidden")
    make_user("ada", email="ada@example.edu", first_name="Ada", is_staff=True)
    course = create_course(school.teacher.user, Course(title="Next term"))

    page = f"/admin/grading/course/{course.pk}/import/"
    preview = teacher.post(page, {"text": "kim@example.edu\njo@example.edu"})
    teacher.post(page, {"previewed": preview.context["previewed"], "confirmed": "on"})
    for address, role in [("lee@example.edu", "student"), ("ada@example.edu", "teacher")]:
        teacher.post(f"{MEMBERS}add/?course={course.pk}", FORM | {"username": address, "role": role})

    added = course.members.exclude(user=school.teacher.user).order_by("pk")
    assert [str(member) for member in added] == ["Kim Sample", "jo@example.edu", "Lee Sample", "Ada"]
