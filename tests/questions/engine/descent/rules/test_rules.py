"""Teachers' rules, Newton's method and line searches, against loops written in mpmath."""

import mpmath
import pytest
from mpmath import matrix, mpf, norm

from questions.engine import QuestionError, regrade_obstacle
from tests.questions.engine.building import BOWL, keys, part, question, statuses, untidy, variant

pytestmark = pytest.mark.sampled(2)

CURVED = {"loss": "a^4/4 + exp(b) + 2*b^2 + a*b", "weights": {"a": 2, "b": -1.5}}
ROUND = {"loss": "u^2 + 4*v^2", "weights": {"u": 4, "v": 1}}
STEPS = 4


def loss(w):
    a, b = w
    return a**4 / 4 + mpmath.exp(b) + 2 * b**2 + a * b


def gradient(w):
    a, b = w
    return matrix([a**3 + b, mpmath.exp(b) + 4 * b + a])


def hessian(w):
    a, b = w
    return matrix([[3 * a**2, 1], [1, mpmath.exp(b) + 4]])


def dot(left, right):
    return (left.T * right)[0]


def only(g, k):
    return matrix([g[0], 0] if k % 2 else [0, g[1]])


def exactly(w, d):
    return w + d * mpmath.findroot(lambda rate: dot(gradient(w + rate * d), d), (0, 1.5), solver="anderson")


def backtracked(w, d, rate, c):
    while loss(w + rate * d) > loss(w) + c * rate * dot(gradient(w), d):
        rate /= 2
    return w + rate * d


def rule(*lines, **settings):
    return {"rule": list(lines), **settings}


