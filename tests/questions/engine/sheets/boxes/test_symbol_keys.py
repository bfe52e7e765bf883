import pytest

from questions.engine import load_question
from tests.questions.engine.bank_pin import FILES, pinned
from tests.questions.engine.building import BOWL, LINE_FIT, part, question, status, variant

CASES = pinned()
SIGNS = set("()+−/^²√Σᵀ⊙‖[],:")
VECTOR = {"parameters": {"start": {"shape": [2], "from": 1, "to": 3}}, "weights": {"w": "start"}}
RIDGE = {
    "symbols": {"X": ["n", "d"], "y": ["n"], "lam": []},
    "weights": {"w": {"shape": ["d"]}},
    "loss": "norm(X*w - y)^2 + lam*norm(w)^2",
}


def keys_of(found):
    return found.sheet.parts[0].fields[0].symbols


@pytest.mark.parametrize(
    ("model", "asked", "letters", "typed"),
    [
        (BOWL, part("gradient"), "w", "√(36)(w−5)+w²−w^2/1"),
        (LINE_FIT, part("gradient"), "w x y n", "2/nΣ(wx²−xy)"),
        (RIDGE, part("gradient"), "w X y λ", "2Xᵀ(Xw−y)+2λw"),
        (VECTOR | {"loss": "norm(w)^4 + sum(w .* w .* w)"}, part("gradient"), "w", "4‖w‖²w+3w⊙w"),
        (
            BOWL | {"loss": "w1^2*w2", "weights": {"w1": 1, "w2": 1}},
            part("hessian"),
            "w1 w2",
            "[[2w2,2w1],[2w1,0]]",
        ),
        (BOWL | {"symbols": ["eta"], "optimizer": {"lr": "eta"}}, part("update"), "η", "7−12η"),
        (BOWL, part("number", answer="sqrt(2)*pi", exact=True), "π", "π√2"),
    ],
)
def test_a_right_answer_is_typed_with_the_keys_and_digits_alone(model, asked, letters, typed):
    [found] = question(model, asked).variants(1)
    assert [key for key in keys_of(found) if key not in SIGNS] == letters.split()
    assert set(typed) <= {*"".join(keys_of(found)), *"0123456789"}
    assert status(found, typed, *found.key) == "correct"


def test_the_keys_do_not_show_which_letters_the_answer_has():
    model = {"symbols": ["a", "b"], "loss": "a*w + b", "weights": {"w": 1}}
    assert {"w", "a", "b"} <= set(keys_of(variant(model, part("gradient"))))


def test_a_decimal_needs_no_keys():
    assert keys_of(variant(BOWL, part("update"))) == ()


@pytest.mark.sampled(12)
@pytest.mark.parametrize("slug", FILES)
def test_every_shipped_formula_box_has_keys_whose_letters_it_reads(slug):
    found = load_question(FILES[slug].read_bytes()).variant(CASES[slug][0]["numbers"])
    for field in (field for each in found.sheet.parts for field in each.fields):
        assert field.symbols or field.kind not in ("formula", "lines")
        for letter in set(field.symbols) - SIGNS:
            # A column of the data stands only inside a sum.
            text = f"Σ({letter})" if "Σ" in field.symbols else letter
            assert not found.read({field.name: text})[field.name].problem, (field.name, text)
