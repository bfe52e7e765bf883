"""The least point of a loss that isn't quadratic."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from tests.questions.engine.building import keys, part, question, variant


@pytest.mark.parametrize(
    ("loss", "weights", "expected"),
    [
        ("(w - 2)^6 + 1", ["w"], ["2", "1"]),
        ("(w - 2)^8 + 5", ["w"], ["2", "5"]),
        ("(u - 0.2)^2 + (v - 3)^2 + abs(u) + abs(v)", ["u", "v"], ["0", "2.5", "2.79"]),
        ("max(0, 1 - u - 2v) + (u^2 + v^2)/2", ["u", "v"], ["0.2", "0.4", "0.1"]),
        ("relu(1 - u - 2v) + (u^2 + v^2)/2", ["u", "v"], ["0.2", "0.4", "0.1"]),
    ],
)
def test_it_is_exact_on_a_flat_floor_and_at_a_corner(loss, weights, expected):
    found = variant({"loss": loss, "weights": weights}, part("minimum"))
    assert list(keys(found).values()) == list(map(Fraction, expected))


def test_a_tie_in_the_loss_at_a_corner_stays_a_tie():
    found = variant({"loss": "abs(3w - 1) + 1.425", "weights": ["w"]}, part("minimum"))
    assert [found.mark({"p.loss": text}).fields["p.loss"].status for text in ("1.42", "1.43")] == [
        "correct"
    ] * 2


def test_least_absolute_error_is_the_best_line_through_two_points_unless_several_tie():
    xs = [1, 2, 3, 4, 7]
    model = {
        "parameters": {"p": [1, 5], "q": [3, 7, 9], "r": [8, 14]},
        "data": {"x": xs, "y": ["p", 3, "q", 8, "r"]},
        "loss": "mean(abs(w*x + b - y))",
        "weights": ["w", "b"],
    }
    sets = [dict(zip("pqr", each, strict=True)) for each in product(*model["parameters"].values())]
    ties = 0
    for given, found in zip(sets, question(model, part("minimum")).solve(sets), strict=True):
        points = list(zip(xs, [given["p"], 3, given["q"], 8, given["r"]], strict=True))
        slopes = ((Fraction(y - v, x - u), x, y) for (x, y), (u, v) in combinations(points, 2))
        lines = {(w, y - w * x) for w, x, y in slopes}
        best, second, *_ = sorted((sum(abs(w * x + b - y) for x, y in points) / 5, w, b) for w, b in lines)
        if best[0] == second[0]:
            ties += 1
            assert found.key["p.w"] == "undefined"
        else:
            assert [keys(found)[name] for name in ("p.loss", "p.w", "p.b")] == pytest.approx(best, abs=1e-14)
    assert 0 < ties < len(sets)


def test_the_deepest_of_many_wells_is_the_one_that_a_fine_scan_finds():
    model = {
        "parameters": {"c": {"from": -6, "to": 6}, "k": [2, 5]},
        "loss": "(w - c)^2/10 + sin(k*w)",
        "weights": ["w"],
    }
    line = np.linspace(-10, 10, 20_001)
    variants = question(model, part("minimum")).variants(26)
    assert len(variants) == 26
    for found in variants:
        c, k = map(float, found.parameters.values())
        lowest = line[((line - c) ** 2 / 10 + np.sin(k * line)).argmin()]
        assert float(found.key["p.w"]) == pytest.approx(lowest, abs=0.001)
