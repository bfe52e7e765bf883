"""Formulas, rates that are marked by running them, choices and explanations."""

from fractions import Fraction

import pytest

from tests.questions.engine.building import (
    BOWL,
    LINE_FIT,
    ONE_SAMPLE,
    part,
    question,
    result,
    status,
    variant,
)

pytestmark = pytest.mark.sampled(3)

OPTIONS = [
    {"id": "small", "text": "Too small", "correct": True, "why": "It crawls."},
    {"id": "large", "text": "Too large", "why": "It would overshoot."},
    {"id": "none", "text": "Neither"},
]


@pytest.mark.parametrize(
    ("loss", "answer", "expected"),
    [
        ("w^2/2 + w^3/3", "w(1+w)", "correct"),
        ("w^2", "w²", "incorrect"),
        ("w^2/2", "abs(w)", "incorrect"),
        ("w^2", "9^9^9", "incorrect"),
        ("w^2", "2q", "invalid"),
        ("ln(w)", "1/abs(w)", "correct"),
    ],
)
def test_gradient(loss, answer, expected):
    assert status(variant({"loss": loss, "weights": ["w"]}, part("gradient")), answer, "p.w") == expected


@pytest.mark.parametrize("answer", ["x(wx-y)", "4(4w-3)", "16w - xy"])
def test_a_shown_parameter_may_be_a_letter_or_a_number(answer):
    assert status(variant(ONE_SAMPLE, part("gradient")), answer, "p.w") == "correct"


def test_a_hidden_parameter_is_neither_accepted_nor_named():
    asked = question({"parameters": {"c": [3, 4]}, "loss": "w^2 - 2*c*w", "weights": ["w"]}, part("gradient"))
    found = asked.variant({"c": "3"})
    assert found.key == {"p.w": "2*w - 6"}
    assert status(found, "2w - 2c", "p.w") == "invalid"
    assert "`c`" not in result(found, "2z", "p.w").message


def test_an_answer_may_use_a_definition():
    model = LINE_FIT | {"define": {"r": "w*x - y"}, "loss": "mean(r^2)"}
    assert status(variant(model, part("gradient")), "2*mean(r*x)", "p.w") == "correct"


def test_a_derivation_with_one_slip_earns_part_of_the_marks():
    found = variant(BOWL, part("derivation"))
    assert found.mark({"p.w": "d/dw(3(w-5)^2)\n3*2(w-5)\n6w - 30"}).score == 1
    assert found.mark({"p.w": "3*2(w-5)\n6w - 5"}).score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("form", "right", "wrong"),
    [("expanded", "77 - 30w + 3w^2", "3(w-5)^2+2"), ("completed_square", "2 + 3(5-w)^2", "3w^2 - 30w + 77")],
)
def test_a_form_is_required_as_well_as_the_value(form, right, wrong):
    found = variant(BOWL, part("formula", answer="L", form=form))
    assert (status(found, right), status(found, wrong)) == ("correct", "incorrect")


@pytest.mark.parametrize(
    ("goal", "passing", "failing"),
    [
        ({"goal": "converges"}, ["0.01", "0.133", "1e-30"], ["2/15", "0", "-0.01", "10^1000"]),
        ({"goal": "converges_oscillating"}, ["0.07"], ["1/15", "0.14"]),
        ({"goal": "cycles"}, ["2/15"], ["0.133", "0.1334"]),
        ({"goal": "diverges"}, ["0.14", "10^1000"], ["2/15", "-1"]),
        ({"within": 0.021, "steps": 2}, ["0.06", "1/15", "11/150"], ["0.059", "0.074", "10^1000"]),
    ],
)
def test_a_rate_is_judged_by_what_it_does(goal, passing, failing):
    found = variant(LINE_FIT, part("find_rate", **goal), optimizer=None)
    assert {status(found, rate) for rate in [*passing, found.key["p"]]} == {"correct"}
    assert {status(found, rate) for rate in failing} == {"incorrect"}


def test_the_student_is_told_what_the_rate_did():
    assert "diverges" in result(variant(LINE_FIT, part("find_rate", goal="converges")), "0.2").message
    assert "8.4" in result(variant(LINE_FIT, part("find_rate", within=0.1, steps=2)), "0.2").message


@pytest.mark.parametrize("goal", [{"goal": "converges"}, {"goal": "diverges"}, {"within": 0.05, "steps": 8}])
@pytest.mark.parametrize(
    "model",
    [{"loss": "w^4 - 4*w", "weights": {"w": 2}}, BOWL | {"optimizer": {"name": "momentum", "beta": 0.3}}],
)
def test_a_rate_is_found_where_no_formula_gives_one(model, goal):
    found = variant(model, part("find_rate", **goal))
    assert found.mark(found.key).score == 1


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(" small ", "correct"), ("large", "incorrect"), ("small,large", "invalid"), ("big", "invalid")],
)
def test_single_choice(answer, expected):
    assert status(variant({}, part("choice", options=OPTIONS)), answer) == expected


@pytest.mark.parametrize(("answer", "score"), [("none, small", 1), ("small", 0), ("small,none,large", 0)])
def test_multiple_choice_is_all_or_nothing(answer, score):
    options = [*OPTIONS[:2], OPTIONS[2] | {"correct": "yes"}]
    assert variant({}, part("choice", options=options, multiple=True)).mark({"p": answer}).score == score


def test_the_right_option_waits_in_reveal():
    wrong = result(variant({}, part("choice", options=OPTIONS)), "large")
    assert "small" not in wrong.message.lower()
    assert "It crawls." in wrong.reveal
    assert "It would overshoot." in wrong.reveal


def test_an_explanation_waits_for_staff_with_its_rubric():
    asked = question({}, part("text", rubric=["Names the slope", "Gives an example"]))
    assert status(asked.variant({}), "Downhill.") == "awaiting_staff"
    assert status(asked.variant({}), "x" * 20_001) == "invalid"
    assert asked.rubric("p") == ("Names the slope", "Gives an example")


@pytest.mark.parametrize("loss", ["3*(w-5)^2", "ln(cosh(w - 5))"])
@pytest.mark.parametrize(("goal", "expected"), [("converges", "correct"), ("diverges", "incorrect")])
@pytest.mark.parametrize("rate", ["0.00001", "1e-400"])
def test_a_tiny_rate_still_converges(loss, goal, expected, rate):
    assert status(variant(BOWL, part("find_rate", goal=goal), loss=loss), rate) == expected
