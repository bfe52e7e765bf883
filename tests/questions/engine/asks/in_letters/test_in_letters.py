"""Answers in letters and in closed form. SymPy and mpmath work out what each should be."""

import pytest
import sympy

from questions.engine import QuestionError, check_number
from tests.questions.engine.building import part, question, result, status, statuses, untidy

pytestmark = pytest.mark.sampled(3)

a, b, c, eta, beta, w, u, v = sympy.symbols("a b c eta beta w u v", positive=True)
LETTERS = {str(each): each for each in (a, b, c, eta, beta, w, u, v)} | {"e": sympy.E}
RATE = {"symbols": ["eta"], "loss": "3*(w - 5)^2", "weights": {"w": 7}, "optimizer": {"lr": "eta"}}
PARABOLA = {"symbols": ["a", "b"], "loss": "a*w^2 + b*w", "weights": ["w"]}


def fixed(model, *parts, **changes):
    return question(model, *parts, **changes).variants(1)[0]


def read(text):
    return sympy.sympify(text, LETTERS, rational=True)


def same(text, expected):
    return sympy.simplify(read(text) - expected) == 0


def givens(found):
    return " ".join(given.text for given in found.sheet.givens)


@pytest.mark.parametrize("loss", ["a*(w - c)^2", "w^4 - a*w", "ln(1 + exp(-a*w))"])
def test_updates_slope_and_loss_are_those_of_the_recurrence(loss):
    model = RATE | {"symbols": ["a", "b", "c", "eta"], "loss": loss, "weights": {"w": "b"}}
    found = fixed(model, part("update", steps=2), part("slope", "g", steps=1), part("loss", "l", steps=1))
    step = w - eta * read(loss).diff(w)
    first, point = step.subs(w, b), {a: 2, b: sympy.Rational(1, 3), c: 5, eta: sympy.Rational(1, 7)}
    for field, formula in {"p.w": step, "g.w": read(loss).diff(w), "l": read(loss)}.items():
        assert abs((read(found.key[field]) - formula.subs(w, first)).subs(point).evalf(40)) < 1e-30
    assert untidy(found) == []


def test_momentum_keeps_its_velocity():
    optimizer = {"name": "momentum", "lr": "eta", "beta": "beta"}
    found = fixed(RATE, part("update", steps=2), symbols=["eta", "beta"], optimizer=optimizer)
    assert same(found.key["p.w"], 7 - 12 * eta - 12 * beta * eta - 6 * eta * (2 - 12 * eta))


def test_only_what_depends_on_a_symbol_is_a_formula():
    found = fixed(RATE, part("slope"), part("update", "next"), part("max_rate", "bound"))
    assert found.question.kinds == {"p.w": "number", "next.w": "formula", "bound": "number"}
    assert found.key["next.w"] == "7 - 12*eta"


@pytest.mark.parametrize(
    ("text", "code"), [("7 + 12η", "ascent"), ("7 - 6η", "half_gradient"), ("-5", "no_rate")]
)
def test_a_known_mistake_is_named(text, code):
    assert code in result(fixed(RATE, part("update")), text, "p.w").mistakes


def test_a_formula_that_still_has_the_weight_in_it_is_not_an_answer_yet():
    assert status(fixed(RATE, part("update")), "w - 6η(w - 5)", "p.w") == "invalid"


@pytest.mark.parametrize(
    "answers",
    [
        {"grad.w": "3(w - 5)", "one.w": "7 - 6η"},
        {"slope.w": "10", "one.w": "7 - 10η"},
        {"one.w": "7 + 12η", "two.w": "7 + 12η - 6η(2 + 12η)"},
        {"one.w": "7 + 12η", "after": "3(2 + 12η)^2"},
    ],
)
def test_one_slip_costs_one_field(answers):
    parts = (part("gradient", "grad"), part("slope", "slope"), part("update", "one"))
    found = fixed(RATE, *parts, part("update", "two", steps=2), part("loss", "after", steps=1))
    assert statuses(found, answers) == ["incorrect", "follow_through"]


def test_a_negligible_epsilon_may_be_left_out():
    found = fixed(RATE, part("update"), optimizer={"name": "adam", "lr": "eta", "bias_correction": True})
    assert [status(found, text, "p.w") for text in ("7 - η", "7 - 2η")] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("loss", "weights"),
    [
        ("a*w^2 + b*w", [w]),
        ("exp(w) - a*w", [w]),
        ("w - a*ln(w)", [w]),
        ("(u - 1)^2 + a*(v - u)^2 + b*v^2", [u, v]),
    ],
)
def test_the_minimum_is_where_sympy_finds_the_gradient_to_be_0(loss, weights):
    found = fixed(PARABOLA, part("minimum"), loss=loss, weights=list(map(str, weights)))
    free = {each: sympy.Dummy(real=True) for each in weights}
    formula = read(loss).subs(free)
    [point] = sympy.solve([formula.diff(each) for each in free.values()], list(free.values()), dict=True)
    assert all(same(found.key[f"p.{each}"], point[free[each]]) for each in weights)
    assert same(found.key["p.loss"], formula.subs(point))


