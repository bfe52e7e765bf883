"""No key before its time, at every door."""

from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import changing
from grading.assignments.extensions import grant_extension
from grading.assignments.publishing import release_now
from grading.attempts.lifecycle import hand_in
from grading.attempts.secrecy.seen_solutions import after_recording, guarding_solutions, students_who_saw
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import Attempt, AttemptItem, Course, Extension, Opened
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer, choose, fresh, half_right, right, solution, state, wrong
from tests.support.school import work

pytestmark = pytest.mark.sampled(6)

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
GRADIENT = "(wx - y)x"  # the same for everyone who is set specs.UPDATE
BOTH = {"grad.w", "next.w"}


def keys(item):
    return set(solution(item).key)


def extend(school, assignment, member, **gift):
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=member, **gift))


def page(client, item):
    client.force_login(item.attempt.member.user)
    return client.get(reverse("question", args=[item.pk]) + "?solution").text


@pytest.mark.parametrize("swept", [True, False])
def test_extending_a_classmate_first_does_not_hide_that_a_solution_was_open(school, clock, swept):
    homework = school.assignment(due_at=clock.now + HOUR)
    [item] = school.start(homework)
    clock.advance(2 * HOUR)
    if swept:
        work()
    assert keys(item) == BOTH
    extend(school, homework, school.classmate, days=1)
    assert keys(item) == {"next.w"}
    with pytest.raises(RefusedError, match="after the solution was open"):
        extend(school, homework, school.student, days=1)


@pytest.mark.parametrize("first", [{"solutions": "never"}, {"published": False}, {"feedback": "on_release"}])
def test_hiding_a_solution_and_moving_the_dates_does_not_hide_that_it_was_open(school, clock, first):
    homework = school.assignment(due_at=clock.now + HOUR)
    school.start(homework)
    clock.advance(2 * HOUR)

    def change(**fields):
        with guarding_solutions(homework, False), changing(school.teacher.user, homework):
            school.course.assignments.update(**fields)

    change(**first)
    with pytest.raises(RefusedError, match="after the solution was open"):
        change(opens_at=clock.now + DAY, due_at=clock.now + 2 * DAY)


@pytest.mark.parametrize("swept", [True, False])
@pytest.mark.parametrize("make_up", ["extension", "new student with extra time"])
def test_a_make_up_leaves_the_class_its_marks(school, clock, swept, make_up):
    ends = clock.now + HOUR
    exam = school.assignment(mode="exam", opens_at=clock.now, closes_at=ends, release_at=ends)
    [item] = school.start(exam)
    answer(item, right(item))
    hand_in(fresh(item).attempt)
    clock.advance(61 * MINUTE)
    if swept:
        work()
    if make_up == "extension":
        late = school.classmate
        extend(school, exam, late, days=7)
    else:
        late = school.add_student("late", time_factor=2)
    work()
    [theirs] = school.start(exam, late)
    assert (state(item).shows_feedback, fresh(item).attempt.released) == (True, True)
    assert not state(theirs).shows_feedback


@pytest.mark.parametrize("ending", ["hands in", "runs out of time"])
def test_releasing_an_exam_that_never_closes_stops_new_starts_and_waits_for_those_sitting(
    school, clock, ending
):
    exam = school.assignment(mode="exam", time_limit=30)
    [item], [sitting] = school.start(exam), school.start(exam, school.classmate)
    hand_in(fresh(item).attempt)
    release_now(school.teacher.user, exam)
    assert (state(item).shows_feedback, keys(item)) == (False, set())
    with pytest.raises(RefusedError, match="closed when its results were released"):
        school.start(exam, school.add_student("late"))
    answer(sitting, right(sitting))

    if ending == "hands in":
        hand_in(fresh(sitting).attempt)
    else:
        clock.advance(31 * MINUTE)
    assert keys(item) == BOTH
    clock.advance(MINUTE)
    work()
    assert fresh(item).attempt.released


