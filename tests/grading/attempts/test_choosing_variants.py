from collections import Counter
from datetime import timedelta

import pytest

from gradeserver.core.errors import RefusedError
from grading.assignments.editing import add_items
from grading.attempts.trying_again.practice import practise_again
from grading.models import AssignmentItem
from questions.versions.banks import default_bank
from questions.versions.publishing import add_question
from tests.support import specs
from tests.support.answering import answer, choose, fresh, state

pytestmark = pytest.mark.sampled(2)

FEW = specs.product().replace("to: 40", "to: 4")  # four variants


def product_of(item, off=0):
    return {"p": str(int(item.variant.parameters["a"]) * int(item.variant.parameters["b"]) + off)}


def test_a_class_is_spread_evenly_over_the_pool(school):
    assignment = school.assignment(FEW)
    dealt = Counter(
        school.start(assignment, school.add_student(f"sample-{n}"))[0].variant_id for n in range(12)
    )
    assert list(dealt.values()) == [3, 3, 3, 3]


def test_nobody_is_dealt_numbers_they_have_had_even_from_a_copy(school):
    seen = [school.start(school.assignment(FEW))[0].variant.parameters for _ in range(4)]
    assert len({tuple(sorted(each.items())) for each in seen}) == 4


def test_practice_never_deals_numbers_that_any_copy_uses_for_marks(school):
    marked = school.question(specs.product()).version.variants.filter(practice=False)
    [item] = school.start(school.assignment(specs.product(), mode="practice"))
    practised = [item, *(practise_again(state(item)) for _ in range(30))]
    numbers = [each.variant.parameters for each in practised]
    assert len({each.variant_id for each in practised}) == 31
    assert not [variant for variant in marked if variant.parameters in numbers]


def test_a_single_key_leaves_practice_while_it_counts_for_marks(school, clock):
    practice = school.assignment(specs.CHOICE, specs.product(), mode="practice")
    choice, product = school.start(practice)
    school.assignment(specs.CHOICE, specs.product(), due_at=clock.now + timedelta(days=1))
    assert school.start(practice) == [product]
    with pytest.raises(RefusedError, match="out of practice"):
        choose(choice, "right")
    clock.advance(timedelta(days=2))
    assert school.start(practice) == [choice, product]


def test_practice_brings_back_more_of_what_was_missed(school):
    question = school.question(specs.product())
    known, missed = school.start(school.assignment(question, question, mode="practice"))
    answer(known, product_of(known))
    answer(missed, product_of(missed, off=1))
    dealt = Counter(practise_again(state(known)).item_id for _ in range(120))
    assert dealt[missed.item_id] > 2 * dealt[known.item_id]
    assert fresh(known).attempt.points is None


def test_a_question_added_later_is_dealt_on_return(school):
    assignment = school.assignment()
    [item] = school.start(assignment)
    add_items(
        school.teacher.user, assignment, [AssignmentItem(version=school.question(specs.CHOICE).version)]
    )
    assert fresh(item).attempt.max_points == 11
    assert len(school.start(assignment)) == 2


def test_no_clock_starts_while_a_question_is_still_being_prepared(school):
    question = add_question(default_bank(school.teacher.user), specs.UPDATE, None)
    assignment = school.assignment(question, mode="exam", time_limit=10)
    with pytest.raises(RefusedError, match="being prepared"):
        school.start(assignment)
    assert not assignment.attempts.exists()


def test_a_question_still_being_prepared_shuts_nobody_out_of_the_rest(school):
    assignment = school.assignment()
    items = school.start(assignment)
    question = add_question(default_bank(school.teacher.user), specs.CHOICE, None)
    add_items(school.teacher.user, assignment, [AssignmentItem(version=question.version)])
    assert school.start(assignment) == items
