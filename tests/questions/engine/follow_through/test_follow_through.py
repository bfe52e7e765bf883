from fractions import Fraction

import pytest

from tests.questions.engine.building import (
    BOWL,
    LINE_FIT,
    ONE_SAMPLE,
    WITH_INTERCEPT,
    part,
    statuses,
    variant,
)

pytestmark = pytest.mark.sampled(3)

RIGHT, FOLLOWS, WRONG, BLANK = "correct", "follow_through", "incorrect", "blank"
TRACE = variant(LINE_FIT, part("trace", steps=3, columns=["weights", "gradient"]))


def table(found, *cells):
    return statuses(found, dict(zip(found.key, cells, strict=False)))


def test_six_cells_of_six_make_exactly_full_marks():
    assert TRACE.mark(TRACE.key).score == 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-31.5", "8.32", "-26.7", "8.59", "-22.65", "8.82"], [RIGHT] * 6),
        (["-31.5", "8.31", "-26.85", "8.58", "-22.8", "8.81"], [RIGHT] * 6),
        (["-31.5", "8.5", "-24", "8.74", "-20.4", "8.94"], [RIGHT, WRONG, *[FOLLOWS] * 4]),
        (["-30", "8.3", "-27", "8.57", "-22.95", "8.80"], [WRONG, *[FOLLOWS] * 5]),
        # 8.4 leads to 8.655, which is written rounded but kept in the calculator.
        (["-31.5", "8.4", "-25.5", "8.66", "-21.68", "8.87"], [RIGHT, WRONG, *[FOLLOWS] * 4]),
        (["-31.5", "8.5", "-24", "9", "-16.5", "9.17"], [RIGHT, WRONG, FOLLOWS, WRONG, FOLLOWS, FOLLOWS]),
        (["-31.5", "8.5", "-26.78", "8.77"], [RIGHT, WRONG, RIGHT, FOLLOWS]),
        (["-31.5", "", "-30", "8.62"], [RIGHT, BLANK, WRONG, FOLLOWS]),
        (["-31.5", "8.5", "", "8.74"], [RIGHT, WRONG, BLANK, FOLLOWS]),
        (["-31.5", "8.5", "", "8.77"], [RIGHT, WRONG, BLANK, FOLLOWS]),
        (["0", "8", "-31.5", "8.32"], [WRONG] * 4),
        (["-31.5", "10.1", "0", "10.1", "0", "10.1"], [RIGHT, *[WRONG] * 5]),
        (["-31.5", "10^1000", "1", "1"], [RIGHT, WRONG, WRONG, WRONG]),
    ],
)
def test_one_slip_costs_one_cell_unless_it_makes_the_rest_trivial(cells, expected):
    assert table(TRACE, *cells) == expected


def test_a_loss_follows_from_its_own_rows_weights():
    found = variant(BOWL, part("trace", steps=2, columns=["weights", "loss"]))
    assert table(found, "14", "6", "5", "5.4") == [RIGHT, WRONG, FOLLOWS, FOLLOWS]


def test_a_slip_in_the_velocity_is_carried_into_the_weights():
    found = variant(
        LINE_FIT, part("trace", steps=2, columns=["weights", "state"], optimizer={"name": "momentum"})
    )
    answers = {"p.1.v_w": "0.4", "p.1.w": "8.4", "p.2.v_w": "0.615", "p.2.w": "9.02"}
    assert statuses(found, answers) == [WRONG, FOLLOWS, FOLLOWS, FOLLOWS]


def test_a_slip_in_one_weight_is_carried_into_the_other():
    found = variant(WITH_INTERCEPT, part("trace", steps=2, columns=["weights"], decimals=3))
    answers = {"p.1.w": "9", "p.1.b": "0.11", "p.2.w": "9.160", "p.2.b": "0.168"}
    assert statuses(found, answers) == [WRONG, RIGHT, FOLLOWS, FOLLOWS]


def test_a_table_that_rounding_has_stalled_earns_nothing_more():
    model = {"gradient": {"w": 0.4}, "weights": {"w": 1}, "optimizer": {"lr": 0.01}}
    assert table(variant(model, part("trace", steps=3, columns=["weights"])), "1.00", "1.00", "1.00") == [
        RIGHT,
        WRONG,
        WRONG,
    ]


