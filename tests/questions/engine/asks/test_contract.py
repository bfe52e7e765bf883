"""What every ask promises."""

import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import pytest

from questions.engine import ASKS
from tests.questions.engine.building import part, question, untidy

MODEL = {
    "parameters": {
        "w0": {"from": -6, "to": 6, "step": 0.7},
        "c": {"from": -3, "to": 4},
        "eta": [0.02, 0.05, 0.15, 0.3],
    },
    "data": {"x": [1, 2, 3], "y": [2, "c", 5]},
    "loss": "mean((w*x - y)^2)",
    "weights": {"w": "w0"},
    "optimizer": {"lr": "eta"},
}
NETWORK = {**MODEL, "data": {}, "define": {"z": "2*w - c"}, "loss": "z^2"}
SETTINGS = {
    "update": {"steps": 2},
    "trace": {"steps": 2},
    "slope": {"steps": 1},
    "steps_needed": {"within": 0.01},
    "find_rate": {"within": 0.1, "steps": 3},
    "number": {"answer": "w*3", "steps": 1},
    "formula": {"answer": "L", "form": "completed_square"},
    "choice": {
        "options": [
            {"text": "Up", "correct": "diff(L, w) < 0"},
            {"text": "Down", "correct": "diff(L, w) > 0"},
        ]
    },
    "which_run": {"run": "slow", "prompt": "Which run is slower?"},
    "text": {"rubric": ["Says why"]},
}
# For w0 = 3, c = 4 and eta = 0.05, where L = (14w² − 50w + 45)/3: the key, a right answer and a wrong one.
GOLDEN = {
    "update": ("2.131111111111111", "2.13", "2.15"),
    "trace": ("11.33333333333333", "11.33", "11.34"),
    "slope": ("6.044444444444444", "6.04", "6.1"),
    "loss": ("7", "7.00", "7.01"),
    "gradient": ("2*mean((w*x - y)*x)", "(28w - 50)/3", "28w - 50"),
    "derivation": ("2*mean((w*x - y)*x)", "2mean(x(wx-y))\n(28w - 50)/3", "28w - 50"),
    "hessian": ("2*mean(x^2)", "28/3", "14/3"),
    "backprop": ("2", "2.00", "2.01"),
    "minimum": ("1.785714285714286", "25/14", "1.78"),
    "stationary_points": ("25/14: minimum", "w = 1.79, a minimum", "1.79: maximum"),
    "limit": ("1.785714285714286", "1.79", "3"),
    "behaviour": ("converges", "converges", "cycles"),
    "ratio": ("0.5333333333333333", "0.533", "0.53"),
    "max_rate": ("0.2142857142857143", "3/14", "0.21"),
    "best_rate": ("0.1071428571428571", "0.107", "0.214"),
    "steps_needed": ("8", "8", "7"),
    "find_rate": ("0.11", "0.1", "0.05"),
    "number": ("7.3", "7.3", "7.31"),
    "formula": ("14/3*(w - 25/14)^2 + 5/42", "5/42 + (14/3)(w - 25/14)^2", "(14w^2 - 50w + 45)/3"),
    "choice": ("b", "b", "a"),
    "which_run": ("B", "B", "A"),
}
FIGURES = {"which_run": {"name": "run", "runs": {"fast": "eta", "slow": "eta/4"}}}
ORDER = {"figure:order": "0"}
every_ask = pytest.mark.parametrize("code", ASKS)


@cache
def asking(code):
    return question(
        NETWORK if code == "backprop" else MODEL,
        part(code, **SETTINGS.get(code, {})),
        figure=FIGURES.get(code),
    )


@cache
def pool(code):
    return asking(code).variants(6, seed=1)


@pytest.mark.parametrize("code", sorted(ASKS.keys() - {"text"}))
def test_golden_key_and_verdicts(code):
    found = asking(code).variant({"w0": "3", "c": "4", "eta": "0.05"} | ORDER)
    field, key = next(iter(found.key.items()))
    expected, right, wrong = GOLDEN[code]
    assert key == expected
    assert [found.mark({field: text}).fields[field].status for text in (right, wrong)] == [
        "correct",
        "incorrect",
    ]


@every_ask
def test_the_key_earns_full_marks(code):
    assert len(pool(code)) == 6
    for found in pool(code):
        marking = found.mark(found.key)
        assert {each.status for each in marking.fields.values()} == {
            "awaiting_staff" if code == "text" else "correct"
        }
        assert marking.score == (code != "text")


@every_ask
def test_sheet_key_shares_and_marking_name_the_same_fields(code):
    found = pool(code)[0]
    fields = found.sheet.parts[0].fields
    assert (
        [field.name for field in fields]
        == list(found.key)
        == list(asking(code).shares)
        == list(found.mark({}).fields)
    )
    assert {field.name: field.kind for field in fields} == asking(code).kinds
    assert sum(asking(code).shares.values()) == found.sheet.parts[0].share == 1
    assert all(field.label and field.spoken_label and field.instruction for field in fields)
    assert found.sheet.parts[0].hints


@pytest.mark.sampled(4)
@every_ask
@pytest.mark.parametrize("text", ["", " ", "3", "((", "9^9^9", "1e999", "\x00", "w" * 6000, "$<b>`"])
def test_reading_foretells_what_marking_makes_of_any_text(code, text):
    first, second = pool(code)[:2]
    answers = dict.fromkeys(first.key, text)
    assert first.read(answers) == second.read(answers)
    for name, reading in first.read(answers).items():
        verdict = first.mark(answers).fields[name]
        assert (verdict.status == "blank", verdict.status == "invalid") == (
            reading.blank,
            bool(reading.problem),
        )


def with_first_cause_only(marking):
    """It takes a pool to tell two slips that happen to agree from one slip under two names, so a variant that
    is solved alone names no further cause."""
    return marking.score, {
        name: replace(result, message=result.message.partition(" You would also get")[0])
        for name, result in marking.fields.items()
    }


@pytest.mark.slow
@every_ask
def test_nothing_depends_on_the_batch_that_solved_it(code):
    for found in pool(code)[:2]:
        alone = asking(code).variant(found.parameters)
        wrong = dict.fromkeys(found.key, "2")
        assert (alone.key, alone.sheet) == (found.key, found.sheet)
        assert with_first_cause_only(alone.mark(wrong)) == with_first_cause_only(found.mark(wrong))


@every_ask
def test_sheets_and_solutions_are_tidy(code):
    for found in pool(code)[:3]:
        assert found.solution()[0].steps
        assert untidy(found) == []


@every_ask
@pytest.mark.parametrize("rate", ["0", "1000000"])
def test_unfair_numbers_still_give_a_sheet_a_solution_and_a_finite_plot(code, rate):
    found = asking(code).variant({"w0": "25/14" if rate == "0" else "1", "c": "4", "eta": rate} | ORDER)
    assert found.sheet.parts
    assert found.solution()[0].steps
    plot = found.plot(found.key, reveal=True)
    assert json.dumps(plot and dataclasses.asdict(plot), allow_nan=False)


def test_an_unknown_field_is_a_problem():
    assert pool("update")[0].read({"other": "1"})["other"].problem


@pytest.mark.slow
def test_threads_get_the_same_verdicts():
    model = MODEL | {"loss": "mean(ln(1 + exp(y - w*x)))"}
    asked = question(model, part("trace", steps=3), part("gradient", "g"))
    sets = [found.parameters for found in asked.variants(6, seed=2)]

    def mark(found):
        return found.mark(dict.fromkeys(found.key, "0.5"))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(mark, asked.solve(sets) * 3)) == list(map(mark, asked.solve(sets))) * 3
