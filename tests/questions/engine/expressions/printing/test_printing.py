import random
from fractions import Fraction

import pytest

from questions.engine.expressions import (
    Scope,
    name_to_latex,
    parse,
    simplify,
    substitute,
    to_latex,
    to_text,
    write_out,
)
from tests.questions.engine.expressions.samples import SCOPE, random_text

LETTERS = Scope(("w", "x", "y", "g", "eta", "batch_size"))
DATA = Scope(("w",), ("x", "y"))


def test_printing_and_parsing_again_changes_nothing():
    draw = random.Random(1)
    for _ in range(400):
        parsed = parse(random_text(draw, 4), SCOPE)
        for expression in (parsed, simplify(parsed)):
            assert parse(to_text(expression), SCOPE) == expression


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("1/2*(w*x-y)^2", r"\frac{1}{2}(wx - y)^{2}"),
        ("w-eta*g", r"w - \eta g"),
        ("x*2", r"x \times 2"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("(w/x)^2", r"\left(\frac{w}{x}\right)^{2}"),
        ("w-(x-y)", "w - (x - y)"),
        ("-w^2", "-w^{2}"),
        ("(-w)^2", "(-w)^{2}"),
        ("exp(-w)^2", "(e^{-w})^{2}"),
        ("tanh(w)^2", r"\tanh^{2}(w)"),
        ("sigmoid(w)*|x|", r"\sigma(w)\left|x\right|"),
        ("1e-8", "10^{-8}"),
        ("2.5e12", r"2.5 \times 10^{12}"),
        ("w*batch_size", r"w \cdot \mathrm{batch\_size}"),
    ],
)
def test_latex_is_as_on_a_board(text, latex):
    assert to_latex(parse(text, LETTERS)) == latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("w-eta*g", r"8 - 0.01 \times (-31.5)"),
        ("g^2", "(-31.5)^{2}"),
        ("w-g", "8 - (-31.5)"),
        ("w+g*w", r"8 + (-31.5 \times 8)"),
        ("-g", "-(-31.5)"),
        ("x^2", r"\left(\frac{2}{15}\right)^{2}"),
    ],
)
def test_substituted_numbers_keep_their_signs_clear(text, latex):
    values = {"w": 8, "eta": Fraction("0.01"), "g": Fraction("-31.5"), "x": Fraction(2, 15)}
    assert to_latex(substitute(parse(text, LETTERS), values)) == latex


def test_a_mean_is_shown_as_a_sum_over_indexed_columns():
    latex = to_latex(parse("2*mean((w*x-y)*x)", DATA), DATA.columns)
    assert latex == r"\frac{2}{n}\sum_{i=1}^{n} (wx_{i} - y_{i})x_{i}"


def test_a_sum_is_written_out_row_by_row():
    assert to_text(write_out(parse("mean(w*x)+n", DATA), {"x": [1, 3], "y": [0, 0]})) == "(w*1 + w*3)/2 + 2"


def test_names_take_their_usual_symbols_unless_others_are_given():
    assert [name_to_latex(name) for name in ("beta1", "w_2", "y_hat")] == [r"\beta_{1}", "w_{2}", r"\hat{y}"]
    assert to_latex(parse("eta*g", LETTERS), symbols={"eta": r"\alpha"}) == r"\alpha g"
