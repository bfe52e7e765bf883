"""Tolerances, float noise, and rounding carried between updates."""

import pytest

from tests.questions.engine.building import (
    BOWL,
    LINE_FIT,
    ONE_SAMPLE,
    part,
    question,
    result,
    status,
    variant,
)


def sorted_by_verdict(found, field, *answers):
    return [answer for answer in answers if status(found, answer, field) == "correct"]


@pytest.mark.parametrize(
    ("model", "asked", "field", "passing", "failing"),
    [
        (ONE_SAMPLE, part("update", absolute=0.01), "p.w", ["0.69", "0.71"], ["0.711"]),
        (LINE_FIT, part("slope", relative=0.01), "p.w", ["−31.4"], ["-31.1", "31.5"]),
        ({}, part("number", answer=1.27, decimals=1), "p", ["1.3", "1.27"], ["1.2"]),
        ({}, part("number", answer=1e-9, figures=3), "p", ["1e-9"], ["0", "1e-10"]),
        (LINE_FIT | {"weights": {"w": 10.1}}, part("slope"), "p.w", ["0", "-0", "0.00"], ["0.01"]),
        (LINE_FIT | {"weights": {"w": 10.1}}, part("slope", figures=3), "p.w", ["0"], ["1e-15"]),
        (LINE_FIT, part("update"), "p.w", ["8.31", "8.32", "8.315", "w = 8,32"], ["8", "8.3", "8.321"]),
        (LINE_FIT, part("update", range=[8.3, 8.4]), "p.w", ["8.3", "8.4"], ["8.29", "8.41"]),
        (LINE_FIT, part("max_rate", absolute=0), "p", ["2/15"], ["0.1333333333333333"]),
        (LINE_FIT, part("steps_needed", within=0.01), "p", ["33", "33.0"], ["32.9", "34"]),
        ({}, part("number", answer="7^100"), "p", ["7^100", str(7**100)], [str(7**100 + 1)]),
        ({}, part("number", answer="10^1000"), "p", ["10^1000", "1e1000"], ["10^999", "0"]),
        (
            {"loss": "w^2", "weights": {"w": 3}},
            part("update", steps=60, figures=3, optimizer={"lr": 0.45}),
            "p.w",
            ["3e-60"],
            ["0"],
        ),
    ],
)
def test_tolerance(model, asked, field, passing, failing):
    assert sorted_by_verdict(variant(model, asked), field, *passing, *failing) == passing


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("0.1 + 0.2", "0.3"),
        ("0.1 + 0.2 - 0.3", "0"),
        ("1/3*3 - 1", "0"),
        ("sin(pi)", "0"),
        ("sqrt(2)^2", "2"),
        ("ceil(ln(8)/ln(2))", "3"),
        ("sigmoid(0.7) + sigmoid(-0.7) - 1", "0"),
        ("1000.1 - 1000.095", "0.005"),
        ("8^(1/3)", "2"),
        ("max(floor(0.3/0.1), min(1, 2))", "3"),
    ],
)
def test_rounding_error_never_shows_in_a_key(answer, key):
    assert variant({}, part("number", answer=answer)).key == {"p": key}


def test_weights_rounded_between_updates_pass_with_ties_either_way():
    # At a ratio of −2, 8.315 rounded to 8.31 or 8.32 goes on to 13.68 or 13.66, and not to 13.67.
    found = variant(LINE_FIT, part("update", steps=2), optimizer={"lr": "0.01 + 0.19*t"})
    assert found.key == {"p.w": "13.67"}
    assert sorted_by_verdict(found, "p.w", "13.65", "13.66", "13.67", "13.68", "13.69") == [
        "13.66",
        "13.67",
        "13.68",
    ]


def test_gradients_may_be_rounded_too():
    found = variant({"gradient": {"w": 0.124}, "weights": {"w": 1}}, part("update"), optimizer={"lr": 5})
    assert sorted_by_verdict(found, "p.w", "0.38", "0.39", "0.40") == ["0.38", "0.40"]


@pytest.mark.parametrize(("gradient", "rate", "steps"), [(0.4, 0.01, 10), (0.004, 10, 1)])
def test_rounding_that_stalls_the_run_does_not_pass(gradient, rate, steps):
    found = variant(
        {"gradient": {"w": gradient}, "weights": {"w": 1}},
        part("update", steps=steps),
        optimizer={"lr": rate},
    )
    assert sorted_by_verdict(found, "p.w", "0.96", "1.00") == ["0.96"]


def test_the_number_of_updates_may_differ_between_variants():
    asked = question(BOWL, part("update", steps="k"), parameters={"k": [1, 2, 3]})
    assert [found.key["p.w"] for found in asked.solve([{"k": 3}, {"k": 1}])] == ["5.128", "5.8"]


def test_a_range_may_follow_the_parameters():
    found = variant(
        ONE_SAMPLE, part("update", range=["w0 - eta*diff(L, w) - 0.1", "w0 - eta*diff(L, w) + 0.1"])
    )
    assert sorted_by_verdict(found, "p.w", "0.59", "0.6", "0.8", "0.81") == ["0.6", "0.8"]
    assert "0.6" not in found.sheet.parts[0].fields[0].instruction


def test_the_key_waits_in_reveal():
    wrong = result(variant(LINE_FIT, part("update", steps=2)), "12", "p.w")
    assert "8.58" in wrong.reveal
    assert "8.5" not in wrong.message


def test_an_answer_to_a_variant_without_a_key_goes_to_staff():
    found = variant({"loss": "ln(w)", "weights": {"w": 0}}, part("slope"))
    assert status(found, "1", "p.w") == "awaiting_staff"


def test_the_key_of_a_run_that_has_blown_up_earns_full_marks():
    found = variant(BOWL, part("update", steps=60, optimizer={"lr": 0.47}))
    assert found.mark(found.key).score == 1


def test_a_near_miss_is_not_blamed_on_a_mistake_that_changes_nothing():
    found = variant(BOWL, part("update", range=[5.79, 5.9]))
    assert found.mark({"p.w": "5.78"}).fields["p.w"].mistakes == ()


def test_a_large_key_keeps_its_last_digits():
    found = variant(
        BOWL, part("update", steps=100, optimizer={"lr": 0.5}), part("number", "q", answer="10^30/3")
    )
    assert found.key["p.w"] == str(5 + 2 * (-2) ** 100)
    assert found.mark(found.key).score == 1