@pytest.mark.parametrize(
    ("weight", "prediction", "expected"),
    [
        ("0.3", "1.2", FOLLOWS),
        ("0.3", "2.8", RIGHT),
        ("0.3", "1.3", WRONG),
        ("", "1.2", WRONG),
        ("what?", "2.8", RIGHT),
        ("0", "0", WRONG),
        ("0.5", "2", WRONG),
        ("0.75", "3", WRONG),
    ],
)
def test_a_part_follows_from_the_earlier_field_that_it_uses(weight, prediction, expected):
    found = variant(ONE_SAMPLE, part("update", "next"), part("number", answer="next.w*x"))
    assert statuses(found, {"next.w": weight, "p": prediction})[1] == expected


def test_follow_through_earns_its_marks():
    found = variant(ONE_SAMPLE, part("update", "next"), part("number", answer="next.w*x", points=3))
    assert found.mark({"next.w": "0.3", "p": "1.2"}).score == Fraction(3, 4)


@pytest.mark.parametrize(("formula", "value", "expected"), [("3(w-5)", "6", FOLLOWS), ("6", "6", WRONG)])
def test_a_number_follows_from_an_earlier_formula(formula, value, expected):
    found = variant(BOWL, part("gradient", "g"), part("number", answer="g.w"))
    assert statuses(found, {"g.w": formula, "p": value}) == [WRONG, expected]


def test_a_formula_follows_from_an_earlier_number():
    found = variant(BOWL, part("slope", "g"), part("formula", answer="14 + g.w*(w - 7)"))
    assert statuses(found, {"g.w": "6", "p": "6w - 28"}) == [WRONG, FOLLOWS]
    assert statuses(found, {"p": "12w - 70"}) == [RIGHT]


def test_a_choice_follows_from_an_earlier_sign():
    options = [
        {"id": "down", "text": "Down", "correct": "g.w > 0"},
        {"id": "up", "text": "Up", "correct": "g.w < 0"},
    ]
    found = variant(BOWL, part("slope", "g"), part("choice", options=options))
    assert statuses(found, {"g.w": "-12", "p": "up"}) == [WRONG, FOLLOWS]
    assert statuses(found, {"g.w": "6", "p": "up"}) == [WRONG, WRONG]


def test_an_update_may_use_the_rate_that_was_asked_for_and_the_sheet_keeps_it_secret():
    found = variant(BOWL, part("best_rate", "best"), part("update", optimizer={"lr": "best"}))
    assert statuses(found, {"best": "0.25", "p.w": "4"}) == [WRONG, FOLLOWS]
    assert "6" not in found.sheet.parts[1].givens[0].text


LOGISTIC = {
    "define": {"q": "sigmoid(w*(-2))"},
    "loss": "-ln(q)",
    "weights": {"w": 0.2},
    "optimizer": {"lr": 0.2},
}
CHANCE_SLOPE_UPDATE = [
    part(ask, name, decimals=3, **more)
    for ask, name, more in [("number", "a", {"answer": "q"}), ("slope", "b", {}), ("update", "c", {})]
]
SLOPE_UPDATE = [part("slope", "a"), part("update", "b")]
FORMULA_SLOPE = [part("gradient", "a"), part("slope", "b")]
SQUARE_MINIMUM = [part("formula", "a", answer="L", form="completed_square"), part("minimum", "b")]


