from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from gradeserver.core.errors import RefusedError
from grading.assignments.extensions import grant_extension
from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.drafts import save_draft
from grading.attempts.lifecycle import hand_in, items_of
from grading.attempts.trying_again.retakes import retake
from grading.models import Extension
from tests.support import specs
from tests.support.answering import fresh, half_right, points, right, solution, state, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(3)

HOUR = timedelta(hours=1)
MOCK = {"mode": "exam", "time_limit": 30, "sittings": 3, "feedback": "instant", "solutions": "when_done"}


def start(school, *questions, **fields):
    return school.start(school.assignment(*questions, **MOCK | {"shuffle": False} | fields))


def sit(item, answers):
    save_draft(fresh(item), answers)
    hand_in(fresh(item).attempt)
    work()


def again(item, code=""):
    retake(fresh(item).attempt, code)
    return items_of(state(item))


@pytest.mark.parametrize(("counts", "earned"), [("best", [5, 10, 10]), ("last", [5, 10, 0])])
def test_the_best_or_the_last_sitting_counts_once_it_has_ended(school, counts, earned):
    [item] = start(school, sitting_counts=counts)
    had = {item.variant_id}
    for number, answers in enumerate([half_right, right, wrong]):
        sit(item, answers(item))
        assert points(item) == earned[number]
        if number < 2:
            [item] = again(item)
            had.add(item.variant_id)
            assert points(item) == earned[number]
    assert len(had) == 3
    with pytest.raises(RefusedError, match="can't be sat again"):
        again(item)


def test_the_best_sitting_is_not_made_of_each_questions_best(school):
    update, choice = start(school, specs.UPDATE, specs.CHOICE)
    sit(update, right(update))
    update, choice = again(update)
    sit(choice, as_shown(choice, {"way": "right"}))
    assert points(choice) == 10


def test_a_retake_has_a_new_clock_and_hands_in_a_sitting_whose_time_ran_out(school, clock):
    [first] = start(school)
    save_draft(fresh(first), half_right(first))
    with pytest.raises(RefusedError, match="handed it in"):
        again(first)
    clock.advance(HOUR)
    [second] = again(first)
    assert again(first) == [second]
    work()
    assert state(second).ends_at == fresh(second).attempt.ends_at == clock.now + HOUR / 2
    assert points(second) == 5
    assert not solution(first).is_open
    with pytest.raises(RefusedError, match="newer numbers"):
        save_draft(fresh(first), right(first))


def test_a_retake_needs_the_access_code_and_an_exam_that_has_not_closed(school, clock):
    [item] = school.start(exam := school.assignment(**MOCK, closes_at=clock.now + HOUR))
    type(exam).objects.update(access_code="owl")
    sit(item, wrong(item))
    with pytest.raises(ValidationError):
        again(item, "cat")
    clock.advance(2 * HOUR)
    with pytest.raises(RefusedError, match="closed"):
        again(item, "owl")


@pytest.mark.parametrize(("before", "earned"), [("right", 10), ("zero", 0)])
def test_a_key_that_was_shown_keeps_its_mark_in_a_retake_answered_or_not(school, clock, before, earned):
    [first] = start(school, specs.CHOICE, closes_at=clock.now + HOUR, sitting_counts="last")
    sit(first, as_shown(first, {"way": before}))
    clock.advance(2 * HOUR)
    assert solution(first).key
    exam = fresh(first).attempt.assignment
    grant_extension(school.teacher.user, Extension(assignment=exam, member=school.student, days=1))
    [second] = again(first)
    sit(second, as_shown(second, {"way": "right"}))
    assert points(second) == earned
