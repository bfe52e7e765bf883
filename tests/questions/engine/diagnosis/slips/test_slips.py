"""Each wrong answer here was worked by hand, or in plain Python beside it."""

import random
from math import tanh

import pytest

from questions.engine import mistake_label
from questions.engine.diagnosis.slips.listing import slips
from tests.questions.engine.building import BOWL, LINE_FIT, part, question, result, variant

pytestmark = pytest.mark.sampled(6)

RIDGE = {
    "parameters": {"x": [3, 5], "y": [7, 11], "lam": [0.3, 0.7]},
    "prompt": "$x = {{ x }}$ and $y = {{ y }}$",
    "loss": "(w*x - y)^2 + lam*w^2",
    "weights": {"w": 1.5},
    "optimizer": {"lr": 0.01},
}
NUMBERS = {"x": "3", "y": "7", "lam": "0.7"}
NETWORK = {"define": {"h": "tanh(1.5*u)"}, "loss": "1/2*(v*h - 2)^2", "weights": {"u": 0.4, "v": 0.8}}
RAVINE = {"loss": "1.5*u^2 + 7*v^2", "weights": {"u": 1, "v": 1}}
MATRICES = {
    "parameters": {"X": "[[1, 2], [3, -1]]", "y": "[1, 4]"},
    "loss": "1/2*norm(X*w - y)^2 + 0.3*norm(w)^2",
    "weights": {"w": [2, -1]},
}
QUARTIC = {"loss": "w^4 + 3*w^2 - 7*w", "weights": {"w": 2.5}, "optimizer": "newton"}
NESTEROV = {"name": "nesterov", "beta": 0.8}
CASES = [
    # v = -1.2, w = 5.8; then v = -0.96 - 0.48
    ("no_look_ahead", BOWL, part("update", steps=2, optimizer=NESTEROV), "p.w", "4.36"),
    # 7 - 0.1*12/144
    ("no_function", BOWL, part("update", decimals=4, optimizer={"name": "adagrad"}), "p.w", "6.9917"),
    ("no_outer", NETWORK, part("slope", decimals=4), "p.u", f"{(0.8 * tanh(0.6) - 2) * 0.8 * 1.5:.4f}"),
    ("all_rows", LINE_FIT, part("update", decimals=3, optimizer={"batches": [[2]]}), "p.w", "8.315"),
    ("other_rows", LINE_FIT, part("update", decimals=3, optimizer={"batches": [[2]]}), "p.w", "8.420"),
    # (16 + 9 + 49)/4
    ("no_row", LINE_FIT, part("loss"), "p", "18.5"),
    ("other_direction", RAVINE, part("max_rate"), "p", "0.667"),
    ("no_bracket", BOWL, part("gradient"), "p.w", "6w - 5"),
    ("power_kept", BOWL, part("derivation"), "p.w", "6(w - 5)^2"),
    ("no_power", BOWL | {"weights": {"w": 7.5}}, part("loss"), "p", "9.5"),
    ("answer_point", BOWL, part("loss"), "p", "1.4"),
    ("no_term", {}, part("number", answer="0.8/(1 + 0.7*3)", decimals=3), "p", "0.381"),
    ("term_sign", {"weights": ["w"]}, part("formula", answer="w^3 - 7*w"), "p", "w^3 + 7w"),
    # The gradient is 70.5, the second derivative 75 + 6, and the loss 40.3125.
    ("no_term", QUARTIC, part("update", decimals=4), "p.w", f"{2.5 - 70.5 / 75:.4f}"),
    ("power_kept", QUARTIC, part("update", decimals=4), "p.w", f"{2.5 - 70.5 / 193.5:.4f}"),
    ("root_finding", QUARTIC, part("update", decimals=4), "p.w", f"{2.5 - 40.3125 / 70.5:.4f}"),
    # Two updates multiply the error by 0.4, and the one that goes uphill by 1.6.
    ("one_update", BOWL, part("update", steps=3, decimals=3), "p.w", "5.512"),
    # ln(0.01/7)/ln(0.94) is 105.9
    ("start_for_distance", BOWL, part("steps_needed", within=0.01, optimizer={"lr": 0.01}), "p", "106"),
    ("rounded_other_way", {}, part("number", answer="ceil(1000/7)*13", absolute=0), "p", "1846"),
    # The residuals are -1 and 3.
    ("no_term", MATRICES, part("loss"), "p", "5.00"),
    ("term_sign", MATRICES, part("gradient"), "p.w", "X^T(Xw + y) + 0.6w"),
]


@pytest.mark.parametrize(("kind", "model", "asked", "field", "answer"), CASES)
def test_a_single_slip_is_found(kind, model, asked, field, answer):
    found = question(model, asked).variants(1)[0]
    wrong = result(found, answer, field)
    assert [code.partition(".")[0] for code in wrong.mistakes] == [kind]
    assert (wrong.status, wrong.credit) == ("incorrect", 0)
    assert wrong.message.startswith("You would get this answer if you ")


def test_the_student_is_pointed_at_the_term_as_the_sheet_shows_it():
    found = question(RIDGE, part("update", decimals=3)).variant(NUMBERS)
    wrong = result(found, "1.650", "p.w")
    assert "left out the term $0.7w^{2}$ of the loss" in wrong.message
    assert "1.629" not in wrong.message
    assert "1.629" in wrong.reveal