# Each is an optimizer, its state's start, and (w, g, state, k) -> (w, state).
RUNS = {
    "averaged momentum": (
        rule("v = beta*v + (1 - beta)*g", "w = w - lr*v", state={"v": [1, -2]}, lr=0.25, beta=0.75),
        matrix([1, -2]),
        lambda w, g, v, k: (w - (0.75 * v + g / 4) / 4, 0.75 * v + g / 4),
    ),
    "a starting velocity": (
        {"name": "momentum", "lr": 0.125, "beta": 0.5, "state": {"v": 1}},
        matrix([1, 1]),
        lambda w, g, v, k: (w + v / 2 - g / 8, v / 2 - g / 8),
    ),
    "heavy ball": (
        rule("d = w - p", "p = w", "w = w - lr*g + d/2", state={"p": "w"}, lr=0.125),
        matrix([2, -1.5]),
        lambda w, g, p, k: (w - g / 8 + (w - p) / 2, w),
    ),
    "clipping": (
        rule("w = w - lr*g/max(1, norm(g)/c)", lr=0.25, c=3),
        None,
        lambda w, g, _, k: (w - g / 4 / max(1, norm(g) / 3), None),
    ),
    "projection": (
        rule("w -= lr*g", "w = max(-1, w)", lr=0.125),
        None,
        lambda w, g, _, k: ((w - g / 8).apply(lambda each: max(-1, each)), None),
    ),
    "soft thresholding": (
        rule("z = w - lr*g", "w = sign(z)*max(0, abs(z) - 2*lr)", lr=0.125),
        None,
        lambda w, g, _, k: ((w - g / 8).apply(lambda z: mpmath.sign(z) * max(0, abs(z) - 0.25)), None),
    ),
    "ascent": (rule("w = w + g/(64*k + t)"), None, lambda w, g, _, k: (w + g / (65 * k - 1), None)),
    "a number as state": (
        rule("s = s + g^T*g", "w = w - lr*g/sqrt(s)", state={"s": 1}, lr=0.5),
        1,
        lambda w, g, s, k: (w - g / 2 / mpmath.sqrt(s + dot(g, g)), s + dot(g, g)),
    ),
    "the loss in a rule": (
        rule("w = w - (L(w) - L(w/2))/‖g‖^2*g/4"),
        None,
        lambda w, g, _, k: (w - (loss(w) - loss(w / 2)) / dot(g, g) * g / 4, None),
    ),
    "newton": ("newton", None, lambda w, g, _, k: (w - hessian(w) ** -1 * g, None)),
    "regularised newton": (
        rule("w = w - lr*(H + 2*I)^-1*g", lr=0.5),
        None,
        lambda w, g, _, k: (w - (hessian(w) + 2 * mpmath.eye(2)) ** -1 * g / 2, None),
    ),
    "coordinate": ({"name": "coordinate", "lr": 0.125}, None, lambda w, g, _, k: (w - only(g, k) / 8, None)),
    "exact": ({"lr": "exact"}, None, lambda w, g, _, k: (exactly(w, -g), None)),
    "backtracking": (
        {"lr": {"backtrack": 2, "shrink": 0.5, "c": 0.25}},
        None,
        lambda w, g, _, k: (backtracked(w, -g, mpf(2), 0.25), None),
    ),
    "backtracking newton": (
        {"name": "newton", "lr": {"backtrack": 4, "c": 0.25}},
        None,
        lambda w, g, _, k: (backtracked(w, -(hessian(w) ** -1) * g, mpf(4), 0.25), None),
    ),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_follows_its_rule(name):
    optimizer, state, update = RUNS[name]
    found = variant(CURVED, part("trace", steps=STEPS, columns=["weights"]), optimizer=optimizer)
    with mpmath.workdps(40):
        w = matrix([2, -1.5])
        for k in range(1, STEPS + 1):
            w, state = update(w, gradient(w), state, k)
            assert [float(keys(found)[f"p.{k}.{each}"]) for each in "ab"] == pytest.approx(
                list(map(float, w)), rel=1e-14, abs=1e-15
            )
    assert found.mark(found.key).score == 1
    assert untidy(found) == []


def test_newton_takes_a_quartic_from_three_to_two():
    found = variant(
        {"loss": "w^4", "weights": {"w": 3}}, part("trace", columns=["H", "w"]), optimizer="newton"
    )
    assert found.key == {"p.0.H_w": "108", "p.1.w": "2"}


def test_the_exact_rate_is_a_column():
    found = variant(ROUND, part("trace", columns=["lr", "weights"]), optimizer={"lr": "exact"})
    assert found.key == {"p.0.lr": "0.2", "p.1.u": "2.4", "p.1.v": "-0.6"}


def test_an_exact_search_takes_the_lowest_dip_and_not_the_nearest():
    # L' = 12(w − 1)(w − 2)(w − 5), with L(1) = −47 and L(5) = −175.
    model = {"loss": "3*w^4 - 32*w^3 + 102*w^2 - 120*w", "weights": {"w": 0}}
    assert variant(model, part("update"), optimizer={"lr": "exact"}).key == {"p.w": "5"}


def test_a_rate_that_just_meets_the_condition_passes():
    # On w² from 1, a rate of 1/2 lowers the loss by 1, which is 0.5 × 1/2 × 2².
    model, search = {"loss": "w^2", "weights": {"w": 1}}, {"backtrack": 1, "c": 0.5}
    assert variant(model, part("trace", columns=["lr"]), optimizer={"lr": search}).key == {"p.0.lr": "0.5"}


def test_a_questions_own_exact_is_still_its_rate():
    found = variant(BOWL, part("update"), parameters={"exact": 0.1}, optimizer={"lr": "exact"})
    assert found.key == {"p.w": "5.8"}


def test_adams_corrected_moments_are_columns():
    adam = {"name": "adam", "lr": 0.1, "bias_correction": True}
    found = variant(BOWL, part("trace", columns=["mhat", "vhat"]), optimizer=adam)
    assert found.key == {"p.1.mhat_w": "12", "p.1.vhat_w": "144"}


PROJECTED = rule("z = w - lr*g", "w = max(0.5, z)", lr=0.1)
SHIFTED = ROUND | {"loss": "u^2 + 4*v^2 + u*v + 7"}


@pytest.mark.parametrize(
    ("optimizer", "behaviour", "end"),
    [
        (PROJECTED, "converges", 0.5),
        ("newton", "converges", 0),
        ({"lr": "exact"}, "converges_oscillating", 0),
        ({"lr": {"backtrack": 1, "c": 0.3}}, "converges_oscillating", 0),
        ({"name": "coordinate", "lr": 0.01}, "converges", 0),
        ({"name": "coordinate", "lr": 0.2}, "converges_oscillating", 0),
    ],
)
def test_a_run_is_followed_to_its_end(optimizer, behaviour, end):
    found = variant(SHIFTED, part("behaviour", "b"), part("limit"), optimizer=optimizer)
    assert (found.key["b"], float(found.key["p.u"]), float(found.key["p.v"])) == (behaviour, end, end)
    assert untidy(found) == []


def test_updates_are_counted_to_where_a_teachers_rule_settles():
    # u goes 4, 3.2, 2.56, 2.048, 1.6384, 1.31072, and v stays at 0.5.
    assert variant(ROUND, part("steps_needed", within=1), optimizer=PROJECTED).key == {"p": "5"}


def test_a_starting_velocity_moves_a_run_off_a_summit():
    model = {"loss": "-w^2", "weights": {"w": 0}}
    pushed = {"name": "momentum", "lr": 0.1, "state": {"v": 1}}
    assert variant(model, part("behaviour"), optimizer=pushed).key == {"p": "diverges"}


@pytest.mark.parametrize(
    ("optimizer", "columns", "answers"),
    [
        ({"lr": "exact"}, ["lr", "weights"], {"p.0.lr": "0.3", "p.1.u": "1.6", "p.1.v": "-1.4"}),
        (PROJECTED, ["z", "weights"], {"p.1.z_u": "3", "p.1.u": "3"}),
        (
            rule("s = norm(g)", "w = w - g/s"),
            ["s", "weights"],
            {"p.1.s": "16", "p.1.u": "3.5", "p.1.v": "0.5"},
        ),
        ("newton", ["gradient", "weights"], {"p.0.grad_u": "6", "p.1.u": "1"}),
        ({"name": "coordinate", "lr": 0.1}, ["weights"], {"p.1.u": "3", "p.2.u": "3"}),
    ],
)
def test_one_slip_costs_one_cell(optimizer, columns, answers):
    found = variant(ROUND, part("trace", steps=2, columns=columns), optimizer=optimizer)
    assert statuses(found, answers) == ["incorrect", *["follow_through"] * (len(answers) - 1)]


def test_the_sheet_states_the_rule_its_start_and_the_parameters_in_it():
    optimizer = rule("v = beta*v + g", "w = w - lr*v/norm(v)", state={"v": [1, 2]}, lr=0.1)
    found = variant(
        ROUND | {"loss": "a^2 + b^2", "weights": {"a": 1, "b": 2}},
        part("update"),
        optimizer=optimizer,
        parameters={"beta": 0.5},
    )
    givens = {given.label: given.text for given in found.sheet.givens}
    assert r"$v_{t+1} = \beta v_{t} + g_{t}$" in givens["Update rule"]
    assert "starting from $v_{0} = (1, 2)$" in givens["Update rule"]
    assert givens["Settings"] == r"$\eta = 0.1$, $\beta = 0.5$"


def test_a_part_may_change_the_rule_or_one_of_its_settings():
    parts = (
        part("update", "a", optimizer={"c": 2}),
        part("update", "b", optimizer="gd"),
        part("update", "n", optimizer="newton"),
    )
    found = variant(BOWL, *parts, optimizer=rule("w = w - lr*min(c, g)", lr=0.1, c=5))
    assert found.key == {"a.w": "6.8", "b.w": "5.8", "n.w": "5"}


def test_a_changed_rule_is_a_different_question_but_its_spacing_is_not():
    def asked(line):
        return question(BOWL, part("update"), optimizer=rule(line, lr=0.1))

    assert regrade_obstacle(asked("w = w - lr*g"), asked("w=w-lr * g")) == ""
    assert "optimizer" in regrade_obstacle(asked("w = w - lr*g"), asked("w = w - 2*lr*g"))


@pytest.mark.parametrize(
    ("optimizer", "key", "told"),
    [
        (rule("w - g"), "rule.0", "a name, `=` and a formula"),
        (rule("u = u - g"), "rule", "sets `w`"),
        (rule("w = __import__('os')"), "rule.0", "_"),
        (rule("m = m/2 + g", "w = w - m"), "rule.0", "state: {m: 0}"),
        (rule("g = 2*g", "w = w - g"), "rule.0", "`g` is the gradient"),
        (rule("w = w - beta*g"), "rule.0", "beta"),
        (rule("w = H"), "rule.0", "one for each weight"),
        (rule("w = w - g/H"), "rule.0", "2 × 2"),
        (rule("w = w - diff(L, w)"), "rule.0", "Use `g`"),
        (rule("w = w - g/k"), "rule", "Rename the parameter"),
        (rule("w = w - g", bta=1), "bta", "not used"),
        (rule("w = w - g", state={"m": 0}), "state.m", "one of the rule's lines"),
        (rule("m = m + g", "w = w - m", state={"m": [1, 2, 3]}), "state.m", "one for each weight"),
        (rule("w = w - g", name="adam"), "rule", "leave out `name`"),
        (rule(*["w = w - g"] * 13), "rule", "limit of 12"),
        (rule("w = w" + " - g" * 60), "rule.0", "200"),
        (rule("w = max(0, w - lr*g)", lr="exact"), "lr", "times a direction"),
        (rule("w = w + lr*g", lr="exact"), "lr", "climbs"),
        ({"name": "momentum", "lr": "exact"}, "lr", "times a direction"),
        ({"lr": {"backtrack": 1, "shrink": 1}}, "lr.shrink", "0.95"),
        ({"lr": {"backtrack": 1, "shrnk": 0.5}}, "lr.shrnk", "`shrink`"),
        ({"lr": 1, "state": {"v": 1}}, "state.v", "no state"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_place_and_cause(optimizer, key, told):
    with pytest.raises(QuestionError) as raised:
        question(ROUND, part("update"), optimizer=optimizer, parameters={"k": 2})
    assert raised.value.key == f"optimizer.{key}"
    assert told in raised.value.cause


def test_an_unknown_column_is_refused_with_the_likely_one():
    with pytest.raises(QuestionError, match="Did you mean `mhat`"):
        question(
            BOWL,
            part("trace", columns=["m_hat"]),
            optimizer={"name": "adam", "lr": 1, "bias_correction": True},
        )


def test_a_loss_that_falls_for_ever_has_no_exact_rate():
    falling = question({"loss": "exp(w)", "weights": {"w": 1}}, part("update"), optimizer={"lr": "exact"})
    with pytest.raises(QuestionError, match="undefined"):
        falling.variants(1)


def test_a_line_that_yaml_cut_at_its_commas_is_read_whole():
    found = variant(ROUND, part("update"), optimizer=rule("w = clip(w - g/2", -1, "0.5)"))
    assert found.key == {"p.u": "0", "p.v": "-1"}


def test_a_rate_is_found_at_which_newton_overshoots():
    found = variant(ROUND, part("find_rate", goal="converges_oscillating"), optimizer="newton")
    assert 1 < keys(found)["p"] < 2
