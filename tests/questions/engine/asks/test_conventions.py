"""Piecewise losses, domains, a course's own letters, `until` and a part's own start. The values are worked by hand."""

import re

import pytest

from questions.engine import QuestionError
from tests.questions.engine.building import BOWL, LINE_FIT, part, question, result, status, statuses

pytestmark = pytest.mark.sampled(3)

HUBER = BOWL | {"loss": "w^2/2 if abs(w) <= 1 else abs(w) - 1/2", "weights": {"w": 3}}
LABELLED = {
    "symbols": ["x", "y", "p"],
    "domains": {"x": {"above": 0}, "y": [-1, 1], "p": {"above": 0, "below": 1}},
    "loss": "abs(x)*p*(w - y)^2",
    "weights": ["w"],
}


def fixed(model, *parts, **changes):
    return question(model, *parts, **changes).variants(1)[0]


def pages(found):
    steps = (step for each in found.solution() for step in each.steps)
    return " ".join([*(given.text for given in found.sheet.givens), *steps])


def test_the_solution_says_which_case_holds():
    assert r"\left|3\right| = 3 > 1" in pages(fixed(HUBER, part("update")))


def test_using_the_other_case_is_named():
    assert "wrong_case" in result(fixed(HUBER, part("update")), "2.7", "p.w").mistakes


@pytest.mark.parametrize(("sign", "slope"), [(">", "0.1"), (">=", "1")])
def test_at_a_joint_the_slope_is_that_of_the_case_that_holds(sign, slope):
    assert (
        fixed({"loss": f"w if w {sign} 0 else 0.1*w", "weights": {"w": 0}}, part("slope")).key["p.w"] == slope
    )


def test_a_minimum_along_a_joint_is_found():
    # With u = v + 1 on the joint, 2v² + 2v + 1 is least at v = −1/2.
    found = fixed(
        {"loss": "(5*(1 - u + v) if u - v < 1 else 0) + u^2 + v^2", "weights": ["u", "v"]}, part("minimum")
    )
    assert found.key == {"p.u": "0.5", "p.v": "-0.5", "p.loss": "0.5"}
    assert "corner" in pages(found)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("2xpy(yw - 1)", "correct"), ("2x min(p, 1)(w - y)", "correct"), ("2xp(w - 1)", "incorrect")],
)
def test_a_formula_has_to_be_right_only_in_the_domains(text, verdict):
    assert status(fixed(LABELLED, part("gradient")), text, "p.w") == verdict


@pytest.mark.parametrize("text", ["2xp(w - 1)", "2xp(w + 1)", "x^2", "2x min(p, 0.9)(w - y)"])
def test_a_counter_example_is_taken_from_the_domains(text):
    message = result(fixed(LABELLED, part("gradient")), text, "p.w").message
    point = {name: float(value) for name, value in re.findall(r"\$(\w) = ([-0-9.]+)\$", message)}
    assert point["x"] > 0
    assert 0 < point["p"] < 1
    assert point["y"] in (-1, 1)


def test_each_row_of_a_column_has_its_domain():
    model = {"data": ["x", "y"], "domains": {"y": [0, 1]}, "loss": "mean((w*x - y^2)^2)", "weights": ["w"]}
    found = fixed(model, part("gradient"))
    assert [status(found, f"2mean((wx - {y})x)", "p.w") for y in ("y", "1")] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"domains": {"z": [1]}}, "domains.z"),
        ({"domains": {"w": {"above": 2, "below": 1}}}, "is empty"),
        ({"domains": {"w": {}}}, "must be a range"),
        ({"domains": {"w": {"above": 6}}}, "outside `domains`"),
        ({"notation": {"loss": "w"}}, "already stands"),
    ],
)
def test_a_faulty_convention_is_refused(changes, cause):
    with pytest.raises(QuestionError, match=cause):
        fixed(BOWL | changes, part("minimum"))


def test_a_course_has_its_own_letters():
    model = LINE_FIT | {"loss": "1/K*sum((w*x - y)^2)", "notation": {"loss": "J", "rows": "K"}}
    parts = [part(ask, ask) for ask in ("gradient", "trace", "minimum", "max_rate", "hessian")]
    found = fixed(model, *parts, part("number", answer="diff(J, w)"))
    assert found.key["p"] == "-31.5"
    assert status(found, "2/K sum((wx - y)x)", "gradient.w") == "correct"
    maths = re.split(r"\$+", pages(found))[1::2] + [
        each.label for one in found.sheet.parts for each in one.fields
    ]
    assert [text for text in maths if re.search(r"(?<![a-z\\])[Ln](?![a-z])|dL", text)] == []


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("L < 0.0001", "3"),
        ("L <= 0.0001", "2"),
        ("abs(diff(L, w)) < 0.1", "2"),
        ("w < 0.5 and L < 0.001", "2"),
    ],
)
def test_updates_are_counted_until_the_condition_holds(condition, count):
    model = {"loss": "w^2", "weights": {"w": 1}, "optimizer": {"lr": 0.45}}  # so w is 0.1 to the power k
    assert fixed(model, part("steps_needed", until=condition)).key["p"] == count


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"until": "L < 1"}, "doesn't come to hold"),
        ({"until": "L < 3", "within": 1}, "only one"),
        ({}, "is missing"),
    ],
)
def test_a_goal_that_is_unclear_or_out_of_reach_is_refused(settings, cause):
    with pytest.raises(QuestionError, match=cause):
        fixed(BOWL, part("steps_needed", **settings))


def test_a_part_has_its_own_start():
    found = fixed(BOWL, part("slope", "g"), part("update", weights={"w": -1}))
    assert found.key == {"g.w": "12", "p.w": "2.6"}
    assert [given.text for given in found.sheet.parts[1].givens] == ["$w_{0} = -1$"]
    assert statuses(found, {"g.w": "10", "p.w": "-2"}) == ["incorrect", "incorrect"]