def test_releasing_the_solutions_of_a_homework_that_never_closes_closes_it(client, school):
    homework = school.assignment(solutions="on_release")
    [item] = school.start(homework)
    release_now(school.teacher.user, homework)
    assert GRADIENT in page(client, item)
    assert "None" not in client.get(reverse("home")).text
    with pytest.raises(RefusedError, match="closed"):
        answer(item, right(item))


def test_no_solution_is_shown_in_mid_exam(school, clock):
    question = school.question()
    [item] = school.start(school.assignment(question, tries=1))
    answer(item, half_right(item))
    [sitting] = school.start(school.assignment(question, mode="exam", time_limit=30))
    assert keys(item) == set()
    hand_in(fresh(sitting).attempt)
    assert keys(item) == BOTH


@pytest.mark.parametrize("ending", ["hands in", "runs out of time"])
def test_a_homework_cannot_try_out_answers_to_a_running_exam(school, clock, ending):
    own_key = school.question(specs.product())
    homework = school.assignment(specs.CHOICE, own_key, specs.UPDATE)
    exam = school.assignment(specs.CHOICE, own_key, mode="exam", time_limit=30, title="Midterm")
    (shared, own, other), (sitting, _) = school.start(homework), school.start(exam)
    with pytest.raises(RefusedError, match="also in “Midterm”"):
        choose(shared, "right")
    answer(own, {"p": "1"})
    answer(other, right(other))
    choose(school.start(homework, school.classmate)[0], "right")
    assert [fresh(each).tries_used for each in (shared, own, other)] == [0, 1, 1]

    if ending == "hands in":
        hand_in(fresh(sitting).attempt)
    else:
        clock.advance(31 * MINUTE)
    choose(shared, "right")
    assert fresh(shared).tries_used == 1


def test_nor_can_a_homework_in_another_course(school):
    [sitting] = school.start(school.assignment(specs.CHOICE, mode="exam", time_limit=30, title="Midterm"))
    elsewhere = replace(school, course=create_course(school.teacher.user, Course(title="Optimization")))
    member = add_member(school.teacher.user, elsewhere.course, school.student.user.username, "student")
    [item] = school.start(elsewhere.assignment(specs.CHOICE), member)
    with pytest.raises(RefusedError, match="also in your running exam"):
        choose(item, "right")
    hand_in(fresh(sitting).attempt)
    choose(item, "right")
    assert fresh(item).tries_used == 1


def test_a_solution_that_is_read_while_staff_add_tries_still_counts_as_read(school):
    homework = school.assignment(tries=1, fresh_numbers=True)
    [item] = school.start(homework)
    with after_recording(homework):  # which finds nothing open yet
        answer(item, wrong(item))
        assert keys(item) == {"next.w"}
        extend(school, homework, school.student, extra_tries=1)
    assert state(item).is_owed_fresh_numbers(fresh(item))


def test_a_shared_key_waits_for_a_copy_of_its_question_in_an_open_exam(school, clock):
    [item] = school.start(school.assignment(due_at=clock.now + HOUR))
    school.assignment(mode="exam", closes_at=clock.now + DAY, release_at=clock.now + DAY)
    clock.advance(2 * HOUR)
    assert keys(item) == {"next.w"}
    clock.advance(DAY)
    assert keys(item) == BOTH


@pytest.mark.parametrize("closes", [True, False])
def test_a_shared_key_waits_for_closing_or_release_unless_it_was_got_right(school, clock, closes):
    homework = school.assignment(tries=1, due_at=clock.now + HOUR if closes else None)
    [item], [knew] = school.start(homework), school.start(homework, school.classmate)
    answer(item, wrong(item))
    answer(knew, half_right(knew))
    assert (keys(item), keys(knew)) == ({"next.w"}, BOTH)
    release_now(school.teacher.user, homework)
    assert keys(item) == ({"next.w"} if closes else BOTH)
    clock.advance(2 * HOUR)
    assert keys(item) == BOTH


