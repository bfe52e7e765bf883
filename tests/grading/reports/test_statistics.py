from statistics import correlation

import pytest

from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.submissions import submit
from grading.courses.people.members import change_member
from grading.reports.statistics import question_statistics
from tests.support import specs
from tests.support.answering import answer, choose, half_right, right, wrong
from tests.support.school import work


def test_scores_mistakes_and_wrong_answers_count_each_student_once(school, teacher):
    assignment = school.assignment(specs.UPDATE, specs.CHOICE)
    for n, (tries, option) in enumerate(
        [
            ([right], "right"),
            ([half_right, half_right, right], "uphill"),
            ([half_right], "uphill"),
            ([], "zero"),
        ]
    ):
        update, choice = school.start(assignment, school.add_student(f"s{n}"))
        for answers in tries:
            answer(update, answers(update))
        choose(choice, option)

    update, choice = question_statistics(assignment)

    assert (update.dealt, update.answered) == (4, 3)
    assert update.mean_score == pytest.approx((1 + 1 + 0.5) / 3)
    assert update.first_try_score == pytest.approx((1 + 0.5 + 0.5) / 3)
    assert [band.students for band in update.distribution] == [0, 0, 0, 1, 0, 2]
    assert [(each.code, each.students) for each in update.mistakes] == [("ascent", 2)]
    assert update.discrimination == pytest.approx(correlation([1, 1, 0.5], [1, 0, 0]))
    assert choice.discrimination == pytest.approx(correlation([1, 0, 0, 0], [1, 1, 0.5, 0]))
    assert [(each.text.options, each.students) for each in choice.wrong_answers] == [
        (("Along the gradient",), 2),
        (("Towards zero",), 1),
    ]
    assert (
        "<b>2 students</b> got a sign the wrong way round"
        in teacher.get("attempt_statistics", assignment).text
    )


def test_previews_dropped_students_and_unmarked_answers_never_count(school):
    assignment = school.assignment(specs.UPDATE, specs.EXPLAIN)
    for member in (school.teacher, school.classmate):
        update, _ = school.start(assignment, member)
        answer(update, wrong(update))
    school.classmate.dropped = True
    change_member(school.teacher.user, school.classmate)
    update, explain = school.start(assignment)
    answer(update, right(update))
    answer(explain, {"why": "It is smooth."})

    update, explain = question_statistics(assignment)

    assert (update.dealt, update.mean_score, update.mistakes, update.wrong_answers) == (1, 1, [], [])
    assert update.discrimination is None
    assert (explain.answered, explain.mean_score) == (0, None)


def test_a_question_that_strong_students_fail_is_flagged_and_a_hard_one_is_not(school):
    question = school.question(specs.CHOICE)
    assignment = school.assignment(*[question] * 5)
    for n in range(12):
        items = school.start(assignment, school.add_student(f"s{n}"))
        # Three ordinary questions, one that only the strongest pass, and one that only the weakest do.
        for item, passes in zip(items, [n >= 2, n >= 4, n >= 6, n >= 9, n < 2], strict=True):
            submit(item, as_shown(item, {"way": "right" if passes else "zero"}))
    work()

    flags = [each.strong_students_fail for each in question_statistics(assignment)]

    assert flags == [False, False, False, False, True]


def test_one_strong_student_s_slip_does_not_flag_a_question_with_a_mean_of_90_percent(school):
    assignment = school.assignment(*[school.question(specs.CHOICE)] * 3)
    for n in range(10):
        items = school.start(assignment, school.add_student(f"s{n}"))
        for item, passes in zip(items, [n >= 3, n >= 7, n != 9], strict=True):
            submit(item, as_shown(item, {"way": "right" if passes else "zero"}))
    work()

    easy = question_statistics(assignment)[2]

    assert easy.mean_score == pytest.approx(0.9)
    assert easy.discrimination < -0.2
    assert not easy.strong_students_fail


THREE_SUMS = """
slug: three-sums
title: Three sums
prompt: Work these out.
parameters: {a: {from: 3, to: 9}, b: {from: 3, to: 9}}
parts:
  - {name: sum, ask: number, prompt: "Add {{ a }} and {{ b }}.", answer: a + b}
  - {name: square, ask: number, prompt: "Square {{ a }}.", answer: a^2}
  - {name: product, ask: number, prompt: "Multiply {{ a }} by {{ b }}.", answer: a*b + 1}
"""


@pytest.mark.parametrize("others", [[], [specs.CHOICE]], ids=["alone", "beside another"])
def test_one_wrong_key_among_three_is_flagged_and_named_but_a_mended_slip_is_not(school, teacher, others):
    assignment = school.assignment(THREE_SUMS, *others)
    for n in range(6):
        sums, *rest = school.start(assignment, school.add_student(f"s{n}"))
        a, b = (int(sums.variant.parameters[name]) for name in "ab")
        for square in (-1, a * a):
            answer(sums, {"sum": str(a + b), "square": str(square), "product": str(a * b)})
        for item in rest:
            choose(item, "right" if n else "zero")

    [failed] = question_statistics(assignment)[0].failed_fields

    strong = 5 if others else 6
    assert (failed.example.field.name, failed.failed, failed.strong) == ("product", strong, strong)
    assert (
        f"{strong} of the {strong} strongest never got" in teacher.get("attempt_statistics", assignment).text
    )
