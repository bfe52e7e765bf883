from fractions import Fraction

import pytest

from questions.engine import QuestionError, check_formula
from questions.engine.answers import FormulaKey, formula_reading, read_array
from questions.engine.answers.formulas.array_formulas import sizes_to_try
from questions.engine.arrays import parse_shaped
from questions.engine.errors import InputError
from questions.engine.expressions import Scope

SHAPES = {"X": ["n", "d"], "y": ["n"], "w": ["d"], "A": ["d", "d"], "B": ["d", "d"], "lam": [], "v": [2]}
GRADIENT = "X^T*(X*w - y)"


def status(answer, reference=GRADIENT, shapes=SHAPES):
    return check_formula(answer, reference, shapes).status


@pytest.mark.parametrize(
    "answer",
    [
        "Xᵀ(Xw − y)",
        "X'*(X*w-y)",
        "X.'*X*w - X’y",
        "X.T @ (X @ w - y)",
        "np.dot(X.T, X.dot(w) - y)",
        "torch.matmul(X.t(), X.mm(w) - y)",
        "(X @ w - y) @ X",
        "Transpose[X].(X.w - y)",
        "X.transpose(0, 1) @ (X @ w - y) * X.size(0) / y.size",
        "X'*(X*w - y) * size(X, 1) / numel(y)",
        "X^T r, where r = Xw - y",
        r"\nabla_{\mathbf{w}} L = \mathbf{X}^\top\left(\mathbf{X}\mathbf{w} - \mathbf{y}\right)",
        r"$X^{\mathsf{T}} X w - X^{\intercal} y$",
        r"\mathbf X^T \cdot (\mathbf X \cdot \mathbf w - \mathbf y)",
        "(Xw - y)^T X",
        "X^T[Xw - y]",
        "X transpose (Xw - y)",
        "X transposed times (Xw - y)",
        "X⊤(Xw − y)",
        "X.T @ (X @ w - y) / len(y) * X.shape[0]",
        "The gradient is **X^T(Xw - y)**",
        "dL/dw = -transpose(X)(y - Xw)",
        "𝐗ᵀ(𝐗𝐰 − 𝐲)",
    ],
)
def test_a_gradient_is_right_however_it_is_typed(answer):
    assert status(answer) == "correct"


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("(A + A^T)*w", "Aw + Aᵀw", "2Aw"),
        ("A*B", "(B^T A^T)^T", "BA"),
        ("A*B", "A @ B", "A .* B"),
        ("A*A", "A^2", "A**2"),
        ("X^T*y/n", "(1/n)X^Ty", "X^Ty/3"),
        ("X^T*y/n", r"\frac1n X^Ty", "X^Ty/d"),
        ("X^T*y/n", "X'*y/m", "X'*y/size(X, 2)"),
        ("X^T*X + lam*I", "λI_d + X'X", "X'X + λ"),
        ("(X^T*X + lam*I)^-1*X^T*y", "X^T(XX^T + λI)^{-1}y", "(X^TX)^-1 X^Ty"),
        ("norm(w)^2", "w·w", "‖w‖"),
        ("norm(w, 1)", r"\|w\|_1", "||w||_2"),
        ("norm(X)^2", "tr(X^T X)", "sum(X)^2"),
        ("sigmoid(y)*(1 - sigmoid(y))", "σ′(y)", "σ(y)*σ(y)"),
        ("X^T*((X*w > 0)*y)", "X^T(y ⊙ relu'(Xw))", "X^T y"),
        ("relu(X*w)", "(Xw + |Xw|)/2", "|Xw|"),
        ("softmax(y)", "exp(y)/sum(exp(y))", "exp(y)/mean(exp(y))"),
        ("diag(w)*A", "(A^T diag(w))^T", "A diag(w)"),
        ("diff(sum(w), w)", r"\mathbf{1}", "w"),
        ("w - w", "0", "1"),
        ("[2*v[1], v[2]]", r"\begin{pmatrix} 2v_1 \\ v_2 \end{pmatrix}", "[v₂; 2v₁]"),
        ("[[1, 2], [3, 4]]", "[1 2; 3 4]", "np.array([[1, 3], [2, 4]])"),
    ],
)
def test_a_slip_of_the_subject_never_passes(reference, right, wrong):
    assert (status(right, reference), status(wrong, reference)) == ("correct", "incorrect")


def test_operands_that_do_not_fit_are_explained_and_cost_no_try():
    result = check_formula("X(Xw − y)", GRADIENT, SHAPES)
    assert result.status == "invalid"
    assert result.message == "X is n × d, so it can't multiply (Xw − y), which has n entries."
    assert (
        formula_reading("X(Xw − y)", Scope(shapes=(("X", ("n", "d")), ("w", ("d",)), ("y", ("n",))))).problem
        == result.message
    )


@pytest.mark.parametrize("answer", ["np.mean(X, axis=0)", "(0,5lam)w", "mean(I)I", "X^T 1_n", "w w"])
def test_what_might_be_misread_is_invalid(answer):
    result = check_formula(answer, GRADIENT, SHAPES)
    assert result.status == "invalid"
    assert "†" not in result.message


def test_a_well_formed_answer_of_the_wrong_shape_is_incorrect():
    result = check_formula("Xw - y", GRADIENT, SHAPES)
    assert (result.status, result.reveal) == ("incorrect", "The right one has d entries.")
    assert status("w y^T", "y*w^T") == "incorrect"


def test_a_counterexample_shows_whole_arrays_and_one_entry():
    result = check_formula("A^T w", "A*w", {"A": [2, 2], "w": [2]})
    assert result.message == (
        r"At $A = \begin{bmatrix} 2 & 3 \\ 4 & 5 \end{bmatrix}$ and $w = (-2, 6)$, "
        "your formula gives $20$ in entry 1, which is not the right value."
    )
    assert result.reveal == "The right value there is $14$."


