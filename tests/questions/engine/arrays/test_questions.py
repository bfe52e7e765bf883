"""Questions with arrays: their keys against independent values, and what a student sees."""

import re
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
import sympy

from questions.engine import QuestionError, load_question, regrade_obstacle
from tests.questions.engine.arrays.samples import (
    CHAIN,
    DRAWN,
    LEAST_SQUARES,
    QUADRATIC,
    RIDGE,
    SOFTMAX,
    first,
    network,
    question,
)

pytestmark = pytest.mark.sampled(6)

PAGE = (Path(__file__).parents[4] / "docs" / "arrays.md").read_text(encoding="utf-8")


def status(variant, name, text):
    return variant.mark({name: text}).fields[name].status


@pytest.mark.parametrize("text", re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL), ids=["fit", "network"])
def test_the_manuals_examples_have_fair_variants(text):
    variants = load_question(text).variants(30)
    assert len(variants) == 30
    assert {found.mark(found.key).score for found in variants[:5]} == {1}


def test_least_squares_has_the_keys_worked_by_hand():
    found = first(LEAST_SQUARES, "name: g, ask: slope", "name: next, ask: update", "name: H, ask: hessian")
    assert found.key == {"g.w.1": "-2", "g.w.2": "-12", "next.w.1": "1.2", "next.w.2": "0.2", "H": "X^T*X"}
    assert status(found, "H", "[[2, 1], [1, 6]]") == "correct"
    assert status(found, "H", "[[2, 1], [1, 5]]") == "incorrect"


def test_the_stability_bound_comes_from_the_hessians_largest_eigenvalue():
    key = first(LEAST_SQUARES, "name: most, ask: max_rate").key["most"]
    assert float(key) == pytest.approx(2 / (4 + 5**0.5))


def test_a_chain_of_numbers_has_the_keys_worked_by_hand():
    key = first(CHAIN, "name: p, ask: backprop").key
    assert key == {
        "p.z": "4",
        "p.h": "16",
        "p.loss": "36",
        "p.grad_h": "12",
        "p.grad_z": "96",
        "p.grad_w": "288",
    }


@pytest.mark.parametrize(
    ("name", "activation"),
    [("relu", lambda z: max(z, 0)), ("tanh", mpmath.tanh), ("sigmoid", lambda z: 1 / (1 + mpmath.exp(-z)))],
)
def test_a_networks_backward_pass_agrees_with_finite_differences(name, activation):
    for found in question(network(2, 3, 2, name), "name: p, ask: backprop").variants(3):
        given = {
            key: mpmath.matrix(sympy.sympify(text, rational=True)) for key, text in found.parameters.items()
        }
        weights = {"W1": given["A"], "b1": given["c"], "W2": given["B"], "b2": given["d"]}

        def loss(at, given=given):
            scores = at["W2"] * (at["W1"] * given["x"] + at["b1"]).apply(activation) + at["b2"]
            return mpmath.log(sum(scores.apply(mpmath.exp))) - (given["y"].T * scores)[0]

        assert float(found.key["p.loss"]) == pytest.approx(float(loss(weights)))
        for weight, start in weights.items():
            for row in range(start.rows):
                for column in range(start.cols):
                    nudge = mpmath.zeros(start.rows, start.cols)
                    nudge[row, column] = 1e-6
                    rise = loss({**weights, weight: start + nudge}) - loss({**weights, weight: start - nudge})
                    field = f"p.grad_{weight}.{row + 1}" + (f".{column + 1}" if weight[0] == "W" else "")
                    assert float(found.key[field]) == pytest.approx(float(rise / 2e-6), abs=1e-7)


def test_ridges_minimiser_solves_the_normal_equations():
    for found in question(DRAWN, "name: best, ask: minimum").variants(4):
        data, y = (sympy.Matrix(sympy.sympify(found.parameters[name])) for name in "Xy")
        best = (data.T * data + 2 * int(found.parameters["lam"]) * sympy.eye(2)).solve(data.T * y)
        assert [float(found.key[f"best.w.{index}"]) for index in (1, 2)] == pytest.approx(
            list(map(float, best))
        )


