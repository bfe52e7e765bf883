from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import changing
from grading.attempts.answering.answers import sheet_for
from grading.attempts.lifecycle import start_attempt
from grading.models import Assignment, Attempt, Grade, Submission
from grading.reports.results import results_for
from grading.scoring.feed.following import changed_since
from grading.scoring.marking import grader
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, points, right, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(6)


def at_once(count, action):
    def run(number):
        try:
            return action(number)
        except RefusedError as error:
            return error.code
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


@pytest.mark.parametrize(
    "answers",
    [{"next.w": "0.7e"}, {"next.w": "1", "nope": "2"}, {"next.w": " "}, {}, {"next.w": "1" * 30_000}],
)
def test_an_unreadable_or_blank_answer_costs_no_try(school, answers):
    [item] = school.start(school.assignment())
    with pytest.raises(ValidationError):
        answer(item, answers)
    assert (fresh(item).tries_used, Submission.objects.count()) == (0, 0)


def test_text_that_the_database_cannot_hold_is_still_accepted(school):
    [item] = school.start(school.assignment(specs.EXPLAIN))
    answer(item, {"why": "a\x00b\ud800"})
    assert Submission.objects.get().answers == {"why": "a\ufffdb\ufffd"}


@pytest.mark.django_db(transaction=True)
def test_twenty_submissions_at_once_spend_the_one_try_left(school):
    [item] = school.start(school.assignment(tries=1))
    outcomes = at_once(20, lambda number: answer(item, {"next.w": str(number)}, graded=False))
    assert (outcomes.count("no_tries"), Submission.objects.count(), fresh(item).tries_used) == (19, 1, 1)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("key", ["k", ""])
def test_one_answer_sent_many_times_at_once_is_one_submission(school, key):
    [item] = school.start(school.assignment())
    answers = right(item)
    outcomes = at_once(8, lambda _: answer(item, answers, graded=False, idempotency_key=key).pk)
    assert (len(set(outcomes)), fresh(item).tries_used) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_starting_many_times_at_once_deals_one_hand(school):
    assignment = school.assignment()
    hands = at_once(8, lambda _: [item.pk for item in school.start(assignment)])
    assert hands == [[Attempt.objects.get().items.get().pk]] * 8


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_leave_one_grade_each_and_the_right_total(school, monkeypatch):
    question = school.question()
    items = school.start(school.assignment(*[question] * 12))
    for item in items:
        answer(item, right(item), graded=False)
    monkeypatch.setattr(grader, "SLICE_SECONDS", 0.0015)
    monkeypatch.setattr(grader, "LEASE_SECONDS", 0)  # so that each may be graded by several at once
    at_once(4, lambda _: work())
    assert (Grade.objects.count(), points(items[0])) == (12, 120)


def test_a_repeated_key_finds_its_submission_after_closing_but_not_with_other_answers(school, clock):
    [item] = school.start(school.assignment(due_at=clock.now))
    sent = answer(item, wrong(item), idempotency_key="k")
    with pytest.raises(RefusedError, match="other answers"):
        answer(item, right(item), idempotency_key="k")
    clock.advance(timedelta(hours=1))
    assert answer(item, wrong(item), idempotency_key="k") == sent


def test_a_key_that_repeated_the_latest_text_finds_it_after_another_try_and_after_closing(school, clock):
    [item] = school.start(school.assignment(due_at=clock.now))
    sent = answer(item, wrong(item), idempotency_key="first")
    assert answer(item, wrong(item), idempotency_key="second") == sent
    answer(item, right(item))
    assert answer(item, wrong(item), idempotency_key="second") == sent
    assert fresh(item).tries_used == 2
    clock.advance(timedelta(hours=1))
    assert answer(item, wrong(item), idempotency_key="second") == sent


def test_grading_out_of_order_still_counts_the_last_to_arrive(school, clock):
    [item] = school.start(school.assignment(counts="last"))
    early = answer(item, right(item), graded=False)
    Submission.objects.filter(pk=early.pk).update(claims=1, claimed_until=clock.now + timedelta(seconds=5))
    clock.advance(timedelta(seconds=1))
    answer(item, half_right(item))
    clock.advance(timedelta(seconds=5))
    work()
    assert (Grade.objects.last().submission, points(item)) == (early, 5)


def test_an_engine_fault_stays_pending_blocks_nobody_and_is_graded_once_mended(school, clock, monkeypatch):
    assignment = school.assignment()
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    poison, mark = answer(item, right(item), graded=False), grader.mark
    with monkeypatch.context() as patch:
        patch.setattr(grader, "mark", lambda pk, *rest: 1 / 0 if pk == poison.pk else mark(pk, *rest))
        answer(other, right(other))
    poison.refresh_from_db()
    assert (poison.state, poison.grades.count(), points(other)) == ("pending", 0, 10)
    assert "ZeroDivisionError" in poison.fault
    assert results_for(assignment, [school.student])[0].pending == 1

    clock.advance(timedelta(minutes=1))
    work()
    poison.refresh_from_db()
    assert (poison.state, poison.fault, points(item)) == ("graded", "", 10)


def test_each_student_has_their_own_option_ids_and_the_authors_are_refused(school):
    assignment = school.assignment(specs.CHOICE)
    items = [school.start(assignment, school.add_student(f"sample-{n}"))[0] for n in range(15)]
    shown = [sheet_for(item).parts[0].fields[0].options for item in items]
    assert len({option.id for options in shown for option in options} - {"right", "uphill", "zero"}) == 45
    assert len({options[0].text for options in shown}) > 1
    with pytest.raises(ValidationError, match="one of the options"):
        answer(items[0], {"way": "right"})
    answer(items[0], {"way": next(option.id for option in shown[0] if option.text.startswith("Against"))})
    assert points(items[0]) == 10


def test_the_feed_gives_each_change_once_and_in_order(school):
    assignment = school.assignment()
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    school.start(assignment, school.teacher)
    started = list(changed_since(0, Attempt.objects.all()))
    assert set(started) == {item.attempt, other.attempt}
    assert list(changed_since(started[-1].sequence, Attempt.objects.all())) == []
    answer(item, right(item))
    assert list(changed_since(started[-1].sequence, Attempt.objects.all())) == [item.attempt]


def test_grading_a_batch_takes_the_same_queries_whatever_its_size(
    school, django_assert_max_num_queries, monkeypatch
):
    monkeypatch.setattr(grader, "SLICE_SECONDS", 60)
    assignment = school.assignment()
    items = [school.start(assignment, school.add_student(f"sample-{n}"))[0] for n in range(30)]
    for item in items:
        answer(item, right(item), graded=False)
    with django_assert_max_num_queries(20):
        grader.grade_new()
    assert Grade.objects.count() == 30


@pytest.mark.django_db(transaction=True)
def test_a_start_during_a_teachers_change_gets_the_changed_total_and_clock(school):
    assignment = school.assignment(mode="exam")
    as_loaded = Assignment.objects.get(pk=assignment.pk)
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        with changing(school.teacher.user, assignment):
            assignment.items.update(points=4)
            Assignment.objects.update(time_limit=30)
        starting = pool.submit(at_once, 1, lambda _: start_attempt(as_loaded, school.student))
        wait([starting], timeout=0.5)
    attempt = Attempt.objects.get()
    assert (attempt.max_points, attempt.ends_at) == (4, attempt.started_at + timedelta(minutes=30))
