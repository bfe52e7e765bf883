"""The shipped questions that are in cases, in letters or about stationary points, each worked again with SymPy."""

from itertools import count

import pytest
from sympy import Abs, E, Max, Piecewise, Rational, exp, hessian, sign, solve, symbols

from questions.engine import load_question
from tests.questions.engine.test_bank import FILES

pytestmark = pytest.mark.slow

w, u, v, alpha, eta, beta, lam = symbols("w u v alpha eta beta lambda", real=True)
HALF = Rational(1, 2)


def after(loss, start, rate, steps=1):
    for _ in range(steps):
        start -= rate * loss.diff(w).subs(w, start)
    return start


def least(loss, *candidates):
    place = min(candidates, key=lambda each: loss.subs(w, each))
    return {"least.w": place, "least.loss": loss.subs(w, place)}


def huber(residual, width=1):
    return Piecewise(
        (residual**2 / 2, Abs(residual) <= width), (width * (Abs(residual) - HALF * width), True)
    )


def huber_two_updates(c, d, gap, w0, eta):
    loss = huber(w - c, d)
    return {"run.2.w": after(loss, w0, eta, 2), "run.1.loss": loss.subs(w, after(loss, w0, eta))}


def huber_resists_an_outlier(a, b, far):
    loss = sum(huber(w - y) for y in (a, b, far))
    return {"slope.w": loss.diff(w).subs(w, a), **least(loss, *(a + Rational(k, 10) for k in range(20)))}


def hinge_on_three_points(near, far, other, w0, eta):
    loss = sum(Piecewise((1 - z * w, z * w < 1), (0, True)) for z in (near, far, -other)) / 3
    return {"now": loss.subs(w, w0), "next.w": after(loss, w0, eta)}


def hinge_with_a_penalty(x, lam, inside, outside, eta):
    loss = Max(0, 1 - w * x) + lam / 2 * w**2
    updates = {"active.w": after(loss, inside, eta), "idle.w": after(loss, outside, eta)}
    return updates | least(loss, 0, 1 / x, x / lam)


def absolute_loss_finds_the_median(a, b, c, w0, eta):
    loss = sum(Abs(w - y) for y in (a, b, c)) / 3
    return {"next.w": after(loss, w0, eta, 2), **least(loss, a, b, c)}


def leaky_relu_from_both_sides(x, y, leak, up, down):
    slope = ((Max(w * x, leak * w * x) - y) ** 2).diff(w)
    return {"open.w": slope.subs(w, up), "shut.w": slope.subs(w, down)}


def update_in_terms_of_the_rate(a, c, w0):
    loss = a * (w - c) ** 2
    height = loss.subs(w, after(loss, w0, alpha))
    return {"next.w": after(loss, w0, alpha), "after": height, "best": solve(height.diff(alpha))[0]}


def momentum_in_letters(a, c, w0):
    loss = a * (w - c) ** 2
    first = after(loss, w0, eta)
    return {"first.w": first, "second.w": after(loss, first, eta) + beta * (first - w0)}


def ridge_in_terms_of_lambda(x2, y1, y2):
    loss = ((w - y1) ** 2 + (w * x2 - y2) ** 2) / 4 + lam / 2 * w**2
    [place] = solve(loss.diff(w), w)
    return {"least.theta": place, "least.loss": loss.subs(w, place), "bound": 2 / loss.diff(w, 2)}


def exact_minimum_with_a_logarithm(a, p, k):
    return {"least.w": exp(-1 / p) / k, "least.loss": -a / (p * E * k**p)}


def when_to_stop(a, c, w0, eta, small):
    def first(formula):
        return next(k for k in count() if abs(formula.subs(w, after(loss, w0, eta, k))) < small)

    loss = a * (w - c) ** 2
    return {"low": first(loss), "level": first(loss.diff(w))}


def turning_points(loss):
    def kind(place):
        left, right = (sign(loss.diff(w).subs(w, place + side / 100).evalf()) for side in (-HALF, HALF))
        return "inflection" if left == right else "minimum" if right > 0 else "maximum"

    return {"points": "\n".join(f"{place}: {kind(place)}" for place in solve(loss.diff(w)))}


def level_points_of_a_quartic(s, p, q, k):
    return turning_points(s * (3 * w**4 - 4 * (p + q) * w**3 + 6 * p * q * w**2))


def exact_turning_points(a, b, c):
    return turning_points(a * (w**2 + 2 * b * w - c) * exp(w))


def saddles_and_bowls(s, a, c, k):
    loss, lines = s * (u**3 - 3 * a**2 * u + k * (v - u - c) ** 2), []
    for point in solve([loss.diff(u), loss.diff(v)], dict=True):
        matrix = hessian(loss, [u, v]).subs(point)
        kind = "saddle" if matrix.det() < 0 else "minimum" if matrix.trace() > 0 else "maximum"
        lines.append(f"({point[u]}, {point[v]}): {kind}")
    return {"points": "\n".join(lines)}


WORKED = {path: globals()[name] for path in FILES if (name := path.stem.replace("-", "_")) in globals()}


@pytest.mark.parametrize("path", WORKED, ids=lambda path: path.stem)
def test_sympys_answers_are_correct(path):
    for variant in load_question(path.read_bytes()).variants(4, seed=5):
        answers = WORKED[path](**{name: Rational(text) for name, text in variant.parameters.items()})
        fields = variant.mark({name: str(answer) for name, answer in answers.items()}).fields
        assert {name: fields[name].status for name in answers} == dict.fromkeys(answers, "correct"), variant
