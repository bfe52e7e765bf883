"""No key or verdict of the shipped bank moves by accident. `bank_pin.py` says how to move one on purpose."""

import pytest

from questions.engine import load_question
from tests.questions.engine.bank_pin import FILES, pinned, today

CASES = pinned()


@pytest.mark.sampled(30)
@pytest.mark.parametrize("slug", FILES)
def test_its_keys_and_verdicts_are_the_pinned_ones(slug):
    question = load_question(FILES[slug].read_bytes())
    assert CASES[slug], f"Pin it: python -m tests.questions.engine.bank_pin {slug}"
    for found, case in zip(today(question, CASES[slug]), CASES[slug], strict=True):
        assert found == case, f"If this is meant: python -m tests.questions.engine.bank_pin {slug}"
