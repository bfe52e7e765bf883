import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.engine import QuestionError, dump_spec, load_question, read_spec

FILE = """\
slug: saved
title: Déjà vu
prompt: |
  Two
  lines
parts:
  - name: p
    ask: choice
    options: [{id: yes, text: yes, correct: no}, {id: no, text: no, correct: yes}]
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{f'*a{level}, ' * 9}]\n" for level in range(9)
)

texts = st.text(
    st.characters(exclude_categories=["Cs"], min_codepoint=32) | st.sampled_from("\n :#-e1.'"), max_size=8
)
texts |= st.sampled_from(["1e-3", "no", "007", "null", "True", "1.", "<<", "2024-01-01", "", "+1"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize(
    "saved",
    [
        FILE,
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        "---\n" + FILE,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    found = load_question(saved).variant({})
    assert (found.sheet.title, found.sheet.prompt, found.key) == ("Déjà vu", "Two\nlines", {"p": "no"})


def test_plain_words_mean_what_they_look_like():
    spec = read_spec("a: [1e-3, no, 010, 1:30, 2024-01-01, true, '1', 0.12345678901234567891, .inf, ~]")
    assert spec["a"] == [
        0.001,
        "no",
        10,
        "1:30",
        "2024-01-01",
        True,
        "1",
        "0.12345678901234567891",
        ".inf",
        None,
    ]


def test_a_question_mark_needs_no_quotes():
    assert read_spec("a: {prompt: Why? Say., b: 1}") == {"a": {"prompt": "Why? Say.", "b": 1}}


def test_aliases_and_merges_work():
    assert read_spec("a: &x {k: 1, j: 2}\nb: {<<: *x, j: 3}")["b"] == {"k": 1, "j": 3}


@pytest.mark.slow
@settings(max_examples=80, deadline=None)
@given(st.dictionaries(texts, values, max_size=4))
def test_dumping_loses_nothing(spec):
    assert json.dumps(read_spec(dump_spec(spec))) == json.dumps(spec)


@pytest.mark.parametrize(
    ("text", "key", "cause"),
    [
        ("", "", "key: value"),
        ("- a", "", "key: value"),
        ("a: 1\n  b: 2", "", "line 2"),
        ("a:\n\tb: 1", "", "tabs"),
        ("a: 1\n---\nb: 2", "", "one question"),
        ("a: {b: 1, b: 2}", "a.b", "twice"),
        ("prompt: {{ x }}", "prompt", "quotes"),
        ('prompt: "$\\frac12$"', "prompt", "single quotes"),
        ('prompt: "$\\sigma$"', "", "single quotes"),
        ('a: "\\ud800"', "", "character itself"),
        ("a: !!python/object/apply:os.getcwd []", "a", "tags"),
        ("a: " + "[" * 100_000, "", "nest"),
        ("a: &a [*a]", "a" + ".0" * 12, "nested"),
        ("a: " + "x" * 300_000, "", "longer"),
        ("a: é".encode("cp1252"), "", "UTF-8"),
        ("a: \x00", "", "UTF-8"),
    ],
    ids=range(16),
)
def test_bad_yaml_is_refused_with_advice(text, key, cause):
    with pytest.raises(QuestionError, match=cause) as refusal:
        read_spec(text)
    assert refusal.value.key == key


@pytest.mark.slow
def test_aliases_cannot_blow_a_file_up():
    with pytest.raises(QuestionError, match="too large"):
        read_spec(BOMB)
