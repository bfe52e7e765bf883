"""Make 1,000 fair variants with their keys and mistakes, against a plain SymPy loop.

Run it with `python -m benchmarks.variants`. Times are CPU seconds.

The engine's time covers everything: reading the file, drawing candidates, screening them, and writing the keys.
SymPy differentiates once and then substitutes, and is handed just the variants that the engine found fair.
"""

import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeVar

import sympy

from questions.engine import Variant, load_question

T = TypeVar("T")
COUNT = 1000
TARGET = 20
ROUNDS = 5

ONE_UPDATE = """
slug: one-update
title: One update on a squared error
parameters:
  w0: {from: -3, to: 3, step: 0.5}
  x: {from: 2, to: 9}
  y: {from: 1, to: 20}
  eta: [0.01, 0.02, 0.05]
loss: 1/2*(w*x - y)^2
weights: {w: w0}
optimizer: {lr: eta}
prompt: $x = {{ x }}$, $y = {{ y }}$
parts: [{name: next, ask: update, decimals: 3}]
"""
LINE_FIT = """
slug: line-fit
title: Two updates on a line fit
parameters:
  w0: {from: 0, to: 6, step: 0.5}
  p: {from: 8, to: 16}
  q: {from: 25, to: 35}
  eta: [0.01, 0.02, 0.05]
data: {x: [1, 2, 3], y: [p, 19, q]}
loss: mean((w*x - y)^2)
weights: {w: w0}
optimizer: {lr: eta}
prompt: Fit the line.
parts: [{name: next, ask: update, steps: 2, decimals: 3}]
"""
w, w0, x, y, p, q, eta = sympy.symbols("w w0 x y p q eta")
Formulas = list[tuple[str, sympy.Expr]]


def formulas(loss: sympy.Expr, rows: list[tuple[sympy.Expr, sympy.Expr]], steps: int) -> Formulas:
    """The key and each mistake, as a formula of the parameters. `loss` is one row's, in w, x and y."""

    def mean(term: sympy.Expr) -> sympy.Expr:
        return sum(term.subs({x: first, y: second}) for first, second in rows) / len(rows)

    def run(slope: sympy.Expr, rate: sympy.Expr = eta, count: int = steps) -> sympy.Expr:
        weight = w0
        for _ in range(count):
            weight -= rate * slope.subs(w, weight)
        return weight

    gradient = mean(loss.diff(w))
    last = gradient.subs(w, run(gradient, count=steps - 1))
    found = [
        ("key", run(gradient)),
        ("ascent", run(-gradient)),
        ("no_step", w0),
        ("no_rate", run(gradient, rate=1)),
        ("half_gradient", run(gradient / 2)),
        ("double_gradient", run(2 * gradient)),
        ("no_chain_factor", run(mean(sympy.cancel(loss.diff(w) / x)))),
        *(("wrong_variable", run(mean(loss.diff(letter)))) for letter in (x, y)),
        ("gave_gradient", last),
        ("gave_step", eta * last),
        ("off_by_one", run(gradient, count=steps + 1)),
    ]
    if len(rows) > 1:
        found.append(("sum_for_mean", run(len(rows) * gradient)))
    if steps > 1:
        found.append(("stale_gradient", run(gradient.subs(w, w0))))
    return found


CASES = {
    "One update, one sample": (ONE_UPDATE, partial(formulas, (w * x - y) ** 2 / 2, [(x, y)], 1)),
    "Two updates, three rows": (LINE_FIT, partial(formulas, (w * x - y) ** 2, [(1, p), (2, 19), (3, q)], 2)),
}


def with_engine(text: str) -> list[Variant]:
    variants = load_question(text).variants(COUNT, seed=1)
    return [variant for variant in variants if variant.key and variant.parameters]


def with_sympy(derive: Callable[[], Formulas], variants: list[Variant]) -> list[Formulas]:
    derived = derive()
    results = []
    for variant in variants:
        values = {sympy.Symbol(name): sympy.Rational(text) for name, text in variant.parameters.items()}
        results.append([(code, formula.subs(values)) for code, formula in derived])
    return results


def disagreements(variants: list[Variant], results: list[Formulas]) -> int:
    """Keys that differ from SymPy's, and SymPy's mistakes that the marker lets through or fails to diagnose."""
    count = 0
    for variant, ((_, key), *mistakes) in zip(variants, results, strict=True):
        count += abs(Fraction(variant.key["next.w"]) - Fraction(str(key))) > Fraction(1, 10**12)
        count += sum(
            not variant.mark({"next.w": str(value)}).fields["next.w"].mistakes for _, value in mistakes
        )
    return count


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def main() -> int:
    met = True
    print(f"{'Question':<26}{'Variants':>9}{'Engine':>9}{'SymPy':>9}{'Ratio':>8}{'Disagreements':>15}")
    for name, (text, derive) in CASES.items():
        rounds = sorted(
            (timed(partial(with_engine, text)) for _ in range(ROUNDS)), key=lambda found: found[0]
        )
        ours, variants = rounds[ROUNDS // 2]
        theirs, results = timed(partial(with_sympy, derive, variants))
        wrong = disagreements(variants, results)
        print(f"{name:<26}{len(variants):>9}{ours:>9.3f}{theirs:>9.2f}{theirs / ours:>7.0f}x{wrong:>15}")
        met &= len(variants) == COUNT and theirs >= TARGET * ours and not wrong
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
