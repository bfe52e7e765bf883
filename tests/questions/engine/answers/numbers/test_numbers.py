import random
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest

from questions.engine.answers import Tolerance, check_number, number_reading, number_text, read_number
from questions.engine.errors import InputError, QuestionError

SPELLINGS = {
    "9": ["9.", "+9", "09", "9.00\u00a0", "w = 9", "= 9", "w₁ ≈ 9", "new w = 9", "L(8) = 9", "≈9", "９", "९",
        "(9)", "$9$", "18/2"],
    "0.7": [".7", "0,7", ",7", "7e-1", "7.0E-01", "7×10^-1", "7 x 10⁻¹", "7*10**(-1)", r"7\times10^{-1}", "7/10",
        r"\frac{7}{10}", "0.7."],
    "-31.5": ["−31.5", "–31.5", "— 31.5", "﹣31.5", "\u200b-31,5", "-63/2", "63/-2", "(-63)/2", "63/(-2)",
        "-(31.5)", "-31½", "-31 1/2", "dL/dw = -31.5"],
    "1/2": ["½", "1⁄2", "¹⁄₂", "1 / 2", r"\frac12", "0.5...", "0{,}5"],
    "0.125": ["0,125", "⅛"],
    "1234.5": ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.5", "1234,5"],
    "100000": ["1,00,000", "100 000", "10^5", "1e5", "10⁵"],
    "1234567": ["1,234,567", "1.234.567", "12,34,567"],
    "0.75": ["3/4 or 0.75", "0.75 (3/4)", "3/4 (≈ 0.8)", "0.75 after rounding", "0.75 after 1 step",
        "w = 0.75 since g = 2.5", "w₁ = 0.75, so the loss goes down", "minimum at w = 0.75"],
    "31": ["It takes 31 iterations", "at least 31 updates", "t is now 31", "t becomes 31", "I calculated 31"],
    "1.234": ["1.234"],
    "1024": ["2^10"],
    "1e1000": ["10^1000", "10^{1000}", "1e1000"],
    "0": ["-0", "0.00", "0e5"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "value"), [(text, value) for value, texts in SPELLINGS.items() for text in texts]
)
def test_a_number_is_read_as_people_type_it(text, value):
    assert read_number(text) == read_number(number_reading(text).latex) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("8,315", "two readings"),
        ("-100,000", "two readings"),
        ("1,2,3", "don't make a number"),
        ("9.0.0", "don't make a number"),
        ("10 - 0.1*10", "not worked out"),
        ("3^2", "not worked out"),
        ("9^9^9", "not worked out"),
        ("1/2/3", "not worked out"),
        ("sqrt(4)", "not worked out"),
        ("--9", "not worked out"),
        ("w = 9 = 10 - 1", "not worked out"),
        ("w = 9 or w = 11", "more than one"),
        ("w1 = 3, w2 = 9", "more than one"),
        ("w is 3 and b is 9", "more than one"),
        ("weight: 3, bias: 9", "more than one"),
        ("It is not 9", "`not` could change"),
        ("[9, 11]", "more than one"),
        ("w < 9", "range of values"),
        ("eta > 9", "range of values"),
        ("1 < eta < 9", "range of values"),
        ("9/0", "divides by 0"),
        ("nan", "not a number"),
        ("-inf", "not a number"),
        ("nine", "not a number"),
        ("0x10", "not a number"),
        ("1_000", "not a number"),
        ("9 at w = 3", "value to a letter"),
        ("3/4 or 0.7", "more than one"),
        ("3 (3)", "not worked out"),
        ("Answer - 9", "two readings"),
        ("9!", "not a number"),
        ("9 kg", "not a number"),
        ("9 or 11", "more than one"),
        ("9, 11", "more than one"),
        ("±9", "more than one"),
        ("9 11", "space among its digits"),
        ("70%", "percentage"),
        ("0.7e", "stops short"),
        ("w =", "no number"),
        ("1e999999999", "too large"),
    ],
)
def test_an_unreadable_number_is_invalid_with_its_cause(text, cause):
    result = check_number(text, "9")
    assert result.status == "invalid"
    assert cause in result.message
    assert number_reading(text).problem == result.message


@pytest.mark.parametrize("text", ["", "  ", "\u00a0\u200b\n", " \ufeff"])
def test_a_field_with_nothing_to_see_is_blank(text):
    assert check_number(text, "0").status == "blank"
    assert number_reading(text).blank


@pytest.mark.parametrize(
    ("reference", "tolerance", "passing", "failing"),
    [
        ("8.315", {}, "8.31 8.32 8.315 8.3125", "8.3 8 8.3099999 8.3200001"),
        ("8.315000000000001", {"decimals": 2}, "8.31 8.32", "8.30"),
        (0.1 + 0.2, {"absolute": 0}, "0.3", "0.30000000000000004"),
        ("1.27", {"decimals": 1}, "1.3 1.27", "1.2"),
        ("2.5", {"decimals": 0}, "2 3", "3.01"),
        ("0", {"decimals": 2}, "0 -0 0.00 0.005", "0.01"),
        ("0.7", {"absolute": 0.01}, "0.69 0.71", "0.711"),
        ("2/15", {"absolute": "0"}, "2/15 4/30", "0.1333333333333333333"),
        ("-31.5", {"relative": "0.01"}, "-31.4 -31.815", "31.5 -31.82"),
        ("1e-9", {"figures": 3}, "1e-9 1.005e-9", "0 1e-10 1.01e-9"),
        ("999.6", {"figures": 3}, "1000 999.6", "999 1001"),
        ("0", {"figures": 3}, "0", "1e-30"),
        ("10^1000", {"absolute": 0}, "1e1000", "1e999"),
        (None, {"range": ["8.90", 9.1]}, "8.9 9.10", "8.899 9.101"),
    ],
)
def test_a_tolerance_is_exact_and_includes_its_ends(reference, tolerance, passing, failing):
    verdicts = {
        text: check_number(text, reference, **tolerance).status for text in f"{passing} {failing}".split()
    }
    assert verdicts == dict.fromkeys(passing.split(), "correct") | dict.fromkeys(failing.split(), "incorrect")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"reference": "w"},
        {"reference": "1", "decimals": 2, "figures": 3},
        {"reference": "1", "absolute": -1},
        {"range": [2, 1]},
    ],
)
def test_a_faulty_key_is_the_authors_error_and_not_the_students(settings):
    with pytest.raises(QuestionError):
        check_number("1", **settings)


