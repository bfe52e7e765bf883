"""How extensions, extra time and late credit combine."""

from datetime import timedelta
from decimal import Decimal

import pytest

from gradeserver.core.errors import RefusedError
from grading.assignments.extensions import grant_extension
from grading.attempts.answering.drafts import save_draft
from grading.courses.people.members import change_member
from grading.courses.people.sections import save_section
from grading.courses.roster.importing import import_roster
from grading.models import Extension, Section
from tests.support.answering import answer, fresh, half_right, points, right, state, wrong
from tests.support.school import work

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@pytest.mark.parametrize(("own", "shared"), [(1, 3), (3, 1)])
def test_of_two_extensions_the_more_generous_counts_and_they_do_not_add_up(school, clock, own, shared):
    due = clock.now + DAY
    assignment = school.assignment(due_at=due, time_limit=30, tries=2)
    [item] = school.start(assignment)
    section = Section.objects.create(course=school.course, name="Lab A")
    section.members.add(school.student)
    for count, whom in [(own, {"member": school.student}), (shared, {"section": section})]:
        extension = Extension(
            assignment=assignment, days=count, extra_minutes=count, extra_tries=count, **whom
        )
        grant_extension(school.teacher.user, extension)
    now = state(item)
    assert now.deadlines.due_at == due + 3 * DAY + 3 * MINUTE
    assert (now.ends_at, now.tries_left(item)) == (clock.now + 33 * MINUTE, 5)


def test_extra_time_stretches_an_exam_that_has_only_opening_and_closing_times(school, clock):
    slow = school.add_student("slow", time_factor=Decimal("1.5"))
    assignment = school.assignment(mode="exam", opens_at=clock.now, closes_at=clock.now + 60 * MINUTE)
    [item], [theirs] = school.start(assignment), school.start(assignment, slow)
    assert state(item).ends_at == clock.now + 60 * MINUTE
    assert state(theirs).ends_at == clock.now + 90 * MINUTE


def test_work_done_in_extra_time_is_not_late(school, clock):
    slow = school.add_student("slow", time_factor=Decimal("1.5"))
    [item] = school.start(school.assignment(mode="exam", time_limit=60, due_at=clock.now + 60 * MINUTE), slow)
    clock.advance(89 * MINUTE)
    answer(item, right(item))
    assert points(item) == 10


def test_closing_cuts_short_the_clock_of_one_who_starts_late(school, clock):
    [item] = school.start(school.assignment(mode="exam", time_limit=60, closes_at=clock.now + 10 * MINUTE))
    save_draft(fresh(item), half_right(item))
    clock.advance(11 * MINUTE)
    with pytest.raises(RefusedError, match="closed"):
        save_draft(fresh(item), right(item))
    work()
    assert points(item) == 5


def test_a_worse_last_try_counts_in_full_even_when_it_is_late(school, clock):
    [item] = school.start(school.assignment(counts="last", due_at=clock.now + MINUTE, late_credit=80))
    answer(item, right(item))
    clock.advance(DAY)
    answer(item, half_right(item))
    assert points(item) == 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "move",
    [
        lambda teacher, student, section: change_member(teacher, student, [section]),
        lambda teacher, student, section: save_section(teacher, section, [student]),
        lambda teacher, student, section: import_roster(
            teacher, section.course, "Username,Section\nstudent,Lab A"
        ),
    ],
    ids=["member", "section", "class list"],
)
def test_a_move_into_an_extended_section_does_not_quietly_give_a_try_after_the_solution(school, move):
    teacher, assignment = school.teacher.user, school.assignment(tries=1)
    section = Section.objects.create(course=school.course, name="Lab A")
    grant_extension(teacher, Extension(assignment=assignment, section=section, extra_tries=1))
    [item] = school.start(assignment)
    answer(item, wrong(item))
    with pytest.raises(RefusedError, match="would let student answer again in “Homework 1”"):
        move(teacher, school.student, section)
    assert state(item).tries_left(fresh(item)) == 0

    own = Extension(assignment=assignment, member=school.student, extra_tries=1)
    grant_extension(teacher, own, despite_solutions=True)
    move(teacher, school.student, section)
    assert list(section.members.all()) == [school.student]


def test_extra_time_does_not_quietly_reopen_an_exam_whose_solutions_are_out(school, clock):
    ends = clock.now + 60 * MINUTE
    exam = school.assignment(mode="exam", opens_at=clock.now, closes_at=ends, release_at=ends)
    [item] = school.start(exam)
    clock.advance(70 * MINUTE)
    work()
    school.student.time_factor = Decimal("1.5")
    with pytest.raises(RefusedError, match="after the solution was open"):
        change_member(school.teacher.user, school.student)
    assert not state(item).is_open

    clock.advance(21 * MINUTE)  # by now the extra half hour would be over too
    assert change_member(school.teacher.user, school.student).time_factor == Decimal("1.5")
