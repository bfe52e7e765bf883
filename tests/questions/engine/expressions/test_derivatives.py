import random
from fractions import Fraction

import pytest

from questions.engine.arithmetic.number_types.balls import UndefinedError
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.expressions import (
    Scope,
    derivative_steps,
    differentiate,
    parse,
    simplify,
    to_text,
    without_innermost_factor,
)
from questions.engine.expressions.functions import FUNCTIONS
from tests.questions.engine.expressions.samples import SCOPE, judge_value, random_text

LETTERS = Scope(("w", "x", "y", "a"), author=True)
STEP = Fraction(1, 10**15)


@pytest.mark.parametrize(
    ("loss", "gradient"),
    [
        ("3(w-5)^2+2", "6*(w - 5)"),
        ("1/2(wx-y)^2", "(w*x - y)*x"),
        ("(y-wx)^2", "-2*(y - w*x)*x"),
        ("7.5w^2-151.5w+766.5", "15*w - 151.5"),
        ("w^4/4-w^2", "w^3 - 2*w"),
        ("sqrt(w)", "1/(2*sqrt(w))"),
        ("1/w", "-1/w^2"),
        ("e^(2w)", "2*e^(2*w)"),
        ("x+y", "0"),
    ],
)
def test_a_gradient_is_as_a_teacher_would_write_it(loss, gradient):
    assert to_text(differentiate(parse(loss, LETTERS), "w")) == gradient


def test_a_mean_is_differentiated_inside_and_its_constant_comes_out():
    loss = parse("mean((wx-y)^2)", Scope(("w",), ("x", "y")))
    assert to_text(differentiate(loss, "w")) == "2*mean((w*x - y)*x)"


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("1*w+0", "w"),
        ("w+-3", "w - 3"),
        ("w--3", "w + 3"),
        ("2w+3w-x*x", "5*w - x^2"),
        ("(-w)^2*0.5", "0.5*w^2"),
        ("10^1000", "10^1000"),
    ],
)
def test_simplify_removes_clutter(text, tidy):
    assert to_text(simplify(parse(text, LETTERS))) == tidy


def test_derivatives_agree_with_finite_differences_in_mpmath():
    draw, compared = random.Random(4), 0
    for _ in range(300):
        text = random_text(draw)
        w, x = Fraction(2 * draw.randint(-99, 99) + 1, 194), Fraction(draw.randint(1, 88), 89)
        above, below = judge_value(text, w + STEP, x), judge_value(text, w - STEP, x)
        if above is None or below is None or abs(above) > 10**12:
            continue
        compared += 1
        slope = evaluate_exact(differentiate(parse(text, SCOPE), "w"), {"w": w, "x": x})
        assert float(slope) == pytest.approx(float(above - below) / float(2 * STEP), rel=1e-9, abs=1e-12), (
            text
        )
    assert compared > 180


@pytest.mark.parametrize(
    "text", [*(f"{name}(w*x)" for name in FUNCTIONS), "w^w", "x^w", "max(w,x,w^2)", "min(1-w,w*x)"]
)
def test_each_rule_agrees_with_a_finite_difference(text):
    expression, compared = parse(text, LETTERS), 0
    for w in map(Fraction, ("-1.7", "-0.3", "0.4", "1.9")):
        try:
            above, below = (
                evaluate_exact(expression, {"w": w + step, "x": Fraction(9, 8)}) for step in (STEP, -STEP)
            )
        except UndefinedError:
            continue
        compared += 1
        slope = evaluate_exact(differentiate(expression, "w"), {"w": w, "x": Fraction(9, 8)})
        assert abs(slope - (above - below) / (2 * STEP)) < Fraction(1, 10**20)
    assert compared


def test_inner_derivatives_can_be_left_out_as_a_student_might():
    assert to_text(differentiate(parse("1/2(wx-y)^2", LETTERS), "w", chain=False)) == "w*x - y"
    slip = without_innermost_factor(parse("1/2(sin(wx)-y)^2", LETTERS), "w")
    assert to_text(slip) == "(sin(w*x) - y)*cos(w*x)"


def test_the_working_names_each_rule():
    steps = derivative_steps(parse("1/2(wx-y)^2", LETTERS), "w")
    assert [(step.rule, step.latex) for step in steps] == [
        (
            "a constant factor stays",
            r"\frac{1}{2} \cdot \frac{\partial}{\partial w}\left[(wx - y)^{2}\right]",
        ),
        (
            "the power rule with the chain rule",
            r"(wx - y) \cdot \frac{\partial}{\partial w}\left[wx - y\right]",
        ),
        ("the derivative of $wx - y$ is $x$", "(wx - y)x"),
    ]


def test_every_line_of_the_working_has_the_gradients_value():
    draw, point = random.Random(5), {"w": Fraction(37, 101), "x": Fraction(61, 103)}
    for _ in range(60):
        loss = parse(random_text(draw, functions=("exp", "tanh", "sin")), SCOPE)
        gradient = float(evaluate_exact(differentiate(loss, "w"), point))
        for step in derivative_steps(loss, "w"):
            assert float(evaluate_exact(step.expression, point)) == pytest.approx(gradient, rel=1e-12), step
