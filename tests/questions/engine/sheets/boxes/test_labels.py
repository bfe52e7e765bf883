"""An author's label for a box."""

import pytest

from questions.engine import QuestionError, load_question, load_stored
from tests.questions.engine.building import part, question

LABEL = r"$\alpha({{ a }})$"


@pytest.mark.parametrize(
    "asked",
    [part("number", answer="2*a"), part("formula", answer="a*w"), part("number", answer="[a, 2*a]")],
    ids=["number", "formula", "vector"],
)
def test_each_variant_has_its_own_numbers_in_the_label(asked):
    loaded = question({"parameters": {"a": [2, 3]}, "weights": ["w"]}, asked | {"label": LABEL})
    variants = loaded.variants(2)
    assert sorted(each.parameters["a"] for each in variants) == ["2", "3"]
    for each in variants:
        field, a = each.sheet.parts[0].fields[0], each.parameters["a"]
        assert (field.array or field).label == rf"$\alpha({a})$"
        assert (field.array or field).spoken_label == f"α({a})"
        solution = " ".join(each.solution()[0].steps)
        assert rf"\alpha({a})" in solution
        assert "{{ a }}" not in solution
    assert loaded.shown == {"a"}


def test_a_label_that_cannot_be_filled_is_refused_but_a_stored_one_shows_as_written():
    text = "{slug: s, title: T, prompt: Go., parts: [{name: p, ask: number, answer: 1, label: '$x^{{n}}$'}]}"
    with pytest.raises(QuestionError, match=r"parts\.0\.label: This question has no `n`"):
        load_question(text)
    assert load_stored(text).variant({}).sheet.parts[0].fields[0].label == "$x^{{n}}$"
