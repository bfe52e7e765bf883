"""Every shipped question, as a student meets it."""

from pathlib import Path

import pytest

import questions
from questions.engine import load_question
from questions.versions.variants.pools import shared_fields
from tests.questions.engine.building import untidy

FILES = sorted((Path(questions.__file__).parent / "bank").glob("*/*.yaml"))


def test_the_bank_is_large():
    assert len(FILES) >= 50


@pytest.mark.sampled(12)
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_has_enough_variants_with_differing_keys_that_pass_and_tidy_pages(path):
    question = load_question(path.read_bytes())
    variants = question.variants(200)
    assert len(variants) == 200 or set(question.kinds.values()) <= {"choice", "choices", "text"}
    shared = shared_fields([found.key for found in variants])
    assert shared != question.kinds.keys()
    # A formula in letters and a rubric are the same for all by their nature, so they stand beside a part that varies.
    assert {question.kinds[name] for name in shared}.isdisjoint({"choice", "choices"})
    for found in variants[:2]:
        results = found.mark(found.key).fields
        assert all(
            results[name].status == "correct" for name, kind in question.kinds.items() if kind != "text"
        )
        assert untidy(found) == []
