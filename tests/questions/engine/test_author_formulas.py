"""What a part's formulas and settings can see of the rest of the file."""

from fractions import Fraction

import pytest

from questions.engine import QuestionError
from tests.questions.engine.building import BOWL, keys, part, question, statuses, variant

# h = 4 and yhat = 12, so the error is 11.
TWO_LAYERS = {
    "define": {"h": "2*w1", "yhat": "w2*h"},
    "loss": "1/2*(yhat - 1)^2",
    "weights": {"w1": 2, "w2": 3},
}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("diff(L, yhat)", 11),
        ("diff(L, h)", 33),
        ("diff(yhat, h)", 3),
        ("diff(yhat, w1)", 6),
        ("diff(L, w1)", 66),
        ("diff(diff(L, h), h)", 9),
        ("L(1, 2)", Fraction(9, 2)),
        ("diff(g.w1, w1)", 36),
        ("diff(diff(g.w1, w2), w2)", 16),
    ],
)
def test_diff_and_the_loss_see_through_definitions_and_earlier_formulas(answer, expected):
    assert (
        Fraction(variant(TWO_LAYERS, part("gradient", "g"), part("number", answer=answer)).key["p"])
        == expected
    )


def test_a_definition_may_differentiate_an_earlier_one():
    found = variant(
        {"define": {"f": "w^3", "d": "diff(f, w)"}, "weights": {"w": 2}}, part("number", answer="d")
    )
    assert keys(found) == {"p": 12}


def test_diff_by_a_definition_that_is_not_in_the_formula_is_refused():
    with pytest.raises(QuestionError, match="written in terms of `h`"):
        question(TWO_LAYERS, part("number", answer="diff(diff(L, w1), h)"))


def test_the_derivative_of_an_earlier_formula_follows_through():
    found = variant(BOWL, part("gradient", "g"), part("number", answer="diff(g.w, w)"))
    assert statuses(found, {"g.w": "3(w-5)", "p": "3"}) == ["incorrect", "follow_through"]


def test_points_and_a_traces_steps_may_use_a_parameter_that_is_not_drawn():
    found = variant(
        BOWL,
        part("trace", steps="k", columns=["weights"], points="k + 1"),
        part("loss", "q"),
        parameters={"k": 2},
    )
    assert found.mark({"p.1.w": "5.8", "p.2.w": "5.32"}).score == Fraction(3, 4)


@pytest.mark.parametrize("setting", ["steps", "points"])
def test_but_not_one_that_is(setting):
    with pytest.raises(QuestionError, match="same in every variant"):
        question(BOWL, part("trace", **{setting: "k"}), parameters={"k": [2, 3]})


def test_a_variant_takes_even_a_fixed_and_hidden_parameter_as_given():
    asked = question({"parameters": {"c": 5}}, part("number", answer="2*c"))
    assert [asked.variant(given).key["p"] for given in ({"c": "7"}, {})] == ["14", "10"]


def test_nought_is_never_taken_for_a_large_term():
    found = variant({}, part("number", answer="(a*10^60 + 5) + (a - 10^-45)*10^45"), parameters={"a": 0})
    assert keys(found) == {"p": 4}
