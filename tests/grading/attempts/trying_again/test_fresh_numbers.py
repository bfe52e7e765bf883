from datetime import timedelta
from fractions import Fraction

import pytest
from django.core.exceptions import ValidationError

from gradeserver.core.errors import RefusedError
from grading.assignments.extensions import grant_extension
from grading.attempts.answering.answers import as_shown
from grading.attempts.lifecycle import hand_in, items_of
from grading.attempts.progress.course_progress import course_progress
from grading.attempts.trying_again.fresh_numbers import deal_fresh_numbers
from grading.attempts.trying_again.reopening import reopen
from grading.models import Extension, Grade
from grading.regrades.actions import apply_regrade, preview_regrade, undo_regrade
from grading.scoring.marking.manual_grading import mark_field
from questions.versions.publishing import add_version
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, points, right, solution, state, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(4)

DAY = timedelta(days=1)
WAY = """\
  - name: way
    ask: choice
    options:
      - {id: down, text: Down, correct: true}
      - {id: up, text: Up, correct: false}
"""
WITH_CHOICE = specs.product() + WAY


def start(school, *questions, **fields):
    return school.start(school.assignment(*questions, **{"tries": 1, "fresh_numbers": True, **fields}))[0]


def again(item):
    return deal_fresh_numbers(fresh(item))[0]


def refusal(item):
    with pytest.raises(RefusedError) as refused:
        again(item)
    return refused.value.code


def product(item):
    return str(int(item.variant.parameters["a"]) * int(item.variant.parameters["b"]))


def both(item, number, way):
    return answer(item, as_shown(item, {"p": number, "way": way}))


def test_a_go_has_new_numbers_new_tries_and_the_same_place(school):
    first = start(school, specs.UPDATE, specs.product())
    answer(first, half_right(first))
    second = again(first)
    assert second.variant.parameters != first.variant.parameters
    assert [each.number for each in items_of(state(first))] == [1, 2]
    assert items_of(state(first))[0] == second
    assert solution(first).key
    assert not solution(second).is_open
    answer(second, right(second))
    assert points(second) == 10
    [course] = course_progress(school.student.user)
    assert (course.assignments[0].answered, course.assignments[0].dealt) == (1, 2)


def test_there_are_three_goes_and_the_best_counts_even_where_the_last_try_does(school):
    goes = [start(school, specs.product(), counts="last")]
    for is_right in (False, True):
        answer(goes[-1], {"p": product(goes[-1]) if is_right else "1"})
        goes.append(again(goes[-1]))
    answer(goes[-1], {"p": "1"})
    assert len({each.variant_id for each in goes}) == 3
    assert refusal(goes[-1]) == "no_goes"
    assert points(goes[0]) == 10


def test_asking_twice_deals_once(school):
    first = start(school)
    answer(first, wrong(first))
    assert again(first) == again(first)


def test_fresh_numbers_wait_for_the_last_try_and_end_at_closing(school, clock):
    item = start(school, due_at=clock.now + DAY)
    assert refusal(item) == "tries_remain"
    answer(item, wrong(item))
    clock.advance(2 * DAY)
    assert refusal(item) == "closed"


@pytest.mark.parametrize(
    ("question", "fields"),
    [(specs.UPDATE, {"fresh_numbers": False}), (specs.UPDATE, {"mode": "exam"}), (specs.CHOICE, {})],
)
def test_some_work_has_no_fresh_numbers(school, question, fields):
    item = start(school, question, **fields)
    answer(item, wrong(item) if item.variant.parameters else as_shown(item, {"way": "zero"}))
    assert refusal(item) == "no_fresh_numbers"


def test_numbers_are_never_dealt_twice(school):
    few = specs.product().replace("a: {from: 3, to: 40}", "a: [3, 4]").replace("{from: 3, to: 40}", "5")
    item, had = start(school, few, goes=9), []
    with pytest.raises(RefusedError, match="no new numbers"):  # noqa: PT012
        while True:
            had.append(item.variant_id)
            answer(item, {"p": "1"})
            item = again(item)
    assert len(had) == len(set(had)) <= 2


@pytest.mark.parametrize(("before", "after", "earned"), [("up", "down", 5), ("down", "up", 10)])
def test_a_choice_keeps_its_mark(school, before, after, earned):
    first = start(school, WITH_CHOICE)
    both(first, "1", before)
    second = again(first)
    submission = both(second, product(second), after)
    assert points(second) == earned == submission.grades.get().score * 10


def test_what_is_sent_for_a_kept_field_is_never_refused(school):
    first = start(school, WITH_CHOICE)
    both(first, "1", "down")
    second = again(first)
    answer(second, as_shown(first, {"p": product(second), "way": "up"}))
    assert points(second) == 10


