"""Keys, and the numbers in worked solutions, against the same runs in mpmath, which never overflows."""

import random
import re

import mpmath as mp
import pytest

from questions.engine import QuestionError
from tests.questions.engine.building import part, question, variant

LOSSES = {  # each with its derivative, worked by hand
    "w^4": (lambda w: w**4, lambda w: 4 * w**3),
    "w^6 - 3*w": (lambda w: w**6 - 3 * w, lambda w: 6 * w**5 - 3),
    "w^3 + w^2": (lambda w: w**3 + w**2, lambda w: 3 * w**2 + 2 * w),
    "3*(w - 5)^2": (lambda w: 3 * (w - 5) ** 2, lambda w: 6 * (w - 5)),
    "w^4 + ln(1 + w^2)": (lambda w: w**4 + mp.log(1 + w**2), lambda w: 4 * w**3 + 2 * w / (1 + w**2)),
}
RATES = {
    "1": lambda w, t: 1,
    "0.25": lambda w, t: mp.mpf(1) / 4,
    "0.01": lambda w, t: mp.mpf(1) / 100,
    "0.5/(1 + t)": lambda w, t: 1 / mp.mpf(2 + 2 * t),
    "0.1/(1 + w^2)": lambda w, t: 1 / (10 + 10 * w**2),
}
STATEMENT = re.compile(r"(w|g|v|\\eta)_\{(\d+)\} (?:=|\\approx) ([^$]+)\$")
AS_PYTHON = [
    (r"\\left|\\right|\\,", ""),
    (r"\\times|\\cdot", "*"),
    (r"\^\{(-?\d+)\}", r"**(\1)"),
    (r"\^(\d)", r"**\1"),
    *[(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))")] * 2,  # one may hold another
    (r"(?<=[\d)]) *\(", "*("),
    (r"[\d.]+", r"mp.mpf('\g<0>')"),
]


@pytest.fixture(autouse=True)
def many_figures():
    with mp.workdps(120):
        yield


def true_run(slope, rate, start, beta, steps):
    values, w, v = {("w", 0): start}, start, 0
    for t in range(steps):
        values["g", t], values[r"\eta", t] = slope(w), rate(w, t)
        v = beta * v - rate(w, t) * slope(w)
        w = w + v
        values["v", t + 1], values["w", t + 1] = v, w
    return values


def value_of(latex):
    for pattern, replacement in AS_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    return eval(latex, {"mp": mp})


def is_near(value, true, figures, floor=0):
    return abs(value - true) <= abs(true) * mp.mpf(10) ** -figures + floor


@pytest.mark.sampled(7)
@pytest.mark.parametrize("seed", range(60))
def test_every_key_and_every_stated_value_is_true_or_withheld(seed):
    pick = random.Random(seed).choice
    loss, lr, start, steps = (
        pick(list(LOSSES)),
        pick(list(RATES)),
        pick(["2", "-1.5", "0.3"]),
        pick(range(1, 13)),
    )
    beta = pick(["0", "0", "0.5"])
    optimizer = {"lr": lr} if beta == "0" else {"name": "momentum", "lr": lr, "beta": beta}
    parts = [part(ask, ask, steps=steps, figures=6) for ask in ("update", "slope", "loss")]
    found = variant(
        {"loss": loss, "weights": {"w": start}, "optimizer": optimizer}, *parts, part("behaviour")
    )
    height, slope = LOSSES[loss]
    true = true_run(slope, RATES[lr], mp.mpf(start), mp.mpf(beta), 52)
    end = true["w", steps]
    for name, value in {"update.w": end, "slope.w": slope(end), "loss": height(end)}.items():
        if found.key[name] == "undefined":
            assert max(abs(value), height(end)) > mp.mpf(10) ** 20_000
        else:
            assert is_near(mp.mpf(found.key[name]), value, 14, floor=1e-35), name
    statements = STATEMENT.findall(" ".join(step for each in found.solution() for step in each.steps))
    assert statements
    for letter, number, stages in statements:
        *working, last = re.split(r" = | \\approx ", stages)
        if "undefined" not in last:
            assert is_near(value_of(last), true[letter, int(number)], 5, floor=1e-35), stages
            # A stage may lose figures by cancelling its own rounded terms.
            for stage in working:
                largest = max(abs(value) for (_, at), value in true.items() if 0 <= int(number) - at <= 1)
                assert is_near(value_of(stage), value_of(last), 4, floor=1e-4 * (1 + largest)), stages


def test_a_run_that_overflows_has_no_key_and_is_refused():
    model = {"loss": "w^4", "weights": {"w": 2}, "optimizer": {"lr": 1}}
    with pytest.raises(QuestionError, match="undefined or infinite"):
        question(model, part("update", steps=10)).variants(1)


@pytest.mark.parametrize(
    ("answer", "true"),
    [("ln(10^400)", lambda: 400 * mp.log(10)), ("sin(10^20 + 1)", lambda: mp.sin(10**20 + 1))],
)
def test_a_function_of_a_huge_number_is_right(answer, true):
    assert is_near(mp.mpf(variant({}, part("number", answer=answer)).key["p"]), true(), 14)


def test_a_rate_that_uses_the_weights_is_worked_out_at_each_update_and_the_sheet_says_so():
    model = {"loss": "w^2", "weights": {"w": 4}, "optimizer": {"lr": "1/abs(diff(L, w))"}}
    found = variant(model, part("update", steps=2))
    assert found.key == {"p.w": "2"}
    [settings] = [given.text for given in found.sheet.givens if given.label == "Settings"]
    assert re.match(r"\$\\eta_t = .*w_\{t\}", settings)


def test_a_run_that_crosses_once_is_not_said_to_go_from_side_to_side():
    found = variant({"loss": "x^3 + x^2", "weights": {"x": 1}, "optimizer": {"lr": "1/4"}}, part("behaviour"))
    options = {option.id: option.text for option in found.sheet.parts[0].fields[0].options}
    assert options[found.key["p"]] == "It converges, after overshooting at least once"
