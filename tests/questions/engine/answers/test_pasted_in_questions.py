"""Spellings whose meaning comes from the question."""

import re
from pathlib import Path

import pytest

import questions
from questions.engine import check_formula, check_number, load_question
from tests.questions.engine.building import BOWL, LINE_FIT, ONE_SAMPLE, part, status, variant

LOGISTIC = ONE_SAMPLE | {"define": {"a": "sigmoid(w*x)"}, "loss": "-(y*ln(a) + (1 - y)*ln(1 - a))"}
ASKS_FOR_A_FORMULA = [
    path
    for path in sorted((Path(questions.__file__).parent / "bank").glob("*/*.yaml"))
    if re.search("ask: (gradient|derivation|formula)", path.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize(
    ("model", "right", "wrong"),
    [
        (ONE_SAMPLE, "(ŷ − y)x", "(y − ŷ)x"),
        (ONE_SAMPLE | {"loss": "(y - w*x - 1)^2"}, r"-2x(y - \hat{y})", r"-x(y - \hat{y})"),
        (LINE_FIT, r"\frac{2}{N}\sum_i (\hat{y}_i - y_i)x_i", "2*mean(y_pred - y)"),
        (LINE_FIT, r"2/m Σ (h_w(x^{(i)}) - y^{(i)})x^{(i)}", "2*mean(h(x) - y)"),
        (ONE_SAMPLE, "(f(x) - y)x", "f(x) - y"),
        (LOGISTIC, "(y_hat - y)*x", "yhat - y"),
    ],
)
def test_y_hat_is_what_the_loss_compares_with_y(model, right, wrong):
    found = variant(model, part("gradient"))
    assert [status(found, text, "p.w") for text in (right, wrong)] == ["correct", "incorrect"]


@pytest.mark.parametrize("model", [BOWL, ONE_SAMPLE | {"hide": ["loss"]}])
def test_y_hat_is_refused_where_the_sheet_shows_no_prediction(model):
    assert status(variant(model, part("gradient")), "(ŷ − y)x", "p.w") == "invalid"


@pytest.mark.sampled(8)
@pytest.mark.parametrize("path", ASKS_FOR_A_FORMULA, ids=lambda path: path.stem)
def test_the_formula_that_a_solution_ends_on_can_be_pasted_back(path):
    found = load_question(path.read_bytes()).variants(1)[0]
    for each, solution in zip(found.sheet.parts, found.solution(), strict=True):
        fields = [field.name for field in each.fields if field.kind == "formula"]
        printed = [maths for step in solution.steps for maths in re.findall(r"\$\$?([^$]+)\$", step)]
        for field in fields:
            assert "correct" in {status(found, maths, field) for maths in printed}, printed


@pytest.mark.parametrize(
    ("ask", "text", "verdict"),
    [
        ("max_rate", "0 < η < 0.333", "correct"),
        ("max_rate", "eta < 1/6", "incorrect"),
        ("best_rate", "eta < 1/6", "invalid"),
        ("max_rate", "less than 0.333", "correct"),
        ("max_rate", "< 1/3", "correct"),
        ("max_rate", "< 1/6", "incorrect"),
        ("max_rate", "> 1/3", "invalid"),
        ("max_rate", "< 1/3 and > 0.1", "invalid"),
        ("max_rate", "eta < 1/3 diverges", "invalid"),
        ("max_rate", "diverges for eta < 1/3", "invalid"),
        ("max_rate", "eta < 1/3 and eta > 0.1", "invalid"),
        ("max_rate", "eta > 0.1 and eta < 1/3", "invalid"),
        ("max_rate", "eta < 1/3 and eta > 0", "correct"),
        ("best_rate", "< 1/6", "invalid"),
    ],
)
def test_a_range_of_rates_answers_only_a_question_about_a_bound(ask, text, verdict):
    assert status(variant(BOWL, part(ask)), text) == verdict


# Each @ is replaced by 2, which is right, and then by 3.
@pytest.mark.parametrize(
    ("reference", "text"),
    [
        ("2*relu(w - 1)", "@(w−1)⁺"),
        ("2*relu(w - 1)", "@[w-1]_+"),
        ("2*relu(w - 1)", "For w > 1 it is @(w-1), and for w ≤ 1 it is 0."),
        ("2*relu(w - 1)", "if w > 1:\n    grad = @*(w-1)\nelse:\n    grad = 0"),
        ("2*step(w)", "@ when the score w is greater than 0, else 0"),
        ("2*sign(w)", "@ Abs'[w]"),
        ("2*sign(w)", "np.copysign(@, w)"),
        ("2*sign(w)", "Piecewise((-2, w < 0), (@, w > 0), (nan, True))"),
        ("2*w + v", "w_t = @w_{t-1} + v_t"),
        ("2*w", "- Gradient: `@w`"),
        ("2*w", "(%o2) @*w"),
        ("2*max(-1, min(1, w))", "@ Clip[w]"),
        ("2*max(-1, min(1, w))", "@w if w ∈ [-1, 1], else 2 sign(w)"),
        ("[[2, -1], [5, 4]]", "@ -1\n5 4"),
        ("[[2*w, 1], [-v, 4]]", "[@*w, 1]\n[ -v, 4]"),
        ("2*a*a^T", "[@*a(1)^2 2*a(1)*a(2); 2*a(1)*a(2) 2*a(2)^2]"),
        ("2*step(w)", "@ if w is positive, zero otherwise"),
        ("1 if w > 0 else 2", "One when w > 0 and @ otherwise"),
        ("2*alpha", "@*lr"),
        ("2*w", "> The gradient is @w"),
        ("[2, -4.5]", "{@, -9/2}"),
        ("[2*w, v]", "∇L = ⟨@w, v⟩"),
        ("2*a^T", r"\langle @a_1, 2a_2 \rangle"),
        ("2*a^T*b", "⟨@a, b⟩"),
        ("[2*w*v, 2]", "@[⟨w, v⟩, 1]"),
        ("[2, -4]", "@⟨1, -2⟩ at the start"),
        ("2*a*b^T", "@a ⊗ b"),
        ("2*a*b^T", "@*a[:, None] * b[None, :]"),
        ("[[2*w, 1], [-v, 4]]", "(■(@w&1@-v&4))"),
        ("[[2, -1], [5, 4]]", "H =\n   @  -1\n   5   4"),
        ("[[2*w, 1], [1 - v, 4]]", "⎡ @⋅w   1⎤\n⎢        ⎥\n⎣1 - v  4⎦"),
    ],
)
def test_a_spelling_from_notes_or_a_program_is_marked_by_its_meaning(reference, text):
    letters = {"a": [2], "b": [2]} if "^T" in reference else ["w", "v", "alpha"]
    verdicts = [check_formula(text.replace("@", digit, 1), reference, letters).status for digit in "23"]
    assert verdicts == ["correct", "incorrect"]


def test_one_letter_at_two_steps_is_refused():
    assert "two different steps" in check_formula("2w_t - w_{t-1}", "w", ["w"]).message


@pytest.mark.parametrize(
    "text", ["1/4 > η > 0", "η<¼", "0 < eta && eta < 1/4", "Interval.open(0, 1/4)", "{'eta': 0.25}",
        r"0 < \[Eta] < 1/4", "(0 < eta) & (eta < 1/4)"]
)  # fmt: skip
def test_more_ways_to_give_a_bound(text):
    assert check_number(text, "0.25").status == "correct"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2.4 e 3", "two readings"),
        ("> 2.4", "a range"),
        ("< 2.4", "a range"),
        ("2.4e - 3", "two readings"),
        ("the change is 0.6 so...", "stops short"),
        ("g = 6 and then", "stops short"),
    ],
)
def test_a_number_that_may_not_be_the_one_meant_is_refused(text, cause):
    assert cause in check_number(text, "2.4").message