def test_the_hessian_of_several_numbers_agrees_with_sympy():
    found = first("weights: [u, v]\nloss: u^2*v + exp(u*v)", "name: H, ask: hessian")
    u, v = sympy.symbols("u v")
    assert status(found, "H", str(sympy.hessian(u**2 * v + sympy.exp(u * v), (u, v)).tolist())) == "correct"


@pytest.mark.parametrize(
    ("model", "part", "field", "right", "wrong"),
    [
        (RIDGE, "ask: gradient", "p.w", "2 lam w + X'Xw - X'y", "X^T(Xw - y) + lam w"),
        (RIDGE, "ask: hessian", "p", "X^T X + 2 lam I", "X X^T"),
        (RIDGE, "ask: formula, answer: 'diff(tanh(X*w), w)'", "p", "diag(1 - tanh(Xw)^2) X", "X"),
        (QUADRATIC, "ask: gradient", "p.x", "Ax + A^T x + b", "2Ax + b"),
        (SOFTMAX, "ask: gradient", "p.W", "(softmax(Wx) - y) x^T", "(y - p) x^T"),
        (SOFTMAX, "ask: gradient", "p.W", "(sum(y) p - y) x^T", "p x^T"),
        (LEAST_SQUARES, "ask: gradient", "p.w", "[2w_1 + w_2 - 3, w_1 + 6w_2 - 7]", "X^T X w"),
        (RIDGE, "ask: derivation", "p.w", "r = Xw - y\ndL/dw = X^T r + 2 lam w", "r = Xw - y\ndL/dw = X^T r"),
    ],
)
def test_a_formula_is_one_field_in_any_equal_form(model, part, field, right, wrong):
    found = first(model, f"name: p, {part}")
    assert list(found.key) == [field]
    assert [status(found, field, text) for text in (right, wrong)] == ["correct", "incorrect"]
    assert not found.with_key({field: right}).stored
    assert status(found.with_key({field: wrong}), field, wrong) == "correct"


@pytest.mark.parametrize(
    ("ask", "field", "right", "wrong"),
    [
        ("update", "p.w", "(I - eta X'X) u + eta X'y", "u + eta X'(Xu - y)"),
        ("slope", "p.w", "X'Xu - X'y", "X'Xu"),
        ("loss", "p", "(Xu - y)'(Xu - y)/2", "norm(Xu - y)^2"),
        ("minimum", "p.w", "inv(X'X) X'y", "X'y"),
    ],
)
def test_arrays_in_letters_give_formulas(ask, field, right, wrong):
    model = "symbols: {X: [n, d], y: [n], u: [d], eta: []}\nweights: {w: u}\nloss: 1/2*norm(X*w - y)^2\n"
    found = first(model + "optimizer: {name: gd, lr: eta}", f"name: p, ask: {ask}")
    assert [status(found, field, text) for text in (right, wrong)] == ["correct", "incorrect"]
    assert found.solution()[0].steps


def test_a_vector_of_weights_works_with_a_table_of_data():
    model = "data: {x: [1, 2, 3], y: [2, 3, 5]}\nweights: {w: [1, 0]}\nloss: sum((w[1]*x + w[2] - y)^2)"
    found = first(
        model,
        "name: g, ask: gradient",
        "name: H, ask: hessian",
        "name: J, ask: number, answer: 'diff(g.w, w)'",
    )
    assert status(found, "H", "[[28, 12], [12, 6]]") == "correct"
    assert [found.key[f"J.{place}"] for place in ("1.1", "1.2", "2.2")] == ["28", "12", "6"]


def test_a_mean_is_taken_out_in_front_of_the_gradient():
    model = "symbols: {X: [n, d], y: [n]}\nweights: {w: {shape: [d]}}\ndefine: {p: sigmoid(X*w)}\n"
    found = first(model + "loss: -mean(y*log(p) + (1 - y)*log(1 - p))", "name: g, ask: gradient")
    assert found.key == {"g.w": "1/n*X^T*(p - y)"}


def test_operands_that_dont_fit_cost_no_try():
    verdict = first(RIDGE, "name: g, ask: gradient").mark({"g.w": "X(Xw - y)"}).fields["g.w"]
    assert verdict.status == "invalid"
    assert "X is n × d" in verdict.message


