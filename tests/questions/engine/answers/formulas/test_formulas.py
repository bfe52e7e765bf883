import random
import re
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy

from questions.engine.answers import FormulaKey, check_formula, formula_reading
from questions.engine.errors import QuestionError
from questions.engine.expressions import Scope, parse
from tests.questions.engine.expressions.samples import EVERYWHERE, judge_value, random_text, to_sympy

LINE_FIT = {"x": [1, 2, 3, 4], "y": [12, 19, 31, 40]}
LETTERS = Scope(("w", "x", "y"))
# Each is equal to {0} for every real value of {0} and {1}.
DISGUISES = (
    "({0})*(sin({1})^2+cos({1})^2)",
    "relu({0})-relu(-({0}))",
    "ln(exp({0}))",
    "sign({0})*sqrt(({0})^2)",
    "max({0},{1})+min({0},{1})-({1})",
)


def ordinary_formulas(seed, count, functions):
    """Random formulas that mpmath finds to be defined, and of a modest size, at some point."""
    draw = random.Random(seed)
    while count:
        text = random_text(draw, 3, functions)
        value = judge_value(text, "0.371", "0.613")
        if value is not None and 1e-6 < abs(value) < 1000:
            count -= 1
            yield draw, text


def test_a_formula_equals_sympys_rewritings_of_it():
    for _, text in ordinary_formulas(8, 40, ("exp", "tanh", "sin", "cos")):
        for rewrite in (sympy.expand, sympy.together, sympy.expand_trig):
            answer = str(rewrite(to_sympy(text))).replace("E", "e")
            assert check_formula(answer, text, "wx").status == "correct", (text, answer)


def test_a_formula_equals_its_disguises():
    for draw, text in ordinary_formulas(9, 150, (*EVERYWHERE, "log", "sqrt", "asin")):
        answer = draw.choice(DISGUISES).format(text, random_text(draw, 2, ("sin", "abs")))
        assert check_formula(answer, text, "wx").status == "correct", (text, answer)


def test_a_formula_differs_from_each_mutation_that_mpmath_can_tell_from_it():
    compared = 0
    swaps = {"w": "x", "x": "w", "+": "-", "-": "+", "sin(": "cos(", "**2": "**3"}
    for draw, text in ordinary_formulas(10, 300, EVERYWHERE):
        mutations = [f"({text})*(1+1/10**8)"]
        if places := list(re.finditer(r"\bw\b|\bx\b|[-+]|\bsin\(|\*\*2", text)):
            place = draw.choice(places)
            mutations.append(text[: place.start()] + swaps[place[0]] + text[place.end() :])
        for answer in mutations:
            theirs, ours = (judge_value(formula, "0.371", "0.613") for formula in (answer, text))
            if theirs is not None and abs(theirs - ours) > 1e-15:
                compared += 1
                assert check_formula(answer, text, "wx").status == "incorrect", (text, answer)
    assert compared > 450


def test_a_difference_on_a_narrow_interval_is_found_wherever_it_lies():
    draw = random.Random(11)
    for _ in range(60):
        centre = draw.choice([-1, 1]) * 10 ** draw.uniform(-6, 12)
        width = abs(centre) * 10 ** draw.uniform(-9, -1)
        bump = draw.choice(["relu({1}-|w-({0})|)", "relu({1}^2-(w-({0}))^2)", "0*ln(|w-({0})|-{1})"])
        answer = "(wx-y)x+" + bump.format(f"{centre:.12e}", f"({width:.2e})")
        assert check_formula(answer, "(w*x-y)*x", "wxy").status == "incorrect", answer


def test_a_wrong_formula_gets_a_point_and_its_own_value_but_not_the_true_one():
    result = check_formula("wx-y", "(w*x-y)*x", "wxy")
    assert (
        result.message
        == "At $w = 2$, $x = 3$ and $y = 4$, your formula gives $2$, which is not the right value."
    )
    assert result.reveal == "The right value there is $6$."


def test_an_answer_that_is_undefined_over_a_region_is_told_where_and_why():
    message = check_formula("exp(ln w)", "w", "w").message
    assert re.match(r"At \$w = -[0-9.]+\$, your formula has no value, because it takes ln outside", message)


def test_a_hole_is_never_given_as_the_point_of_failure():
    assert "no value" not in check_formula("1/(w-2)", "w", "w").message


def test_a_difference_too_small_to_print_is_spelt_out_with_the_solution():
    assert r"differs from it by $1 \times 10^{-30}$" in check_formula("w+1e-30", "w", "w").reveal


