from dataclasses import replace

import pytest

from questions.engine import check_formula
from questions.engine.answers import FormulaKey, derivation_reading, formula_reading, mark_derivation
from questions.engine.arrays import parse_shaped
from questions.engine.expressions import Derivative, Scope

SHAPES = {"X": ("n", "d"), "y": ("n",), "w": ("d",), "A": ("d", "d"), "b": ("d",)}
SCOPE = Scope(weights=("w",), shapes=tuple(SHAPES.items()))
SQUARES, GRADIENT = "1/2*norm(X*w - y)^2", "X^T*(X*w - y)"


@pytest.mark.parametrize(
    "answer",
    [
        "Σᵢ (wᵀxᵢ − yᵢ)xᵢ",
        "∑ᵢ₌₁ⁿ xᵢ(xᵢᵀw − yᵢ)",
        r"\sum_{i=1}^{n} (\mathbf{w}^\top \mathbf{x}_i - y_i)\mathbf{x}_i",
        r"\sum_{i=1}^n (w^T x^{(i)} - y^{(i)}) x^{(i)}",
        r"\sum_i (x^{(i)T} w - y^{(i)}) x^{(i)}",
        "sum((w·x_i - y_i)*x_i)",
        "sum((w·xi - yi) xi)",
        "n*mean((w^T x_i - y_i) x_i)",
        "sum_i (x_i w - y_i) x_i^T",
        "sum_i (X_i w - y_i) X_i^T",
        "sum((X[i] @ w - y[i]) * X[i] for i in range(n))",
        "sum((X[i, :] @ w - y[i]) * X[i, :] for i in range(len(y)))",
        "(Σ_i x_i x_i^T) w - Σ_i y_i x_i",
        "Σ_i (Xw - y)_i x_i",
        "Σ_i (Σ_{j=1}^d w_j x_{ij} - y_i) x_i",
        "Σ_j (x^T_j w - y_j) x_j",
    ],
)
def test_a_sum_over_rows_is_right(answer):
    assert check_formula(answer, GRADIENT, SHAPES).status == "correct"
    printed = parse_shaped(answer, SCOPE).text()
    assert check_formula(printed, GRADIENT, SHAPES).status == "correct"


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ("Σᵢ (wᵀxᵢ + yᵢ)xᵢ", "incorrect", ""),
        ("Σᵢ (wᵀxᵢ − yᵢ)", "incorrect", "not the right shape"),
        ("mean((w^T x_i - y_i) x_i)", "incorrect", ""),
        ("Σ_i (w^T x_i - Σ_i y_i) x_i", "incorrect", ""),
        ("(w^T x_i - y_i) x_i", "invalid", "inside a sum"),
        ("Σ_i w_i x_i", "invalid", "both to d and to n"),
    ],
)
def test_a_wrong_sum_over_rows_is_not(answer, status, words):
    result = check_formula(answer, GRADIENT, SHAPES)
    assert result.status == status
    assert words in result.message


def test_a_sum_over_rows_is_shown_as_it_was_read():
    assert r"\sum_{i=1}^{n} " in (latex := formula_reading("Σᵢ yᵢxᵢ", SCOPE).latex)
    assert "y_i" in latex
    assert "x_i" in latex


@pytest.mark.parametrize(
    ("loss", "gradient"),
    [
        (SQUARES, GRADIENT),
        ("-dot(y, ln(sigmoid(X*w))) - dot(1 - y, ln(1 - sigmoid(X*w)))", "X^T*(sigmoid(X*w) - y)"),
        ("-sum(y*ln(sigmoid(X*w)) + (1 - y)*ln(1 - sigmoid(X*w)))", "X^T*(sigmoid(X*w) - y)"),
    ],
)
def test_y_hat_is_what_the_loss_compares_with_y(loss, gradient):
    scope = replace(SCOPE, prediction=parse_shaped(loss, SCOPE).prediction(["w"]))
    key = FormulaKey(parse_shaped(gradient, SCOPE), scope)
    for answer in ("Xᵀ(ŷ − y)", r"X^\top(\hat{y} - y)", "X.T @ (y_pred - y)", "Σᵢ (ŷᵢ − yᵢ)xᵢ"):
        assert key.check(answer).status == "correct", answer
    assert key.check("Xᵀ(y − ŷ)").status == "incorrect"


def marked(text, loss=SQUARES, gradient=GRADIENT):
    key = FormulaKey(parse_shaped(gradient, SCOPE), SCOPE)
    return mark_derivation(text, key, Derivative(parse_shaped(loss, SCOPE).tree, "w"), needs_working=True)


