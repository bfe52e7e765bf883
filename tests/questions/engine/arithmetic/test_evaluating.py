import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from questions.engine.arithmetic.number_types.balls import UndefinedError
from questions.engine.arithmetic.number_types.floats import ArrayProgram, evaluate
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.program import Program
from questions.engine.expressions import Scope, kinks, parse, simplify, to_text
from questions.engine.expressions.functions import FUNCTIONS
from tests.questions.engine.expressions.samples import SCOPE, judge_value, random_text

DATA = Scope(("w",), ("x", "y"))
AUTHOR = Scope(("w", "x"), author=True)
LINE_FIT = {"x": [1, 2, 3, 4], "y": [12, 19, 31, 40]}
MSE = parse("mean((w*x-y)^2)", DATA)


def test_floats_exact_values_and_tidied_forms_agree_with_mpmath():
    draw, compared = random.Random(2), 0
    for _ in range(400):
        text = random_text(draw)
        point = {"w": Fraction(draw.randint(-200, 200), 97), "x": Fraction(draw.randint(-200, 200), 89)}
        if (expected := judge_value(text, **point)) is None or abs(expected) > 10**12:
            continue
        compared += 1
        expression = parse(text, SCOPE)
        for form in (expression, simplify(expression)):
            assert float(evaluate_exact(form, point)) == pytest.approx(
                float(expected), rel=1e-14, abs=1e-40
            ), text
        assert evaluate(expression, point) == pytest.approx(float(expected), rel=1e-6, abs=1e-9), text
    assert compared > 250


@pytest.mark.parametrize("name", sorted(FUNCTIONS))
@pytest.mark.parametrize("at", [-2.5, -0.375, 0.625, 1.75])
def test_each_function_has_mpmaths_value_and_domain(name, at):
    others = {"relu": lambda x: max(x, 0), "abs": abs, "cbrt": lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x))}
    expected = (others.get(name) or getattr(mpmath, name.replace("arc", "a")))(at)
    expression = parse(f"{name}(w)", AUTHOR)
    if isinstance(expected, mpmath.mpc):
        assert np.isnan(evaluate(expression, {"w": at}))
        with pytest.raises(UndefinedError):
            evaluate_exact(expression, {"w": Fraction(at)})
    else:
        assert evaluate(expression, {"w": at}) == pytest.approx(float(expected))
        assert float(evaluate_exact(expression, {"w": Fraction(at)})) == pytest.approx(float(expected))


def test_rows_are_not_confused_with_a_batch_of_the_same_length():
    losses = evaluate(MSE, {"w": np.array([8, 10.1, 0, 1])}, LINE_FIT)
    assert losses == pytest.approx([34.5, 1.425, 766.5, 622.5])


def test_each_variant_may_have_its_own_data():
    data = {"x": [[1, 10], [2, 20], [3, 30]], "y": [0, 0, 3]}
    assert evaluate(parse("sum(w*x+y) + sum(1) + n", DATA), {"w": 2}, data).tolist() == [21, 129]


def test_a_mean_inside_a_sum_runs_over_all_the_rows():
    spread = parse("sum((x-mean(x))^2)", DATA)
    assert evaluate(spread, {}, LINE_FIT) == evaluate_exact(spread, {}, LINE_FIT) == 5


def test_overflow_and_undefined_values_raise_no_warning():
    values = evaluate(parse("exp(w)/x + 10^400*0^w", SCOPE), {"w": np.array([1000.0, -1]), "x": 0})
    assert not np.isfinite(values).any()


def test_a_condition_on_an_undefined_value_does_not_hold():
    condition = parse("sqrt(w) != 2", Scope(("w",), conditions=True))
    assert evaluate(condition, {"w": [-1, 4, 9]}).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1 - 15*(2/15)", -1),
        ("10^1000", 10**1000),
        ("sqrt(1/9)", Fraction(1, 3)),
        ("sqrt(2)^2/16", Fraction(1, 8)),
        ("exp(ln(8.315))", Fraction("8.315")),
        ("sin(pi)", 0),
        ("ceil(ln(8)/ln(2))", 3),
        ("(-1)^(10^30+1)", -1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_exact_values_carry_no_noise(text, value):
    assert evaluate_exact(parse(text, AUTHOR), {}) == value


@pytest.mark.parametrize("text", ["1/0", "ln(0)", "(-8)^0.5", "1/sin(pi)", "9^9^9", "0^-1"])
def test_a_value_that_cannot_be_written_down_is_undefined(text):
    with pytest.raises(UndefinedError):
        evaluate_exact(parse(text, AUTHOR), {})


def test_kinks_are_where_a_piece_ends():
    assert [to_text(kink) for kink in kinks(parse("|w-1| + max(w, x) + exp(w)", SCOPE))] == ["w - 1", "w - x"]


def test_one_program_gives_several_results_and_shares_their_steps():
    scope = Scope(("w", "r"), ("x", "y"), per_row=True)
    program = Program()
    program.define("r", parse("w*x - y", scope))
    results = [program.add(parse(text, scope)) for text in ("mean(r^2)", "2mean(r*x)")]
    assert ArrayProgram(program, results)({"w": 2}, {"x": [1, 3], "y": [1, 2]}) == [8.5, 13]
    assert [step[0] for step in program.steps].count("-") == 1
