"""The reference for question files says what the engine does."""

import doctest
import re
from pathlib import Path

import pytest

from questions.engine import ASKS, MISTAKES, OPTIMIZERS, SETTINGS, load_question
from questions.engine.spec.schema import PartSpec, QuestionSpec

PAGE = (Path(__file__).parents[3] / "docs" / "questions.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("text", EXAMPLES, ids=lambda text: text.split()[1])
def test_each_example_has_fair_variants_whose_keys_earn_full_marks(text):
    variants = load_question(text).variants(200)
    assert len(variants) == 200
    assert {found.mark(found.key).score for found in variants[:10]} == {1}


def test_the_python_session_runs_as_shown():
    session = doctest.DocTestParser().get_doctest(PAGE, {"text": EXAMPLES[0]}, "questions.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted
    assert not failed


def test_every_key_ask_optimizer_and_mistake_is_named():
    own_keys = [key for ask in ASKS.values() for key in ask.settings()]
    words = [
        *QuestionSpec.model_fields,
        *PartSpec.model_fields,
        *own_keys,
        *ASKS,
        *OPTIMIZERS,
        *SETTINGS,
        *MISTAKES,
    ]
    assert [word for word in words if not re.search(f"`{word}[`:]", PAGE)] == []
