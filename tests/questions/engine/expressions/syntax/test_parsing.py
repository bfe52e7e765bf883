import random
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.errors import InputError
from questions.engine.expressions import Name, Scope, names, parse, to_latex, to_text

STUDENT = Scope(("w", "x", "y"))
LOSS = parse("3(w-5)^2+2", STUDENT)
AUTHOR = Scope(
    ("w", "h", "eta", "batch_size", "next.w", "t.1.grad_w"), author=True, loss=LOSS, weights=("w",)
)
CONDITION = Scope(("a", "b"), author=True, conditions=True)
WORKING = Scope(("w", "w1", "eta", "a"), ("x", "y"), derivatives=True)
PIECES = r"""w x y a w1 eta η e pi 1 2 0 0.5 1e3 1,5 , . + - * / ^ ** ( ) [ ] { } | = < ' _ ² ₁ ⁻ ½ √ Σ sum mean sin ln
log_2 max tanh σ \frac \sqrt \sqrt[ \left \right \left| \right| \sum_{i=1}^n \mathrm{ \ d/dw d( /dw dL/dw L diff and or
not $ ` <b> if else > ? : ; & where( .exp() \begin{cases} \end{cases} \\ @ 𝟙[ is""".split()  # noqa: SIM905


def refusal(text, scope=STUDENT):
    with pytest.raises(InputError) as error:
        parse(text, scope)
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6(w-5", "The bracket opened at `(w-5` is never closed."),
        ("6(t-5)", "This question has no `t`; it uses w, x and y."),
        ("2wt", "This question has no `t`; it uses w, x and y."),
        ("w-5)", "The `)` after `w-5` closes a bracket that was never opened."),
        ("6w -", "Something is missing after `6w -`."),
        ("w+*x", "Something is missing between `w+` and `*x`."),
        ("1/2x", "`1/2x` has two readings."),
        ("e^-wx", "`e^-wx` has two readings."),
        ("x2", "For a power, write `x^2`."),
        ("sqr(w)", "Did you mean `sqrt`?"),
        ("w > 0", "`w > 0` is a comparison, not a value."),
        ("(w > 0", "The bracket opened at `(w > 0` is never closed."),
        ("1 if w > 0", "only one case"),
        ("1 if w > 0 else 0 else 2", "needs one value and one comparison"),
        ("1 if w > 0 else 0,5", "For a decimal, write a point."),
        ("2w - 10 = 0", "is an equation"),
        ("log(8,2)", "put a space after a comma"),
        ("w or x", "Give one formula"),
        ("w\x00", "U+0000 after `w`"),
        ("(" * 61 + "w" + ")" * 61, "the limit is 60 levels"),
        ("(" * 10**6, "the limit is 2,500 characters"),
        ("9^9^9^9", "too large"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_refusal_names_the_cause_and_the_place(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize(
    "text", ["w`<img src=x>`", "(w``[a](b)", "w+<script>", "(w\n\n# x", "w*`", "w**x**y)"]
)
def test_typed_text_in_a_message_stays_inside_its_code_span(text):
    html = MarkdownIt().render(refusal(text))
    assert set(re.findall(r"</?(\w+)", html)) <= {"p", "code"}


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("(", ")"),
        ("sin(", ")"),
        ("e^(", ")"),
        ("\\frac{1}{1+", "}"),
        ("\\sqrt{1+", "}"),
        ("1-2x/exp(", ")^2*y"),
    ],
)
def test_fifty_levels_can_be_read_printed_and_compared(opening, closing):
    expression = parse(opening * 50 + "w" + closing * 50, STUDENT)
    assert "w" in names(expression)
    assert {expression} == {parse(to_text(expression), STUDENT)}
    assert expression != parse(opening * 50 + "x" + closing * 50, STUDENT)
    assert to_text(expression).count("w") == to_latex(expression).count("w") == 1


@pytest.mark.parametrize(
    ("joint", "value"), [("+", 2400), ("*", 2**1200), ("/", Fraction(4, 2**1200))], ids="+*/"
)
def test_a_long_formula_does_not_exhaust_the_stack(joint, value):
    assert evaluate_exact(parse(joint.join(["w"] * 1200), STUDENT), {"w": Fraction(2)}) == value


def test_a_declared_name_wins_over_a_constant_or_function():
    scope = Scope(("e", "sigma", "pi"))
    assert [parse(text, scope) for text in ("e", "σ", "π")] == [Name("e"), Name("sigma"), Name("pi")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("L", 14),
        ("(L(w+h) - L(w))/h", 15),
        ("diff(L, w)", 12),
        ("diff(diff(L, w), w)", 6),
        ("next.w*t.1.grad_w", -8),
        ("ceil(100/batch_size) + floor(-eta)", 3),
        ("max(1,2,w) - min(h,0)", 7),
    ],
)
def test_an_author_can_use_the_loss_and_earlier_fields(text, value):
    values = {"w": 7, "h": 1, "eta": Fraction(1, 10), "batch_size": 32, "next.w": 4, "t.1.grad_w": -2}
    assert evaluate_exact(parse(text, AUTHOR), values) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("batchsize", "Did you mean `batch_size`?"),
        ("nxt.w", "Did you mean `next.w`?"),
        ("L(w, h)", "one value for each weight"),
        ("diff(L, 2)", "a formula and a name"),
        ("w > 0", "Give one formula"),
    ],
)
def test_an_authors_slip_is_explained(text, message):
    assert message in refusal(text, AUTHOR)


def test_an_authors_formula_too_deep_to_differentiate_is_refused():
    assert "nested too deeply" in refusal("1-2h/exp(" * 50 + "w" + ")^2*h" * 50, AUTHOR)


def test_a_loss_nested_in_itself_is_refused_before_it_grows_huge():
    scope = Scope(author=True, loss=parse("w+w^2+w^3", STUDENT), weights=("w",))
    assert "too large" in refusal("L(" * 40 + "w" + ")" * 40, scope)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a < b", True),
        ("0 < a < b < 2", False),
        ("a = 1 and b == 2", True),
        ("a > 1 and b > 1 or b ≥ 2", True),
        ("a > 1 and (b > 1 or b >= 2)", False),
        ("not a > 1 and b != 2", False),
        ("(a + b)*2 <= 6", True),
    ],
)
def test_a_condition_is_read_with_the_usual_precedence(text, holds):
    condition = parse(text, CONDITION)
    assert evaluate_exact(condition, {"a": Fraction(1), "b": Fraction(2)}) == holds
    assert parse(to_text(condition), CONDITION) == condition


@pytest.mark.parametrize("text", ["a + b", "a > 0 and b", "not a"])
def test_values_and_conditions_do_not_mix(text):
    assert "comparison" in refusal(text, CONDITION)


def read_or_refuse(text):
    for scope in (STUDENT, AUTHOR, CONDITION, WORKING):
        try:
            expression = parse(text, scope)
        except InputError as error:
            assert str(error).count("`") % 2 == 0  # noqa: PT017
        else:
            assert to_latex(expression)
            assert to_text(expression)


@pytest.mark.slow
def test_a_jumble_of_formula_pieces_is_read_or_refused():
    draw = random.Random(3)
    for _ in range(4000):
        read_or_refuse(draw.choice(["", " "]).join(draw.choices(PIECES, k=draw.randint(1, 7))))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=12))
def test_any_unicode_is_read_or_refused(text):
    read_or_refuse(text)
