"""Derivations as students write them, and what `working: required` asks of them."""

from fractions import Fraction

import pytest

from tests.questions.engine.building import part, question, result, variant

REQUIRED = part("derivation", working="required")


def asking(loss, **model):
    return variant({"loss": loss, "weights": ["w"], **model}, REQUIRED)


CHAIN = asking("3*(2w-5)^2")
MEAN = asking("mean((w*x - y)^2)", data=["x", "y"])
NEURON = asking("(p - y)^2", symbols=["x", "y"], define={"p": "sigmoid(w*x)"})


@pytest.mark.parametrize(
    ("found", "text"),
    [
        (CHAIN, "3*2(2w-5)*2\n12(2w-5)"),
        (CHAIN, "let u = 2w - 5\nL = 3u^2\ndL/du = 6u\ndu/dw = 2\ndL/dw = 6u*2\n= 12(2w-5)"),
        (CHAIN, "Let u = 2w - 5, so L = 3u^2.\ndL/dw = dL/du * du/dw\n= 6u*2 = 24w - 60"),
        (CHAIN, "u = 2w-5, u' = 2\nL' = 6uu'\nL' = 12u"),
        (CHAIN, "Let u = 2w-5 and du/dw = 2. Then dL/dw = 6u du/dw = 12(2w-5)"),
        (CHAIN, "u = 2w-5\ny = 3u^2\ndy/du = 6u; du/dw = 2\ndy/dw = 12u"),
        (CHAIN, "dL/dw = 6u*2 where u = 2w-5"),
        (CHAIN, "let g(w) = 2w-5\nd/du(3u^2) * g'(w), with u = g\n12(2w-5)"),
        (CHAIN, "u := 2w-5\n" r"\frac{dL}{dw} = \frac{dL}{du} \cdot \frac{du}{dw} = 12u"),
        (CHAIN, "L'(w) = 6(2w-5)(2w-5)′\n= 12(2w-5)"),
        (CHAIN, "(3(2w-5)^2)' = 3[(2w-5)^2]' = 24w-60"),
        (CHAIN, "6(2w-5)*2   (chain rule)\n12(2w-5) [simplify]"),
        (CHAIN, "6(2w-5)*2 (by the chain rule, with u = 2w-5)\n12(2w-5)  # tidy up"),
        (CHAIN, "Use the chain rule.\nBy the chain rule: 6(2w-5)*2\nSo, 12(2w-5)"),
        (CHAIN, r"6(2w-5) \cdot 2 \quad \text{(chain rule)} \\ 12(2w-5) \text{ by collecting terms}"),
        (CHAIN, "L = 12w^2 - 60w + 75\ndL/dw = 24w - 60"),
        (CHAIN, "g = 6(2w-5)*2\ng = 12(2w-5)"),
        (
            MEAN,
            "e_i = w x_i - y_i\nL = 1/n Σ e_i^2\nde_i/dw = x_i\ndL/dw = 1/n Σ 2 e_i de_i/dw\n= 2/n Σ e_i x_i",
        ),
        (MEAN, "let r = wx - y\nmean(2r r')\n2mean((wx-y)x)"),
        (MEAN, "ŷ_i = w x_i\n∂L/∂w = 2/n Σ (ŷ_i - y_i) ∂ŷ_i/∂w\n2/n Σ (ŷ_i - y_i) x_i"),
        (NEURON, "dL/dp = 2(p-y)\ndp/dw = p(1-p)x\ndL/dw = dL/dp * dp/dw = 2(p-y)p(1-p)x"),
        (NEURON, "p = σ(wx)\n2(p-y)p'\n2(p-y)p(1-p)x"),
        (NEURON, "let z = wx\n2(σ(z) - y) σ'(z) z'\n2(p-y)p(1-p)x"),
        (asking("w^2*exp(3w)"), "u = w^2, v = exp(3w)\nL = uv\nL' = u'v + uv'\n2w exp(3w) + 3w^2 exp(3w)"),
        (CHAIN, "u = 2w - 5\ndu/dw = 2\n6u*2\n= 12(2w-5)"),
        (CHAIN, "u = 2w - 5 → du/dw = 2\n12(2w-5)"),
        (
            asking("max(0, 1 - 3w)"),
            r"(u > 0)u' where u = 1 - 3w \\ \begin{cases} -3 & w < 1/3 \\ 0 & \text{otherwise} \end{cases}",
        ),
        (asking("3*w^2 + w"), "d/dw(3w^2 + w) = 6w + 1"),
        (CHAIN, "6(2w-5)*2 = 12(2w-5)"),
        (CHAIN, "12(2w-5)^1\n12(2w-5)"),
        (asking("3*(w-5)^2"), "6(w-5)*1\n6(w-5)"),
        (asking("exp(w+1)"), "exp(w+1)*1 = exp(w+1)"),
        (asking("3*w^2 + 7"), "6w + 0\n6w"),
        (asking("3*w^2 + 4w"), "6w + 4*1\n6w + 4"),
        (asking("3*w^2"), "3*2w\n6w"),
    ],
)
def test_own_names_primes_and_notes_are_sound_working(found, text):
    marked = result(found, text, "p.w")
    assert (marked.status, marked.message) == ("correct", "")
    assert found.read({"p.w": text})["p.w"].latex


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("12(2w-5)", "show the steps"),
        ("12(2w-5)\n12*(2w-5)", "show the steps"),
        ("12(2w-5) + 0\n12(2w-5)", "show the steps"),
        ("12(2w-5)\n1*12(2w-5-0)/1", "show the steps"),
        ("(-5+2w)*12 = 12(2w-5)", "show the steps"),
        ("-60 + 24w\n((24w)) - 60\n24w - 60", "show the steps"),
        ("-(-12(2w-5))\n12(2w-5)", "show the steps"),
        ("let u = 12(2w-5)\nu", "show the steps"),
        ("d/dw((-5+2w)^2*3)\n12(2w-5)", "show the steps"),
        ("d/dw(3(2w-5)^2)\n12(2w-5)", "show the steps"),
        ("L = 3(2w-5)^2\ndL/dw = 12(2w-5) (chain rule)", "show the steps"),
        ("let u = w\n12(2w-5)", "show the steps"),
        ("it is obvious\n12(2w-5)", "show the steps"),
        ("let u = 2w-5\nL = 3u^2\ndL/du = 99\n12(2w-5)", "line 3 "),
        ("let u = 2w-5\ndL/du = 99\n12(2w-5)", "show the steps"),
        ("w^7\n12(2w-5)", "Line 1 "),
        ("let u = 2w-5\ndu/dw = 99\n12(2w-5)", "line 2 "),
    ],
)
def test_a_right_last_line_without_sound_working_earns_half_only_where_working_is_required(text, said):
    marked = result(CHAIN, text, "p.w")
    assert marked.credit == Fraction(1, 2)
    assert said in marked.message
    optional = variant({"loss": "3*(2w-5)^2", "weights": ["w"]}, part("derivation"))
    assert result(optional, text, "p.w").credit == 1


