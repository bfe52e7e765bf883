import pytest

from questions.engine import MISTAKES
from tests.questions.engine.building import BOWL, LINE_FIT, ONE_SAMPLE, WITH_INTERCEPT, part, result, variant

ADAM = {"name": "adam", "lr": 0.1, "bias_correction": True}
LOGISTIC = {
    "symbols": ["x", "y"],
    "weights": ["w"],
    "loss": "-y*ln(sigmoid(w*x)) - (1-y)*ln(1 - sigmoid(w*x))",
}
# The gradient is (9, 12), and the Hessian is [[2, 1], [1, 8]].
COUPLED = {"loss": "u^2 + 4*v^2 + u*v", "weights": {"u": 4, "v": 1}}
# The slope at the start is 1. The square's would be 3.
HUBER = BOWL | {"loss": "w^2/2 if abs(w) <= 1 else abs(w) - 1/2", "weights": {"w": 3}}
NEWTON = part("update", optimizer="newton")
BACKTRACKING = part("update", optimizer={"lr": {"backtrack": 0.8, "c": 0.7}})
CASES = [
    ("plain_step", COUPLED, NEWTON, "p.u", "-5"),
    ("plain_step", BOWL, part("update", optimizer={"rule": ["w = w + lr*g"]}), "p.w", "5.8"),
    ("hessian_not_inverted", COUPLED, NEWTON, "p.u", "-26"),
    ("diagonal_hessian", COUPLED, NEWTON, "p.u", "-0.5"),
    ("ascent", COUPLED, NEWTON, "p.u", "8"),
    ("no_bound", BOWL, part("update", optimizer={"rule": ["w = max(6.5, w - 3*lr*g)"]}), "p.w", "3.4"),
    ("all_at_once", COUPLED, part("update", optimizer={"name": "coordinate", "lr": 0.3}), "p.v", "-2.6"),
    ("first_rate", COUPLED, BACKTRACKING, "p.u", "-3.2"),
    ("any_fall", COUPLED, BACKTRACKING, "p.u", "2.2"),
    ("ascent", ONE_SAMPLE, part("update"), "p.w", "0.3"),
    ("ascent", BOWL, part("slope"), "p.w", "-12"),
    ("ascent", BOWL, part("gradient"), "p.w", "30 - 6w"),
    ("ascent", BOWL, part("ratio"), "p", "1.6"),
    ("no_step", ONE_SAMPLE, part("update"), "p.w", "0.5"),
    ("no_step", BOWL, part("loss", steps=1), "p", "14"),
    ("no_rate", ONE_SAMPLE, part("update"), "p.w", "4.5"),
    ("no_rate", BOWL, part("ratio"), "p", "-5"),
    ("half_gradient", BOWL, part("update"), "p.w", "6.4"),
    ("half_gradient", BOWL, part("derivation"), "p.w", "3(w-5)\n3w - 15"),
    ("double_gradient", ONE_SAMPLE, part("gradient"), "p.w", "2x(wx-y)"),
    ("sum_for_mean", LINE_FIT, part("update"), "p.w", "9.26"),
    ("sum_for_mean", LINE_FIT, part("loss"), "p", "138"),
    ("sum_for_mean", LINE_FIT | {"loss": "1/n*sum((w*x-y)^2)"}, part("slope"), "p.w", "-126"),
    ("sum_for_mean", LINE_FIT | {"data": ["x", "y"]}, part("gradient"), "p.w", "2Σ(wx_i-y_i)x_i"),
    ("no_chain_factor", ONE_SAMPLE, part("gradient"), "p.w", "wx - y"),
    ("no_chain_factor", ONE_SAMPLE, part("update"), "p.w", "0.55"),
    ("no_chain_factor", LOGISTIC, part("gradient"), "p.w", "σ(wx) - y"),
    ("wrong_variable", ONE_SAMPLE, part("gradient"), "p.w", "(wx - y)w"),
    ("wrong_variable", WITH_INTERCEPT, part("gradient"), "p.b", "2mean((wx+b-y)x)"),
    ("gave_gradient", ONE_SAMPLE, part("update"), "p.w", "-4"),
    ("gave_step", ONE_SAMPLE, part("update"), "p.w", "-0.2"),
    ("gave_step", ONE_SAMPLE, part("update"), "p.w", "0.2"),
    ("sequential", WITH_INTERCEPT, part("update", decimals=3), "p.b", "0.094"),
    ("stale_gradient", LINE_FIT, part("update", steps=2), "p.w", "8.63"),
    ("off_by_one", LINE_FIT, part("update", steps=2), "p.w", "8.81"),
    ("off_by_one", LINE_FIT, part("steps_needed", within=0.01), "p", "34"),
    ("rounded_down", LINE_FIT, part("steps_needed", within=0.01), "p", "32"),
    ("one_over_curvature", BOWL, part("max_rate"), "p", "0.167"),
    (
        "inner_sign",
        {"loss": "(3 - 5w)^2 + w^4", "weights": ["w"]},
        part("gradient"),
        "p.w",
        "10(3 - 5w) + 4w^3",
    ),
    ("no_memory", LINE_FIT, part("update", steps=2, optimizer={"name": "momentum"}), "p.w", "8.58"),
    ("bias_correction", BOWL, part("update", optimizer=ADAM), "p.w", "6.68"),
    ("bias_correction", BOWL, part("update", optimizer=ADAM | {"bias_correction": False}), "p.w", "6.9"),
    ("wrong_case", HUBER, part("update"), "p.w", "2.7"),
    ("half_curvature", BOWL, part("max_rate"), "p", "0.667"),
    ("half_curvature", BOWL, part("ratio"), "p", "0.7"),
]
TWO_FIT = [
    (("half_curvature", "bound_for_best"), BOWL, part("best_rate"), "p", "1/3"),
    (("no_chain_factor", "half_gradient"), BOWL | {"loss": "3*(2w-5)^2"}, part("gradient"), "p.w", "6(2w-5)"),
    (("no_chain_factor", "half_gradient"), BOWL | {"loss": "3*(2w-5)^2"}, part("slope"), "p.w", "54"),
    (("inner_sign", "ascent"), ONE_SAMPLE | {"loss": "(y - w*x)^2"}, part("gradient"), "p.w", "2(y-wx)x"),
    (("one_over_curvature", "double_gradient"), ONE_SAMPLE, part("max_rate"), "p", "1/16"),
]