def test_a_slip_has_one_code_whatever_the_numbers_and_a_label_in_letters():
    ridge = question(RIDGE, part("update", decimals=3))
    codes = set()
    for found in ridge.variants(8):
        x, y = (float(found.parameters[name]) for name in "xy")
        codes |= set(result(found, f"{1.5 - 0.02 * (1.5 * x - y) * x:.3f}", "p.w").mistakes)
    [code] = codes
    assert ridge.mistake_label(code) == "left out the term lam*w^2 of the loss, in finding the gradient"
    assert mistake_label(code) == "left out a term"
    assert "lam" not in code


def test_a_hidden_loss_is_quoted_only_once_the_solution_opens():
    found = question(RIDGE, part("gradient"), hide=["loss"]).variant(NUMBERS)
    wrong = result(found, "2x(wx - y)", "p.w")
    assert "left out a term" in wrong.message
    assert "w^{2}" not in wrong.message
    assert "$0.7w^{2}$" in wrong.reveal


def test_a_piece_of_the_key_is_quoted_only_once_the_solution_opens():
    wrong = result(
        variant({"loss": "w^3 + sin(w)", "weights": ["w"]}, part("gradient")), "3w^2 - cos(w)", "p.w"
    )
    assert wrong.mistakes
    assert "cos" not in wrong.message
    assert "cos" in wrong.reveal


def test_a_number_that_the_sheet_multiplies_away_is_not_quoted():
    model = {"parameters": {"a": [3], "c": [17]}, "loss": "a*w^2 - 2*a*c*w", "weights": {"w": 1}}
    found = question(model, part("slope"), part("minimum", "least")).variant({"a": "3", "c": "17"})
    told = [slip.told(found.in_batch)[0] for each in found.question.parts for slip in slips(each)]
    assert any("$w^{2}$" in message for message in told)
    assert not any("17" in message for message in told)


def test_a_named_mistake_comes_before_a_found_slip():
    assert result(variant(BOWL, part("gradient")), "3(w - 5)", "p.w").mistakes == ("half_gradient",)


def test_two_slips_that_give_one_answer_are_both_told():
    # At w = 3, 12w and 4w^2 are both 36, and the gradient is 119.
    model = QUARTIC | {"parameters": {"w0": [3, 4]}, "weights": {"w": "w0"}}
    variants = question(model, part("update", decimals=4)).variants(2)
    [found] = (each for each in variants if each.parameters["w0"] == "3")
    wrong = result(found, f"{3 - 119 / 42:.4f}", "p.w")
    assert len(wrong.mistakes) == 1
    assert "left out the power in $w^{2}$ in the second derivative" in wrong.message
    assert "didn't bring a power down in the second derivative" in wrong.message


def test_a_slip_that_is_always_a_named_mistake_is_not_told_twice():
    assert "also" not in result(variant(BOWL, part("gradient")), "3(w - 5)", "p.w").message


def test_nothing_is_said_when_the_figures_are_too_few_to_tell():
    def told(decimals, answer):
        return result(
            question(RIDGE, part("update", decimals=decimals)).variant(NUMBERS), answer, "p.w"
        ).mistakes

    # 1.5 - 0.01*(-15 + 0.7*2.25), with the penalty left undifferentiated
    assert told(5, "1.63425")
    # 1.5 - 0.01*(2*3*(4.5 + 7) + 2.1) is 0.789
    assert told(3, "0.789")
    assert not told(1, "0.8")


def test_few_stray_numbers_and_no_unrelated_formula_get_a_diagnosis():
    found, draw = question(RIDGE, part("gradient", "g"), part("slope")).variant(NUMBERS), random.Random(0)
    strays = [result(found, f"{draw.uniform(-20, -6):.2f}", "p.w") for _ in range(500)]
    assert sum(bool(each.mistakes) for each in strays) <= 10
    for formula in ("0", "7", "w", "5w + 1", "sin(w)", "w^3 - x"):
        assert result(found, formula, "g.w").mistakes == ()


def test_a_variant_says_whether_a_slip_would_show_on_it():
    ridge = question(RIDGE, part("update", decimals=3))
    [code] = result(ridge.variant(NUMBERS), "1.650", "p.w").mistakes
    assert ridge.variant(NUMBERS).shows(code)
    assert ridge.variant(NUMBERS).shows("ascent")
    assert not ridge.variant(NUMBERS | {"lam": "0"}).shows(code)
    assert not ridge.variant(NUMBERS).shows("no_term.000000")


def test_an_alteration_that_makes_no_sense_costs_no_verdict():
    # Swapping x for the penalty's w puts a column outside any sum.
    found = variant(LINE_FIT, part("loss"), loss="mean((w*x - y)^2) + w^2")
    assert result(found, "1234.56").status == "incorrect"


def test_a_large_question_tries_fewer_slips():
    short, long = (question(LINE_FIT, part("update", steps=steps)).parts[0] for steps in (1, 200))
    assert len(slips(long)) <= 20 < len(slips(short))
