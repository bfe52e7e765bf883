"""The question form, without the pages around it."""

import pytest
from django.http import QueryDict

from questions import engine
from questions.admin.editor import layout
from questions.admin.editor.boxes import Equations
from questions.admin.editor.editors import BLANK_FILE, FormEditor
from questions.exchange.files import SHIPPED_FOLDER, question_files
from tests.support import specs


def edited(source, changes=()):
    data = QueryDict(mutable=True)
    for name, value in (FormEditor(source).initial | dict(changes)).items():
        data.setlist(name, value if isinstance(value, list) else [value] if value else [])
    editor = FormEditor(source, data)
    editor.is_valid()
    return editor


def test_every_shipped_question_comes_through_the_form_untouched():
    for file in question_files([SHIPPED_FOLDER]):
        source = file.read_text(encoding="utf-8")
        assert edited(source).file() == source, file.name


def test_every_shipped_question_could_have_been_typed_into_the_form():
    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return plain(value[0]) if len(value) == 1 else [plain(each) for each in value]
        return " ".join(str(value).split())

    for file in question_files([SHIPPED_FOLDER]):
        editor = FormEditor(file.read_text(encoding="utf-8"))
        for path, box in editor.boxes.items():
            if value := editor.edited.get(path):
                assert plain(box.value(editor.initial[path], None)) == plain(value), (file.name, path)


def test_every_key_of_a_file_has_a_box():
    for code, ask in engine.ASKS.items():
        editor = FormEditor(f"parts: [{{ask: {code}}}]")
        reached = {
            path.split(".")[2] for path in {*editor.boxes, *editor.lists} if path.startswith("parts.0")
        }
        assert reached == set(ask.spec.model_fields)
    top = {path.split(".")[0] for path in editor.boxes}
    assert top == set(layout.QuestionSpec.model_fields) - {"format"}


def test_a_question_is_typed_without_any_yaml():
    typed = {
        "title": "Line fit: two steps",
        "prompt": r"Use $\nabla L$.",
        "parameters": "a = 0.5 to 3 step 0.5\r\neta = 0.01, 0.02\r\n\r\nc = max(a, 1)",
        "data": "x = 1\t2\t3\ny = a, 2*a, c",
        "loss": "mean((w*x - y)^2)",
        "weights": "w = 8",
        "optimizer.lr": "eta",
        "hide": ["rule"],
        "parts.0.steps": "2",
    }
    assert engine.read_spec(edited(BLANK_FILE, typed).file()) == {
        "slug": "line-fit-two-steps",
        "title": "Line fit: two steps",
        "parameters": {"a": {"from": 0.5, "to": 3, "step": 0.5}, "eta": [0.01, 0.02], "c": "max(a, 1)"},
        "data": {"x": [1, 2, 3], "y": ["a", "2*a", "c"]},
        "loss": "mean((w*x - y)^2)",
        "weights": {"w": 8},
        "optimizer": {"lr": "eta"},
        "hide": ["rule"],
        "prompt": r"Use $\nabla L$.",
        "parts": [{"name": "a", "ask": "update", "steps": 2}],
    }


def test_letters_alone_are_declared_without_values():
    assert Equations("Weights").value("w, b", None) == ["w", "b"]


def test_a_name_given_twice_is_refused_and_not_dropped():
    typed = FormEditor(specs.UPDATE).initial["parameters"] + "\nx = 2"
    assert edited(specs.UPDATE, {"parameters": typed}).errors == {"parameters": ["“x” is given twice."]}


def test_editing_one_hint_leaves_the_paragraphs_of_another():
    source = 'parts: [{name: a, ask: update, hints: ["One.\\n\\nTwo.", Three.]}]'
    spec = engine.read_spec(edited(source, {"parts.0.hints": "One. Two.\nFour."}).file())
    assert spec["parts"][0]["hints"] == ["One.\n\nTwo.", "Four."]


def test_another_ask_leaves_the_old_settings_out_of_the_file_but_remembers_them():
    switched = edited(specs.CHOICE, {"parts.0.ask": "text"}).after("").source
    assert engine.read_spec(edited(switched).file())["parts"] == [{"name": "way", "ask": "text"}]
    assert engine.read_spec(edited(switched, {"parts.0.ask": "choice"}).file()) == engine.read_spec(
        specs.CHOICE
    )


def test_a_derivation_made_in_the_form_requires_working_and_an_old_one_is_left_as_it_was():
    made = edited(specs.CHOICE, {"parts.0.ask": "derivation"}).file()
    assert engine.read_spec(made)["parts"][0]["working"] == "required"
    old = edited("parts: [{name: a, ask: derivation}]", {"parts.0.points": "2"}).file()
    assert "working" not in engine.read_spec(old)["parts"][0]