def test_each_number_says_which_array_it_is_in():
    sheet = first(network(2, 3, 2), "name: p, ask: backprop").sheet
    fields = {field.name: field.array for field in sheet.parts[0].fields}
    cell = fields["p.grad_W1.3.2"]
    assert (cell.name, cell.shape, cell.index) == ("p.grad_W1", (3, 2), (3, 2))
    assert fields["p.loss"] is None


def test_a_trace_has_a_field_for_each_entry():
    key = first(LEAST_SQUARES, "name: t, ask: trace").key
    assert key == {
        "t.0.grad_w.1": "-2",
        "t.0.grad_w.2": "-12",
        "t.0.loss": "12",
        "t.1.w.1": "1.2",
        "t.1.w.2": "0.2",
    }


def test_an_array_is_text_in_parameters_and_in_the_prompt():
    asked = question(DRAWN, "name: g, ask: slope", prompt="{{ X }} and $y = {{ y }}$")
    found = asked.variant({"X": "[[1, 2], [0, -1], [3, 1/2]]", "y": [1, 2, 3], "lam": 1})
    assert found.parameters == {"X": "[[1, 2], [0, -1], [3, 0.5]]", "y": "[1, 2, 3]", "lam": "1"}
    assert found.sheet.parameters == found.parameters
    assert (
        found.sheet.prompt
        == r"[[1, 2], [0, -1], [3, 0.5]] and $y = \begin{bmatrix} 1 \\ 2 \\ 3 \end{bmatrix}$"
    )
    with pytest.raises(QuestionError, match=r"parameters\.X: must have the shape"):
        asked.variant({"X": "[[1, 2, 3], [4, 5, 6]]", "y": "[1, 2, 3]", "lam": 1})


def test_a_choice_of_arrays_is_drawn_whole():
    variants = question(network(2, 2, 3), "name: p, ask: loss").variants(40)
    assert {found.parameters["y"] for found in variants} == {"[1, 0, 0]", "[0, 1, 0]", "[0, 0, 1]"}


def test_a_regrade_is_refused_once_the_matrix_has_changed():
    old = question(LEAST_SQUARES, "name: g, ask: slope")
    assert not regrade_obstacle(old, question(LEAST_SQUARES, "name: g, ask: slope, decimals: 1"))
    assert regrade_obstacle(old, question(LEAST_SQUARES.replace("[0, 1]", "[0, 2]"), "name: g, ask: slope"))


def test_a_networks_solution_is_short():
    [solution] = first(network(2, 3, 2), "name: p, ask: backprop").solution()
    assert len(solution.steps) < 30
    assert any("= p - y" in step for step in solution.steps)


def test_a_backward_pass_has_its_computation_graph():
    [solution] = first(CHAIN, "name: p, ask: backprop").solution()
    nodes = [(node.name, node.inputs, node.value, node.gradient) for node in solution.graph.nodes]
    assert nodes == [
        ("w", (), "= 1", "= 288"),
        ("z", ("w",), "= 4", "= 96"),
        ("h", ("z",), "= 16", "= 12"),
        ("L", ("h",), "= 36", ""),
    ]
    assert "z leads to h" in solution.graph.description


def test_a_label_that_switches_a_term_off_still_gives_fair_variants():
    model = "parameters: {y: [0, 1]}\nweights: {w: [1, -2]}\ndefine: {p: sigmoid(sum(w))}\n"
    asked = question(model + "loss: -y*ln(p) - (1 - y)*ln(1 - p)", "name: p, ask: backprop")
    assert len(asked.variants(2)) == 2


def test_a_wrong_update_of_many_weights_is_marked():
    found = first(network(2, 3, 2), "name: p, ask: update")
    assert status(found, "p.W1.1.1", "41.23") == "incorrect"


def test_a_large_networks_gradient_formulas_have_fair_variants():
    assert first(network(4, 8, 3), "name: g, ask: gradient").key["g.W2"] == "(p - y)*h^T"


def test_a_run_of_a_vector_is_plotted():
    found = first(LEAST_SQUARES, "name: next, ask: update")
    path = found.plot({"next.w.1": "1.5", "next.w.2": "0.25"}).student_path
    assert [step.weights for step in path] == [(1, -1), (1.5, 0.25)]