def test_a_slip_in_an_inner_derivative_is_named_and_earns_half():
    marked = result(CHAIN, "let u = 2w-5\ndu/dw = 1\n6u du/dw\n6(2w-5)", "p.w")
    assert (marked.credit, marked.mistakes[0]) == (Fraction(1, 2), "no_chain_factor")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("let u = 2w-5\n6u u'", "still holds a derivative"),
        ("let u = 2w-5", "No line here gives the derivative"),
        ("let u = u + 1\n12u", "defined by itself"),
        (
            "let a = w*w*w*w*w*w*w*w*w\nb = aaaaaaaaa\nc = b*b*b*b*b*b*b*b*b*b\nk = c*c*c*c*c*c*c*c*c*c\nk",
            "Line ",
        ),
        ("12(2w-5) plus three", "Line 1"),
        ("12(wzq - 5)", "Line 1"),
        ("2w-5)'\n12(2w-5)", "Line 1"),
    ],
)
def test_what_cannot_be_read_says_why(text, problem):
    marked = result(CHAIN, text, "p.w")
    assert marked.status == "invalid"
    assert problem in marked.message


def test_a_prime_is_by_the_weight_of_its_own_box():
    found = variant({"loss": "(3w + b)^2", "weights": ["w", "b"]}, REQUIRED)
    answers = {"p.w": "2(3w+b)(3w+b)'\n6(3w+b)", "p.b": "2(3w+b)(3w+b)'\n2(3w+b)"}
    assert found.mark(answers).score == 1
    assert r"\partial b" in found.read(answers)["p.b"].latex


@pytest.mark.parametrize(
    "loss",
    [
        "a*w",
        "w^2",
        "a*w^2 + w",
        "(w - a)^2 + 1",
        "exp(a*w)/w",
        "abs(w - a)",
        "max(0, 1 - a*w)",
        "ln(1 + exp(-a*w))",
    ],
)
def test_the_key_earns_full_marks(loss):
    asked = question({"parameters": {"a": [2, 3]}, "loss": loss, "weights": ["w"]}, REQUIRED)
    found = asked.variant({"a": "3"})
    assert found.mark(found.key).score == 1
