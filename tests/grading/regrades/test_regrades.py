from decimal import Decimal
from fractions import Fraction

import pytest

from gradeserver.core.errors import RefusedError
from grading.assignments.overrides import override
from grading.models import Grade
from grading.regrades import worker
from grading.regrades.actions import apply_regrade, preview_regrade, undo_regrade
from grading.scoring.marking import grader
from grading.scoring.marking.manual_grading import mark_field
from questions.versions.publishing import add_version
from tests.support import specs
from tests.support.answering import answer, fresh, points
from tests.support.school import work

pytestmark = pytest.mark.sampled(4)

FAULTY, MENDED = specs.product("a*b + 1"), specs.product()


def product(item, off=0):
    return {"p": str(int(item.variant.parameters["a"]) * int(item.variant.parameters["b"]) + off)}


def previewed(assignment, source=MENDED):
    question = assignment.items.get().version.question
    add_version(question, source, None)
    return finished(preview_regrade(assignment, question))


def finished(regrade):
    work()
    regrade.refresh_from_db()
    return regrade


@pytest.fixture
def answered(school, monkeypatch):
    """An assignment with a wrong key; one student was right, one matched the key, and one neither."""
    monkeypatch.setattr(worker, "SLICE_ATTEMPTS", 2)
    assignment = school.assignment(FAULTY)
    members = [school.student, school.classmate, school.add_student("third")]
    items = [school.start(assignment, member)[0] for member in members]
    for off, item in enumerate(items):
        answer(item, product(item, off))
    return assignment, items


def test_a_preview_counts_who_would_move_and_changes_nothing(answered):
    assignment, items = answered
    regrade = previewed(assignment)
    assert (regrade.state, regrade.raised, regrade.lowered, regrade.unchanged) == ("previewed", 1, 1, 1)
    assert sorted(regrade.changes.values_list("before", "after")) == [(0, 10), (10, 0)]
    assert [points(item) for item in items] == [0, 10, 0]


@pytest.mark.parametrize(("allow_lower", "expected"), [(False, [10, 10, 0]), (True, [10, 0, 0])])
def test_nobody_falls_unless_the_teacher_says_and_undo_restores_all(school, answered, allow_lower, expected):
    assignment, items = answered
    regrade = previewed(assignment)
    apply_regrade(school.teacher.user, regrade, allow_lower)
    assert (finished(regrade).state, [points(item) for item in items]) == ("applied", expected)
    assert assignment.items.get().version.number == 2
    assert [fresh(item).variant_id for item in items] == [item.variant_id for item in items]

    undo_regrade(school.teacher.user, regrade)
    assert (finished(regrade).state, [points(item) for item in items]) == ("undone", [0, 10, 0])
    assert assignment.items.get().version.number == 1


def test_answers_that_arrive_between_preview_and_apply_are_covered(school, answered):
    assignment, items = answered
    regrade = previewed(assignment)
    answer(items[2], product(items[2]))
    [late] = school.start(assignment, school.add_student("fourth"))
    answer(late, product(late), graded=False)
    apply_regrade(school.teacher.user, regrade)
    work()
    assert (points(items[2]), points(late)) == (10, 10)
    undo_regrade(school.teacher.user, finished(regrade))
    work()
    assert (points(items[2]), points(late)) == (0, 0)


def test_a_grade_made_under_the_old_version_during_apply_is_not_kept(school, answered, monkeypatch):
    assignment, items = answered
    regrade, mark = previewed(assignment), grader.mark
    submission = answer(items[2], product(items[2]), graded=False)

    def mark_while_the_teacher_applies(*arguments):
        monkeypatch.setattr(grader, "mark", mark)
        apply_regrade(school.teacher.user, regrade)
        while worker.walk_next():
            pass
        return mark(*arguments)

    monkeypatch.setattr(grader, "mark", mark_while_the_teacher_applies)
    monkeypatch.setattr(grader, "LEASE_SECONDS", 0)
    grader.grade_new()
    work()
    assert submission.grades.get().score == 1


