import math

import pytest

from tests.questions.engine.building import BOWL, LINE_FIT, part, variant

pytestmark = pytest.mark.sampled(3)

RAVINE = {"loss": "a^2 + 10*b^2", "weights": {"a": 4, "b": 1}}
# Curvatures 1 and 3, along the diagonals.
TILTED = {"loss": "a^2 + a*b + b^2", "weights": {"a": 2, "b": 1}}


def one_weight(loss, start):
    return {"loss": loss, "weights": {"w": start}}


@pytest.mark.parametrize(
    ("model", "optimizer", "expected"),
    [
        (LINE_FIT, {"lr": "1/15"}, "converges"),
        (LINE_FIT, {"lr": 0.133}, "converges_oscillating"),
        (LINE_FIT, {"lr": "0.13333333333333333"}, "converges_oscillating"),
        (LINE_FIT, {"lr": "2/15"}, "cycles"),
        (LINE_FIT, {"lr": "0.13333333333333334"}, "diverges"),
        (LINE_FIT, {"lr": 1e-9}, "converges"),
        (BOWL, {"lr": 0.25, "weight_decay": 2}, "cycles"),
        (TILTED, {"lr": "2/3"}, "cycles"),
        (TILTED, {"lr": "1/3"}, "converges"),
        (TILTED | {"weights": {"a": 1, "b": -1}}, {"lr": 0.9}, "converges"),
        (RAVINE, {"lr": 0.5}, "diverges"),
        (RAVINE | {"weights": {"a": 4, "b": 0}}, {"lr": 0.5}, "converges"),
        ({"loss": "a^2 - b^2", "weights": {"a": 1, "b": 0.01}}, {"lr": 0.1}, "diverges"),
        ({"loss": "(a + b - 1)^2", "weights": {"a": 1, "b": 2}}, {"lr": 0.1}, "converges"),
        (one_weight("3*w", 1), {"lr": 0.1}, "diverges"),
        (one_weight("w^4", 1), {"lr": 0.1}, "converges"),
        (one_weight("w^4", 1), {"lr": 0.5}, "cycles"),
        (one_weight("w^4", 1), {"lr": 0.6}, "diverges"),
        (one_weight("abs(w)", 1), {"lr": 0.3}, "cycles"),
        (one_weight("(w^2-1)^2", 1.2), {"lr": 0.2}, "converges_oscillating"),
        (one_weight("(w^2-1)^2", 0), {"lr": 0.2}, "converges"),
        (one_weight("exp(w) + exp(-w)", 5), {"lr": 1}, "diverges"),
        (one_weight("ln(1 + exp(-w))", 0), {"lr": 1}, "undefined"),
        (BOWL, {"name": "momentum", "lr": 0.1}, "converges_oscillating"),
        (BOWL, {"name": "momentum", "lr": 0.01, "beta": 0.2}, "converges"),
        (BOWL, {"name": "momentum", "lr": 0.7}, "diverges"),
        (LINE_FIT, {"lr": 0.01, "batches": [[1], [2], [3], [4]]}, "cycles"),
    ],
)
def test_behaviour(model, optimizer, expected):
    assert variant(model, part("behaviour"), optimizer=optimizer).key == {"p": expected}


@pytest.mark.parametrize(
    ("model", "optimizer", "expected"),
    [
        (one_weight("(w^2-2)^2", 0.3), {"lr": 0.02}, [math.sqrt(2)]),
        (one_weight("(w^2-1)^2", 2), {"lr": 0.12}, [-1]),
        (one_weight("(w-3)^4", 4), {"lr": 0.1}, [3]),
        (BOWL, {"lr": 0.0001}, [5]),
        (BOWL, {"lr": 0.1, "weight_decay": 4}, [3]),
        (BOWL, {"name": "momentum", "lr": 0.1}, [5]),
        ({"loss": "(a + b - 1)^2", "weights": {"a": 1, "b": 2}}, {"lr": 0.1}, [0, 1]),
        ({"loss": "(a*b - 4)^2", "weights": {"a": 1, "b": 1}}, {"lr": 0.02}, [2, 2]),
        (one_weight("relu(w)^2", -2), {"lr": 0.1}, [-2]),
        (one_weight("w^2", 1), {"lr": "0.25/2^t"}, [math.prod(1 - 0.5**k for k in range(1, 60))]),
    ],
)
def test_limit(model, optimizer, expected):
    found = variant(model, part("limit"), optimizer=optimizer).key.values()
    assert [float(key) for key in found] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ({"loss": "w^4 - 4*w"}, ["1", "-3"]),
        ({"loss": "(w - 2.5)^4 + 7"}, ["2.5", "7"]),
        ({"loss": "exp(w) - 2*w"}, ["0.6931471805599453", "0.6137056388801094"]),
        ({"loss": "w - 3*ln(w)"}, ["3", "-0.2958368660043291"]),
        ({"loss": "3*w^4 - 4*w^3 - 12*w^2"}, ["2", "-32"]),
        ({"loss": "mean(abs(w - y))", "data": {"y": [1, 4, 10]}}, ["4", "3"]),
        ({"loss": "mean((w*x - y)^2)", "data": {"x": [3, 7], "y": ["3/7", 1]}}, ["0.1428571428571429", "0"]),
        ({"loss": "(1-a)^2 + 100*(b-a^2)^2", "weights": ["a", "b"]}, ["1", "1", "0"]),
        ({"loss": "(w^2 - 1)^2"}, ["undefined"] * 2),
        ({"loss": "w^3 - 3*w"}, ["undefined"] * 2),
        ({"loss": "-w^2"}, ["undefined"] * 2),
        ({"loss": "exp(-w)"}, ["undefined"] * 2),
        ({"loss": "mean(abs(w - y))", "data": {"y": [1, 4]}}, ["undefined"] * 2),
        ({"loss": "(a + b)^2", "weights": ["a", "b"]}, ["undefined"] * 3),
    ],
)
def test_minimum(model, expected):
    assert list(variant({"weights": ["w"]} | model, part("minimum")).key.values()) == expected


@pytest.mark.parametrize(
    ("model", "optimizer", "within", "expected"),
    [
        (one_weight("w^2", 8), {"lr": 0.25}, 1, 3),
        (one_weight("(w - 0.3)^2", 1.3), {"lr": 0.45}, 0.001, 3),
        (BOWL, {"lr": "1/6"}, 0.001, 1),
        (BOWL, {"lr": 0.00001}, 0.01, math.ceil(math.log(0.005) / math.log(1 - 0.00006))),
        (RAVINE, {"lr": 0.09}, 0.5, next(k for k in range(99) if math.hypot(4 * 0.82**k, 0.8**k) <= 0.5)),
        (LINE_FIT, {"name": "momentum", "lr": 0.01}, 1.3, 2),
    ],
)
def test_steps_needed_counts_being_exactly_that_far_as_within(model, optimizer, within, expected):
    assert variant(model, part("steps_needed", within=within), optimizer=optimizer).key == {
        "p": str(expected)
    }