def test_another_optimizer_brings_its_own_settings():
    adam = edited(specs.UPDATE, {"optimizer.name": "adam"}).after("").source
    adam = edited(adam, {"optimizer.beta1": "0.8", "optimizer.bias_correction": "false"}).file()
    assert engine.read_spec(adam)["optimizer"] == {
        "name": "adam",
        "lr": "eta",
        "beta1": 0.8,
        "bias_correction": False,
    }
    assert engine.read_spec(edited(adam, {"optimizer.name": "gd"}).file())["optimizer"] == {
        "name": "gd",
        "lr": "eta",
    }


def test_removing_an_option_leaves_the_others_their_ids():
    source = "parts: [{name: p, ask: choice, options: [{text: one}, {text: two}, {text: three}]}]"
    after = engine.read_spec(edited(source).after("remove parts.0.options 0").source)
    assert [(each["id"], each["text"]) for each in after["parts"][0]["options"]] == [
        ("b", "two"),
        ("c", "three"),
    ]


@pytest.mark.parametrize(
    ("button", "names"),
    [
        ("add parts 0", ["grad", "next", "a"]),
        ("raise parts 1", ["next", "grad"]),
        ("remove parts 0", ["next"]),
        ("remove parts 9", ["grad", "next"]),
        ("remove title 0", ["grad", "next"]),
    ],
)
def test_parts_are_added_moved_and_removed(button, names):
    assert [part["name"] for part in edited(specs.UPDATE).after(button).edited.get("parts")] == names


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("title", ""),
        ("loss", "(w*x - z)^2"),
        ("parameters", "w0 = 1 to 2\nx = 2 to +\ny = 1\neta = 0.1"),
        ("require", "x > 100"),
        ("optimizer.lr", "rho"),
        ("parts.1.decimals", "many"),
        ("parts.1.name", "grad"),
        ("parts.0.hints", "{{ nothing }}"),
    ],
)
def test_a_fault_is_put_beside_its_box(name, typed):
    editor = edited(specs.UPDATE, {name: typed})
    with pytest.raises(engine.QuestionError) as fault:
        engine.load_question(editor.file()).variants(1)
    editor.blame(fault.value)
    assert list(editor.errors) == [name]


OWN_RULE = "loss: a^2 + b^2\nweights: {a: 3, b: 4}\noptimizer: {name: own, beta: 0.9}\nparts: [{name: p, ask: trace}]"


def test_a_rule_is_typed_and_its_lines_become_columns():
    typed = {
        "optimizer.rule": "v = v/2 + g\nw = w - lr*v",
        "optimizer.state": "v = 2, 4",
        "optimizer.lr": "0.1",
    }
    source = edited(OWN_RULE, typed | {"title": "Mine", "prompt": "Go."}).file()
    question = engine.load_question(edited(source, {"parts.0.columns": ["v"]}).file())
    assert question.variant({}).key == {"p.1.v_a": "7", "p.1.v_b": "10"}


@pytest.mark.parametrize("text", ["backtrack 2, c 0.3", "{backtrack: 2, c: 0.3}", "Backtrack = 2, c=0.3"])
def test_backtracking_is_typed_into_the_rates_box(text):
    found = engine.read_spec(edited(BLANK_FILE, {"optimizer.lr": text}).file())
    assert found["optimizer"] == {"lr": {"backtrack": 2, "c": 0.3}}


def test_a_rule_goes_when_another_optimizer_is_chosen():
    source = "optimizer: {rule: [w = w - lr*g], lr: 1}\n" + BLANK_FILE
    assert engine.read_spec(edited(source, {"optimizer.name": "gd"}).file())["optimizer"] == {
        "lr": 1,
        "name": "gd",
    }


def test_domains_letters_and_a_parts_own_start_are_typed_as_on_paper():
    typed = {
        "domains": "x > 0, 0 < p < 1\ny in {-1, 1}",
        "notation.loss": "J",
        "parts.0.weights": "w = -1",
        "parts.0.exact": "on",
    }
    spec = engine.read_spec(edited(BLANK_FILE, typed).file())
    assert spec["domains"] == {"x": {"above": 0}, "p": {"above": 0, "below": 1}, "y": [-1, 1]}
    assert spec["notation"] == {"loss": "J"}
    assert spec["parts"] == [{"name": "a", "ask": "update", "weights": {"w": -1}, "exact": True}]
    assert "leaves out its ends" in edited(BLANK_FILE, {"domains": "x >= 0"}).errors["domains"][0]
