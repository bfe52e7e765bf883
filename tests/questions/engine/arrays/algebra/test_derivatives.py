"""Each random formula is built twice, as text and as a function of mpmath matrices that shares no code with it."""

import random
from fractions import Fraction

import mpmath as mp
import pytest

from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arrays import Shaped, backward_pass, entry_names, parse_shaped
from questions.engine.expressions import Scope

pytestmark = pytest.mark.sampled(3)

SHAPES = {"X": ("n", "d"), "A": ("d", "d"), "w": ("d",), "b": ("d",), "y": ("n",), "c": ()}
SIZES = {"n": 3, "d": 2}
SCOPE = Scope(shapes=tuple(SHAPES.items()), author=True)


def entrywise(combine, first, second):
    return mp.matrix(
        [[combine(first[i, j], second[i, j]) for j in range(first.cols)] for i in range(first.rows)]
    )


def softmax(z):
    return z.apply(mp.exp) / sum(z.apply(mp.exp))


def on_any(kind):
    return [
        ("({} + {})", (kind, kind), lambda a, b: a + b),
        ("({} - 2*{})", (kind, kind), lambda a, b: a - 2 * b),
        ("({} ⊙ {})", (kind, kind), lambda a, b: entrywise(mp.fmul, a, b)),
        ("({}*{})", ("", kind), lambda a, b: a[0] * b),
        ("({}/(2 + {}**2))", (kind, kind), lambda a, b: entrywise(lambda p, q: p / (2 + q * q), a, b)),
        ("(1 - {})", (kind,), lambda a: a.apply(lambda x: 1 - x)),
        ("sigmoid({})", (kind,), lambda a: a.apply(mp.sigmoid)),
        ("tanh({})", (kind,), lambda a: a.apply(mp.tanh)),
        ("relu({} + 0.0137)", (kind,), lambda a: a.apply(lambda x: max(x + mp.mpf("0.0137"), 0))),
    ]


def number(compute):
    return lambda *operands: mp.matrix([compute(*operands)])


def times(a, b):
    return a * b


def across(a, b):
    return a.T * b


# By the sizes of the result: the text, the sizes of the operands, and the value.
WAYS = {
    "": [
        ("({}^T*{})", ("d", "d"), across),
        ("dot({}, {})", ("n", "n"), across),
        ("norm({})^2", ("n",), lambda a: a.T * a),
        ("norm({} + 0.3)", ("nd",), number(lambda a: mp.sqrt(sum((x + mp.mpf("0.3")) ** 2 for x in a)))),
        ("mean({})", ("n",), number(lambda a: sum(a) / len(a))),
        ("sum({})", ("nd",), number(sum)),
        ("trace({})", ("dd",), number(lambda a: a[0, 0] + a[1, 1])),
        ("det({})", ("dd",), number(mp.det)),
    ],
    "d": [
        ("({}*{})", ("dd", "d"), times),
        ("({}^T*{})", ("nd", "n"), across),
        ("diag({})", ("dd",), lambda a: mp.matrix([a[0, 0], a[1, 1]])),
    ],
    "n": [("({}*{})", ("nd", "d"), times), ("softmax({})", ("n",), softmax)],
    "nd": [("({}*{}^T)", ("n", "d"), lambda a, b: a * b.T), ("({}*{})", ("nd", "dd"), times)],
    "dd": [
        ("({}^T*{})", ("nd", "nd"), across),
        ("({}^T)", ("dd",), lambda a: a.T),
        ("diag({})", ("d",), lambda a: mp.diag(list(a))),
        ("inv({} + 9.1*I)", ("dd",), lambda a: (a + mp.mpf("9.1") * mp.eye(2)) ** -1),
    ],
}


def random_formula(draw, kind, depth):
    if not depth:
        name = draw.choice([name for name, shape in SHAPES.items() if "".join(shape) == kind])
        return name, lambda at: at[name]
    text, kinds, compute = draw.choice(WAYS[kind] if draw.random() < 0.6 else on_any(kind))
    parts = [random_formula(draw, each, draw.randint(max(depth - 2, 0), depth - 1)) for each in kinds]
    texts = [f"({part})" for part, _ in parts]
    return text.format(*texts), lambda at: compute(*[value(at) for _, value in parts])


def exactly(value):
    return mp.mpf(value.numerator) / value.denominator


def in_mpmath(point):
    def matrix(name, shape):
        cells = [exactly(point[entry]) for entry in entry_names(name, shape, SIZES)]
        width = SIZES[shape[1]] if len(shape) == 2 else 1
        return mp.matrix([cells[start : start + width] for start in range(0, len(cells), width)])

    return {name: matrix(name, shape) for name, shape in SHAPES.items()}