def test_a_loss_with_a_minimum_on_one_side_only_needs_a_domain():
    with pytest.raises(QuestionError, match="domains"):
        fixed(PARABOLA, part("minimum"), loss="a/w + b*w")
    found = fixed(PARABOLA, part("minimum"), loss="a/w + b*w", domains={"w": {"above": 0}})
    assert same(found.key["p.w"], sympy.sqrt(a / b))


def test_the_bound_is_2_over_the_largest_eigenvalue():
    found = fixed(PARABOLA, part("max_rate"), loss="u^2 + a*(v - u)^2", weights=["u", "v"])
    eigenvalues = sympy.hessian(u**2 + 3 * (v - u) ** 2, [u, v]).eigenvals()
    assert same(str(read(found.key["p"]).subs(a, 3)), 2 / max(eigenvalues))


@pytest.mark.parametrize("text", ["1/a", "1/|a|", "0 < η < 1/a"])
def test_a_bound_has_to_be_right_only_for_a_bowl(text):
    assert status(fixed(PARABOLA, part("max_rate")), text) == "correct"


def test_an_answer_from_which_every_letter_cancels_may_be_rounded():
    assert status(fixed(PARABOLA, part("max_rate"), loss="3*(w - a)^2"), "0.333") == "correct"


@pytest.mark.parametrize(
    ("changes", "asked", "cause"),
    [
        ({}, part("trace"), "needs a number for `eta`"),
        ({"figure": "run"}, part("update"), "needs a number for `eta`"),
        ({}, part("update", steps=40), "at most"),
        ({}, part("slope", exact=True, decimals=2), "one tolerance"),
    ],
)
def test_what_cannot_be_done_in_letters_is_refused(changes, asked, cause):
    with pytest.raises(QuestionError, match=cause):
        fixed(RATE | changes, asked)


def test_an_update_of_a_vector_may_leave_the_rate_as_a_letter():
    found = fixed(RATE | {"loss": "norm(w)^2", "weights": {"w": [1, 2]}}, part("update"))
    assert status(found, "[1 - 2*eta, 2 - 4*eta]", "p.w") == "correct"
    assert status(found, "[1 - eta, 2 - 2*eta]", "p.w") == "incorrect"


@pytest.mark.parametrize(
    ("loss", "place", "least"),
    [
        ("w^2*ln(w)", "exp(-1/2)", "-1/(2*e)"),
        ("exp(w) - 7*w", "ln(7)", "7 - 7*ln(7)"),
        ("w^4 - 8*w", "2^(1/3)", "-6*2^(1/3)"),
    ],
)
def test_an_exact_minimum_has_its_closed_form_for_a_key(loss, place, least):
    found = fixed({"loss": loss, "weights": ["w"]}, part("minimum", exact=True))
    assert same(found.key["p.w"], read(place))
    assert same(found.key["p.loss"], read(least))
    assert statuses(found, {"p.w": place, "p.loss": least}) == ["correct", "correct"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("−2 + √5", "correct"),
        ("1/(2 + sqrt(5))", "correct"),
        ("√5 - 2 ≈ 0.236", "correct"),
        ("0.236", "incorrect"),
        ("0.2360679774997897", "incorrect"),
        ("2 + √5", "incorrect"),
        ("2e-1", "invalid"),
    ],
)
def test_only_the_exact_value_passes(text, verdict):
    assert status(fixed({}, part("number", answer="sqrt(5) - 2", exact=True)), text) == verdict


def test_a_number_with_no_closed_form_cannot_be_exact():
    with pytest.raises(QuestionError, match="no closed form"):
        fixed({"loss": "w^2 + 3*sin(w)", "weights": ["w"]}, part("minimum", exact=True))


@pytest.mark.parametrize(
    ("text", "verdict"), [("1/(2e)", "correct"), ("1/e", "incorrect"), ("1 - 0.82", "invalid")]
)
def test_any_number_may_be_given_in_closed_form(text, verdict):
    assert check_number(text, "0.18394").status == verdict


def test_an_irrational_rate_is_shown_as_it_was_written():
    model = RATE | {"symbols": [], "parameters": {"eta": "2*sqrt(2)"}, "prompt": "$r = {{ eta }}$"}
    found = fixed(model, part("update", exact=True))
    assert r"\eta = 2\sqrt{2}" in givens(found)
    assert found.sheet.prompt == r"$r = 2\sqrt{2}$"
    assert same(found.key["p.w"], 7 - 24 * sympy.sqrt(2))
