"""A `range` says exactly what is close enough, so rounding along the way doesn't widen it."""

import pytest

from tests.questions.engine.building import BOWL, part, statuses, variant


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1.4", "14", ["correct", "incorrect"]),
        ("1.4", "10.5", ["correct", "correct"]),
        ("3", "30", ["incorrect", "follow_through"]),
    ],
)
def test_only_a_wrong_earlier_answer_moves_a_range(first, second, expected):
    found = variant(
        BOWL,
        part("number", "a", answer="1", absolute=0.5),
        part("number", answer="10*a", range=[9.5, 10.5]),
    )
    assert statuses(found, {"a": first, "p": second}) == expected