def difference(function, entry, step=Fraction(1, 10**15)):
    def slope(point):
        above, below = (function(point | {entry: point[entry] + move}) for move in (step, -step))
        return (above - below) / exactly(2 * step)

    return slope


def agrees(formula, expected, point):
    """As it is printed, so that the text is checked too."""
    entries = parse_shaped(formula.text(), SCOPE).lowered(SIZES)
    found = [exactly(evaluate_exact(entry, point)) for entry in entries]
    return all(
        abs(one - other) < 1e-12 * (1 + abs(other)) for one, other in zip(found, expected, strict=True)
    )


def sample(seed, kind, depth):
    draw = random.Random(seed)
    text, value = random_formula(draw, kind, depth)
    entries = [entry for name, shape in SHAPES.items() for entry in entry_names(name, shape, SIZES)]
    point = {entry: Fraction(draw.choice((-1, 1)) * draw.randint(11, 199), 101) for entry in entries}
    return parse_shaped(text, SCOPE), lambda at: value(in_mpmath(at)), point


@pytest.fixture(autouse=True)
def _many_digits():
    with mp.workdps(60):
        yield


@pytest.mark.parametrize("seed", range(40))
def test_a_gradient_agrees_with_finite_differences(seed):
    loss, value, point = sample(seed, "", 4)
    assert agrees(loss, value(point), point)
    for name in sorted(loss.names & SHAPES.keys()):
        gradient = loss.derivative(name, SHAPES[name])
        expected = [difference(value, entry)(point)[0] for entry in entry_names(name, SHAPES[name], SIZES)]
        assert gradient.has_matrix_form
        assert agrees(gradient, expected, point), gradient.text()


@pytest.mark.parametrize("seed", range(20))
def test_a_jacobian_and_a_hessian_agree_with_finite_differences(seed):
    entries = entry_names("w", ("d",), SIZES)
    vector, value, point = sample(seed, "n", 3)
    columns = [difference(value, entry)(point) for entry in entries]
    assert agrees(
        vector.derivative("w", ("d",)), [column[row] for row in range(3) for column in columns], point
    )
    loss, value, point = sample(seed, "", 3)
    expected = [difference(difference(value, one), other)(point)[0] for one in entries for other in entries]
    assert agrees(loss.derivative("w", ("d",)).derivative("w", ("d",)), expected, point)


def test_the_check_notices_a_missing_transpose():
    _, _, point = sample(0, "", 0)
    at = in_mpmath(point)
    assert agrees(parse_shaped("A^T*w", SCOPE), at["A"].T * at["w"], point)
    assert not agrees(parse_shaped("A*w", SCOPE), at["A"].T * at["w"], point)


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("diff(1/2*norm(X*w - y)^2, w)", r"X^{\top}(Xw - y)"),
        ("diff(w^T*A*w, w)", r"(A + A^{\top})w"),
        ("diff(diff(norm(X*w - y)^2/2 + c/2*w^T*w, w), w)", r"X^{\top}X + cI"),
        ("diff(-sum(y*ln(σ(X*w)) + (1 - y)*ln(1 - σ(X*w))), w)", r"X^{\top}(\sigma(Xw) - y)"),
        ("diff(y^T*σ(X*w), X)", r"(y \odot \sigma'(Xw))w^{\top}"),
        ("diff(σ(X*w), w)", r"\operatorname{diag}(\sigma'(Xw))X"),
    ],
)
def test_a_derivative_is_written_as_a_lecturer_writes_it(formula, latex):
    assert parse_shaped(formula, SCOPE).latex() == latex


def test_a_backward_pass_takes_one_line_for_each_name():
    weights = {"W": (3, 2), "b": (3,), "V": (2, 3)}
    scope = Scope(shapes=(*weights.items(), ("x", (2,)), ("y", (2,))), author=True)
    defined: dict[str, Shaped] = {}
    for name, text in {"z": "W*x + b", "h": "sigmoid(z)", "s": "V*h", "p": "softmax(s)"}.items():
        defined[name] = parse_shaped(text, scope, definitions=defined)
    loss = parse_shaped("-sum(y*ln(p))", scope, definitions=defined)
    assert {name: line.text() for name, line in backward_pass(loss, defined, weights, ["y"]).items()} == {
        "p": "-y/p",
        "s": "p - y",
        "h": "V^T*grad_s",
        "z": "grad_h ⊙ sigmoid'(z)",
        "W": "grad_z*x^T",
        "b": "grad_z",
        "V": "grad_s*h^T",
    }
    assert backward_pass(loss, defined, weights)["s"].text() == "sum(y)*p - y"
