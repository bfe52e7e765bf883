from decimal import Decimal
from fractions import Fraction

import pytest

from questions.engine.sheets.sheet import Field, PartSheet, Table
from questions.templatetags.maths import instructions, markdown, markdown_inline, points


def test_maths_is_marked_for_typesetting_and_left_alone_by_markdown():
    assert (
        markdown_inline("*So* $a_1 < b*c*d_2$")
        == '<em>So</em> <span class="math inline">a_1 &lt; b*c*d_2</span>'
    )
    assert markdown("Then $$x<1$$.") == '<p>Then <span class="math block">x&lt;1</span>.</p>\n'


@pytest.mark.parametrize(
    ("text", "forbidden"),
    [
        ("<script>alert(1)</script>", "<script"),
        ("$</span><img src=x>$", "<img"),
        ("$$</span><img src=x>$$ and more", "<img"),
        ("[go](javascript:alert(1))", "href"),
        ("![far](https://elsewhere.test/a.png)", "<img"),
        ("| a |\n|--:|\n| 1 |", "style="),
    ],
)
def test_text_can_run_nothing_and_fetch_nothing(text, forbidden):
    assert forbidden not in markdown(text) + markdown_inline(text)


def test_a_table_says_which_columns_take_which_precision():
    lines = {"m": "To 3 figures", "v": "To 3 figures", "w": "To 2 places"}
    m, v, w = fields = tuple(Field(name, "number", "", "", line) for name, line in lines.items())
    table = Table(("t", "m", "v", "w"), (("1", m, v, w),))
    assert instructions(PartSheet("run", "", 1, fields, table=table)) == [
        "m, v: To 3 figures",
        "w: To 2 places",
    ]
    assert instructions(PartSheet("state", "", 1, (m, v))) == ["To 3 figures"]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Decimal("10.000"), "10"),
        (100, "100"),
        (Fraction(48, 5), "9.6"),
        (Fraction(-2, 3), "−0.67"),
        (Fraction(1, 8), "0.13"),
        (Fraction(9999, 1000), "9.999"),
        (Fraction(1, 1000), "0.001"),
        (0, "0"),
        (None, "–"),
    ],
)
def test_points_are_tidy_and_never_round_to_a_whole_number(value, shown):
    assert points(value) == shown
