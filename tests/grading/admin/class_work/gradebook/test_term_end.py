import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import ValidationError

from gradeserver.accounts.models import User
from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import override
from grading.attempts.answering.drafts import save_draft
from grading.attempts.problem_reports import report_problem
from grading.courses.copying import copy_course
from grading.courses.people.erasure import erase_student
from grading.courses.people.members import add_member
from grading.models import Course, Export, Extension, ItemGroup, Section
from grading.regrades.repairs import repair_item
from grading.reports.exports.exporting import queue_export
from questions.versions.publishing import add_version
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, points, right
from tests.support.school import PASSWORD, work

DUE = datetime(2027, 3, 3, 18, tzinfo=UTC)


def test_a_copy_has_shifted_dates_fresh_variants_and_no_students(school, teacher, clock):
    question = school.question(specs.product())
    old = school.assignment(question, question, due_at=DUE, late_credit=40, tries=2)
    old.items.update(group=ItemGroup.objects.create(assignment=old, name="Either"))
    Section.objects.create(course=school.course, name="Lab A").members.add(school.student)
    grant_extension(school.teacher.user, Extension(assignment=old, member=school.student, days=2))
    school.start(old)

    teacher.post("attempt_copy", school.course, title="Next term", days="2027-10-06")

    course = Course.objects.get(title="Next term")
    new = course.assignments.get()
    assert new.due_at == datetime(2027, 10, 6, 17, tzinfo=UTC)  # still 18:00 in London
    assert (new.published, new.late_credit, new.extended, new.attempts.count()) == (False, 40, False, 0)
    assert [member.user for member in course.members.all()] == [school.teacher.user]
    assert [section.name for section in course.sections.all()] == ["Lab A"]
    assert [(item.tries, item.group) for item in new.items.all()] == [(2, new.groups.get())] * 2
    [version] = {item.version for item in new.items.all()}
    assert (version.source, version.state) == (question.version.source, "ready")
    numbers = [
        set(each.variants.values_list("fingerprint", flat=True)) for each in (version, question.version)
    ]
    assert numbers[0] != numbers[1]
    assert [item.group.assignment for item in old.items.all()] == [old] * 2


def test_a_copy_takes_the_correction_of_a_repaired_question_and_counts_it(school):
    old = school.assignment(specs.product("a+b"))
    item = old.items.get()
    repair_item(school.teacher.user, item, "full_marks")
    add_version(item.version.question, specs.product(), school.teacher.user)
    new = copy_course(school.teacher.user, school.course, "Next term", 0).assignments.get().items.get()
    assert (new.repair, new.version.source) == ("", specs.product())


def test_a_copied_exam_is_not_already_released(school, clock):
    school.assignment(mode="exam", release_at=clock.now)
    assert copy_course(school.teacher.user, school.course, "Resit", 0).assignments.get().release_at is None


def test_a_copy_too_far_off_is_refused_beside_its_date(school, teacher):
    school.assignment(due_at=DUE)
    page = teacher.post("attempt_copy", school.course, title="Next term", days="9999-12-31")
    assert "ten years" in page.context["form"].errors["days"][0]
    assert not Course.objects.filter(title="Next term").exists()


@pytest.fixture
def leaver(school, client):
    """A student who has left a trace of every kind."""
    actor, assignment = school.teacher.user, school.assignment()
    member = school.add_student(
        "zq17", given_name="Zebedee", family_name="Quillon", email="zq17@example.org", student_id="0099887"
    )
    for password in ("mistyped", PASSWORD):
        client.post("/login/", {"username": "zq17", "password": password})
    [item] = school.start(assignment, member)
    answer(item, half_right(item))
    save_draft(fresh(item), {"next.w": "12"})
    report_problem(item, "Zebedee here: is this right?")
    override(actor, assignment, member, Decimal(6), "Zebedee was ill")
    grant_extension(actor, Extension(assignment=assignment, member=member, extra_tries=1))
    [other] = school.start(assignment)
    answer(other, right(other))
    override(actor, assignment, school.student, Decimal(9), "Worked with zebedee quillon")
    for row in (member, member.user):
        LogEntry.objects.log_actions(actor.pk, [row], CHANGE)
    queue_export(Export(course=school.course))
    work()
    return member, item, other


def test_a_student_s_data_holds_their_own_work_and_no_key(teacher, leaver):
    member, item, _ = leaver
    text = teacher.get("attempt_data", member).getvalue().decode()

    data = json.loads(text)
    [attempt] = data["attempts"]
    [question] = attempt["questions"]
    assert (data["student_id"], attempt["points"], question["draft"]["next.w"]) == ("0099887", 6, "12")
    assert [(each["answers"], each["grades"][0]["score"]) for each in question["submissions"]] == [
        (half_right(item), 0.5)
    ]
    assert data["extensions"][0]["extra_tries"] == 1
    assert f'"{item.variant.key["grad.w"]}"' not in text
    assert "Worked with" not in text


def whole_database():
    return {
        model.__name__: " ".join(
            str(bytes(value) if isinstance(value, memoryview) else value)
            for row in model._base_manager.values_list()
            for value in row
        ).lower()
        for model in apps.get_models()
    }


def test_erasing_leaves_the_name_in_no_table(teacher, leaver):
    member, _, classmate_s = leaver
    assert "nothing was erased" in teacher.post("attempt_erase", member, username="student").text
    assert "zebedee" in whole_database()["Membership"]

    teacher.post("attempt_erase", member, username="zq17")

    traces = ("zebedee", "quillon", "zq17", "0099887")
    assert [name for name, text in whole_database().items() if any(each in text for each in traces)] == []
    assert points(classmate_s) == 9


def test_an_account_that_is_in_another_course_stays(school):
    elsewhere = add_member(school.outsider.user, school.outsider.course, "student", "student", confirmed=True)
    assert not erase_student(school.teacher.user, school.student)
    assert list(User.objects.get(username="student").memberships.all()) == [elsewhere]


def test_a_teacher_cannot_delete_a_colleague_s_account_by_enrolling_it(school):
    User.objects.create_user("colleague", "c@example.edu", is_staff=True)
    member = add_member(school.teacher.user, school.course, "colleague", "student", email="c@example.edu")
    erase_student(school.teacher.user, member)
    assert User.objects.filter(username="colleague").exists()
    with pytest.raises(ValidationError, match="Only a student"):
        erase_student(school.teacher.user, school.assistant)
