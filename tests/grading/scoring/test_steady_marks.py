"""Later edits change no total, maximum or question number that the teacher didn't aim at."""

import re
from datetime import timedelta
from decimal import Decimal

import pytest

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import add_items, changing, delete_assignment
from grading.assignments.extensions import grant_extension
from grading.assignments.overrides import override
from grading.assignments.printing import papers_for
from grading.assignments.publishing import release_now
from grading.attempts.lifecycle import hand_in, items_of
from grading.attempts.progress.attempt_progress import outline
from grading.courses.copying import copy_course
from grading.models import Assignment, AssignmentItem, Attempt, Extension, ItemGroup
from grading.regrades.repairs import repair_item
from grading.reports.gradebook import columns_of
from tests.gradeserver.api.calling import Api
from tests.grading.conftest import Staff
from tests.support import specs
from tests.support.answering import answer, fresh, right, state
from tests.support.school import work

pytestmark = pytest.mark.sampled(4)

DAY = timedelta(days=1)


def score(member):
    attempt = Attempt.objects.get(member=member)
    return attempt.points, attempt.max_points


def any_one_of_three(school, **fields):
    assignment = school.assignment(*[school.question()] * 3, solutions="never", **fields)
    with changing(None, assignment):
        group = ItemGroup.objects.create(assignment=assignment, name="Updates")
        assignment.items.update(group=group)
    return assignment, group


# Each with the maximum that it gives a student who can still answer.
WIDENINGS = {
    "delete the group": (30, lambda api, group, spare: api.delete(f"groups/{group.pk}/")),
    "raise its pick": (20, lambda api, group, spare: api.patch(f"groups/{group.pk}/", {"pick": 2})),
    "ungroup a question": (
        20,
        lambda api, group, spare: api.patch(f"assignment-items/{spare.pk}/", {"group": None}),
    ),
    "add a question": (
        15,
        lambda api, group, spare: api.post(
            f"assignments/{group.assignment_id}/items/", {"question": spare.version.question_id, "points": 5}
        ),
    ),
}


@pytest.mark.parametrize("edit", WIDENINGS)
def test_a_student_who_has_handed_in_gains_no_question(school, clock, edit):
    exam, group = any_one_of_three(school, mode="exam")
    [item], [sitting] = school.start(exam), school.start(exam, school.classmate)
    answer(item, right(item))
    hand_in(fresh(item).attempt)
    maximum, widen = WIDENINGS[edit]

    widen(Api.of(school.teacher), group, exam.items.exclude(pk__in=[item.item_id, sitting.item_id]).first())

    assert items_of(state(item)) == [item]
    assert (score(school.student), score(school.classmate)) == ((10, 10), (0, maximum))


@pytest.mark.parametrize("edit", WIDENINGS)
def test_closed_work_gains_no_question_until_it_is_extended(school, clock, edit):
    homework, group = any_one_of_three(school, due_at=clock.now + DAY)
    [item] = school.start(homework)
    answer(item, right(item))
    clock.advance(2 * DAY)
    maximum, widen = WIDENINGS[edit]

    widen(Api.of(school.teacher), group, homework.items.exclude(pk=item.item_id).first())
    assert score(school.student) == (10, 10)

    grant_extension(school.teacher.user, Extension(assignment=homework, member=school.student, days=5))
    assert score(school.student) == (10, maximum)


def test_a_question_added_in_time_counts_though_the_student_never_came_back(school, clock):
    homework = school.assignment(due_at=clock.now + DAY)
    [item] = school.start(homework)
    add_items(None, homework, [AssignmentItem(version=item.item.version, points=5)])
    clock.advance(2 * DAY)
    with changing(None, homework):
        homework.items.filter(pk=item.item_id).update(points=20)
    assert score(school.student) == (0, 25)


