"""The key that is printed for a paper, and shown in the editor."""

import pytest

from questions.versions.variants.answer_key import key_lines
from tests.questions.engine.building import BOWL, part, variant


def printed(found):
    return [line.text for line in key_lines(found, found.sheet, found.key)]


@pytest.mark.parametrize(
    ("ask", "line"),
    [
        (part("update"), "$5.8$ (accept $5.795$ to $5.805$)"),
        (part("number", answer="2/3"), "$0.67$ (accept $0.6617$ to $0.6716$)"),
        (part("number", answer="-200/3", figures=2), "$-67$ (accept $-67.16$ to $-66.17$)"),
        (part("number", answer=5, range=[4, 7]), "$5$ (accept $4$ to $7$)"),
        (part("number", answer=5, absolute=0), "$5$"),
        (part("find_rate", goal="converges"), r"$0.083$ (accept $0 < \eta < \frac{1}{3}$)"),
        # Two updates leave 2(1 - 6η)², which is at most 0.02 for η from 0.15 to 0.1833.
        (
            part("find_rate", within=0.02, steps=2),
            "$0.17$ (accept $0.15$ to $0.18$, and any other rate that works)",
        ),
    ],
)
def test_a_number_is_rounded_as_asked_and_says_what_passes(ask, line):
    assert printed(variant(BOWL, ask)) == [line]


def test_it_names_an_answer_that_passes_by_rounding_along_the_way():
    # w goes from 1 to 1.44 and 2.0736; but 1.4 leads to 2.016.
    found = variant(
        {"loss": "-w^2", "weights": {"w": 1}, "optimizer": {"lr": 0.22}}, part("update", steps=2, decimals=1)
    )
    assert printed(found) == ["$2.1$ (accept $2.024$ to $2.123$; also $2$, from rounding along the way)"]


def test_it_is_the_stored_key_where_that_is_what_marks():
    held = variant(BOWL, part("update")).with_key({"p.w": "999"})
    assert printed(held) == ["$999.00$ (accept $998.995$ to $999.005$)"]


@pytest.mark.parametrize(
    ("prompt", "line"), [("Go on.", "$8w^{3} - 10w + 4$"), ("Take $c = {{ c }}$.", "$8w^{3} - 10w + c$")]
)
def test_a_formula_uses_only_the_letters_on_its_sheet(prompt, line):
    model = {"parameters": {"a": 2, "b": 5, "c": 4}, "loss": "a*w^4 - b*w^2 + c*w + 3", "weights": ["w"]}
    assert printed(variant(model, part("gradient"), prompt=prompt)) == [line]
