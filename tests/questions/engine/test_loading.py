import copy
import subprocess
import sys
from fractions import Fraction
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.engine import QuestionError, dump_spec, load_question
from tests.questions.engine.building import BOWL, LINE_FIT, WITH_INTERCEPT, part, question

UPDATE = part("update")
RIGHT = {"text": "Yes", "correct": True}


@pytest.mark.parametrize(
    ("changes", "asked", "key", "cause"),
    [
        ({"paramters": {}}, UPDATE, "paramters", "Did you mean `parameters`"),
        ({"title": None}, UPDATE, "title", "is missing"),
        ({"slug": "a/b"}, UPDATE, "slug", "letters, digits"),
        ({"format": 2}, UPDATE, "format", "must be 1"),
        ({"difficulty": "tough"}, UPDATE, "difficulty", "easy"),
        ({"notation": {"rate": "a"}}, UPDATE, "notation.rate", "Did you mean `lr`"),
        ({"prompt": "{{ q }}"}, UPDATE, "prompt", "`q`"),
        ({"prompt": "{{ w }"}, UPDATE, "prompt", "never closed"),
        ({"parameters": {"a": {"from": 1, "too": 2}}}, UPDATE, "parameters.a.too", "Did you mean `to`"),
        ({"parameters": {"a": {"from": 2, "to": 1}}}, UPDATE, "parameters.a", "must go upwards"),
        ({"parameters": {"a": {"from": 1, "to": 2, "step": 0}}}, UPDATE, "parameters.a.step", "more than 0"),
        ({"parameters": {"a": []}}, UPDATE, "parameters.a", "from 1 to"),
        ({"parameters": {"a": "b", "b": 1}}, UPDATE, "parameters.a", "`b`"),
        ({"parameters": {"w": 1}}, UPDATE, "weights.w", "already stands for"),
        ({"parameters": {"a b": 1}}, UPDATE, "parameters.a b", "can't be a name"),
        ({"require": ["1 + 1"]}, UPDATE, "require.0", "comparison"),
        ({"loss": "3*(w-5"}, UPDATE, "loss", r"\("),
        ({"loss": "3"}, UPDATE, "loss", "doesn't use"),
        ({"loss": "__import__('os')"}, UPDATE, "loss", ".+"),
        ({"weights": None}, UPDATE, "loss", "must be declared"),
        ({"gradient": {"w": 1}}, UPDATE, "gradient", "only one"),
        ({"weights": {"w": 1, "b": None}}, UPDATE, "weights.b", "needs a start"),
        ({"weights": {f"w{index}": 1 for index in range(21)}}, UPDATE, "weights", "limit of 20"),
        ({"data": {"x": [1, 2], "y": [1]}}, UPDATE, "data.y", "has 1 rows"),
        ({"data": {"x": [1] * 201}}, UPDATE, "data.x", "limit of 200"),
        (
            {"define": {"a0": "w"} | {f"a{k + 1}": f"a{k}*sin(a{k})" for k in range(40)}},
            UPDATE,
            "define.a10",
            "too large",
        ),
        ({"optimizer": {"name": "adamm"}}, UPDATE, "optimizer.name", "Did you mean `adam"),
        ({"optimizer": {"learning_rate": 1}}, UPDATE, "optimizer.learning_rate", "Did you mean `lr`"),
        ({"optimizer": {"lr": 1, "beta": 0.9}}, UPDATE, "optimizer.beta", "belongs to momentum"),
        ({"optimizer": {"name": "adam", "lr": 1}}, UPDATE, "optimizer.bias_correction", "must be stated"),
        (
            {"optimizer": {"name": "momentum", "lr": 1, "form": "keras"}},
            UPDATE,
            "optimizer.form",
            "textbook or pytorch",
        ),
        ({"optimizer": {"name": "momentum", "lr": 1, "beta": 9}}, UPDATE, "optimizer.beta", "from 0 to 1"),
        ({"optimizer": {"lr": -1}}, UPDATE, "optimizer.lr", "above 0"),
        ({"optimizer": {"lr": 1, "batches": [[1]]}}, UPDATE, "optimizer.batches", "needs `data`"),
        (LINE_FIT | {"optimizer": {"lr": 1, "batches": [[1], [5]]}}, UPDATE, "optimizer.batches.1", "row 5"),
        ({}, part("updte"), "parts.0.ask", "Did you mean `update`"),
        ({}, part("update", decimal=2), "parts.0.decimal", "Did you mean `decimals`"),
        ({}, part("update", answer=2), "parts.0.answer", "belongs to number, formula"),
        ({}, part("update", decimals=2, figures=3), "parts.0.figures", "one tolerance"),
        ({}, part("update", steps=10**6), "parts.0.steps", "from 1 to 1000"),
        ({}, part("update", points=-1), "parts.0.points", "from 0"),
        ({}, part("update", "a.b"), "parts.0.name", "letters, digits"),
        ({"optimizer": None}, UPDATE, "optimizer.lr", "is missing, and part `p` needs it"),
        ({"weights": ["w"]}, UPDATE, "weights", "needs a start"),
        ({"symbols": ["x"], "loss": "w*x"}, part("trace"), "parts.0.ask", "needs a number for `x`"),
        (LINE_FIT | {"data": ["x", "y"]}, part("trace"), "parts.0.ask", "needs numbers in `data`"),
        ({"loss": None, "gradient": {"w": 1}}, part("loss"), "loss", "is missing, and part `p` needs it"),
        ({"loss": "w^4"}, part("ratio"), "parts.0.ask", "quadratic"),
        ({"loss": "relu(w)^2"}, part("max_rate"), "parts.0.ask", "quadratic"),
        ({"optimizer": {"name": "momentum"}}, part("best_rate"), "parts.0.ask", "plain `gd`"),
        ({}, part("trace", columns=["state"]), "parts.0.columns", "no `state`"),
        ({"parameters": {"k": [1, 2]}}, part("trace", steps="k"), "parts.0.steps", "same in every variant"),
        (WITH_INTERCEPT, part("update", range=[1, 2]), "parts.0.range", "one answer"),
        ({}, part("find_rate"), "parts.0.goal", "either a `goal`"),
        ({}, part("find_rate", goal="fast"), "parts.0.goal", "must be 'converges'"),
        ({}, part("number", answer="later.w"), "parts.0.answer", ".+"),
        ({}, part("choice", options=[{"text": "a"}, {"text": "b"}]), "parts.0.options", "correct: true"),
        ({}, part("choice", options=[RIGHT, RIGHT]), "parts.0.options", "multiple: true"),
        ({}, part("choice", options=[RIGHT, {"txt": "b"}]), "parts.0.options.1.txt", "Did you mean `text`"),
        (
            {},
            part("choice", options=[RIGHT, {"id": "a", "text": "b"}]),
            "parts.0.options.1.id",
            "must differ",
        ),
    ],
)
def test_a_fault_is_refused_with_its_key_and_cause(changes, asked, key, cause):
    with pytest.raises(QuestionError, match=cause) as refusal:
        question(BOWL | changes, asked)
    assert refusal.value.key == key


