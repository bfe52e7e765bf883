"""A regrade beside other regrades, staff marks and negative marking."""

from fractions import Fraction

import pytest

from gradeserver.core.errors import RefusedError
from grading.attempts.answering.answers import as_shown
from grading.regrades import worker
from grading.regrades.actions import apply_regrade, undo_regrade
from grading.scoring.marking.manual_grading import mark_field
from tests.support import specs
from tests.support.answering import answer, points
from tests.support.school import work

from .test_regrades import FAULTY, MENDED, finished, previewed, product

pytestmark = pytest.mark.slow


def applied(school, assignment, source):
    regrade = previewed(assignment, source)
    apply_regrade(school.teacher.user, regrade)
    return finished(regrade)


def test_regrades_are_undone_newest_first(school):
    assignment = school.assignment(FAULTY)
    [item] = school.start(assignment)
    answer(item, product(item))
    earlier, later = (
        applied(school, assignment, specs.product("a*b + 2")),
        applied(school, assignment, MENDED),
    )
    with pytest.raises(RefusedError, match="later regrade first"):
        undo_regrade(school.teacher.user, earlier)
    assert points(item) == 10
    for regrade in (later, earlier):
        undo_regrade(school.teacher.user, regrade)
        work()
    assert (points(item), assignment.items.get().version.number) == (0, 1)


def test_a_question_has_one_regrade_under_way_at_a_time(school):
    assignment = school.assignment(MENDED)
    one, other = previewed(assignment), previewed(assignment)
    apply_regrade(school.teacher.user, one)
    with pytest.raises(RefusedError, match="still being applied"):
        apply_regrade(school.teacher.user, other)


def test_a_mark_that_staff_give_while_a_regrade_is_applied_is_kept(school, monkeypatch):
    explain = "  - {name: why, ask: text, rubric: [Clear]}\n"
    assignment = school.assignment(FAULTY + explain)
    [item] = school.start(assignment)
    submission = answer(item, {**product(item), "why": "So."})
    regrade, lock = previewed(assignment, MENDED + explain), worker.lock_attempts

    def lock_once_staff_have_marked(ids):
        mark_field(school.teacher.user, submission, "why", Fraction(1))
        return lock(ids)

    monkeypatch.setattr(worker, "lock_attempts", lock_once_staff_have_marked)
    apply_regrade(school.teacher.user, regrade)
    work()
    assert points(item) == 10


def two_parts(key, right):
    options = ", ".join(
        f"{{id: {name}, text: Go {name}, correct: {str(name == right).lower()}}}" for name in ("up", "down")
    )
    return (
        "slug: two\ntitle: Two parts\nprompt: Answer both.\nparts:\n"
        f'  - {{name: p, ask: number, answer: "{key}"}}\n'
        f"  - {{name: way, ask: choice, options: [{options}]}}\n"
    )


@pytest.mark.parametrize(("allow_lower", "expected"), [(False, 3), (True, 2)])
def test_a_new_negative_mark_is_a_fall_even_where_the_score_stands(school, allow_lower, expected):
    assignment = school.assignment(two_parts(7, "up"), points=6, negative_marking=True)
    [item] = school.start(assignment)
    answer(item, as_shown(item, {"p": "4", "way": "up"}))
    apply_regrade(school.teacher.user, previewed(assignment, two_parts(4, "down")), allow_lower)
    work()
    assert points(item) == expected
