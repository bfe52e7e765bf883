from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import changing
from grading.assignments.extensions import grant_extension, withdraw_extension
from grading.assignments.overrides import excuse, override
from grading.models import Extension, ItemGroup, Section
from grading.reports.results import results_for
from tests.support import specs
from tests.support.answering import answer, choose, fresh, half_right, points, right, state, wrong

HOUR = timedelta(hours=1)


def numbers(count):
    """A question of `count` fields, where the answer to `pK` is K."""
    parts = "".join(f'  - {{name: p{k}, ask: number, answer: "{k}"}}\n' for k in range(1, count + 1))
    return f"slug: count\ntitle: Count\nprompt: Count.\nparts:\n{parts}"


def first(count):
    return {f"p{k}": str(k) for k in range(1, count + 1)}


def test_six_cells_of_six_are_exactly_full_marks(school):
    [item] = school.start(school.assignment(numbers(6), points=1))
    answer(item, first(1))
    assert points(item) == Fraction(1, 6)
    answer(item, first(6))
    assert points(item) == 1


@pytest.mark.sampled(3)
@pytest.mark.parametrize(("counts", "expected"), [("", 10), ("best", 10), ("last", 5)])
def test_the_best_try_counts_unless_the_teacher_says_the_last(school, counts, expected):
    [item] = school.start(school.assignment(counts=counts))
    answer(item, right(item))
    answer(item, half_right(item))
    assert points(item) == expected


def test_only_late_gains_are_reduced_and_a_later_extension_removes_the_penalty(school, clock):
    assignment = school.assignment(numbers(10), due_at=clock.now + HOUR, late_credit=80)
    [item] = school.start(assignment)
    answer(item, first(8))
    clock.advance(2 * HOUR)
    answer(item, first(10))
    assert points(item) == Fraction("9.6")

    extension = grant_extension(
        school.teacher.user, Extension(assignment=assignment, member=school.student, days=1)
    )
    assert points(item) == 10
    withdraw_extension(school.teacher.user, extension)
    assert points(item) == Fraction("9.6")


def test_an_answer_that_arrived_at_the_deadline_is_on_time_however_late_it_is_graded(school, clock):
    assignment = school.assignment(due_at=clock.now + HOUR, late_credit=50)
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    clock.advance(HOUR)
    answer(item, right(item), graded=False)
    clock.advance(timedelta(microseconds=1))
    answer(other, right(other))
    assert (points(item), points(other)) == (10, 5)


def test_without_late_credit_it_closes_when_due(school, clock):
    [item] = school.start(school.assignment(due_at=clock.now + HOUR))
    clock.advance(HOUR)
    answer(item, half_right(item))
    clock.advance(timedelta(seconds=1))
    with pytest.raises(RefusedError, match="closed"):
        answer(item, right(item))


def test_a_week_across_a_clock_change_keeps_the_local_time(school, clock):
    wednesday = datetime(2027, 3, 24, 18, tzinfo=UTC)  # London's clocks go forward on the 28th
    assignment = school.assignment(due_at=wednesday)
    [item] = school.start(assignment)
    grant_extension(school.teacher.user, Extension(assignment=assignment, member=school.student, days=7))
    assert state(item).deadlines.due_at == datetime(2027, 3, 31, 17, tzinfo=UTC)


def test_a_sections_extension_reaches_its_members_only(school, clock):
    assignment = school.assignment(due_at=clock.now + HOUR)
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    section = Section.objects.create(course=school.course, name="Lab A")
    section.members.add(school.student)
    grant_extension(
        school.teacher.user, Extension(assignment=assignment, section=section, days=1, extra_tries=2)
    )
    clock.advance(2 * HOUR)
    assert (state(item).is_open, state(item).tries_left(item)) == (True, 5)
    assert (state(other).is_open, state(other).tries_left(other)) == (False, 3)


@pytest.mark.parametrize(("negative", "expected"), [(True, Fraction(-2, 3)), (False, 0)])
def test_a_wrong_single_choice_costs_a_third_only_under_negative_marking(school, negative, expected):
    items = school.start(school.assignment(specs.CHOICE, specs.UPDATE, points=2, negative_marking=negative))
    choose(items[0], "uphill")
    answer(items[1], wrong(items[1]))
    assert points(items[0]) == expected


def test_an_override_outlasts_later_answers_until_it_is_withdrawn(school):
    assignment = school.assignment()
    [item] = school.start(assignment)
    override(school.teacher.user, assignment, school.student, Decimal("7.5"), "On paper", item.item)
    answer(item, right(item))
    assert points(item) == Fraction("7.5")
    override(school.teacher.user, assignment, school.student, None, "Found online", item.item)
    assert points(item) == 10


def test_not_started_zero_and_excused_stay_distinct(school):
    assignment, third = school.assignment(), school.add_student("third")
    school.start(assignment)
    school.start(assignment, third)
    excuse(school.teacher.user, assignment, third)
    results = results_for(assignment, [school.classmate, school.student, third])
    assert [(each.points, each.max_points, each.excused) for each in results] == [
        (None, 10, False),
        (0, 10, False),
        (None, 10, True),
    ]


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("change", "expected"),
    [({"points": 4}, (2, 14)), ({"repair": "full_marks"}, (10, 20)), ({"repair": "dropped"}, (0, 10))],
)
def test_changed_points_and_repairs_reach_stored_totals(school, change, expected):
    assignment = school.assignment(specs.UPDATE, specs.CHOICE)
    item, _ = school.start(assignment)
    answer(item, half_right(item))
    with changing(school.teacher.user, assignment):
        assignment.items.filter(pk=item.item_id).update(**change)
    attempt = fresh(item).attempt
    assert (attempt.points, attempt.max_points) == expected


def test_the_revision_rises_only_when_the_total_changes(school):
    [item] = school.start(school.assignment())
    revisions = []
    for answers in (wrong(item), wrong(item), right(item)):
        answer(item, answers)
        revisions.append(fresh(item).attempt.revision)
    assert revisions[0] == revisions[1] < revisions[2]


def test_any_two_of_four_deals_two_and_is_out_of_two(school):
    question = school.question()
    assignment = school.assignment(*[question] * 4)
    with changing(school.teacher.user, assignment):
        assignment.items.update(group=ItemGroup.objects.create(assignment=assignment, name="A", pick=2))
    hands = [school.start(assignment, school.add_student(f"sample-{n}")) for n in range(12)]
    assert {(len(hand), fresh(hand[0]).attempt.max_points) for hand in hands} == {(2, 20)}
    assert len({item.item_id for hand in hands for item in hand}) > 2
    assert school.start(assignment, hands[0][0].attempt.member) == hands[0]