def test_two_parts_cannot_share_a_name():
    with pytest.raises(QuestionError, match=r"parts\.1\.name"):
        question(BOWL, UPDATE, UPDATE)


def test_points_are_shared_equally_by_a_parts_fields():
    asked = question(WITH_INTERCEPT, part("update", points=2), part("loss", "l"), topics="rates")
    assert asked.shares == dict.fromkeys(["p.w", "p.b", "l"], Fraction(1, 3))
    assert (asked.topics, asked.difficulty) == (("rates",), "medium")


def test_the_engine_imports_without_django_or_sympy():
    check = "import sys, questions.engine; print({'django', 'sympy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


WHOLE = {
    "slug": "s",
    "title": "t",
    "prompt": "{{ a }}",
    "parameters": {"a": {"from": 1, "to": 3, "step": 1}, "c": [2, 5]},
    "require": ["a != c"],
    "data": {"x": [1, "a"]},
    "define": {"r": "w*x - c"},
    "loss": "mean(r^2)",
    "weights": {"w": 0.5},
    "optimizer": {"name": "momentum", "lr": 0.1, "batches": [[1], [2]]},
    "parts": [
        part("trace", "t", steps=2, columns=["weights"], decimals=3, hints=["h"]),
        part("number", answer="t.1.w", range=[0, 9], points=2),
        part("choice", "c", options=[RIGHT, {"id": "n", "text": "No", "correct": "a > 9"}]),
    ],
}
ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    1e300,
    "",
    "w",
    "a",
    "t",
    "1/0",
    "10^99999",
    "{{ a }}",
    [],
    [[]],
    [0],
    ["w"],
    {},
    {"w": None},
    {"a": 1},
]


def places(node, path=()):
    for step, child in (
        node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    ):
        yield (*path, step)
        yield from places(child, (*path, step))


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.sampled_from(list(places(WHOLE))), st.sampled_from(ODD))
def test_any_value_anywhere_gives_a_working_question_or_a_question_error(place, value):
    spec = copy.deepcopy(WHOLE)
    reduce(getitem, place[:-1], spec)[place[-1]] = value
    try:
        outcome = load_question(dump_spec(spec)).variants(1)[0].sheet.parts
    except QuestionError as refusal:
        outcome = refusal.cause
    assert outcome