@pytest.mark.parametrize("text", ["k ≥ 11", "11th update"])
def test_more_ways_to_give_a_count(text):
    assert check_number(text, 11).status == "correct"


@pytest.mark.parametrize(("last", "verdict"), [("4", "correct"), ("{4}", "correct"), ("3", "invalid")])
def test_a_sum_may_run_to_the_number_of_rows(last, verdict):
    text = rf"\frac{{1}}{{2}}\sum_{{i=1}}^{last} x_i(wx_i - y_i)"
    assert status(variant(LINE_FIT, part("gradient")), text, "p.w") == verdict


@pytest.mark.parametrize(("first", "verdict"), [(1, "correct"), (2, "invalid")])
def test_a_sum_may_give_its_limits_in_words(first, verdict):
    text = f"2/N * sum from i={first} to N of (w*x_i - y_i)*x_i"
    assert status(variant(LINE_FIT, part("gradient")), text, "p.w") == verdict


# On (w - 1)² from 3, the gradient is 4, and a rate of 0.1 leads to 2.6.
@pytest.mark.parametrize(
    ("ask", "text", "verdict"),
    [
        ("update", "w = 2.6 when η = 0.1", "correct"),
        ("update", "w = 3.4 (lr = 0.1)", "incorrect"),
        ("update", "The gradient is 4, so w = 2.6", "correct"),
        ("update", "1.6 at w = 2.6", "invalid"),
        ("slope", "The slope is 4 at w = 3.", "correct"),
        ("slope", "The gradient is 4, so w = 2.6", "invalid"),
    ],
)
def test_a_box_for_one_quantity_sets_the_others_aside(ask, text, verdict):
    model = {"loss": "(w - 1)^2", "weights": {"w": 3}, "optimizer": {"lr": 0.1}}
    assert status(variant(model, part(ask)), text, "p.w") == verdict