def test_one_wrong_entry_costs_one_entry():
    found = first(LEAST_SQUARES, "name: g, ask: slope", "name: next, ask: update")
    marking = found.mark({"g.w.1": "-2", "g.w.2": "-10", "next.w.1": "1.2", "next.w.2": "0"})
    assert [each.status for each in marking.fields.values()] == [
        "correct",
        "incorrect",
        "correct",
        "follow_through",
    ]
    assert marking.score == Fraction(3, 4)


def test_later_parts_follow_from_a_wrong_gradient_formula():
    parts = ["g, ask: gradient", "H, ask: hessian", "s, ask: slope", "n, ask: number, answer: sum(g.w)"]
    found = first(LEAST_SQUARES, *[f"name: {each}" for each in (*parts, "f, ask: formula, answer: w - g.w")])
    answers = {
        "g.w": "2X^T(Xw - y)",
        "H": "2X^T X",
        "s.w.1": "-4",
        "s.w.2": "-24",
        "n": "-28",
        "f": "w - 2X'(Xw-y)",
    }
    assert [each.status for each in found.mark(answers).fields.values()] == ["incorrect"] + [
        "follow_through"
    ] * 5


def test_a_backward_pass_follows_from_a_slip_in_the_forward_pass():
    answers = {
        "p.z": "5",
        "p.h": "25",
        "p.loss": "225",
        "p.grad_h": "30",
        "p.grad_z": "300",
        "p.grad_w": "900",
    }
    marking = first(CHAIN, "name: p, ask: backprop").mark(answers)
    assert [each.status for each in marking.fields.values()] == ["incorrect"] + ["follow_through"] * 5


def test_a_relus_zero_follows_from_a_wrong_sign_but_all_zeros_earn_nothing_more():
    model = 'parameters: {x: "[1, 2]"}\nweights: {W: [[1, 1], [2, 1]]}\ndefine: {z: W*x, h: relu(z)}\nloss: norm(h)^2'
    found = first(model, "name: p, ask: backprop")
    own = {"z": [-3, 4], "h": [0, 4], "grad_h": [0, 8], "grad_z": [0, 8]}
    answers = {f"p.{name}.{place}": str(value) for name in own for place, value in enumerate(own[name], 1)}
    verdicts = found.mark({**answers, "p.loss": "16"}).fields
    assert [name for name, each in verdicts.items() if each.status == "incorrect"] == ["p.z.1"]
    assert found.mark(dict.fromkeys(found.key, "0")).score == 0


@pytest.mark.parametrize(
    ("model", "part", "message"),
    [
        ("weights: {w: [1, 2]}\nloss: w", "ask: loss", "loss: must be one number, but it has 2 entries"),
        ("weights: {w: [[1, 2], [3]]}\nloss: sum(w)", "ask: loss", "weights.w: .* equally long"),
        ("weights: {w: [1, 2]}\ngradient: {w: 'sum(w)'}", "ask: slope", "gradient.w: is one number"),
        (
            "parameters: {X: {shape: [30, 30], from: 1, to: 2}}",
            "ask: number, answer: 1",
            "at most 400 entries",
        ),
        (
            "parameters: {k: [2, 3], X: {shape: [k], from: 1, to: 2}}",
            "ask: number, answer: 1",
            "every variant",
        ),
        ("weights: {W: {shape: [20, 20]}}\nloss: sum(W)", "ask: gradient", "the limit is 200"),
        (RIDGE, "ask: behaviour", "needs a number for `X`"),
        ("weights: {w: {shape: [d]}}\nloss: norm(w)^2", "ask: behaviour", "sizes to be numbers"),
        (network(4, 8, 3), "ask: minimum", "at most 20 weights"),
        (network(4, 8, 3), "ask: hessian", "at most 20 weights"),
        (network(4, 8, 3), "ask: update, optimizer: newton", "at most 6 rows"),
        (DRAWN + "require: [y > 2]", "ask: loss", "require.0: must be about one number"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_file_is_refused_with_its_cause(model, part, message):
    with pytest.raises(QuestionError, match=message):
        question(model, f"name: p, {part}")