@pytest.mark.parametrize(
    ("tolerance", "instruction", "shown"),
    [
        (Tolerance(decimals=2), "to 2 decimal places", "8.30"),
        (Tolerance(decimals=1), "to 1 decimal place", "8.3"),
        (Tolerance(decimals=0), "to the nearest whole number", "8"),
        (Tolerance(figures=3), "to 3 significant figures", "8.30"),
        (Tolerance(absolute=Fraction(0)), "exactly", "8.2996"),
        (Tolerance(absolute=Fraction("0.01")), "to within 0.01", "8.3"),
        (Tolerance(relative=Fraction("0.005")), "to within 0.5%", "8.3"),
        (Tolerance(range=(Fraction("8.2"), Fraction("8.4"))), "to within 0.1", "8.3"),
    ],
)
def test_following_the_instruction_earns_the_marks(tolerance, instruction, shown):
    exact = Fraction("8.2996")
    assert (tolerance.instruction, tolerance.show(exact)) == (instruction, shown)
    assert tolerance.accepts(read_number(shown), exact)


def test_rounding_agrees_with_the_decimal_module_and_always_passes():
    draw = random.Random(6)
    for _ in range(500):
        value, places = Decimal(draw.randint(-99999, 99999)).scaleb(-draw.randint(0, 8)), draw.randint(1, 4)
        for tolerance, last in (
            (Tolerance(decimals=places), -places),
            (Tolerance(figures=places), value.adjusted() - places + 1),
        ):
            assert tolerance.round(Fraction(value)) == value.quantize(Decimal(1).scaleb(last), ROUND_HALF_UP)
            for ties in (ROUND_HALF_UP, ROUND_HALF_DOWN):
                assert tolerance.accepts(
                    Fraction(value.quantize(Decimal(1).scaleb(last), ties)), Fraction(value)
                )


def test_a_key_is_written_exactly_or_to_twenty_figures():
    values = (Fraction("-0.007"), Fraction(2, 15), Fraction(10**20), Fraction(10**30 + 1, 3 * 10**30))
    assert list(map(number_text, values)) == ["-0.007", "2/15", "1" + "0" * 20, "0." + "3" * 20]


@pytest.mark.slow
def test_a_jumble_of_number_pieces_is_read_or_refused():
    draw, read = random.Random(7), 0
    pieces = [*"0019.,-+/^e()½²x= ", "10", "234", r"\frac", "{", "}", "..."]
    for _ in range(5000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 6)))
        try:
            read += isinstance(read_number(text), Fraction)
        except InputError:
            assert not number_reading(text).latex
    assert read > 300


def test_a_raised_dot_between_digits_has_two_readings():
    assert "two readings" in check_number("2·3", "2.3").message


PASTED = {
    "0.7": ["np.float64(0.7)", "**0.7**", "`0.7`", "0.70 (2 d.p.)", "0.7 to 2 decimal places", "0·7",
        "0.5 + 0.2 = 0.7", "w = 0.5 - 0.05*(-4) = 0.7", "0,5 + 0,2 = 0,7", r"\boxed{w_1 = 0.7}", "tensor(0.7000)",
        "tensor([0.7000], grad_fn=<SubBackward0>)", "array([0.7])", "[0.7]", "ans =\n\n    0.7000", "Out[3]= 0.7`",
        "7.*^-1", "Fraction(7, 10)", "Decimal('0.7')", "[1] 0.7", "The new weight is 0.7.", "about 0.7", "~0.7",
        "<tf.Tensor: shape=(), dtype=float32, numpy=0.7>", "**Answer:** 0.7", "w1 = np.float32(0.7)",
        "Answer: w = 0.7", "0.7 ✓", "w*=0.7"],
    "2/3": [r"0.\overline{6}", "0.667 ≈ 2/3"],
    "31": ["31 updates", "after 31 steps"],
    "-3": ["minus 3", "the gradient is -3", "- 3;"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "value"), [(text, value) for value, texts in PASTED.items() for text in texts]
)
def test_a_pasted_number_is_read_and_previewed_as_its_last_value(text, value):
    assert read_number(text) == read_number(number_reading(text).latex) == Fraction(value)


@pytest.mark.parametrize(
    "text", ["0 < η < 2/3", "eta < 2/3", r"\alpha \le \frac{2}{3}", "η ∈ (0, 2/3)", "η < 2/h = 2/3"]
)
def test_a_range_of_rates_is_read_only_where_a_bound_is_wanted(text):
    assert read_number(text, bound=True) == Fraction(2, 3)
    assert number_reading(text).problem


@pytest.mark.parametrize("text", ["w -= 0.7", "w+=0.7", "w *= 0.7", "w /= 0.7"])
def test_a_change_in_place_is_not_read_as_the_new_value(text):
    assert check_number(text, "0.7").status == "invalid"