def test_later_tries_cost_nothing_when_the_first_was_right_after_all(school):
    assignment = school.assignment(FAULTY, counts="last")
    [item] = school.start(assignment)
    first = answer(item, product(item))
    answer(item, product(item, off=5))
    regrade = previewed(assignment)
    apply_regrade(school.teacher.user, regrade)
    work()
    assert (regrade.raised, points(item), Grade.objects.counting().get(submission=first).score) == (1, 10, 1)


def test_overrides_and_staff_marks_survive(school):
    explain = "  - {name: why, ask: text, rubric: [Clear]}\n"
    assignment = school.assignment(FAULTY + explain)
    [item], [other] = school.start(assignment), school.start(assignment, school.classmate)
    mark_field(school.teacher.user, answer(item, {**product(item), "why": "So."}), "why", Fraction(1, 2))
    answer(other, product(other))
    override(school.teacher.user, assignment, school.classmate, Decimal(3), "Agreed")
    apply_regrade(school.teacher.user, previewed(assignment, MENDED + explain), allow_lower=True)
    work()
    assert (points(item), points(other)) == (Fraction("7.5"), 3)


def test_a_changed_loss_cannot_be_regraded(school):
    assignment = school.assignment()
    regrade = previewed(assignment, specs.UPDATE.replace("1/2*(w*x", "(w*x"))
    assert regrade.state == "failed"
    assert "loss" in regrade.error
    with pytest.raises(RefusedError):
        apply_regrade(school.teacher.user, regrade)


def test_a_preview_made_before_another_regrade_was_applied_is_stale(school, answered):
    assignment, _ = answered
    older, newer = previewed(assignment, specs.product("a*b + 2")), previewed(assignment)
    apply_regrade(school.teacher.user, newer)
    work()
    with pytest.raises(RefusedError, match="Preview it again"):
        apply_regrade(school.teacher.user, older)


def test_undoing_a_regrade_for_a_mended_engine_restores_the_old_grades_and_lowers_no_other(school):
    assignment = school.assignment(MENDED)
    [item], [lucky] = school.start(assignment), school.start(assignment, school.classmate)
    answer(item, product(item)).grades.update(score=0, fields={"p": {"status": "incorrect"}})
    answer(lucky, product(lucky, off=1)).grades.update(score=1, fields={"p": {"status": "correct"}})
    regrade = previewed(assignment)
    apply_regrade(school.teacher.user, regrade)
    finished(regrade)
    assert [grade.score for grade in Grade.objects.counting().order_by("submission")] == [1, 1]
    undo_regrade(school.teacher.user, regrade)
    work()
    assert [grade.score for grade in Grade.objects.counting().order_by("submission")] == [0, 1]


def test_undoing_a_second_regrade_keeps_what_the_first_gave_back(school):
    second = '  - {name: q, ask: number, answer: "%s"}\n'
    assignment = school.assignment(FAULTY + second % "a + 1", counts="last")
    [item] = school.start(assignment)
    answer(item, {**product(item), "q": item.variant.parameters["a"]})
    answer(item, product(item, off=5))
    for source, expected in [(MENDED + second % "a + 1", 5), (MENDED + second % "a", 10)]:
        regrade = previewed(assignment, source)
        apply_regrade(school.teacher.user, regrade)
        finished(regrade)
        assert points(item) == expected
    undo_regrade(school.teacher.user, regrade)
    work()
    assert points(item) == 5


def test_a_regrade_is_not_undone_to_a_version_that_cannot_use_a_newcomer_s_numbers(school):
    assignment = school.assignment(specs.product("a*b + c").replace("prompt:", "  c: [1, 2]\nprompt:"))
    regrade = previewed(assignment)
    apply_regrade(school.teacher.user, regrade)
    finished(regrade)
    [item] = school.start(assignment)
    with pytest.raises(RefusedError, match=r"have begun since.*can't use"):
        undo_regrade(school.teacher.user, regrade)
    assert assignment.items.get().version.number == 2
    answer(item, product(item))
    assert points(item) == 10
