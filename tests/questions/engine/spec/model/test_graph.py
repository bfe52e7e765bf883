"""The backward pass, against derivatives that mpmath takes of the same losses written in plain Python."""

import mpmath
import numpy as np
import pytest

from questions.engine.arithmetic.batch import Batch
from questions.engine.expressions import Scope, parse
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node
from tests.questions.engine.building import keys, part, question, variant

HIDDEN, CLASSES = (1, 2, 3), (1, 2)
NETWORK = {
    "weights": {
        **{f"u{i}{j}": (i - 2 * j) / 10 for i in HIDDEN for j in (0, 1, 2)},
        **{f"v{k}{i}": (k * i - 3) / 10 for k in CLASSES for i in (0, *HIDDEN)},
    },
    "define": {
        **{f"z{i}": f"u{i}0 + 2*u{i}1 - 3*u{i}2" for i in HIDDEN},
        **{f"h{i}": f"tanh(z{i})" for i in HIDDEN},
        **{f"s{k}": f"v{k}0 + v{k}1*h1 + v{k}2*h2 + v{k}3*h3" for k in CLASSES},
        **{f"p{k}": f"exp(s{k})/(exp(s1) + exp(s2))" for k in CLASSES},
    },
    "loss": "-0.3*ln(p1) - 0.7*ln(p2)",
}
XS, YS = (1, 2, 4), (0, 1, 1)
NORMALISED = {
    "data": {"x": list(XS), "y": list(YS)},
    "weights": {"a": 0.5, "b": -1},
    "define": {"c": "a*b", "z": "a*x^2 + c*x", "m": "mean(z^2)", "p": "sigmoid((z - mean(z))/sqrt(m) + b)"},
    "loss": "mean((p - y)^2)*sum(p) + c^2",
}


def network_loss(w):
    h = [mpmath.tanh(w[f"u{i}0"] + 2 * w[f"u{i}1"] - 3 * w[f"u{i}2"]) for i in HIDDEN]
    s = [w[f"v{k}0"] + sum(w[f"v{k}{i}"] * h[i - 1] for i in HIDDEN) for k in CLASSES]
    return mpmath.log(sum(map(mpmath.exp, s))) - 0.3 * s[0] - 0.7 * s[1]


def normalised_loss(w):
    c = w["a"] * w["b"]
    z = [w["a"] * x * x + c * x for x in XS]
    size = mpmath.sqrt(sum(each**2 for each in z) / 3)
    p = [mpmath.sigmoid((each - sum(z) / 3) / size + w["b"]) for each in z]
    return sum((guess - y) ** 2 for guess, y in zip(p, YS, strict=True)) / 3 * sum(p) + c**2


def graph_of(model):
    return question(model, part("number", answer=1)).context.model.graph


def values(graph, nodes, **weights):
    at = {name: np.array([float(value)]) for name, value in weights.items()}
    return [found[0] for found in graph.function(Batch(1, {}, precise=False), nodes)(at)]


@pytest.mark.parametrize(("model", "loss"), [(NETWORK, network_loss), (NORMALISED, normalised_loss)])
def test_a_run_moves_each_weight_by_its_true_gradient(model, loss):
    found, start = keys(variant(model, part("update"), optimizer={"lr": 1})), model["weights"]
    for name, weight in start.items():
        slope = mpmath.diff(lambda value, name=name: loss(start | {name: value}), weight)
        assert float(found[f"p.{name}"]) == pytest.approx(weight - float(slope), abs=1e-12)


def test_a_network_and_all_its_gradients_are_one_short_program():
    program, _ = graph_of(NETWORK).program
    assert len(program.steps) < 130


CHAIN = {"weights": {"w": 1}, "define": {"z": "3*w + 1", "h": "z^2"}, "loss": "(h - 10)^2"}


def test_every_defined_name_has_its_adjoint():
    nodes = ["z", "h", LOSS_NODE, *map(adjoint_node, "hzw")]
    assert values(graph_of(CHAIN), nodes, w=1) == [4, 16, 36, 12, 96, 288]


@pytest.mark.parametrize(("node", "formula", "gradient"), [("z", "3*w", -36), (adjoint_node("z"), "z", 12)])
def test_what_comes_after_an_altered_node_follows_from_it(node, formula, gradient):
    graph = graph_of(CHAIN).altered({node: parse(formula, Scope(("w", "z")))})
    assert values(graph, [adjoint_node("w")], w=1) == [gradient]
    assert Batch(1, {"w": np.ones(1)}, precise=False).evaluate(graph.gradients["w"]) == [gradient]


def test_a_gradient_that_exists_is_found_where_a_node_has_none():
    model = {"weights": {"a": 0, "b": 0}, "define": {"r": "sqrt(a^2 + b^2)"}, "loss": "r^2 - a"}
    assert variant(model, part("update"), optimizer={"lr": 0.5}).key == {"p.a": "0.5", "p.b": "0"}
