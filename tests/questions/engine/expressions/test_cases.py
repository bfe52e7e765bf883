from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from questions.engine.arithmetic.number_types.balls import UndefinedError
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.arithmetic.number_types.floats import compile_formula, evaluate
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.running import DECIMALS
from questions.engine.expressions import Scope, differentiate, kinks, parse, to_latex, to_text
from tests.questions.engine.building import part, status, untidy, variant

AUTHOR = Scope(("w", "x"), author=True)
HUBER = "w^2/2 if abs(w) <= 1 else abs(w) - 1/2"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (HUBER, {-3: "2.5", -1: "0.5", 0: "0", 2: "1.5"}),
        ("sqrt(w) if w >= 0 else 1/w", {-2: "-0.5", 0: "0", 4: "2"}),
        ("1 if w > 0 else 2 if w > -2 else 3", {1: "1", 0: "2", -2: "3"}),
        ("3*(0 < w < 2 or w == 5)", {0: "0", 1: "3", 4: "0", 5: "3"}),
    ],
)
def test_every_arithmetic_takes_the_first_case_that_holds_and_ignores_the_rest(text, values):
    formula = parse(text, AUTHOR)
    assert [evaluate_exact(formula, {"w": Fraction(w)}) for w in values] == list(
        map(Fraction, values.values())
    )
    assert evaluate(formula, {"w": list(values)}).tolist() == list(map(float, values.values()))
    with quietly():
        found = compile_formula(formula, DECIMALS)({"w": np.array(list(map(Decimal, values)))})[0]
    assert found.tolist() == list(map(Decimal, values.values()))


def test_there_is_no_value_where_no_case_holds():
    formula = parse("1 if w > 0 else -1 if w < 0", AUTHOR)
    assert np.isnan(evaluate(formula, {"w": 0}))
    with pytest.raises(UndefinedError, match="none of its cases"):
        evaluate_exact(formula, {"w": Fraction(0)})


@pytest.mark.parametrize(("condition", "slope"), [("w < 1", 5), ("w <= 1", 2)])
def test_the_slope_at_a_joint_is_that_of_the_case_that_holds(condition, slope):
    formula = parse(f"w^2 if {condition} else 5w - 4", AUTHOR)
    assert evaluate_exact(differentiate(formula, "w"), {"w": Fraction(1)}) == slope
    assert kinks(formula) == (parse("w - 1", AUTHOR),)


def test_cases_are_typeset_as_cases():
    assert to_latex(parse("w if w > 0 else 0.1w", AUTHOR)) == (
        r"\begin{cases} w & \text{if } w > 0 \\ 0.1w & \text{otherwise} \end{cases}"
    )


@pytest.mark.parametrize(
    "text", [HUBER, "2(w > 0)x", "x - (w if w > 0 and x != 1 else (1 if x < 2 else w))^2"]
)
def test_printed_cases_read_back_the_same(text):
    formula = parse(text, AUTHOR)
    assert parse(to_text(formula), AUTHOR) == formula == parse(to_latex(formula), Scope(("w", "x")))


def test_the_words_of_conditions_never_hide_a_product_of_names():
    scope = Scope(("i", "f", "o", "r"), author=True)
    assert parse("2if + for", scope) == parse("2*i*f + f*o*r", scope)


def test_a_question_may_have_a_piecewise_loss():
    model = {"loss": HUBER, "weights": {"w": 3}, "optimizer": {"lr": 0.5}}
    found = variant(model, part("gradient", "g"), part("update"))
    assert status(found, "np.clip(w, -1, 1)", "g.w") == status(found, "2.5", "p.w") == "correct"
    assert status(found, "w", "g.w") == "incorrect"
    assert untidy(found) == []
