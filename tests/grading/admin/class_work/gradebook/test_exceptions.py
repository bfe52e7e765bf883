from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import override
from grading.attempts.lifecycle import hand_in
from grading.models import Attempt, AuditRecord, Extension, Section
from grading.regrades.repairs import repair_item
from tests.support.answering import answer, fresh, half_right, points, right, state, wrong

DUE = datetime(2027, 3, 2, 18, tzinfo=UTC)
OFFER = "Allow it despite the solutions"


@pytest.fixture
def assignment(school, clock):
    return school.assignment(due_at=DUE, late_credit=50, tries=1)


def extend(staff, assignment, **data):
    return staff.post("extension_add", query={"assignment": assignment.pk}, **data)


def test_a_new_due_time_is_typed_and_shown_on_the_course_s_clock(school, staff, assignment):
    assistant = staff(school.assistant)
    extend(assistant, assignment, member=school.student.pk, due_at="2027-04-05T23:59")

    extension = Extension.objects.get()
    assert extension.due_at == datetime(2027, 4, 5, 22, 59, tzinfo=UTC)  # London is on summer time by then
    assert 'value="2027-04-05T23:59"' in assistant.get("extension_change", extension).text
    assert "due 5 Apr 2027, 23:59 BST" in assistant.get("extension_changelist").text
    assert "due 5 Apr 2027, 23:59 BST" in AuditRecord.objects.last().text


def test_a_section_s_extension_lifts_a_late_penalty_until_it_is_withdrawn(school, teacher, assignment, clock):
    lab = Section.objects.create(course=school.course, name="Lab A")
    lab.members.add(school.student)
    [item] = school.start(assignment)
    clock.advance(timedelta(days=2))
    answer(item, right(item))
    assert points(item) == 5

    extend(teacher, assignment, section=lab.pk, days=3, extra_tries="")
    assert points(item) == 10
    teacher.post("extension_change", Extension.objects.get(), withdraw="")
    assert points(item) == 5


def test_another_try_at_a_solution_that_was_open_takes_a_deliberate_choice(school, teacher, assignment):
    [item], _ = school.start(assignment), school.start(assignment, school.classmate)
    answer(item, wrong(item))  # the only try, so its solution is open

    assert OFFER in extend(teacher, assignment, member=school.student.pk, extra_tries=1).text
    assert (Extension.objects.count(), state(item).tries_left(fresh(item))) == (0, 0)
    extend(teacher, assignment, member=school.classmate.pk, extra_tries=1)
    extend(teacher, assignment, member=school.student.pk, extra_tries=1, despite_solutions="on")
    assert (Extension.objects.count(), state(item).tries_left(fresh(item))) == (2, 1)


def test_after_the_close_only_one_who_never_saw_their_numbers_is_extended_unasked(school, teacher, clock):
    assignment = school.assignment(due_at=DUE)
    school.start(assignment)
    clock.advance(timedelta(days=2))
    for member in (school.student, school.classmate):
        extend(teacher, assignment, member=member.pk, days=5)
    assert Extension.objects.get().member == school.classmate


def test_an_exam_whose_solutions_were_open_is_reopened_only_deliberately(school, teacher):
    exam = school.assignment(mode="exam", feedback="instant", solutions="when_done")
    [item] = school.start(exam)
    hand_in(item.attempt)
    teacher.post("attempt_work", exam, school.student, action="reopen")
    assert not state(item).is_open
    teacher.post("attempt_work", exam, school.student, action="reopen", despite_solutions="on")
    assert state(item).is_open


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"due_at": "2027-03-02T09:00"}, "shorten"),
        ({"due_at": "2027-03-28T01:30"}, "id_due_at_error"),
        ({"due_at": "2150-01-01T00:00"}, "ten years"),
        ({"days": "-1"}, "greater than or equal to 0"),
        ({}, "Give more days"),
        ({"days": 1, "member": ""}, "either a student or a section"),
    ],
)
def test_a_faulty_extension_names_its_fault_and_keeps_the_form(school, teacher, assignment, typed, fault):
    page = extend(teacher, assignment, **{"member": school.student.pk, "reason": "Was ill", **typed})
    assert fault in page.text
    assert 'value="Was ill"' in page.text
    assert not Extension.objects.exists()


@pytest.mark.parametrize("grant", [{"days": 2}, {"due_at": DUE}, {"extra_minutes": 10}])
def test_an_extension_that_could_change_nothing_is_refused(school, grant):
    extension = Extension(assignment=school.assignment(), member=school.student, **grant)
    with pytest.raises(ValidationError) as raised:
        grant_extension(school.teacher.user, extension)
    assert raised.value.message_dict.keys() == grant.keys()


def test_an_exam_handed_in_by_mistake_can_be_reopened(school, teacher, clock):
    exam = school.assignment(mode="exam", time_limit=30)
    [item] = school.start(exam)
    hand_in(fresh(item).attempt)
    assert "handed it in" in extend(teacher, exam, member=school.student.pk, extra_minutes=10).text

    teacher.post("attempt_work", exam, school.student, action="reopen")

    assert state(item).is_open
    assert fresh(item).attempt.ends_at == clock.now + timedelta(minutes=40)


def test_excusing_can_be_taken_back(school, teacher, assignment):
    [item] = school.start(assignment)
    answer(item, half_right(item))
    teacher.post("attempt_work", assignment, school.student, action="excuse")
    assert points(item) is None
    teacher.post("attempt_work", assignment, school.student, action="include")
    assert points(item) == 5


def test_an_override_needs_a_reason_is_audited_and_can_be_withdrawn(school, teacher, assignment):
    [item] = school.start(assignment)
    answer(item, half_right(item))

    def set_points(**data):
        return teacher.post("attempt_override", assignment, school.student, item=item.item_id, **data)

    assert "required" in set_points(points="8", reason=" ").text
    assert "no override here" in set_points(points="", reason="A slip").text
    assert "out of 10" in set_points(points="80", reason="A slip").text
    assert points(item) == 5
    set_points(points="8", reason="A slip")
    assert points(item) == 8
    record = AuditRecord.objects.last()
    assert (record.actor, record.member) == (school.teacher.user, school.student)
    assert "8 points. A slip" in record.text
    set_points(points="11", beyond="on", reason="A bonus")
    assert points(item) == 11
    set_points(points="", reason="Mistaken")
    assert points(item) == 5


def test_work_done_on_paper_gets_points_without_starting_a_clock(school, teacher, assignment):
    teacher.post("attempt_override", assignment, school.student, points="7.5", reason="On paper")
    attempt = Attempt.objects.get()
    assert (attempt.points, attempt.started_at) == (7.5, None)


def test_a_dropped_question_takes_no_override(school, assignment):
    item = assignment.items.get()
    repair_item(school.teacher.user, item, "dropped")
    with pytest.raises(ValidationError, match="dropped"):
        override(school.teacher.user, assignment, school.student, Decimal(3), "Why not", item)
