from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import changing
from grading.assignments.extensions import grant_extension
from grading.attempts.answering.drafts import save_draft
from grading.attempts.lifecycle import attempt_with_variants, hand_in, start_attempt
from grading.attempts.secrecy.solutions import shown_results
from grading.models import Extension, Grade, Submission
from tests.support import specs
from tests.support.answering import answer, fresh, half_right, points, right, solution, state, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(3)

MINUTE = timedelta(minutes=1)


def shown(item):
    return state(item).shows_feedback, solution(item).is_open


def test_the_saved_text_is_graded_when_time_ends_with_no_browser(school, clock):
    [item] = school.start(school.assignment(mode="exam", time_limit=30))
    save_draft(fresh(item), right(item))
    work()
    assert not Submission.objects.exists()
    clock.advance(31 * MINUTE)
    work()
    work()
    assert (Submission.objects.get().answers, points(item)) == (right(item), 10)


def test_nothing_is_saved_after_the_clock_runs_out_even_before_the_sweep(school, clock):
    [item] = school.start(school.assignment(mode="exam", time_limit=30))
    clock.advance(30 * MINUTE + timedelta(milliseconds=1))
    with pytest.raises(RefusedError, match="closed"):
        save_draft(fresh(item), right(item))


def test_a_save_that_is_overtaken_by_handing_in_is_still_graded(school, clock):
    [item] = school.start(school.assignment(mode="exam", time_limit=30))
    in_flight = fresh(item)
    hand_in(fresh(item).attempt)
    save_draft(in_flight, right(item))
    work()
    assert points(item) == 10


def test_handing_in_submits_once_and_closes_for_good(school, clock):
    assignment = school.assignment(mode="exam", time_limit=30)
    [item] = school.start(assignment)
    save_draft(fresh(item), half_right(item))
    hand_in(fresh(item).attempt)
    hand_in(fresh(item).attempt)
    grant_extension(
        school.teacher.user, Extension(assignment=assignment, member=school.student, extra_minutes=9)
    )
    work()
    assert (Submission.objects.count(), points(item)) == (1, 5)
    with pytest.raises(RefusedError, match="handed in"):
        answer(item, right(item))


def test_a_draft_older_than_the_last_submission_is_not_handed_in(school, clock):
    [item] = school.start(school.assignment(mode="exam"))
    save_draft(fresh(item), wrong(item))
    clock.advance(MINUTE)
    answer(item, right(item))
    hand_in(fresh(item).attempt)
    assert Submission.objects.count() == 1


def test_more_minutes_reopen_an_attempt_that_timed_out(school, clock):
    assignment = school.assignment(mode="exam", time_limit=30, tries=1)
    [item] = school.start(assignment)
    save_draft(fresh(item), wrong(item))
    clock.advance(31 * MINUTE)
    work()
    grant_extension(
        school.teacher.user, Extension(assignment=assignment, member=school.student, extra_minutes=10)
    )
    save_draft(fresh(item), right(item))
    clock.advance(10 * MINUTE)
    work()
    assert points(item) == 10


def test_a_student_with_extra_time_finishes_before_anyone_sees_solutions(school, clock):
    slow = school.add_student("slow", time_factor=Decimal("1.5"))
    closes = clock.now + 60 * MINUTE
    assignment = school.assignment(mode="exam", time_limit=60, closes_at=closes, release_at=closes)
    [item], [theirs] = school.start(assignment), school.start(assignment, slow)
    clock.advance(89 * MINUTE)
    answer(theirs, right(theirs))
    assert not state(item).is_open
    assert shown(item) == shown(theirs) == (False, False)
    clock.advance(2 * MINUTE)
    assert shown(item) == shown(theirs) == (True, True)


def test_an_exam_shows_nothing_until_released_and_never_to_one_still_sitting_it(school, clock):
    assignment = school.assignment(mode="exam", tries=1)
    [item], [sitting] = school.start(assignment), school.start(assignment, school.classmate)
    answer(item, right(item))
    hand_in(fresh(item).attempt)
    assert shown(item) == (False, False)
    assert shown_results(state(item), fresh(item), Grade.objects.get()) is None
    with changing(school.teacher.user, assignment):
        assignment.release_at = clock.now
        assignment.save()
    assert shown(item) == shown(sitting) == (False, False)
    hand_in(fresh(sitting).attempt)
    assert shown(item) == shown(sitting) == (True, True)


