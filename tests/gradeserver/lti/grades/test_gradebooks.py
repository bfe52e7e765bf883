"""What happens in the LMS's own gradebook: removed apps, deleted columns, locks, typed grades and limits."""

import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from gradeserver.lti import scheduler
from gradeserver.lti.grades import queueing
from gradeserver.lti.models import Delivery, LmsCourse
from tests.gradeserver.lti.conftest import Student, on_both, on_canvas
from tests.gradeserver.lti.visitor import answer
from tests.support.answering import half_right, right, wrong
from tests.support.school import work


def whole_class(linked, clock, size):
    """Each has a total that is due to be sent."""
    for number in range(size):
        linked.lms.add(f"s{number}")
    linked.sync()
    students = [Student(linked, clock, f"s{number}", launches=False) for number in range(size)]
    for each in students:
        each.override("4")
    return students


def second_course(linked):
    """A second LMS course with the same people, whose column is number 2. Returns its page."""
    lms = linked.lms
    lms.context_id = "course-2"
    activity = lms.add_activity("Again", linked.activity.custom, {"scoreMaximum": 10})
    linked.teacher.launch(activity).send(link="", course=linked.school.course.pk)
    work()
    page, lms.context_id = linked.admin(), "course-1"
    return page


@on_canvas
@pytest.mark.parametrize("fault", ["removed", (504, {"message": "Course one is slow"}), (500, {})])
def test_one_course_never_holds_up_or_is_shown_to_another(student, fault):
    lms, other_page = student.lms, second_course(student.linked)
    if fault == "removed":
        lms.removed_from.add("course-1")
    else:
        lms.faults["/columns/1/"] = fault
    for points in (3, 6, 9):
        student.override(str(points))
        assert student.grade_after() is None
        assert lms.grade(student.person, "2") == (points, 10)
    assert ("app is still added" in student.teachers_page) == (fault == "removed")
    assert "tried again" in student.teachers_page
    assert "tried again" not in student.linked.teacher.get(other_page).text

    lms.removed_from.clear()
    lms.faults.clear()
    assert student.grade_after(minutes=1) == (9, 10)
    assert not LmsCourse.objects.exclude(outage="").exists()


def test_a_long_queue_takes_turns_with_another_course(linked, clock, monkeypatch):
    second_course(linked)
    linked.lms.context_id = "course-2"
    for number in range(3):
        linked.lms.add(f"s{number}")
    linked.sync()
    linked.lms.context_id = "course-1"
    whole_class(linked, clock, 3)
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 0)
    queueing.follow_results()
    for _ in range(2):
        clock.advance(timedelta(seconds=1))
        scheduler.take_turn()
    assert (linked.lms.called("/1/scores"), linked.lms.called("/2/scores")) == (1, 1)


@on_canvas
def test_canvas_records_each_answer_with_its_time_but_no_regrade(student):
    times = []
    for answers in (wrong, half_right):
        student.clock.advance(timedelta(minutes=1))
        times.append(timezone.now().isoformat(timespec="milliseconds"))
        answer(student.item, answers(student.item))
    student.override("7")
    assert student.grade_after() == (7, 10)
    student.linked.teacher.post(student.grades_url)
    student.grade_after()
    assert student.lms.gradebook.submissions["1", "s1"] == times


@on_canvas
def test_a_grade_gets_through_when_canvas_allows_no_more_attempts(student):
    student.lms.gradebook.allowed_attempts = 1
    answer(student.item, wrong(student.item))
    student.clock.advance(timedelta(seconds=5))
    answer(student.item, right(student.item))
    assert (student.grade_after(), student.state) == ((10, 10), "sent")


