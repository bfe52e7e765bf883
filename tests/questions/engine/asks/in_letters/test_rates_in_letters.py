"""`ratio` and `best_rate`, where the loss or the rate has letters in it."""

import pytest

from questions.engine import QuestionError, load_question


def variant(body):
    parts = "parts: [{name: r, ask: ratio}, {name: best, ask: best_rate}]"
    return load_question(f"slug: q\ntitle: Q\nprompt: Work it out.\n{parts}\n{body}").variants(1)[0]


@pytest.mark.parametrize(
    ("model", "ratio", "best"),
    [
        ("loss: a*(w - 3)^2", "1 - 2a alpha", "1/(2a)"),
        ("loss: 2*(w - 3)^2", "1 - 4 alpha", "0.25"),
        ("data: [y]\nloss: mean((w - y)^2)/2", "1 - alpha", "1"),
    ],
)
def test_the_ratio_and_the_best_rate_follow_from_the_curvature(model, ratio, best):
    found = variant(f"symbols: [a, alpha]\nweights: [w]\noptimizer: {{lr: alpha}}\n{model}")
    assert found.mark({"r": ratio, "best": best}).score == 1
    assert found.mark({"r": f"-({ratio})", "best": f"2*{best}"}).score == 0
    assert r"\alpha" in found.solution()[0].steps[-1]


def test_a_start_in_letters_leaves_the_ratio_a_number():
    found = variant("symbols: [s]\nweights: {w: s}\noptimizer: {lr: 0.1}\nloss: 2*w^2")
    assert found.key == {"r": "0.6", "best": "0.25"}


def test_several_weights_are_refused():
    with pytest.raises(QuestionError, match="needs one weight"):
        variant("symbols: [a]\nweights: [u, v]\noptimizer: {lr: 0.1}\nloss: a*u^2 + v^2")
