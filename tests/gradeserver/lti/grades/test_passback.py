import csv
import threading
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from gradeserver.lti import calls, tasks
from gradeserver.lti.grades import queueing
from gradeserver.lti.models import Delivery
from grading.assignments.overrides import excuse
from grading.assignments.publishing import release_now
from grading.attempts.answering.submissions import submit
from grading.attempts.lifecycle import hand_in
from grading.models import Assignment, Grade
from grading.regrades import actions
from questions.versions.publishing import add_version
from tests.gradeserver.lti.conftest import Linked, Student, on_both, on_canvas
from tests.gradeserver.lti.visitor import UPDATE, Visitor, answer, product, register
from tests.support import specs
from tests.support.answering import choose, fresh, half_right, points, right, wrong
from tests.support.school import work


@pytest.fixture
def student_in(school, lms, clock):
    return lambda question=UPDATE, **fields: Student(
        Linked.to(school, lms, school.assignment(question, **fields)), clock
    )


def test_opening_sends_nothing_and_an_earned_zero_is_sent(student):
    assert student.grade_after() is None
    assert student.lms.called("/scores") == 0
    answered_at = submit(fresh(student.item), wrong(student.item)).arrived_at
    work()
    assert student.grade_after(minutes=5) == (0, 10)
    [score] = student.lms.gradebook.scores
    assert score["submission"]["submittedAt"] == answered_at.isoformat(timespec="milliseconds")
    assert score["timestamp"] == timezone.now().isoformat(timespec="milliseconds")


def test_quick_changes_are_spaced_and_only_the_latest_is_sent(student):
    for answers in (wrong, half_right, right):
        answer(student.item, answers(student.item))
    assert student.grade_after() == (10, 10)
    assert [score["scoreGiven"] for score in student.lms.gradebook.scores] == [0, 10]
    assert student.lms.gradebook.refused == []
    assert student.lms.called("/token") == 3  # one each for the class list, both scores and the results


def test_an_unchanged_total_makes_no_call(student):
    answer(student.item, right(student.item))
    student.lms.calls.clear()
    answer(student.item, wrong(student.item))
    student.override("3")
    student.override("10")
    assert student.grade_after(hours=1) == (10, 10)
    assert student.lms.called("/scores") == 0


@on_both
def test_overrides_and_excusing_are_followed(student):
    answer(student.item, half_right(student.item))
    student.override("7.5")
    assert student.grade_after() == (7.5, 10)
    student.override(None)
    assert student.grade_after() == (5, 10)
    excuse(student.linked.school.teacher.user, student.linked.assignment, student.member)
    assert (student.grade_after(), student.state) == (None, "nothing")


def test_a_first_try_that_was_right_after_all_changes_tick_total_export_and_lms(student_in, school, client):
    question = school.question(product("a+b"))
    student = student_in(question, counts="last")
    a, b = map(int, student.item.variant.parameters.values())
    answer(student.item, {"p": str(a * b)})
    answer(student.item, {"p": "-1"})
    assert student.grade_after() == (0, 10)

    add_version(question, product(), school.teacher.user)
    assignment = student.linked.assignment
    regrade = actions.preview_regrade(assignment, question)
    work()
    actions.apply_regrade(school.teacher.user, regrade)
    assert student.grade_after() == (10, 10)
    tick = Grade.objects.counting().filter(submission__item=student.item).earliest("submission").results["p"]
    assert (tick.status, points(student.item)) == ("correct", 10)
    client.force_login(school.teacher.user)
    wanted = {"layout": "plain", "file_type": "csv", f"include_{assignment.pk}": "on"}
    export = client.post(
        reverse("admin:grading_attempt_export", args=[school.course.pk]), wanted, follow=True
    )
    [row] = [
        row
        for row in csv.reader(export.getvalue().decode().splitlines())
        if student.member.user.username in row
    ]
    assert "10" in row
    assert "0" not in row


def test_a_negative_total_is_sent_as_zero(student_in):
    student = student_in(specs.CHOICE, negative_marking=True)
    choose(student.item, "uphill")
    assert student.grade_after() == (0, 10)


def test_hidden_results_go_out_by_the_clock_alone(student_in):
    student = student_in(feedback="after_close", due_at=timezone.now() + timedelta(hours=1))
    answer(student.item, right(student.item))
    assert student.grade_after(minutes=59) is None
    assert "Held until results are shown" in student.teachers_page
    assert student.grade_after(minutes=2) == (10, 10)


def test_hidden_results_go_out_on_release(student_in, school):
    student = student_in(feedback="on_release")
    answer(student.item, right(student.item))
    assert student.grade_after(hours=5) is None
    release_now(school.teacher.user, Assignment.objects.get())
    assert student.grade_after(seconds=15) == (10, 10)


def test_an_exam_goes_out_only_once_it_is_handed_in(student_in):
    student = student_in(mode="exam", feedback="instant")
    answer(student.item, right(student.item))
    assert student.grade_after(minutes=1) is None
    hand_in(fresh(student.item).attempt)
    assert student.grade_after(seconds=15) == (10, 10)