@pytest.mark.sampled(8)
@pytest.mark.parametrize(("code", "model", "asked", "field", "answer"), CASES)
def test_a_known_mistake_is_named(code, model, asked, field, answer):
    wrong = result(variant(model, asked), answer, field)
    assert (wrong.status, wrong.mistakes) == ("incorrect", (code,))


@pytest.mark.parametrize(("codes", "model", "asked", "field", "answer"), TWO_FIT)
def test_where_two_slips_fit_the_likelier_is_explained_and_the_other_is_named(
    codes, model, asked, field, answer
):
    wrong = result(variant(model, asked), answer, field)
    assert wrong.mistakes == codes
    assert wrong.message.startswith(MISTAKES[codes[0]].message)
    assert f"You would also get this answer if you {MISTAKES[codes[1]].label}." in wrong.message


def test_a_flipped_derivative_is_told_nothing_about_a_step_or_an_update():
    wrong = result(variant(BOWL, part("gradient")), "30 - 6w", "p.w")
    said = MISTAKES[wrong.mistakes[0]].label + wrong.message
    assert "sign" in said
    assert "step" not in said
    assert "update" not in said


def test_every_mistake_has_a_case():
    named = {code for code, *_ in CASES} | {code for codes, *_ in TWO_FIT for code in codes}
    assert named == {code for code, each in MISTAKES.items() if each.skills}  # the rest are in `arrays/`


def test_an_answer_that_no_mistake_explains_gets_no_code():
    assert result(variant(BOWL, part("update")), "123", "p.w").mistakes == ()


def test_a_mistake_first_made_further_down_a_trace_is_named():
    found = variant(LINE_FIT, part("trace", steps=2, columns=["weights"]))
    assert found.mark({"p.1.w": "8.315", "p.2.w": "8.05"}).fields["p.2.w"].mistakes == ("ascent",)


def test_the_author_can_see_each_mistakes_answer():
    found = variant(ONE_SAMPLE, part("gradient", "g"), part("update")).mistaken()
    assert found["p.w"]["ascent"] == "0.30"
    assert found["g.w"]["no_chain_factor"] == "w*x - y"


@pytest.mark.parametrize(
    ("loss", "undivided"), [("1/4*sum((w*x - y)^2)", "-126"), ("sum((w*x - y)^2)/8", "-63")]
)
def test_a_sum_for_a_mean_is_named_where_n_is_written_as_its_number(loss, undivided):
    found = variant(LINE_FIT, part("slope"), loss=loss)
    assert "sum_for_mean" in found.mark({"p.w": undivided}).fields["p.w"].mistakes


def test_another_weights_derivative_is_named_even_where_a_dropped_factor_explains_it_too():
    found = variant({"loss": "(3w + b - 4)^2", "weights": ["w", "b"]}, part("gradient"))
    assert found.mark({"p.w": "2(3w + b - 4)"}).fields["p.w"].mistakes == (
        "no_chain_factor",
        "wrong_variable",
    )
