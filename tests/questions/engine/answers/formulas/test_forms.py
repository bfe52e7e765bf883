import random

import pytest
import sympy

from questions.engine.answers import check_formula, complete_square, expand
from questions.engine.expressions import Scope, parse, to_text, write_out

LINE_FIT = {"x": [1, 2, 3, 4], "y": [12, 19, 31, 40]}
LETTERS = Scope(("w", "h", "a", "b", "c"))
LOSS = "mean((w*x-y)^2)"


@pytest.mark.parametrize(
    ("form", "answer", "problem"),
    [
        ("expanded", "7.5w^2-151.5w+766.5", ""),
        ("expanded", "1533/2 - (303/2)w + 15w²/2", ""),
        ("expanded", r"\frac{15}{2}w^2-\frac{303w}{2}+766.5", ""),
        ("expanded", "7.5(w-10.1)^2+1.425", "bracket"),
        ("expanded", "(30w^2-606w+3066)/4", "bracket"),
        ("expanded", "7.5w^2-151w-0.5w+766.5", "like terms"),
        ("expanded", "7.5w^2-151.5w+766+0.5", "like terms"),
        ("expanded", "7.5w^2-2*75.75w+766.5", "numbers"),
        ("expanded", "7.5w^3/w-151.5w+766.5", "divides by a letter"),
        ("expanded", "mean((wx-y)^2)", "sum"),
        ("completed_square", "7.5(w-10.1)^2+1.425", ""),
        ("completed_square", "57/40+15(101/10-w)²/2", ""),
        ("completed_square", "7.5[(w-10.1)^2+0.19]", ""),
        ("completed_square", "7.5w^2-151.5w+766.5", "just once"),
        ("completed_square", "7.5(w-10)^2-1.5w+16.5", "just once"),
        ("completed_square", "mean((wx-y)^2)", "sum"),
    ],
)
def test_an_equal_answer_must_also_be_in_the_form_asked(form, answer, problem):
    result = check_formula(answer, LOSS, "w", columns=LINE_FIT, form=form)
    assert result.status == ("incorrect" if problem else "correct")
    assert problem in result.message


def test_the_right_form_does_not_save_a_wrong_value():
    assert "At $w" in check_formula("7.5w^2", LOSS, "w", columns=LINE_FIT, form="expanded").message


def test_the_line_fit_is_put_into_both_forms():
    loss = write_out(parse(LOSS, Scope(("w",), ("x", "y"))), LINE_FIT)
    assert to_text(expand(loss)) == "7.5*w^2 - 151.5*w + 766.5"
    assert to_text(complete_square(loss, "w")) == "7.5*(w - 10.1)^2 + 1.425"


def test_a_difference_quotient_expands_without_its_divisor():
    assert to_text(expand(parse("((w+h)^2-w^2)/h", LETTERS))) == "2*w + h"


def test_our_forms_equal_sympys_expansion_and_pass_our_own_check():
    draw = random.Random(12)
    for _ in range(25):
        scale, first, second = (draw.choice(["2", "-3", "1/3", "0.5", "a", "b"]) for _ in range(3))
        text = f"({scale})*(w+{first})*(2*w-({second}))+c"
        expression = parse(text, LETTERS)
        for form, written in (
            ("expanded", expand(expression)),
            ("completed_square", complete_square(expression, "w")),
        ):
            assert sympy.cancel(sympy.sympify(f"{to_text(written)}-({text})", rational=True)) == 0
            assert check_formula(to_text(written), text, "wabc", form=form).status == "correct"


@pytest.mark.parametrize("text", ["exp(w)", "1/w", "w^0.5", "(w+a+b+c+h)^40"])
def test_what_cannot_be_multiplied_out_is_refused(text):
    with pytest.raises(ValueError, match="multipl"):
        expand(parse(text, LETTERS))


@pytest.mark.parametrize("text", ["w^3", "2w", "a^2", "3"])
def test_only_a_quadratic_has_a_square_to_complete(text):
    with pytest.raises(ValueError, match="not a quadratic"):
        complete_square(parse(text, LETTERS), "w")
