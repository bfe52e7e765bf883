"""Stationary points, against those that SymPy solves for."""

import pytest
import sympy

from questions.engine import QuestionError
from tests.questions.engine.building import part, question, result, status, statuses, untidy

pytestmark = pytest.mark.sampled(3)


def fixed(loss, weights="w", *earlier, domains=None, **settings):
    model = {"loss": loss, "weights": list(weights), "domains": domains or {}}
    return question(model, *earlier, part("stationary_points", **settings)).variants(1)[0]


def by_sympy(loss, weights):
    letters = sympy.symbols(list(weights), real=True)
    formula = sympy.sympify(loss, dict(zip(weights, letters, strict=True)))
    for point in sympy.solve([formula.diff(each) for each in letters], letters, dict=True):
        signs = {sympy.sign(each.evalf()) for each in sympy.hessian(formula, letters).subs(point).eigenvals()}
        kind = "saddle" if len(signs) > 1 else "minimum" if signs == {1} else "maximum"
        yield f"({', '.join(str(point[each]) for each in letters)}): {kind}"


@pytest.mark.parametrize(
    ("loss", "weights"),
    [
        ("w^3 + 6*w^2 - 3*w", "w"),
        ("w*exp(-w)", "w"),
        ("w + 4/w", "w"),
        ("w^2*ln(w)", "w"),
        ("x^3 + y^3 - 3*x*y", "xy"),
        ("x^4 + y^4 - 4*x*y", "xy"),
        ("x*exp(-x^2 - y^2)", "xy"),
    ],
)
def test_every_point_is_found_exactly(loss, weights):
    found = fixed(loss, weights, exact=True)
    assert status(found, "\n".join(reversed(list(by_sympy(loss, weights))))) == "correct"
    assert untidy(found) == []


@pytest.mark.parametrize(
    ("loss", "key"), [("w^3", "0: inflection"), ("-w^4", "0: maximum"), ("exp(w)", "none")]
)
def test_a_kind_does_not_rest_on_the_second_derivative(loss, key):
    assert fixed(loss).key["p"] == key


def test_only_the_points_in_the_domain_count():
    assert (
        status(fixed("sin(w)", domains={"w": {"above": 0, "below": "2*pi"}}), "1.57 max\n4.71 min")
        == "correct"
    )


@pytest.mark.parametrize(
    ("loss", "weights", "text"),
    [
        ("w^4 - 2*w^2", "w", "w = ±1: minima, w = 0: maximum"),
        ("w^4 - 2*w^2", "w", "minima at -1 and 1; maximum at 0"),
        ("w^4 - 2*w^2", "w", "1. w=−1 min\r\n2. w=0 max\r\n3. w = 1.00 (local minimum)"),
        ("x^3 - 3*x + (y - 2)^2", "xy", "saddle at (-1, 2), local minimum at (1, 2)."),
        ("x^3 - 3*x + (y - 2)^2", "xy", "y = 2, x = 1 min\n(x, y) = (-1,2) is a saddle point"),
    ],
)
def test_points_are_read_as_people_write_them(loss, weights, text):
    assert status(fixed(loss, weights), text) == "correct"


@pytest.mark.parametrize("text", ["1", "min", "1,5 min", "one min"])
def test_an_unclear_list_is_invalid(text):
    assert status(fixed("w^3 - 3*w"), text) == "invalid"


@pytest.mark.parametrize(
    ("text", "code", "credit"),
    [
        ("1 min", "missed_point", 0.5),
        ("1 max\n-1 min", "kinds_swapped", 0.5),
        ("1 min\n-1 saddle", "missed_saddle", 0.75),
        ("1 min\n-1 max\n0 max\n2 min", "not_stationary", 0.5),
        ("none", "missed_point", 0),
    ],
)
def test_a_partly_right_list_earns_its_share(text, code, credit):
    found = result(fixed("w^3 - 3*w"), text)
    assert (found.mistakes, found.credit) == ((code,), credit)


def test_the_points_may_follow_from_the_students_own_gradient():
    found = fixed("w^3 - 12*w", "w", part("gradient", "g"))
    assert statuses(found, {"g.w": "3w^2 - 3", "p": "1 min\n-1 max"}) == ["incorrect", "follow_through"]


@pytest.mark.parametrize(
    ("loss", "weights", "cause"),
    [("(x*y - 1)^2", "xy", "whole curve"), ("sin(w)", "w", "more than 9"), ("x*y*z", "xyz", "one or two")],
)
def test_points_that_cannot_be_listed_are_refused(loss, weights, cause):
    with pytest.raises(QuestionError, match=cause):
        fixed(loss, weights)
