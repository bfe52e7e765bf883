"""Maths where it can't be typeset."""

import pytest

from questions.engine.expressions.printing.latex import name_to_latex
from questions.markdown import plain_text
from tests.questions.engine.building import part, status, variant


@pytest.mark.parametrize(
    ("title", "plain"),
    [
        (r"The *best* $\eta_0$", "The best η₀"),
        (r"Minimise $\frac{1}{2}\|Xw - y\|^2$", "Minimise 1/2‖Xw - y‖²"),
        (r"$\frac{a+b}{2}$ and $\tfrac12$", "(a+b)/2 and 1/2"),
        (r"$X^\top X$, $A^{-1}$ and $e^{-w^2}$", "Xᵀ X, A⁻¹ and e^(-w²)"),
        (r"$\lambda_{\max} \le \sqrt{2}$", "λ_max ≤ √2"),
        (r"$\hat y$ and $\mathbf{w}_{t+1}$", "y\u0302 and wₜ₊₁"),
        (r"$\left(w\right)$ costs \$5", "(w) costs $5"),
        ("a < b & `w_1`", "a < b & w_1"),
        (r"$\frac{$", "()/()"),
    ],
)
def test_a_title_is_written_in_plain_characters(title, plain):
    assert plain_text(title) == plain


def test_the_deepest_title_is_read():
    assert plain_text("$" + "{" * 197 + "x$") == "x"
    assert plain_text("$" + "^" * 197 + "x$").count("^") == 197


GREEK = {"loss": "theta_0^2 + lam*theta_1^2", "weights": ["theta_0", "theta_1"], "symbols": ["lam"]}


def test_a_box_names_greek_letters_as_the_page_shows_them_and_reads_them_so():
    found = variant(GREEK, part("derivation"))
    field = found.sheet.parts[0].fields[0]
    assert field.instruction.endswith("may hold d/dθ₀(...). A formula in θ₀, θ₁ and λ")
    assert field.spoken_label == "derivative with respect to θ₀"
    assert "may hold d/dθ₁(...)" in found.sheet.parts[0].fields[1].instruction
    assert status(found, "d/dθ₀(θ₀^2 + λθ₁^2)\n2θ₀", "p.theta_0") == "correct"


def test_a_computation_graph_has_greek_letters():
    model = {"define": {"h": "3*theta"}, "loss": "h^2", "weights": {"theta": 1}}
    graph = variant(model, part("backprop")).solution()[0].graph
    assert [(node.name, node.inputs, node.formula) for node in graph.nodes[:2]] == [
        ("θ", (), ""),
        ("h", ("θ",), "3·θ"),
    ]


def test_a_hat_sits_on_the_greek_letter():
    assert name_to_latex("theta_hat") == r"\hat{\theta}"
