"""What an author is told of their mistakes, in the form and in the file's box."""

import pytest

from questions import engine
from questions.admin.editor.editors import BLANK_FILE, FileEditor

from .test_form import edited

BOWL = {
    "title": "A bowl",
    "prompt": "Take one step.",
    "parameters": "c = 1 to 5",
    "loss": "3*(w - c)^2",
    "weights": "w = 7",
    "optimizer.lr": "0.1",
}


def told(editor):
    if editor.is_valid():
        with pytest.raises(engine.QuestionError) as raised:
            engine.load_question(editor.file())
        editor.blame(raised.value)
    return editor.errors


@pytest.mark.parametrize(
    ("box", "typed", "message"),
    [
        ("loss", "", "This is missing, and part “a” needs it."),
        ("title", "", "This is missing."),
        ("optimizer.lr", "", "This is missing, and part “a” needs it. For example, write “0.1”."),
        ("weights", "w", "Part “a” needs a start for each weight, as in “w = 2”."),
        ("parameters", "c 5", "This needs a name, “=” and a value on each line, as in “a = 2”."),
        ("parameters", "c = 2 too 6", "“c”: “2 too 6” can't be read. For a range, write “2 to 6”."),
        ("parameters", "c = 2..6", "“c”: “2..6” can't be read. For a range, write “2 to 6”."),
        ("parameters", "c = 6 to 2", "“c”: A range must go upwards, and can't be endless."),
        (
            "weights",
            "w = 2 too 6",
            "“w”: “2 too 6” can't be read. For a range, write “r = 2 to 6” "
            "in “Numbers that differ for each student”, and use “r” here.",
        ),
        (
            "optimizer.lr",
            "0.1 to 0.3",
            "“0.1 to 0.3” can't be read. For a range, write “r = 0.1 to 0.3” "
            "in “Numbers that differ for each student”, and use “r” here.",
        ),
        ("loss", "(w - two)^2", "This question has no “two”; it uses w and c."),
    ],
)
def test_one_mistake_is_told_once_on_its_own_box_in_the_forms_words(box, typed, message):
    assert told(edited(BLANK_FILE, BOWL | {box: typed})) == {box: [message]}


def test_every_faulty_box_is_marked_at_once():
    faults = {"title": "", "loss": "3*(w - k)^2", "optimizer.lr": "0.1 +", "parts.0.points": "-1"}
    assert told(edited(BLANK_FILE, BOWL | faults)).keys() == faults.keys()


def test_a_box_that_cannot_be_read_hides_no_other_boxs_fault():
    faults = {"parameters": "c = 1,5", "optimizer.lr": "0.1 +"}
    assert told(edited(BLANK_FILE, BOWL | faults)).keys() == faults.keys()


def told_of_file(text):
    editor = FileEditor(text, {"source": text})
    return told(editor)["source"], editor.faulty_lines


def test_a_files_faults_are_listed_by_line_without_those_that_follow_from_them():
    messages, lines = told_of_file("""
slug: bowl
titel: A bowl
prompt: Start at {{ c }}.
parameters: {c: 2 too 6}
loss: 3*(w - c)^2
weights: {w: 7}
optimizer: {lr: 0.1}
parts:
  - {name: a, ask: updte}
  - {name: b, ask: loss, decimal: 2}
""")
    assert lines == [3, 5, 10, 11]
    assert [message.split(": ")[:2] for message in messages] == [
        ["Line 3", "titel"],
        ["Line 5", "parameters.c"],
        ["Line 10", "parts.0.ask"],
        ["Line 11", "parts.1.decimal"],
    ]


@pytest.mark.parametrize(
    ("second_line", "advice"),
    [
        ("title: Descent: one step", "put 'quotes' around text that holds a colon"),
        ("title: 'Descent", "Close the quote"),
        ("weights: {w: 2", "Close each {"),
        ("title Descent", "Write “key: value”"),
        ("\ttitle: Descent", "not tabs"),
    ],
)
def test_broken_yaml_is_blamed_on_the_line_to_mend(second_line, advice):
    [message], lines = told_of_file(f"slug: s\n{second_line}\nprompt: Go.\nloss: w^2\n")
    assert lines == [2]
    assert message.startswith("Line 2 is not valid YAML. ")
    assert advice in message
