"""Every shipped question with several answers, worked by a student who goes on from what they wrote."""

from functools import cache

import pytest

from questions.engine import load_question
from tests.questions.engine.follow_through.carrying_student import Student
from tests.questions.engine.follow_through.workings import WORKINGS, Paper
from tests.questions.engine.test_bank import FILES

VARIANTS = 3
QUESTIONS = {path: load_question(path.read_bytes()) for path in FILES}
SEVERAL_ANSWERS = [
    path
    for path, question in QUESTIONS.items()
    if len(question.kinds) > 1 and set(question.kinds.values()) != {"choice"}
]
NOTHING_CARRIES = {
    "two-layer-gradients": "each gradient is a formula that comes straight from the loss",
    "leaky-relu-from-both-sides": "each slope is at a start of its own",
}
every_question = pytest.mark.parametrize("path", SEVERAL_ANSWERS, ids=lambda path: path.stem)
where_answers_carry = pytest.mark.parametrize(
    "path", [path for path in SEVERAL_ANSWERS if path.stem not in NOTHING_CARRIES], ids=lambda path: path.stem
)


@cache
def pool(path):
    return QUESTIONS[path].variants(VARIANTS, seed=13)


def worked(path, variant, slip=None):
    """`Student` reads any file in plain numbers. A question in arrays, cases or letters needs its own working."""
    if path.stem in WORKINGS:
        return Paper(path.stem, variant, slip).answers
    return Student(path.read_text(), variant, slip).answers


def lost(variant, answers):
    results = variant.mark(answers).fields.items()
    return {name for name, result in results if result.credit < 1 and result.status != "awaiting_staff"}


def test_each_working_and_each_exception_is_for_a_question_in_the_bank():
    assert {*WORKINGS, *NOTHING_CARRIES} <= {path.stem for path in SEVERAL_ANSWERS}


@pytest.mark.sampled(40)
@where_answers_carry
def test_carrying_each_rounded_answer_onward_earns_full_marks(path):
    for variant in pool(path):
        answers = worked(path, variant)
        assert lost(variant, answers) == set(), (variant, answers)


@pytest.mark.sampled(40)
@where_answers_carry
def test_one_slip_costs_one_field(path):
    slips = 0
    for variant in pool(path):
        sound = worked(path, variant)
        for field in variant.key:
            answers = worked(path, variant, slip=field)
            if answers[field] != sound[field]:
                slips += 1
                assert lost(variant, answers) == {field}, (variant, answers)
    assert slips


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slug", "first", "second"),
    [
        ("hessian-of-least-squares", "hessian", "bound"),
        ("is-it-convex", "hessian", "determinant"),
        ("logistic-regression-step", "predicted.1", "next.w.1"),
        ("exact-minimum-with-a-logarithm", "grad.w", "least.w"),
        ("update-in-terms-of-the-rate", "after", "best"),
    ],
)
def test_an_answer_that_does_not_follow_from_the_slip_is_lost_too(slug, first, second):
    [path] = (path for path in FILES if path.stem == slug)
    variant = pool(path)[0]
    assert {first, second} <= lost(variant, worked(path, variant, slip=first) | {second: "7/11"})


@pytest.mark.slow
@every_question
@pytest.mark.parametrize("number", ["0", "1", "-1"])
def test_the_same_guess_in_every_box_earns_no_follow_through(path, number):
    for variant in pool(path):
        guesses = {"number": number, "formula": "w"}
        answers = {name: guesses.get(kind, "") for name, kind in QUESTIONS[path].kinds.items()}
        assert "follow_through" not in {each.status for each in variant.mark(answers).fields.values()}