@pytest.mark.parametrize(
    ("label", "text", "verdict"),
    [
        ("$p$", "1 - p = 0.4", "invalid"),
        ("$p$", "1 − p ≈ 0.4", "invalid"),
        ("$p$", "2p = 0.4", "invalid"),
        ("$p$", "p/2 = 0.4", "invalid"),
        ("$p$", "ln(p) = 0.4", "invalid"),
        ("$p$", "so log p = 2/5", "invalid"),
        ("$p$", "p^2 = 0.4", "invalid"),
        ("$p$", "p² ≈ 0.4", "invalid"),
        ("$p$", "sqrt(p) = 0.4", "invalid"),
        ("$p$", r"\frac{1}{p} = 0.4", "invalid"),
        ("$p$", "|p| = 0.4", "invalid"),
        ("$p$", "f(p) = 0.4", "invalid"),
        ("$p$", "dL/dp = 0.4", "invalid"),
        ("$p$", "p(1 - p) = 0.4", "invalid"),
        ("$p$", "1 - p = 1 - 0.6 = 0.4", "invalid"),
        ("$p_1$", "1 - p₁ = 0.4", "invalid"),
        (r"$\kappa$", "κ^2 = 0.4", "invalid"),
        (r"$\hat{y}$", "1 - ŷ = 0.4", "invalid"),
        ("$w$", "ln(w) = 0.4", "invalid"),
        ("$L(w_1)$", "sqrt(L) = 0.4", "invalid"),
        ("$p$", "p(y=1|x) = 0.4", "correct"),
        ("$p$", "the probability p = 0.4", "correct"),
        ("$p$", "p^* = 0.4", "correct"),
        ("$p$", "p^{(2)} = 0.4", "correct"),
        ("$p$", r"\hat{p} = 0.4", "correct"),
        ("$p$", "p = exp(ln p) = 0.4", "correct"),
        ("$p$", "exp(z)/5 = 0.4", "correct"),
        ("$p_2$", "1 - p_1 = 0.4", "correct"),
        ("$x$", "2 x 0.2 = 0.4", "correct"),
        ("$L$", "L(w_1) = 0.4", "correct"),
        ("$L$", "min L = 0.4", "correct"),
        ("$f$", "f'(w) = 0.4", "correct"),
        ("$L(w_1)$", "L(w_1) = 0.4", "correct"),
        ("$p^2$", "p^2 = 0.4", "correct"),
        (r"$\ln p$", "ln(p) = 0.4", "correct"),
        ("$p$", "p = 1 - 0.6 = 0.4", "correct"),
        ("$p$", "1 - q = 0.4", "correct"),
        ("$1 - p$", "1 - p = 0.4", "correct"),
        ("$w$", "w - 2.6 = 0.4", "correct"),
    ],
)
def test_a_function_of_a_label_does_not_give_its_value(label, text, verdict):
    model = {"loss": "(w - 1)^2", "weights": {"w": 3}}
    asked = part("number", answer="0.4", label=label, prompt="Find it.")
    assert status(variant(model, asked), text) == verdict


@pytest.mark.parametrize(
    ("ask", "field", "text", "verdict"),
    [
        (part("update", steps=2), "p.w", "ln(w_2) = 2.28", "invalid"),
        (part("update", steps=2), "p.w", "w^2 = 2.28", "correct"),
        (part("update", steps=2), "p.w", "w_1 - 0.32 = 2.28", "correct"),
        (part("loss"), "p", "sqrt(L) = 4", "invalid"),
        (part("loss"), "p", "L(w_0) = 4", "correct"),
        (part("ratio"), "p", "r^2 = 0.8", "invalid"),
        (part("ratio"), "p", "r = 1 - 0.2 = 0.8", "correct"),
        (part("find_rate", goal="converges"), "p", "2η = 0.5", "invalid"),
        (part("find_rate", goal="converges"), "p", "η = 0.5", "correct"),
    ],
)
def test_the_same_holds_for_a_label_that_the_ask_gives(ask, field, text, verdict):
    found = variant({"loss": "(w - 1)^2", "weights": {"w": 3}, "optimizer": {"lr": 0.1}}, ask)
    assert status(found, text, field) == verdict
    assert bool(found.read({field: text})[field].problem) == (verdict == "invalid")
