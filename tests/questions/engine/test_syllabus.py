"""The worked numbers that a first course uses."""

from fractions import Fraction

import pytest

from tests.questions.engine.building import BOWL, LINE_FIT, ONE_SAMPLE, WITH_INTERCEPT, part, status, variant

ADAM = {"name": "adam", "lr": 0.1, "beta1": 0.9, "beta2": 0.999}


@pytest.mark.parametrize(
    ("model", "asked", "expected"),
    [
        (LINE_FIT, part("loss"), ["34.5"]),
        (LINE_FIT, part("number", answer="sum(x^2)"), ["30"]),
        (LINE_FIT, part("number", answer="sum(x*y)"), ["303"]),
        (LINE_FIT, part("number", answer="sum(y^2)"), ["3066"]),
        (LINE_FIT, part("formula", answer="L", form="expanded"), ["7.5*w^2 - 151.5*w + 766.5"]),
        (LINE_FIT, part("formula", answer="L", form="completed_square"), ["7.5*(w - 10.1)^2 + 1.425"]),
        (BOWL, part("minimum"), ["5", "2"]),
        (BOWL, part("slope"), ["12"]),
        ({"gradient": {"w": 10}, "weights": {"w": 10}}, part("update", optimizer={"lr": 0.1}), ["9"]),
        (ONE_SAMPLE, part("slope"), ["-4"]),
        (ONE_SAMPLE, part("update"), ["0.7"]),
        (ONE_SAMPLE, part("number", answer="w*x", steps=1), ["2.8"]),
        (LINE_FIT, part("trace", steps=3, columns=["weights"]), ["8.315", "8.58275", "8.8103375"]),
        (LINE_FIT, part("trace", steps=3, columns=["gradient"]), ["-31.5", "-26.775", "-22.75875"]),
        (LINE_FIT, part("trace", steps=3, columns=["loss"]), ["34.5", "25.3216875", "18.69035671875"]),
        (
            LINE_FIT,
            part("trace", steps=3, columns=["weights"], optimizer={"lr": 0.2}),
            ["14.3", "1.7", "26.9"],
        ),
        (LINE_FIT, part("ratio"), ["0.85"]),
        (LINE_FIT, part("ratio", optimizer={"lr": 0.2}), ["-2"]),
        (LINE_FIT, part("max_rate", absolute=0), ["2/15"]),
        (LINE_FIT, part("best_rate", absolute=0), ["1/15"]),
        (BOWL, part("ratio", optimizer={"lr": 0.5}), ["-2"]),
        (BOWL, part("behaviour", optimizer={"lr": 0.5}), ["diverges"]),
        (BOWL, part("ratio"), ["0.4"]),
        (BOWL, part("behaviour"), ["converges"]),
        (LINE_FIT, part("steps_needed", within=0.01), ["33"]),
        (WITH_INTERCEPT, part("minimum"), ["9.6", "1.5", "1.05"]),
        (WITH_INTERCEPT, part("limit"), ["9.6", "1.5"]),
        ({}, part("number", answer="10^1000"), ["1" + "0" * 1000]),
        (
            {"loss": "w1^2 + 10*w2^2", "weights": {"w1": 4, "w2": 1}},
            part("behaviour", optimizer={"lr": 0.09}),
            ["converges_oscillating"],
        ),
        ({"loss": "(w^2 - 4)^2", "weights": {"w": -0.1}}, part("limit", optimizer={"lr": 0.01}), ["-2"]),
        (LINE_FIT, part("update", optimizer={"batches": [[3]]}), ["8.42"]),
        (LINE_FIT, part("update", optimizer={"batches": [[1, 2]]}), ["8.1"]),
        (
            LINE_FIT,
            part("trace", steps=2, columns=["weights"], optimizer={"name": "momentum"}),
            ["8.315", "8.86625"],
        ),
    ],
)
def test_exact_numbers(model, asked, expected):
    assert list(variant(model, asked).key.values()) == expected


@pytest.mark.parametrize(
    ("model", "asked", "expected"),
    [
        (WITH_INTERCEPT, part("max_rate"), 0.11976),
        (BOWL, part("update", optimizer=ADAM | {"bias_correction": False}), 6.68377),
        (BOWL, part("update", optimizer=ADAM | {"bias_correction": True}), 6.9),
    ],
)
def test_rounded_numbers_have_keys_of_at_least_twelve_figures(model, asked, expected):
    [key] = variant(model, asked).key.values()
    assert float(Fraction(key)) == pytest.approx(expected, abs=5e-6)
    assert len(key.replace(".", "").lstrip("0")) >= 12


@pytest.mark.parametrize(
    ("model", "asked", "field", "answer"),
    [
        (
            {"loss": "w^2", "weights": ["w"], "symbols": ["h"]},
            part("formula", answer="(L(w+h) - L)/h"),
            "p",
            "2w + h",
        ),
        (BOWL, part("gradient"), "p.w", "6(w − 5)"),
        (ONE_SAMPLE, part("gradient"), "p.w", "(wx − y)x"),
        (LINE_FIT, part("gradient"), "p.w", "15(w − 10.1)"),
        (LINE_FIT | {"data": ["x", "y"]}, part("gradient"), "p.w", "(2/n)Σ(wx_i − y_i)x_i"),
    ],
)
def test_formulas(model, asked, field, answer):
    assert status(variant(model, asked), answer, field) == "correct"
