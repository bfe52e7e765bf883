"""Kinds of exercise that courses set: mini-batches, symmetric matrices, single entries and normal equations."""

import numpy as np
import pytest

from questions.engine import QuestionError, check_formula, load_question, regrade_obstacle


def question(body):
    return load_question(f"slug: q\ntitle: Q\nprompt: Work it out.\n{body}")


def variant(body):
    return question(body).variants(1)[0]


def status(found, field, text):
    return str(found.mark({field: text}).fields[field].status)


def stated(found):
    return " ".join(given.text for given in found.sheet.givens)


MINI_BATCH = """
symbols: {X: [N, D], Y: [N, C]}
weights: {W1: {shape: [D, H]}, b1: {shape: [H]}, W2: {shape: [H, C]}, b2: {shape: [C]}}
define: {Z: X*W1 + b1, A: relu(Z), P: softmax(A*W2 + b2)}
loss: -sum(Y ⊙ log(P))/N
parts: [{name: g, ask: gradient}]
"""


@pytest.mark.slow
def test_all_the_gradients_of_a_mini_batch_are_marked_in_one_submission():
    found = variant(MINI_BATCH)
    answers = {
        "g.W1": "X.T @ ((P - Y) @ W2.T * (Z > 0))/N",
        "g.b1": "((P - Y)W2^T ⊙ 1[Z > 0])^T ones(N)/N",
        "g.W2": "A^T(P - Y)/N",
        "g.b2": "1/N sum_i (P_i - Y_i)",
    }
    assert found.mark(answers).score == 1
    assert status(found, "g.W2", "A^T(P - Y)") == "incorrect"
    assert "ones(N) for the bold 1" in str(found.sheet.parts)
    assert "along each row" in stated(found)
    assert "in each row of $Y$ add up to 1" in stated(found)


def test_the_backward_pass_of_a_mini_batch_agrees_with_numpy():
    key = variant("""
parameters: {X: [[1, 2], [0, -1], [3, 1]], Y: [[1, 0], [0, 1], [0, 1]]}
weights: {W: [[0.1, 0.2], [-0.3, 0.4]], b: [0.5, -0.5]}
define: {S: X*W - b, P: softmax(S)}
loss: -sum(Y ⊙ log(P))/3
parts: [{name: p, ask: backprop}]
""").key
    inputs, labels = np.array([[1, 2], [0, -1], [3, 1]]), np.array([[1, 0], [0, 1], [0, 1]])
    powers = np.exp(inputs @ [[0.1, 0.2], [-0.3, 0.4]] - [0.5, -0.5])
    errors = (powers / powers.sum(axis=1, keepdims=True) - labels) / 3
    assert [float(key[f"p.grad_b.{i}"]) for i in (1, 2)] == pytest.approx(-errors.sum(axis=0))
    assert [float(key[f"p.grad_W.{i}.{j}"]) for i in (1, 2) for j in (1, 2)] == pytest.approx(
        (inputs.T @ errors).ravel()
    )


def number(formula):
    parameters = '{M: [[1, 2, 3], [4, 5, 6]], r: "[[1, 2, 3]]", u: "[10, 20]", v: "[10, 20, -30]"}'
    key = variant(f"parameters: {parameters}\nparts: [{{name: a, ask: number, answer: '{formula}'}}]").key
    return list(map(float, key.values()))


@pytest.mark.parametrize(
    ("formula", "entries"),
    [
        ("M + v", [11, 22, -27, 14, 25, -24]),
        ("M + u", [11, 12, 13, 24, 25, 26]),
        ("M + r", [2, 4, 6, 5, 7, 9]),
        ("r + v", [11, 22, -27]),
        ("r[3]", [3]),
        ("norm(v, 3)^3", [36000]),
        ("norm(u, 4)", [170000**0.25]),
    ],
)
def test_biases_entries_and_norms_have_their_usual_values(formula, entries):
    assert number(formula) == pytest.approx(entries)


def test_a_bias_on_a_square_matrix_must_say_which_way_it_goes():
    with pytest.raises(QuestionError, match="to add it to each column"):
        number("M*M^T + u")


def test_a_students_vector_is_not_spread_over_a_matrix():
    assert check_formula("X + w", "X", {"X": ["n", "d"], "w": ["d"]}).status == "invalid"


QUADRATIC = """
symbols: {A: [n, n], b: [n]}
weights: {x: {shape: [n]}}
loss: x^T*A*x + b^T*x
parts: [{name: g, ask: gradient}, {name: h, ask: hessian}, {name: m, ask: minimum}]
"""


def test_a_symmetric_matrix_is_its_own_transpose():
    found = variant(QUADRATIC + "domains: {A: symmetric}")
    assert (
        found.mark({"g.x": "2Ax + b", "h": "A + A'", "m.x": "-inv(A)b/2", "m.loss": "-b^T A^-1 b/4"}).score
        == 1
    )
    assert status(found, "g.x", "Ax + b") == "incorrect"
    assert "$A$ is symmetric" in stated(found)
    assert status(variant(QUADRATIC), "g.x", "2Ax + b") == "incorrect"


def test_only_a_square_symbol_can_be_symmetric():
    with pytest.raises(QuestionError, match="square matrix"):
        question(QUADRATIC + "domains: {b: symmetric}")


@pytest.mark.parametrize("factor", ["d/2", "n/3", "n/4", "(n - d)/2"])
def test_a_formula_with_an_inverse_is_judged_at_two_sizes(factor):
    shapes, right = {"X": ["n", "d"], "y": ["n"]}, "(X^T*X)^-1*X^T*y"
    assert check_formula(f"({factor})*{right}", right, shapes).status == "incorrect"


def test_the_normal_equations_are_left_without_factors_that_cancel():
    found = variant("""
symbols: {X: [n, d], y: [n]}
weights: {w: {shape: [d]}}
loss: norm(X*w - y)^2/n
parts: [{name: m, ask: minimum}]
""")
    assert found.key["m.w"] == "(X^T*X)^(-1)*X^T*y"
    answers = {"m.w": "inv(X'X)(X'y)", "m.loss": "(y'y - y'X inv(X'X) X'y)/n"}
    assert found.mark(answers).score == 1


def test_a_derivative_may_be_by_one_entry():
    found = variant("""
symbols: {z: [3]}
define: {p: softmax(z)}
parts: [{name: a, ask: formula, answer: "diff(p[1], z[2])"}]
""")
    assert [status(found, "a", text) for text in ("-p_1 p_2", "p_1 p_2")] == ["correct", "incorrect"]


def test_a_regrade_notices_a_start_at_another_letter():
    def starting_at(letter):
        return question(f"""
symbols: {{u: [d], v: [d]}}
weights: {{w: {letter}}}
loss: norm(w)^2
parts: [{{name: s, ask: slope}}]
""")

    assert "start at" in regrade_obstacle(starting_at("u"), starting_at("v"))


def test_a_hessian_has_to_be_right_only_where_the_loss_is_defined():
    found = variant("weights: {x: {shape: [n]}}\nloss: sum(x*log(x))\nparts: [{name: h, ask: hessian}]")
    assert status(found, "h", "diag(1/abs(x))") == "correct"


def test_a_solution_has_no_negative_zero():
    found = variant("""
weights: {x: [-1, 1]}
loss: (x[1] - 3)^2 + (x[1]^2 - x[2])^2
parts: [{name: s, ask: slope}]
""")
    assert "-0 " not in " ".join(found.solution()[0].steps)
