"""Small questions, written in a line."""

import re
from fractions import Fraction

from questions.engine import dump_spec, load_question

BOWL = {"loss": "3*(w-5)^2+2", "weights": {"w": 7}, "optimizer": {"lr": 0.1}}
LINE_FIT = {
    "data": {"x": [1, 2, 3, 4], "y": [12, 19, 31, 40]},
    "loss": "mean((w*x - y)^2)",
    "weights": {"w": 8},
    "optimizer": {"lr": 0.01},
}
WITH_INTERCEPT = LINE_FIT | {"loss": "mean((w*x + b - y)^2)", "weights": {"w": 8, "b": 0}}
ONE_SAMPLE = {
    "parameters": {
        "w0": {"from": 0.5, "to": 3, "step": 0.5},
        "x": {"from": 1, "to": 6},
        "y": {"from": 1, "to": 9},
        "eta": [0.01, 0.02, 0.05],
    },
    "loss": "1/2*(w*x - y)^2",
    "weights": {"w": "w0"},
    "optimizer": {"name": "gd", "lr": "eta"},
    "prompt": "It sees $x = {{ x }}$ and $y = {{ y }}$.",
}
SAMPLE_NUMBERS = {"w0": "0.5", "x": "4", "y": "3", "eta": "0.05"}
UNTIDY = re.compile(
    r"\+ -|- -|(?<![\d.^{])1 \\(cdot|times) (?!10\^)|\d\.\d{13}|\b(nan|inf|None|undefined)\b|#"
)


def part(ask, name="p", **settings):
    return {"name": name, "ask": ask, **settings}


def question(model, *parts, **changes):
    spec = {"slug": "test", "title": "Test", "prompt": "Go on.", **model, **changes, "parts": list(parts)}
    return load_question(dump_spec(spec))


def variant(model, *parts, **changes):
    """Of a question with fixed numbers, or of the one-sample question."""
    return question(model, *parts, **changes).variant(SAMPLE_NUMBERS)


def keys(found):
    return {name: Fraction(text) for name, text in found.key.items()}


def result(found, text, field="p"):
    return found.mark({field: text}).fields[field]


def status(found, text, field="p"):
    return result(found, text, field).status


def statuses(found, answers):
    fields = found.mark(answers).fields
    return [fields[name].status for name in answers]


def untidy(found):
    """The maths on a variant's sheet or in its solution that no teacher would write."""
    sheet = found.sheet
    givens = [*sheet.givens, *(given for each in sheet.parts for given in each.givens)]
    texts = [sheet.prompt, *(given.text for given in givens), *(each.prompt for each in sheet.parts)]
    texts += [step for each in found.solution() for step in each.steps]
    return [
        text for text in texts if text.count("$") % 2 or any(map(UNTIDY.search, re.split(r"\$+", text)[1::2]))
    ]
