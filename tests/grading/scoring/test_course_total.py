from datetime import timedelta

import pytest

from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import excuse
from grading.assignments.publishing import release_now
from grading.attempts.lifecycle import hand_in
from grading.models import Extension
from grading.scoring.course_total import RULE
from tests.gradeserver.api.calling import Api
from tests.gradeserver.web.browsing import words
from tests.grading.conftest import Staff
from tests.support.answering import answer, fresh, half_right, right

pytestmark = pytest.mark.sampled(5)

DAY = timedelta(days=1)


def pages(school):
    home = Staff(school.student).client.get("/")
    return words(home), words(Staff(school.teacher).get("attempt_gradebook", school.course))


@pytest.fixture
def full_marks_in_one(school, clock):
    [item] = school.start(school.assignment(points=20))
    answer(item, right(item))


@pytest.mark.parametrize(
    ("dates", "done", "earned", "out_of"),
    [
        ({"due_at": -1}, "nothing", 20, 30),
        ({"closes_at": -1}, "nothing", 20, 30),
        ({"due_at": -1, "closes_at": 1}, "nothing", 20, 30),
        ({}, "nothing", 20, 30),
        ({"due_at": 1}, "nothing", 20, 20),
        ({"opens_at": 1}, "nothing", 20, 20),
        ({"due_at": 1}, "opened", 20, 20),
        ({"due_at": 1}, "answered", 25, 30),
        ({"due_at": -1}, "excused", 20, 20),
        ({"due_at": -1}, "extended", 20, 20),
    ],
)
def test_the_student_the_gradebook_and_the_api_agree(
    school, clock, full_marks_in_one, dates, done, earned, out_of
):
    other = school.assignment(**{name: clock.now + days * DAY for name, days in dates.items()})
    if done in ("opened", "answered"):
        [item] = school.start(other)
    if done == "answered":
        answer(item, half_right(item))
    if done == "excused":
        excuse(school.teacher.user, other, school.student)
    if done == "extended":
        grant_extension(school.teacher.user, Extension(assignment=other, member=school.student, days=3))

    home, gradebook = pages(school)

    assert f"Marks so far {earned} / {out_of} {RULE}" in home
    assert f"student {earned} / {out_of} " in gradebook
    assert RULE in gradebook
    row = Api.of(school.teacher).list(f"courses/{school.course.pk}/gradebook/")[0]
    assert (row["student"], row["points"], row["max_points"]) == ("student", earned, out_of)


def test_an_unreleased_exam_is_in_the_teacher_s_total_only(school, full_marks_in_one):
    [item] = school.start(exam := school.assignment(mode="exam"))
    answer(item, half_right(item))
    hand_in(fresh(item).attempt)

    home, gradebook = pages(school)
    assert ("Marks so far 20 / 20" in home, "student 25 / 30" in gradebook) == (True, True)
    assert "they see 20 / 20" in words(Staff(school.teacher).get("attempt_student", school.student))

    release_now(school.teacher.user, exam)
    assert "Marks so far 25 / 30" in pages(school)[0]