def test_a_teachers_preview_is_never_sent(linked):
    [item] = linked.school.start(linked.assignment, linked.school.teacher)
    answer(item, right(item))
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ("/scores", (503, "<h1>Maintenance</h1>")),
        ("/scores", (403, {"message": "Rate Limit Exceeded"})),
        ("/scores", (401, {})),
        ("/scores", (409, {})),
        ("/scores", (500, {})),
        ("/scores", (302, "", {"Location": "/keys"})),
        ("/scores", (200, "<h1>Please sign in</h1>")),
        ("/token", (400, {"error": "invalid_client"})),
        ("/token", (200, [])),
    ],
)
def test_a_grade_outlasts_any_fault_with_few_calls(student, part, fault):
    student.lms.faults[part] = fault
    answer(student.item, right(student.item))
    student.lms.calls.clear()
    for _ in range(6):
        assert student.grade_after(seconds=4) is None
    assert 1 <= student.lms.called(part) <= 2
    assert queueing.count_failing() == 1
    assert "tried again" in student.teachers_page

    student.lms.faults.clear()
    assert student.grade_after(minutes=10) == (10, 10)
    assert (student.state, queueing.count_failing()) == ("sent", 0)


def test_retry_after_is_honoured(student):
    student.lms.faults["/scores"] = (429, {}, {"Retry-After": "300"})
    answer(student.item, right(student.item))
    student.lms.faults.clear()
    assert student.grade_after(seconds=299) is None
    assert student.grade_after() == (10, 10)


def test_a_score_whose_reply_was_lost_is_put_right(student):
    answer(student.item, half_right(student.item))
    student.lms.faults["/scores"] = (504, {})
    student.override("9")
    student.grade_after()
    student.lms.gradebook.grades["1", "s1"] = (9, 10)  # it did arrive
    student.lms.faults.clear()
    student.override(None)
    assert student.grade_after(minutes=1) == (5, 10)


def test_a_change_while_a_score_is_on_its_way_is_not_lost(student, monkeypatch):
    send = calls.Connector.make_service_request

    def send_and_change(*args, **options):
        monkeypatch.setattr(calls.Connector, "make_service_request", send)
        student.override("8")
        student.clock.advance(timedelta(milliseconds=1))
        queueing.follow_results()
        return send(*args, **options)

    monkeypatch.setattr(calls.Connector, "make_service_request", send_and_change)
    answer(student.item, half_right(student.item))
    assert student.grade_after() == (8, 10)


@on_canvas
def test_one_refused_student_holds_up_no_other(linked, clock):
    refused, other = Student(linked, clock), Student(linked, clock, "s2")
    refused.person.status = "Inactive"
    for each in (refused, other):
        answer(each.item, right(each.item))
    assert (refused.state, other.state) == ("failed", "sent")
    assert "422" in refused.teachers_page


def test_a_silent_lms_costs_one_timeout_and_holds_up_no_other(linked, clock, new_lms, monkeypatch):
    healthy = new_lms()
    healthy.issuer = linked.lms.issuer  # so that a token kept by issuer alone would go to the wrong one
    register(healthy)
    silenced = [Student(linked, clock, sub) for sub in ("s1", "s2", "s3")]
    served = Student(Linked.to(linked.school, healthy, linked.assignment), clock, "s4")
    answer(silenced[0].item, wrong(silenced[0].item))
    clock.advance(timedelta(seconds=2))

    monkeypatch.setattr(calls, "REPLY_SECONDS", 1)
    over = threading.Event()
    linked.lms.faults["/scores"] = lambda: over.wait() and (503, {})
    linked.lms.calls.clear()
    for each in (*silenced, served):
        submit(fresh(each.item), right(each.item))
    work()
    work()
    over.set()
    assert healthy.grade(served.person) == (10, 10)
    assert linked.lms.called("/scores") == 1
    assert "answer in time" in silenced[0].teachers_page


@on_canvas
def test_work_done_before_the_link_and_outside_the_lms_is_sent(school, lms, clock):
    assignment, member = school.assignment(UPDATE), school.add_student("ada", student_id="7")
    [item] = school.start(assignment, member)
    answer(item, right(item))
    linked = Linked.to(school, lms, assignment)
    assert Delivery.objects.get().state == "unmatched"
    person = lms.add("s1", student_id="7")
    linked.sync()
    assert lms.grade(person) == (10, 10)


@pytest.mark.parametrize("column", [{"scoreMaximum": 10}, None])
def test_a_launch_that_names_no_column_finds_or_makes_one(student, column):
    assignment = student.linked.school.assignment(product(), title="Second")
    activity = student.lms.add_activity(
        "Second", {"assignment": str(assignment.pk)}, column, names_column=False
    )
    Visitor(student.lms, student.person).launch(activity)
    [item] = student.linked.school.start(assignment, student.member)
    answer(item, {"p": "1"})
    assert (len(student.lms.columns), student.lms.grade(student.person, "2")) == (2, (0, 10))


def test_the_teacher_can_stop_sending_and_send_all_again(student):
    page = student.grades_url
    answer(student.item, half_right(student.item))
    student.lms.gradebook.grades.clear()
    student.linked.teacher.post(page)
    assert student.grade_after() == (5, 10)

    student.linked.teacher.post(page, {"stop": ""})
    answer(student.item, right(student.item))
    assert student.grade_after() == (5, 10)
    student.linked.teacher.post(page)
    assert student.grade_after() == (10, 10)


def test_an_idle_sweep_is_three_reads(student, django_assert_num_queries):
    answer(student.item, right(student.item))
    with django_assert_num_queries(3):
        assert not tasks.call_lms()