def test_a_huge_value_is_shown_as_a_power_of_ten():
    assert r"about $4.281247732 \times 10^{369693099}$" in check_formula("9^9^9", "w", "w").message


@pytest.mark.parametrize("answer", ["2a(w-c)", "6(w-5)", "2a(w-5)", "6w-2ac"])
def test_shown_parameters_may_be_letters_or_numbers(answer):
    assert check_formula(answer, "2*a*(w-c)", "w", parameters={"a": 3, "c": "5"}).status == "correct"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("15(w-10.1)", "correct"),
        ("½Σ(wx-y)x", "correct"),
        ("2/n(30w-303)", "correct"),
        ("15(w-10)", "incorrect"),
    ],
)
def test_given_data_may_be_summed_or_left_as_a_sum(answer, verdict):
    assert check_formula(answer, "2*mean((w*x-y)*x)", "w", columns=LINE_FIT).status == verdict


def test_a_failure_on_symbolic_data_lists_the_rows():
    assert "$x = (3, 4)$" in check_formula("Σwx", "mean(w*x)", "w", columns="x").message


def test_a_defined_name_stands_for_its_formula():
    scope = Scope(("w", "x", "y", "h"))
    key = FormulaKey(parse("2(wx-y)x", scope), scope, definitions={"h": parse("wx", scope)})
    assert [key.check(text).status for text in ("2(h-y)x", "2(h-y)")] == ["correct", "incorrect"]


def test_a_gradient_is_judged_only_where_the_loss_is_defined():
    gradient, answer = parse("1/w", LETTERS), parse("exp(-ln w)", LETTERS)
    assert FormulaKey(gradient, LETTERS, domain=parse("ln w", LETTERS)).judge(answer).status == "correct"
    assert FormulaKey(gradient, LETTERS).judge(answer).status == "incorrect"


@pytest.mark.parametrize(
    "answer",
    ["w+exp(-10^9)", "w+0*exp(exp(exp(exp(9))))", "w+relu(w-10^5)exp(-w)", "w*sign(sin(w)^2+cos(w)^2-1)"],
)
def test_what_cannot_be_settled_goes_to_staff(answer):
    assert check_formula(answer, "w", "w").status == "awaiting_staff"


def test_a_far_region_that_is_steep_in_the_reference_itself_does_not_need_staff():
    assert check_formula("|w-10000|/(1+e^-w)", "abs(w-10000)*sigmoid(w)", "w").status == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        "(" * 10**6,
        "9^9^9^9",
        "w^w^w^w^w^w",
        "(" * 50 + "9" + ")^9999" * 50,
        "w+0*(" + "+".join(f"|sin({count}wxy)|" for count in range(1, 170)) + ")",
        "w+0*(" + "+".join(f"|w-{count}x|" for count in range(1, 40)) + ")",
    ],
    ids=lambda answer: answer[:16],
)
def test_a_hostile_answer_is_dealt_with_in_a_few_megabytes(answer):
    check_formula("|w|", "w", "wxy")
    tracemalloc.start()
    try:
        result = check_formula(answer, "w", "wxy")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result.status != "blank"
    assert peak < 10_000_000


def test_a_verdict_does_not_depend_on_what_was_marked_before_or_beside_it():
    reference = parse("sign(wx-y)x", LETTERS)
    answers = ["x(wx-y)/|y-wx|", "x", "x*tanh(1000(wx-y))", "sign(wx-y)x+10^-300", "|x|sign(w-y/x)"] * 4
    alone = [FormulaKey(reference, LETTERS).check(answer) for answer in answers]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(FormulaKey(reference, LETTERS).check, answers)) == alone


def test_an_empty_field_is_blank():
    assert check_formula(" \u200b", "0", "w").status == "blank"
    assert formula_reading("", LETTERS).blank


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({"reference": "6(t-5)"}, "reference"),
        ({"reference": "w", "parameters": {"a": "x"}}, "parameters.a"),
        ({"reference": "w", "columns": {"x": [1], "y": [1, 2]}}, "columns"),
        ({"reference": "w", "form": "factored"}, "form"),
    ],
)
def test_a_faulty_reference_is_the_authors_error(settings, key):
    with pytest.raises(QuestionError) as error:
        check_formula("w", variables=["w"], **settings)
    assert error.value.key == key


def test_a_key_with_fractions_for_values_is_exact():
    key = FormulaKey(parse("xw", LETTERS), LETTERS, {"x": Fraction(2, 15)})
    assert [key.check(text).status for text in ("2w/15", "0.1333333333333333w")] == ["correct", "incorrect"]