@pytest.mark.parametrize(
    "working",
    [
        "L = ½(Xw − y)ᵀ(Xw − y)\n= ½(wᵀXᵀXw − 2yᵀXw + yᵀy)\n∇L = XᵀXw − Xᵀy",
        "d/dw(1/2*(w'X'Xw - 2y'Xw + y'y))\n= X'Xw - X'y\n= X'(Xw - y)",
        "∇_w L = ∇_w(½ wᵀXᵀXw) − ∇_w(yᵀXw) = XᵀXw − Xᵀy",
        "let r = Xw - y\nL = 1/2 r^T r\ndL/dr = r\ndr/dw = X\ndL/dw = (dr/dw)^T dL/dr\n= X^T r",
        "r = Xw - y\nL = 1/2 r'r\ndL/dw = dL/dr * dr/dw = r^T X",
        "r = Xw - y\ndr/dw = X^T\ndL/dw = dr/dw r (chain rule)\n= X^T r",
        "dL/dw = d(Xw - y)/dw (Xw - y)\n= X^T(Xw - y)",
        "d/dw L(w) = X'Xw - X'y = X'(Xw - y)",
        "G = X^T X\ndL/dw = Gw - X^T y",
        "L = 1/2 Σ_i (w^T x_i - y_i)^2\ndL/dw = Σ_i (w^T x_i - y_i) d/dw(w^T x_i)\n= Σ_i (w^T x_i - y_i) x_i",
        "r_i = w^T x_i - y_i\ndL/dw = Σ_i r_i x_i",
        r"\begin{aligned} \nabla_w L &= \frac12 \nabla_w (w^\top X^\top X w - 2 y^\top X w) \\"
        r" &= X^\top X w - X^\top y \end{aligned}",
    ],
)
def test_sound_working_earns_full_marks(working):
    result = marked(working)
    assert (result.status, result.message) == ("correct", "")
    assert derivation_reading(working, SCOPE, "w").latex


def test_a_square_jacobian_may_be_either_way_round():
    for line in ("(d(Aw)/dw)^T b", "(d(Aw)/dw) b"):
        assert marked(f"{line}\nA^T b", "b^T*A*w", "A^T*b").status == "correct"


def test_matrices_written_out_keep_their_rows():
    scope = Scope(weights=("w",), shapes=(("w", (2,)),))
    key = FormulaKey(parse_shaped("[[2, 1], [1, 4]]*w", scope), scope)
    asked = Derivative(parse_shaped("w[1]^2 + w[1]*w[2] + 2*w[2]^2", scope).tree, "w")
    working = "[2 1; 1 4] w = \\begin{bmatrix} 2w_1 + w_2 \\\\\n w_1 + 4w_2 \\end{bmatrix}"
    assert mark_derivation(working, key, asked, needs_working=True).status == "correct"


@pytest.mark.parametrize(
    ("working", "credit", "words"),
    [
        ("X^T(Xw - y)", 0.5, "show the steps"),
        ("1*X^T(-y + Xw)\nX^T(Xw - y)", 0.5, "show the steps"),
        ("d/dw(1/2*norm(X*w - y)^2)\nX^T(Xw - y)", 0.5, "show the steps"),
        ("X^TXw + X^Ty\nX^T(Xw - y)", 0.5, "Line 1 is not equal"),
        ("r = Xw - y\ndr/dw = 2X\ndL/dw = X^T r", 0.5, "two sides of line 2"),
        ("d/dw(w'X'Xw/2) - X'y\n2X'Xw - X'y\nX'(2Xw - y)", 0.5, "Line 2 is the first"),
        ("X^T y", 0, "Line 1"),
    ],
)
def test_the_line_that_goes_wrong_is_named(working, credit, words):
    result = marked(working)
    assert (result.status, result.credit) == ("incorrect", credit)
    assert words in result.message


@pytest.mark.parametrize(
    ("working", "words"),
    [
        ("∇L\nX(Xw - y)", "Line 2: X is n × d, so it can't multiply"),
        ("∇(1/2*norm(Xw - y)^2)", "still holds a derivative"),
        ("(1/2*norm(Xw - y)^2)'", "still holds a derivative"),
        ("r = Xw - y\ndL/dw = X^T dL/dr", "Say what the derivative by `r` is"),
    ],
)
def test_working_that_cannot_be_read_costs_no_try(working, words):
    result = marked(working)
    assert result.status == "invalid"
    assert words in result.message