def test_a_formula_that_does_not_change_keeps_its_mark_and_stays_held_back(school):
    first = start(school)
    answer(first, wrong(first))
    second = again(first)
    answer(second, right(second))
    assert points(second) == 5
    assert "grad.w" not in {*solution(first).key, *solution(second).key}


def test_a_kept_field_feeds_no_follow_through(school):
    first = start(school)
    answer(first, half_right(first))
    second = again(first)
    w, x, y, eta = (Fraction(second.variant.parameters[name]) for name in ("w0", "x", "y", "eta"))
    answer(second, {"grad.w": "wx-y", "next.w": str(w - eta * (w * x - y))})
    assert points(second) == 5


def test_numbers_whose_key_is_the_old_one_are_passed_over(school):
    item = start(school, specs.product("a - a + b").replace("b: {from: 3, to: 40}", "b: [3, 4, 5]"))
    keys = []
    for _ in range(2):
        keys.append(item.variant.parameters["b"])
        answer(item, {"p": "1"})
        item = again(item)
    assert sorted([*keys, item.variant.parameters["b"]]) == ["3", "4", "5"]


def test_a_kept_mark_follows_an_answer_that_was_still_waiting_for_a_worker(school):
    first = start(school)
    answer(first, half_right(first), graded=False)
    second = again(first)
    answer(second, {"next.w": right(second)["next.w"]})
    assert points(second) == 10


def test_a_kept_explanation_gets_the_mark_that_staff_give_later(school):
    first = start(school, specs.product() + "  - {name: why, ask: text, rubric: [It is true]}\n")
    explained = answer(first, {"p": "1", "why": "Because."})
    second = again(first)
    later = answer(second, {"p": product(second), "why": "Copied from the solution."})
    later.refresh_from_db()
    assert not later.awaiting_staff
    with pytest.raises(ValidationError, match="earlier go"):
        mark_field(school.teacher.user, later, "why", Fraction(1))
    mark_field(school.teacher.user, explained, "why", Fraction(1, 2))
    assert points(second) == Fraction(15, 2)


def test_a_regrade_and_its_undoing_reach_kept_marks(school):
    swapped = WITH_CHOICE.replace("true", "?").replace("false", "true").replace("?}", "false}")
    question = school.question(swapped)
    first = start(school, question)
    both(first, "1", "down")
    second = again(first)
    both(second, product(second), "up")
    assert points(second) == 5

    add_version(question, WITH_CHOICE, school.teacher.user)
    work()
    question.refresh_from_db()
    regrade = preview_regrade(first.attempt.assignment, question)
    work()
    assert list(regrade.changes.values_list("before", "after")) == [(5, 10)]
    apply_regrade(school.teacher.user, regrade)
    work()
    assert points(second) == 10
    undo_regrade(school.teacher.user, regrade)
    work()
    assert points(second) == 5
    assert Grade.objects.filter(submission__item=second).count() == 3


def test_an_extension_deals_fresh_numbers_wherever_a_solution_was_read(school, clock):
    homework = school.assignment(
        specs.UPDATE, specs.product(), specs.CHOICE, fresh_numbers=True, goes=1, due_at=clock.now + DAY
    )
    update, solved, choice = school.start(homework)
    answer(update, wrong(update))
    answer(solved, {"p": product(solved)})
    clock.advance(2 * DAY)
    assert solution(update).is_whole  # beside a try, its plot is shown unasked
    assert solution(choice).working
    grant_extension(school.teacher.user, Extension(assignment=homework, member=school.student, days=5))

    for item, answers in [(update, right(update)), (choice, as_shown(choice, {"way": "right"}))]:
        with pytest.raises(RefusedError, match="no tries"):
            answer(item, answers)
    new, *same = school.start(homework)
    assert same == [solved, choice]
    assert new.variant_id != update.variant_id
    answer(new, right(new))
    assert points(new) == 15


def test_an_extension_lets_a_student_earn_every_mark_of_a_solution_that_they_never_read(school, clock):
    homework = school.assignment(WITH_CHOICE, specs.CHOICE, fresh_numbers=True, due_at=clock.now + DAY)
    mixed, choice = school.start(homework)
    clock.advance(2 * DAY)
    assert solution(mixed).has_any_part  # the page offers it, and they don't ask
    grant_extension(school.teacher.user, Extension(assignment=homework, member=school.student, days=5))

    assert school.start(homework) == [mixed, choice]
    assert not solution(mixed).key
    both(mixed, product(mixed), "down")
    answer(choice, as_shown(choice, {"way": "right"}))
    assert points(mixed) == 20


def test_a_reopening_deals_fresh_numbers(school):
    first = start(school, specs.product(), time_limit=30)
    hand_in(fresh(first).attempt)
    assert solution(first).key
    reopen(school.teacher.user, fresh(first).attempt)
    [second] = items_of(state(first))
    assert second.variant_id != first.variant_id
    assert state(second).tries_left(second) == 1