def test_homework_opens_its_solution_when_right_or_out_of_tries(school):
    [item] = school.start(school.assignment(tries=2))
    answer(item, wrong(item))
    [knew] = school.start(item.attempt.assignment, school.classmate)
    answer(knew, right(knew))
    assert (shown(item), shown(knew)) == ((True, False), (True, True))
    assert shown_results(state(item), fresh(item), Grade.objects.first())["next.w"].reveal == ""
    answer(item, {"next.w": "99"})
    assert shown(item) == (True, True)
    assert shown_results(state(item), fresh(item), Grade.objects.last())["next.w"].reveal


@pytest.mark.parametrize(("solutions", "at_last"), [("", True), ("after_close", True), ("never", False)])
def test_solutions_wait_for_the_last_extension(school, clock, solutions, at_last):
    assignment = school.assignment(due_at=clock.now + MINUTE, solutions=solutions)
    [item] = school.start(assignment)
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=school.classmate, days=1))
    clock.advance(60 * MINUTE)
    assert shown(item) == (True, False)
    clock.advance(timedelta(days=1))
    assert shown(item) == (True, at_last)


def test_starting_needs_the_access_code_and_resuming_does_not(school):
    assignment = school.assignment(mode="exam", access_code="Maple")
    with pytest.raises(ValidationError, match="access code"):
        start_attempt(assignment, school.student, "oak")
    items = start_attempt(assignment, school.student, " maple ")
    assert school.start(assignment) == items


def test_only_staff_start_early_or_unpublished(school, clock):
    question = school.question()
    for fields in ({"published": False}, {"opens_at": clock.now + MINUTE}):
        assignment = school.assignment(question, **fields)
        with pytest.raises(RefusedError, match="yet"):
            school.start(assignment)
        assert len(school.start(assignment, school.assistant)) == 1


def test_dealing_a_paper_starts_no_clock_and_keeps_its_numbers(school, clock):
    assignment = school.assignment(mode="exam", time_limit=30)
    printed = attempt_with_variants(assignment, school.student).items.get()
    with pytest.raises(RefusedError, match="started"):
        answer(printed, right(printed))
    clock.advance(60 * MINUTE)
    assert school.start(assignment) == [printed]
    assert fresh(printed).attempt.ends_at == clock.now + 30 * MINUTE


@pytest.mark.parametrize(("on_time", "earned"), [(right, 10), (half_right, 7.5)])
def test_what_was_saved_in_time_is_not_made_late_by_saving_again(school, clock, on_time, earned):
    times = {"due_at": clock.now + 30 * MINUTE, "closes_at": clock.now + 60 * MINUTE}
    [item] = school.start(school.assignment(mode="exam", late_credit=50, **times))
    save_draft(fresh(item), on_time(item))
    for _ in range(2):
        clock.advance(20 * MINUTE)
        save_draft(fresh(item), on_time(item))
    save_draft(fresh(item), right(item))
    hand_in(fresh(item).attempt)
    work()
    assert points(item) == earned


def test_text_saved_before_a_submission_never_comes_back_over_it(school, clock):
    [item] = school.start(school.assignment(mode="exam"))
    save_draft(fresh(item), {"grad.w": "w"})
    clock.advance(MINUTE)
    answer(item, half_right(item))
    clock.advance(MINUTE)
    save_draft(fresh(item), {"next.w": right(item)["next.w"]})
    hand_in(fresh(item).attempt)
    work()
    assert points(item) == 10


def test_where_late_work_never_closes_nothing_waits_for_the_close_and_release_waits_for_an_extension(
    school, clock
):
    late = {"due_at": clock.now + MINUTE, "late_credit": 50}
    with pytest.raises(ValidationError, match="never closes"):
        school.assignment(feedback="after_close", **late)
    assignment = school.assignment(solutions="on_release", release_at=clock.now + 2 * MINUTE, **late)
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=school.student, days=7))
    clock.advance(3 * MINUTE)
    assert (shown(item), shown(other)) == ((True, False), (True, True))


@pytest.mark.parametrize(
    ("length", "kept", "problem"),
    [
        (20_000, 20_000, ""),
        (27_000, 27_000, "This is longer than 20,000 characters."),
        (50_001, 50_000, "This is far too long. Only its first 50,000 characters can be saved."),
    ],
)
def test_a_long_essay_reaches_staff_whole_or_its_writer_is_told(school, length, kept, problem):
    [item] = school.start(school.assignment(specs.EXPLAIN, mode="exam"))
    assert save_draft(fresh(item), {"why": "x" * length}).readings["why"].problem == problem
    hand_in(item.attempt)
    work()
    handed_in = Submission.objects.get()
    assert (len(handed_in.answers["why"]), handed_in.awaiting_staff) == (kept, True)
