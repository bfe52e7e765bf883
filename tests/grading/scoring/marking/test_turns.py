"""In what order submissions are graded, by a clock that only marking moves."""

import time
from types import SimpleNamespace

import pytest

from gradeserver.core.workers import turns
from grading.assignments.editing import create_assignment
from grading.courses.people.members import add_member
from grading.models import Assignment, AssignmentItem, Grade, Submission
from grading.scoring.marking import grader
from tests.support.school import make_user

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def processor(monkeypatch):
    """An answer of `9` takes a second to mark, and any other a millisecond."""
    used, mark = [0.0], grader.mark

    def timed(pk, answers, *rest):
        used[0] += 1 if "9" in answers.values() else 0.001
        return mark(pk, answers, *rest)

    now = time.monotonic()
    clock = SimpleNamespace(thread_time=lambda: used[0], monotonic=lambda: now)
    for module in (grader, turns):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(grader, "mark", timed)
    monkeypatch.setattr(grader, "turns", turns.Turns())


@pytest.fixture
def stranger(school):
    """The question of a student in another course."""
    teacher, course = school.outsider.user, school.outsider.course
    member = add_member(teacher, course, make_user("stranger").username, "student")
    item = AssignmentItem(version=school.question().version)
    item.version.question.bank.editors.add(teacher)
    assignment = create_assignment(teacher, Assignment(course=course, title="Other", published=True), [item])
    return school.start(assignment, member)[0]


def send(item, text="1", times=1):
    row = {"item": item, "answers": {"next.w": text}, "arrived_at": item.attempt.started_at}
    return [Submission.objects.create(**row).pk for _ in range(times)]


def next_slice():
    before = Grade.objects.count()
    grader.grade_new()
    return list(Grade.objects.order_by("pk").values_list("submission", flat=True))[before:]


def test_a_cheap_answer_is_committed_before_the_next_slow_one_is_begun(school):
    assignment = school.assignment()
    slow = send(school.start(assignment)[0], "9", times=5)
    assert next_slice() == slow[:1]
    cheap = send(school.start(assignment, school.classmate)[0])
    assert [next_slice() for _ in range(6)] == [cheap, *([pk] for pk in slow[1:]), []]


def test_courses_take_turns_however_many_students_one_has(school, stranger):
    assignment = school.assignment()
    crowd = [send(school.start(assignment, school.add_student(f"s{n}"))[0])[0] for n in range(4)]
    lone = send(stranger, times=2)
    assert next_slice() == [crowd[0], lone[0], crowd[1], lone[1], *crowd[2:]]


def test_exams_go_first_and_practice_last(school):
    question = school.question()
    sent = [
        send(school.start(school.assignment(question, mode=mode), school.add_student(mode))[0])[0]
        for mode in ("practice", "homework", "exam")
    ]
    assert next_slice() == sent[::-1]


def test_a_new_answer_is_seen_behind_a_queue_too_long_to_read(school, stranger, monkeypatch):
    monkeypatch.setattr(grader, "MOST_COMPARED", 3)
    send(school.start(school.assignment())[0], "9", times=10)
    next_slice()
    assert send(stranger) == next_slice()