def test_no_door_shows_a_held_key_even_in_the_working_of_another_part(client, school, clock):
    [item] = school.start(school.assignment(tries=1, due_at=clock.now + HOUR))
    submission = answer(item, wrong(item))
    get = Api.of(school.student).get

    def doors():
        worked, fields = (
            get(f"attempt-items/{item.pk}/solution/"),
            get(f"submissions/{submission.pk}/")["fields"],
        )
        assert "next.w" in worked["key"]
        assert fields["next.w"]["reveal"]
        return [
            GRADIENT in page(client, item),
            GRADIENT in str(worked["parts"]),
            "grad.w" in worked["key"],
            bool(fields["grad.w"]["reveal"]),
            bool((get(f"attempt-items/{item.pk}/plot/")["plot"] or {}).get("true_path")),
        ]

    assert doors() == [False] * 5
    assert "same for everyone" in page(client, item)
    clock.advance(2 * HOUR)
    assert doors() == [True] * 5


def test_a_key_that_was_held_back_does_not_stand_in_the_way_of_another_try(school):
    homework = school.assignment(specs.CHOICE, tries=1)
    [item] = school.start(homework)
    choose(item, "zero")
    assert not solution(item).has_any_part
    extend(school, homework, school.student, extra_tries=1)
    choose(item, "right")
    assert keys(item) == {"way"}


@pytest.mark.parametrize("on_exam", [specs.CHOICE, specs.product()], ids=["practised", "another"])
def test_practice_is_the_same_whatever_is_on_the_exam_and_gives_no_shared_key(school, clock, on_exam):
    practice = school.assignment(specs.CHOICE, specs.UPDATE, mode="practice")
    choice, update = school.start(practice)
    school.assignment(on_exam, mode="exam", closes_at=clock.now + HOUR, release_at=clock.now + DAY)
    clock.advance(2 * HOUR)
    assert school.start(practice) == [choice, update]
    assert (keys(choice), keys(update)) == (set(), {"next.w"})
    answer(update, half_right(update))
    assert keys(update) == BOTH
    clock.advance(DAY)
    assert keys(choice) == {"way"}


def test_a_teacher_who_adds_a_question_is_told_how_many_have_seen_its_shared_key(school, clock):
    question = school.question(specs.CHOICE)
    school.start(school.assignment(question, mode="practice"), school.add_student("practised"))
    homework = school.assignment(question, tries=1, due_at=clock.now + HOUR)
    [item], [knew] = school.start(homework), school.start(homework, school.classmate)
    choose(item, "zero")
    choose(knew, "right")
    exam = school.assignment(question, mode="exam", published=False)
    assert students_who_saw(exam.items.get()) == 2
    clock.advance(2 * HOUR)
    added = Api.of(school.teacher).post(f"assignments/{exam.pk}/items/", {"question": str(question.pk)})
    assert added["solution_seen_by"] == 3
    body = {"course": str(school.course.pk), "title": "Resit", "items": [{"question": str(question.pk)}]}
    assert Api.of(school.teacher).post("assignments/", body)["items"][0]["solution_seen_by"] == 3


def test_an_upgrade_records_what_the_earlier_rules_had_opened(school, clock):
    question = school.question()
    [spent], [trying] = (school.start(school.assignment(question, tries=tries)) for tries in (1, 2))
    [closed] = school.start(school.assignment(question, due_at=clock.now + HOUR))
    for item in (spent, trying):
        answer(item, wrong(item))
    [hidden] = school.start(school.assignment(question, mode="exam", closes_at=clock.now + HOUR))
    answer(hidden, wrong(hidden))
    clock.advance(2 * HOUR)
    work()
    Attempt.objects.update(marks_shown=False)
    AttemptItem.objects.update(opened=Opened.NOTHING)
    import_module("grading.migrations.0007_record_what_was_shown").record(apps, connection.schema_editor())
    found = [
        (fresh(each).attempt.marks_shown, fresh(each).opened) for each in (spent, trying, closed, hidden)
    ]
    assert found == [(True, Opened.ALL), (True, Opened.NOTHING), (True, Opened.ALL), (False, Opened.NOTHING)]