@pytest.mark.parametrize(("given", "after"), [("7", 7), ("15.5", 10), ("22", 12)])
def test_an_override_passes_a_shrunken_maximum_only_by_what_was_confirmed(school, given, after):
    assignment = school.assignment(*[school.question()] * 2)
    override(school.teacher.user, assignment, school.student, Decimal(given), "On paper", beyond_limits=True)
    dropped = assignment.items.first()

    repair_item(school.teacher.user, dropped, "dropped")
    assert score(school.student) == (after, 10)

    repair_item(school.teacher.user, dropped, "")
    assert score(school.student) == (Decimal(given), 20)


def test_the_api_takes_points_beyond_a_question_s_limits_only_when_confirmed(school):
    [item] = school.start(assignment := school.assignment())
    api, address = Api.of(school.teacher), f"assignments/{assignment.pk}/overrides/"
    body = {"member": school.student.pk, "item": item.item_id, "reason": "On paper"}
    for points in (85, 10.001, -1):
        assert "out of 10" in api.post(address, {**body, "points": points}, 400)["fields"]["points"][0]
    api.post(address, {**body, "points": 8})
    api.patch(f"assignment-items/{item.item_id}/", {"points": 5})
    assert score(school.student) == (5, 5)
    api.post(address, {**body, "points": 6, "beyond_limits": True})
    assert score(school.student) == (6, 5)


@pytest.mark.parametrize("shuffle", [False, True])
def test_no_edit_renumbers_the_questions_that_a_student_has(school, shuffle):
    question = school.question(specs.CHOICE)
    exam = school.assignment(*[question] * 6, mode="exam", shuffle=shuffle)
    before = school.start(exam)
    add_items(None, exam, [added := AssignmentItem(version=question.version)])
    with changing(None, exam):
        for position, item in enumerate(exam.items.reverse()):
            exam.items.filter(pk=item.pk).update(position=position)
        Assignment.objects.update(shuffle=not shuffle)

    *kept, last = school.start(exam)

    assert (kept, last.item) == (before, added)
    assert [pk for pk, _ in outline(last.attempt)] == [each.pk for each in [*before, last]]
    assert [each.dealt for each in papers_for(exam, [school.student])[0].questions] == [*before, last]


def test_a_dropped_question_leaves_a_gap_in_the_paper_and_its_key(school):
    exam = school.assignment(*[school.question(specs.CHOICE)] * 3)
    school.classmate.delete()
    papers_for(exam, [school.student])
    repair_item(school.teacher.user, exam.items.all()[1], "dropped")
    paper, key = (
        Staff(school.teacher).post("assignment_print", exam, **{kind: 1}).text for kind in ("papers", "key")
    )
    assert re.findall(r"<h3>(\d)\. ", paper) == re.findall(r'<li value="(\d)"', key) == ["1", "3"]


def test_a_printed_draft_enters_no_total_and_can_be_deleted(school):
    draft = school.assignment(published=False)
    papers_for(draft, [school.student, school.classmate])
    assert columns_of(school.course) == []
    delete_assignment(school.teacher.user, draft)
    assert not Assignment.objects.exists()


def test_a_draft_that_was_marked_on_paper_is_kept(school):
    draft = school.assignment(published=False)
    override(school.teacher.user, draft, school.student, Decimal(4), "On paper")
    assert [column.assignment for column in columns_of(school.course)] == [draft]
    with pytest.raises(RefusedError, match="have work"):
        delete_assignment(school.teacher.user, draft)


def test_a_copy_keeps_a_scheduled_release_but_not_one_made_by_hand(school, clock):
    question, start = school.question(specs.CHOICE), clock.now
    pressed, patched, scheduled = (school.assignment(question, mode="exam") for _ in range(3))
    api = Api.of(school.teacher)
    for exam in (pressed, scheduled):
        release_now(school.teacher.user, exam)
    api.patch(f"assignments/{patched.pk}/", {"release_at": start.isoformat()})
    api.patch(f"assignments/{scheduled.pk}/", {"release_at": (start + DAY).isoformat()})
    clock.advance(30 * DAY)
    work()

    copy = copy_course(school.teacher.user, school.course, "Next year", 364)

    assert [each.release_at for each in copy.assignments.order_by("pk")] == [None, None, start + 365 * DAY]
