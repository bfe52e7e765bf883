from fractions import Fraction

import pytest

from questions.engine.answers import FormulaKey, derivation_reading, mark_derivation
from questions.engine.expressions import Derivative, Scope, parse

SCOPE = Scope(("w", "x", "y"))
LOSS = parse("1/2(wx-y)^2", SCOPE)
KEY = FormulaKey(parse("(wx-y)x", SCOPE), SCOPE)


def mark(*lines):
    return mark_derivation("\n".join(lines), KEY, Derivative(LOSS, "w"))


@pytest.mark.parametrize(
    "lines",
    [
        ["(wx-y)x"],
        ["dL/dw = d/dw(1/2(wx-y)^2)", "= (wx-y) d/dw(wx-y)", "", "= (wx-y)x"],
        ["L = ½(wx−y)²", "∂L/∂w = ½·2(wx−y)·∂(wx−y)/∂w = x(wx−y)"],
        ["L(w) = 1/2(wx-y)^2", "= 1/2(w^2x^2-2wxy+y^2)", "dL/dw = wx^2-xy"],
        ["dL/dw", "= d/dw 1/2(wx-y)^2", "= 1/2 d/dw (wx-y)^2", "=> wx^2-xy"],
        ["d/dw (1/2)(wx-y)^2\r", "(d/dw)[w^2x^2/2] - d/dw(wxy) =", "wx^2-xy"],
        [r"(wx-y)\frac{\partial (wx-y)}{\partial w}", "(wx-y)x"],
        ["1. d/dw(½(wx-y)^2)", "2. (wx-y)x"],
        [r"\begin{aligned}", r"\frac{dL}{dw} &= (wx-y)\frac{d}{dw}(wx-y) \\", "&= (wx-y)x", r"\end{aligned}"],
    ],
)
def test_sound_working_is_correct_without_comment(lines):
    result = mark(*lines)
    assert (result.status, result.message) == ("correct", "")


def test_credit_is_for_the_last_line_but_a_faulty_one_is_still_named():
    result = mark("(wx-y) d/dw(wx-y)", "wx-y", "(wx-y)x")
    assert result.status == "correct"
    assert "Line 2" in result.message


@pytest.mark.parametrize(
    ("lines", "named", "credit"),
    [
        (["(wx-y) d/dw(wx-y)", "", "(wx+y)x", "wx^2+xy"], 3, "1/2"),
        (["2(wx-y)x", "2wx^2-2xy"], 1, "1/2"),
        (["d/dw(½(wx-y)^2)", "2(wx-y) d/dw(wx-y)", "2(wx-y)x"], 2, "1/2"),
        (["(wx-y)x", "wx^2-y"], 2, "1/2"),
        (["(wx-y)x = wx^2-y"], 1, "1/2"),
        (["(wx-y) d/dw(wx-y)", "(wx+y)x", "wx^2+y"], 2, "0"),
        (["2(wx-y)x"], 1, "0"),
        (["2(wx-y)x", "2(wx-y)x"], 1, "0"),
        (["2(wx-y)x", "2x(-y+wx) + 0"], 1, "0"),
        (["w", "w+0"], 1, "0"),
        (["d/dw(½(wx-y)^2)", "0", "0*1"], 2, "0"),
        (["d/dw(½(wx-y)^2)", "w"], 2, "0"),
    ],
)
def test_only_a_single_slip_in_real_working_earns_part_credit(lines, named, credit):
    result = mark(*lines)
    assert (result.status, result.credit) == ("incorrect", Fraction(credit))
    assert result.message.startswith(f"Line {named} ")


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (["(wx-y) d/dw(wx-y)"], "Line 1 still holds a derivative"),
        (["(wx-y)x", "(wx-y"], "Line 2: The bracket opened"),
        (["d/dw(d/dw(w^3))", "6w"], "one derivative inside another"),
        (["d/dw (w+1)(w-1)", "2w"], "two readings"),
        (["w"] * 31, "the limit is 30 steps"),
        (["dL/dw ="], "no formula"),
    ],
)
def test_unreadable_working_is_invalid_in_the_preview_too(lines, problem):
    result = mark(*lines)
    assert result.status == "invalid"
    assert problem in result.message
    assert derivation_reading("\n".join(lines), SCOPE).problem == result.message


def test_working_over_data_may_differentiate_inside_the_sum():
    scope = Scope(("w",), ("x", "y"))
    key = FormulaKey(parse("2mean((wx-y)x)", scope), scope)
    result = mark_derivation(
        "d/dw mean((wx-y)^2)\n1/nΣ d/dw(wx_i-y_i)^2\n2/nΣ(wx_i-y_i)x_i",
        key,
        Derivative(parse("mean((wx-y)^2)", scope), "w"),
    )
    assert (result.status, result.message) == ("correct", "")


def test_working_too_large_to_check_goes_to_staff_unless_its_last_line_is_right():
    huge = "d/dw(" + "*".join(f"(w+{count})" for count in range(200)) + ")"
    assert [mark(huge, last).status for last in ("w", "(wx-y)x")] == ["awaiting_staff", "correct"]


def test_lines_fifty_levels_deep_do_not_exhaust_the_stack():
    deep = "1-2x/tanh(" * 50 + "w" + ")^2*y" * 50
    assert mark(deep, f"0+{deep}").status in ("incorrect", "awaiting_staff")


def test_the_preview_aligns_the_lines():
    latex = derivation_reading("2w = w+w", SCOPE).latex
    assert latex == r"\begin{aligned} &= 2w \\ &= w + w \end{aligned}"
    assert mark(" ", "").status == "blank"