@pytest.mark.parametrize("letters", ["n", "nd", "ndk", "ndkhm"])
def test_different_letters_are_tried_at_different_sizes(letters):
    first, second = sizes_to_try(letters)
    assert len(set(first.values())) == len(set(second.values())) == len(letters)
    assert all(1 < first[letter] != second[letter] > 1 for letter in letters)


def test_an_array_that_the_page_shows_may_be_a_letter_or_numbers():
    for answer in ("Aw", "[2 1; 1 3]w", "(2w1 + w2, w1 + 3w2)"):
        assert (
            check_formula(answer, "A*w", {"w": [2]}, parameters={"A": [[2, 1], [1, 3]]}).status == "correct"
        )


def test_an_array_answer_allows_literals_in_a_question_without_arrays():
    assert status("(2x, 2y)", "[2*x, 2*y]", ["x", "y"]) == "correct"
    assert status("[2y; 2x]", "[2*x, 2*y]", ["x", "y"]) == "incorrect"


def test_a_questions_own_names_beat_the_built_in_ones():
    shapes = {"w": ["d"], "T": [], "I": [], "norm": []}
    assert status("norm I exp(w)^T", "exp(T*w)*I*norm", shapes) == "correct"


def test_a_key_takes_definitions_and_the_entries_of_drawn_arrays():
    scope = Scope(shapes=(("x", (2,)), ("w", (2,)), ("z", ())))
    values = {"x[1]": Fraction(1), "x[2]": Fraction(3)}
    key = FormulaKey(
        parse_shaped("z x", scope), scope, values, definitions={"z": parse_shaped("w^Tx", scope)}
    )
    assert key.check("(w_1 + 3w_2)[1, 3]").status == "correct"
    assert key.check("z w").status == "incorrect"


def test_a_relu_network_is_settled():
    shapes = {"W": [8, 4], "V": [3, 8], "x": [4], "y": [3]}
    reference = "diff(1/2*norm(V*relu(W*x) - y)^2, W)"
    assert status("(1[Wx > 0] ⊙ V^T(V max(0, Wx) - y)) x^T", reference, shapes) == "correct"
    assert status("V^T(V relu(Wx) - y) x^T", reference, shapes) == "incorrect"


@pytest.mark.parametrize(
    "answer", ["eye(400)", "inv(eye(7))", "A" * 200, "A^999", "w" + "'" * 500, "v[0]", "v[3]"]
)
def test_what_is_past_a_limit_is_refused(answer):
    assert status(answer) == "invalid"


@pytest.mark.parametrize("shapes", [{"w": [1, 2, 3]}, {"w": [0]}, {"w": [1000]}, {"w": ["w"]}, {"w": [2.5]}])
def test_a_faulty_shape_is_the_authors_error(shapes):
    with pytest.raises(QuestionError, match="variables"):
        check_formula("w", "w", shapes)


@pytest.mark.parametrize(
    "text",
    [
        "[[1, -2], [0.5, 4]]",
        "W = [1 −2; 0.5 4]",
        "array([[1, -2],\n       [0.5, 4]])",
        "[[ 1  -2]\n [ 0.5  4]]",
        "tensor([[1, -2],\n [0.5, 4]], grad_fn=<AddBackward0>)",
        "1\t-2\r\n0.5\t4\r\n",
        "ans =\n\n    1   -2\n    0.5   4\n",
        r"\begin{bmatrix} 1 & -2 \\ 0.5 & 4 \end{bmatrix}",
        "{{1,-2},{0.5,4}}",
        "[1, 0.5; -2, 4]'",
    ],
)
def test_a_pasted_matrix_gives_its_cells(text):
    assert read_array(text) == (("1", "-2"), ("0.5", "4"))


@pytest.mark.parametrize(
    "text",
    [
        "The gradient is [1.5, -2].",
        "w = [2, -1] - 0.5*[1, 2] = (1.5, −2) after one step",
        "[1]  1.5 -2",
        "c(1.5, -2)  # gradient",
        "2-element Vector{Float64}:\n  1.5\n -2",
        "<tf.Tensor: shape=(2,), dtype=float32, numpy=array([ 1.5, -2], dtype=float32)>",
        r"\boxed{\begin{bmatrix} 1.5 \\ -2 \end{bmatrix}}",
        "(■(1.5@-2))",
        "⟨1.5, -2⟩",
    ],
)
def test_a_vector_is_found_among_words_and_in_what_programs_print(text):
    assert [cell for row in read_array(text) for cell in row] == ["1.5", "-2"]


@pytest.mark.parametrize("answer", ["t(X) %*% (X %*% w - y)", "crossprod(X, X %*% w - y)", "X'*(X*w .- y)",
    "X.t().matmul(X.matmul(w).sub(y))", "r = X @ w - y\ngrad = X.T @ r",
    "I get Xᵀ(Xw − y), a vector like w"])  # fmt: skip
def test_a_matrix_formula_is_read_from_code_and_sentences(answer):
    assert status(answer) == "correct"


def test_a_pasted_vector_keeps_its_decimal_commas_and_fractions():
    assert read_array("0,5 1,5") == (("0,5", "1,5"),)
    assert read_array("(1/2, 3)^T") == (("1/2",), ("3",))


@pytest.mark.parametrize("text", ["[1 2; 3]", "[]", "1.0e+03 *\n 1 2", "1 " * 401])
def test_a_pasted_array_that_cannot_be_read_is_refused(text):
    with pytest.raises(InputError):
        read_array(text)
