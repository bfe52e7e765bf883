"""Parts are values, and an ask needs nothing but a function that returns one."""

import re
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

import questions
from questions.engine import ASKS, QuestionError, Status
from questions.engine.asks import Ask
from questions.engine.asks.runs import limit, updates
from questions.engine.parts.precision import ToleranceSpec
from tests.questions.engine.building import BOWL, ONE_SAMPLE, part, question, result, statuses, variant

MANUAL = Path(questions.__file__).parents[1] / "docs" / "engine.md"


def test_a_part_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        question(BOWL, part("update")).parts[0].derives = False


def test_what_a_part_shows_and_uses_is_its_own():
    parameters = ONE_SAMPLE["parameters"] | {"k": [1, 2], "unseen": [3, 4]}
    later = part("number", "later", answer="next.w + unseen")
    read = question(ONE_SAMPLE, part("update", "next", steps="k"), later, parameters=parameters)
    assert [(each.shown, each.uses) for each in read.parts] == [({"k", "eta"}, set()), (set(), {"next.w"})]
    assert read.shown == {"w0", "x", "y", "eta", "k"}


def test_only_the_first_part_to_use_the_gradient_derives_it():
    read = question(BOWL, part("loss", "a"), part("slope", "b"), part("update", "c"))
    assert [each.derives for each in read.parts] == [False, True, False]


@pytest.mark.parametrize("text", [{"prompt": "{{ nope }}"}, {"why": "{{ nope }}"}, {"hints": ["{{ nope }}"]}])
def test_every_text_of_a_part_is_checked_on_loading(text):
    with pytest.raises(QuestionError, match=r"parts\.0\."):
        question(BOWL, part("update", **text))


def test_the_ask_in_the_manual_gets_marking_diagnosis_and_follow_through(monkeypatch):
    code = re.search(r"```python\n(def read.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    names = vars(limit) | vars(updates)
    exec(code, names)
    ask = Ask("length", "", ToleranceSpec, ("gradient", "numbers", "start"), names["read"])
    monkeypatch.setitem(ASKS, "length", ask)
    plane = {"loss": "a^2 + b^2", "weights": {"a": 3, "b": 4}}
    found = variant(plane, part("gradient", "g"), part("length"))

    assert result(found, "10").status is Status.CORRECT
    assert result(found, "5").mistakes == ("half_gradient",)
    assert statuses(found, {"g.a": "a", "g.b": "b", "p": "5"})[-1] is Status.FOLLOW_THROUGH