@pytest.mark.parametrize("changes", [True, False])
def test_a_deleted_column_is_made_again_with_everyones_grades(linked, clock, changes):
    first, second = whole_class(linked, clock, 2)
    work()
    del linked.lms.columns["1"]
    if changes:
        first.override("8")
    first.grade_after(seconds=2 if changes else 86_400)
    first.grade_after()
    assert list(linked.lms.columns) == ["2"]
    assert [linked.lms.grade(each.person, "2") for each in (first, second)] == [
        (8 if changes else 4, 10),
        (4, 10),
    ]
    assert "404" not in strip_tags(first.teachers_page)  # a random token may hold those digits


def test_a_404_for_a_column_that_is_still_there_makes_no_other(student):
    student.lms.faults["/scores"] = (404, {})
    answer(student.item, right(student.item))
    student.grade_after(minutes=1)
    assert list(student.lms.columns) == ["1"]
    assert "may have been deleted" in student.teachers_page


def test_a_locked_grade_is_explained_and_sent_once_it_is_unlocked(student):
    student.lms.gradebook.locked.add(("1", "s1"))
    answer(student.item, right(student.item))
    assert "Unlock it" in student.teachers_page
    assert "Internal Server Error" not in student.teachers_page
    student.lms.gradebook.locked.clear()
    assert student.grade_after(minutes=1) == (10, 10)


def test_a_grade_typed_in_moodle_is_shown_until_it_is_cleared(student):
    student.lms.gradebook.typed["1", "s1"] = (3, 10)
    answer(student.item, half_right(student.item))
    assert "In the LMS: 3 out of 10" in student.teachers_page
    student.override("9")
    student.grade_after()
    student.grade_after(minutes=1)
    assert student.state == "differs"

    student.lms.gradebook.typed.clear()
    student.linked.teacher.post(student.grades_url, {"read": ""})
    assert (student.grade_after(), student.state) == ((9, 10), "sent")


@on_both
def test_the_daily_read_finds_changed_and_erased_grades_on_any_page_and_scale(linked, clock, monkeypatch):
    linked.lms.columns["1"]["scoreMaximum"] = 1 / 3
    students = whole_class(linked, clock, 5)
    work()
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 0)
    linked.lms.gradebook.typed["1", "s4"] = (5, 10)
    del linked.lms.gradebook.grades["1", "s1"]
    students[0].grade_after(days=1)
    assert [each.state for each in students] == ["sent", "differs", "sent", "sent", "differs"]
    assert "In the LMS: No grade" in students[0].teachers_page


@pytest.mark.parametrize(
    "fault", [(401, {}), (200, {"results": 1}), (200, [{"userId": "s1", "resultScore": "A"}])]
)
def test_results_that_cannot_be_read_hold_up_no_grade(student, fault):
    student.lms.faults["/results"] = fault
    answer(student.item, half_right(student.item))
    student.override("9")
    assert (student.grade_after(), student.state) == ((9, 10), "sent")
    assert "couldn't be read back" in student.teachers_page


def test_after_the_first_score_six_go_at_a_time(linked, clock, monkeypatch):
    monkeypatch.setattr(scheduler, "TURN_SECONDS", 60)
    whole_class(linked, clock, 13)
    together = threading.Barrier(6, timeout=20)

    def wait_for_five_others():
        if linked.lms.called("/scores") > 1:
            together.wait()

    linked.lms.faults["/scores"] = wait_for_five_others
    work()
    assert Delivery.objects.filter(state="sent").count() == linked.lms.called("/scores") == 13


@on_canvas
@pytest.mark.parametrize("throttled", [True, False])
def test_scores_go_singly_near_the_limit_and_after_throttling(linked, clock, throttled):
    [first, *_] = whole_class(linked, clock, 4)
    if throttled:
        linked.lms.faults["/scores"] = (429, {})
        work()
    else:
        linked.lms.gradebook.quota = 120
    taken_before, scores = [], linked.lms.gradebook.scores
    linked.lms.faults["/scores"] = lambda: taken_before.append(len(scores)) or threading.Event().wait(0.02)
    first.grade_after(minutes=1)
    assert taken_before == [0, 1, 2, 3]