@pytest.mark.parametrize(
    ("model", "parts", "typed", "expected"),
    [
        (LOGISTIC, CHANCE_SLOPE_UPDATE, ["0.401", "1.198", "-0.040"], [RIGHT] * 3),
        (LOGISTIC, CHANCE_SLOPE_UPDATE, ["0.599", "0.802", "0.040"], [WRONG, FOLLOWS, FOLLOWS]),
        (LOGISTIC, CHANCE_SLOPE_UPDATE, ["0.599", "", "0.040"], [WRONG, BLANK, FOLLOWS]),
        (BOWL, SLOPE_UPDATE, ["10", "6"], [WRONG, FOLLOWS]),
        (BOWL, SLOPE_UPDATE, ["10", "6.1"], [WRONG, WRONG]),
        (BOWL, SLOPE_UPDATE, ["70", "0"], [WRONG, FOLLOWS]),
        (BOWL, [part("slope", "a"), part("update", "b", steps=2)], ["10", "5.4"], [WRONG, FOLLOWS]),
        (BOWL, [part("update", "a"), part("loss", "b", steps=1)], ["6", "5"], [WRONG, FOLLOWS]),
        (BOWL, [part("update", "a"), part("slope", "b", steps=1)], ["6", "6"], [WRONG, FOLLOWS]),
        (BOWL, [part("update", "a"), part("update", "b", steps=2)], ["6", "5.4"], [WRONG, FOLLOWS]),
        (BOWL, [part("loss", "a"), part("number", "b", answer="sqrt(L)")], ["16", "4"], [WRONG, FOLLOWS]),
        (
            BOWL,
            [part("slope", "a"), part("number", "b", answer="diff(L, w)^2")],
            ["3", "9"],
            [WRONG, FOLLOWS],
        ),
        (BOWL, FORMULA_SLOPE, ["6w - 5", "37"], [WRONG, FOLLOWS]),
        (BOWL, [part("derivation", "a"), part("update", "b")], ["6w - 5", "3.3"], [WRONG, FOLLOWS]),
        (
            BOWL,
            [part("gradient", "a"), part("formula", "b", answer="w - 0.1*diff(L, w)")],
            ["3(w-5)", "w - 0.3(w-5)"],
            [WRONG, FOLLOWS],
        ),
        (BOWL, SQUARE_MINIMUM, ["3(w+5)^2 + 4", "-5", "4"], [WRONG, FOLLOWS, FOLLOWS]),
        (BOWL, [part("max_rate", "a"), part("best_rate", "b")], ["0.5", "0.25"], [WRONG, FOLLOWS]),
        (BOWL, [part("ratio", "a"), part("update", "b", steps=3)], ["0.5", "5.25"], [WRONG, FOLLOWS]),
        (BOWL, [part("ratio", "a"), part("steps_needed", "b", within=0.01)], ["0.5", "8"], [WRONG, FOLLOWS]),
        (BOWL, [part("ratio", "a"), part("behaviour", "b")], ["-1.4", "diverges"], [WRONG, FOLLOWS]),
    ],
)
def test_a_quantity_feeds_later_parts_without_being_named(model, parts, typed, expected):
    assert table(variant(model, *parts), *typed) == expected


@pytest.mark.parametrize(
    ("model", "parts", "typed"),
    [
        (BOWL, SLOPE_UPDATE, ["0", "7"]),
        (BOWL, SLOPE_UPDATE, ["0.001", "7"]),
        (LOGISTIC, CHANCE_SLOPE_UPDATE, ["1", "0", "0.2"]),
        (BOWL, FORMULA_SLOPE, ["4", "4"]),
        (BOWL, FORMULA_SLOPE, ["w", "7"]),
        (BOWL, FORMULA_SLOPE, ["2w + 1", "15"]),
        (BOWL, FORMULA_SLOPE, ["6(w - 7)", "0"]),
        (BOWL | {"symbols": ["h"]}, FORMULA_SLOPE, ["6w - h", "42"]),
        (BOWL, SQUARE_MINIMUM, ["(w-1)^2 + 1", "1", "1"]),
        (BOWL, [part("update", "a"), part("loss", "b", steps=1)], ["7", "14"]),
        (BOWL, [part("update", "a"), part("loss", "b", steps=1)], ["5", "2"]),
        # The same quantity, copied.
        (BOWL, [part("update", "a"), part("update", "b")], ["6", "6"]),
        (BOWL, [part("slope", "a"), part("number", "b", answer="diff(L, w)")], ["3", "3"]),
        (BOWL, [part("gradient", "a"), part("derivation", "b")], ["6w - 5", "6w - 5"]),
        (BOWL, [part("max_rate", "a"), part("max_rate", "b")], ["0.5", "0.5"]),
        # Another run's weight.
        (BOWL, [part("update", "a", optimizer={"lr": 0.2}), part("loss", "b", steps=1)], ["6", "5"]),
    ],
)
def test_a_trivial_guessed_or_copied_answer_earns_nothing_later(model, parts, typed):
    assert table(variant(model, *parts), *typed) == [WRONG] * len(typed)
