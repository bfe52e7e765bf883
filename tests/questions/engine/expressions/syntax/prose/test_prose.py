"""Answers among words, by kind. The texts are model-labelled."""

from fractions import Fraction

import pytest

from questions.engine.answers import check_formula, check_number, formula_reading, read_number
from questions.engine.expressions import Scope
from questions.engine.expressions.syntax.prose.spans import outline_of

SCOPE = Scope(("w", "x", "y", "b"))

# Each @ is replaced by a right answer, and then by a wrong one.
FORMULAS = {
    "any words": ["pretty sure its @", "@ thanks", "Hi, I think it should be @. Thanks!", "@ (standard result)",
        "In vectorised form we can write @", "@, which does not depend on b", "@ but I'm not sure", "gradient -> @"],
    "markup": ["Sure! It is:\n\n$$\\frac{dL}{dw} = @$$\n\nLet me know if you want the steps.", "### Answer\n`@`",
        ">>> diff(L, w)\n@", "grad <- function(w) @", "def grad(w, x, y):\n    return @", "@   <- chain rule"],
    "mentions": ["The derivative of (wx-y)^2 with respect to w is @", "@ (the constant 7 drops out)",
        "The 1/2 cancels with the 2, so we are left with @", "@ where x is the input and y is the target",
        "@, always between 0 and 1", "with b = 5, dL/dw = @", "@ for 0 < w < 1",
        "error times input, i.e. @"],
    "chains": ["w^3, which simplifies to @", "w^3, or equivalently @", "@, so the gradient is @"],
    "working first": ["g = w^3\nFinal answer: @", "L = (wx-y)^2, so the gradient is @", "The error is 3, so we get @"],
}  # fmt: skip
NUMBERS = {
    "any words": ["@ over the four points", "@, give or take", "We need @ of them",
        "looks like @ to me", "@ units", "My spreadsheet shows @", "The mean squared error is about @"],
    "mentions": ["With a learning rate of 0.1, the new weight is @", "w goes from 3 to @", "@ (down from 3)",
        "dL/dw at w=1: @", "6w - 30 = 0, so w = @", "@ because the gradient is negative", "Epoch 1, loss @"],
    "the only number": ["The loss is smallest when w = @", "a slope of @", "it converges to @"],
    "said twice": ["w1 = 3 - 0.1*6 = @, so the new weight is @"],
    "consoles": ["julia> w - 0.1*g\n@", "print(w)\ntensor([@])", "> mean(x)\n[1] @", "@f0"],
    "bounds": ["It converges for any learning rate below @.", "We need |1 - 8η| < 1, which means η < @",
        "anything under @", "(0, @)", "it diverges once the rate exceeds @"],
}  # fmt: skip


def by_kind(table):
    return [pytest.param(text, id=f"{kind}: {text}") for kind, texts in table.items() for text in texts]


def marked(text):
    return check_formula(text, "2*x*(w*x-y)", SCOPE.names)


@pytest.mark.parametrize("text", by_kind(FORMULAS))
def test_a_formula_among_words_is_read_as_it_would_be_alone(text):
    for formula, verdict in (("2x(wx - y)", "correct"), ("x(wx - y)", "incorrect")):
        assert marked(text.replace("@", formula)).status == verdict
        assert formula_reading(text.replace("@", formula), SCOPE) == formula_reading(formula, SCOPE)


@pytest.mark.parametrize("text", by_kind(NUMBERS))
def test_a_number_among_words_is_read_as_it_would_be_alone(text):
    assert read_number(text.replace("@", "2.4"), bound=True) == Fraction(12, 5)


@pytest.mark.parametrize(
    "text",
    [
        "Let r = wx - y. Then dL/dw = 2xr",
        "pred = w*x\nerr = pred - y\ngrad = 2 * err * x",
        "p = w*x\n2*x*np.subtract(p, y)",
        "2r x where r = wx - y is the residual",
        "w.mul(x).sub(y).mul(x).div(0.5)",
        "x.neg().mul(y.sub(w*x)).multiply(2).add(0)",
        "2x*(w*x .- y)",
    ],
)
def test_own_names_and_methods_are_written_out(text):
    assert marked(text).status == "correct"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2x(wx-y) and x(wx-y)", "more than one answer"),
        ("2x(wx-y), or 2wx^2 - 2xy", "more than one answer"),  # or the preview would say that they are equal
        ("dL/dw = 2x(wx-y), so the update is w - 2x(wx-y)", "more than one answer"),
        ("twice x(wx-y)", "`twice`"),
        ("two x(wx-y)", "`two`"),
        ("x(wx-y). Multiply that by 2.", "`multiply`"),
        ("x(wx-y) with a coefficient of 2", "`coefficient`"),
        ("The gradient is proportional to x(wx-y)", "`proportional`"),
        ("I don't think it is 2x(wx-y)", "`don't`"),
        ("the negative gradient is 2x(y-wx)", "`negative`"),
        ("-dL/dw = 2x(y-wx)", "opposite signs"),
        ("2x lots of (wx-y)", "`lots of`"),
        ("2x upon y", "`upon`"),
        ("x tims (wx-y)", "`tims`"),
        ("2x err", "`err`"),
        ("gradient of (wx-y)^2 with respect to w", "isn't clear"),
    ],
)
def test_a_formula_whose_words_matter_is_refused_with_the_cause(text, cause):
    result = marked(text)
    assert (result.status, cause in result.message) == ("invalid", True), result.message


@pytest.mark.parametrize(
    "text",
    ["12 by 5", "2 point 4", "3 reduced by 0.6", "0.6 less than 3", "0.8 of the old weight", "w drops 0.6",
        "2 and two fifths", "from 2 to 3", "up to 2.4", "2.4 is incorrect", "w = 2.4 => L = 0.36",
        "w is 2.4, which gives 0.36", "the loss is 0.36 at w = 2.4", "2.4 or about 3", "zero when w = 2.4"],
)  # fmt: skip
def test_a_number_whose_words_matter_is_refused(text):
    assert check_number(text, "2.4").status == "invalid"


def test_an_outline_has_a_capital_for_each_span_of_maths():
    outline = outline_of("The slope of w^2 + 1 at w = 3 is 6.", SCOPE, cases=False)
    assert outline.marks == "the slope of V at N = D is D ."
    assert list(outline.spans.values()) == ["w^2 + 1", "w", "3", "6"]
