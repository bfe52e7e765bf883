"""A quadratic loss's curvatures, and what each update does to the error."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from questions.engine.arithmetic.batch import exact
from questions.engine.descent.convergence.curvature import as_quadratic, with_decay
from questions.engine.descent.hessian import hessian, matrix
from questions.engine.descent.step import Descent
from questions.engine.expressions import (
    Expression,
    Scope,
    name_to_latex,
    parse,
    simplify,
    substitute,
    to_latex,
)
from questions.engine.expressions.printing.latex import matrix_to_latex
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.notation import equals, numeral
from questions.engine.solutions.arithmetic import arithmetic, display, tidied
from questions.engine.solutions.writer import SolutionWriter

LETTERS = Scope(("lr", "h", "a", "b", "d"))
RATIO, DETERMINANT, CHARACTERISTIC = (
    parse(text, LETTERS) for text in ("1 - lr*h", "(a - h)*(d - h) - b^2", "h^2 - a*h + d")
)


def curvature_lines(writer: SolutionWriter, descent: Descent, first: bool) -> Iterator[str]:
    """From the loss to its curvatures, and from them to the ratio r = 1 − ηh."""
    yield from writer.gradients(first)
    batch, weights = writer.variant.alone, list(descent.gradients)
    curvatures = [exact(value) for value in as_quadratic(descent, batch).curvatures[0]]
    decay = ", with the weight decay added" if "weight_decay" in descent.method.settings else ""
    if len(weights) == 1:
        second = f"{writer.notation.loss_letter}''({name_to_latex(weights[0])})"
        yield f"The curvature is the second derivative{decay}: $h = {second} {equals(curvatures[0])}$."
    else:
        rows = [[exact(entry) for entry in row] for row in matrix(hessian(with_decay(descent)), batch)[0]]
        yield f"The second derivatives{decay and f'{decay},'} make the Hessian:"
        yield display(f"H = {matrix_to_latex(map(numeral, row) for row in rows)}")
        yield from _eigenvalues(rows, curvatures)
    if any(curvatures):
        yield from error_recurrence(writer)


def hessian_line(writer: SolutionWriter, entries: Iterable[Iterable[Expression]]) -> str:
    rows = r" \\ ".join(" & ".join(map(writer.latex, row)) for row in entries)
    return display(rf"H = \begin{{pmatrix}}{rows}\end{{pmatrix}}")


def _eigenvalues(rows: list[list[Fraction | None]], curvatures: list[Fraction | None]) -> Iterator[str]:
    found = maths([f"h_{{{index}}} {equals(value)}" for index, value in enumerate(curvatures, 1)])
    if not any(entry for place, row in enumerate(rows) for entry in row[:place]):
        yield f"The curvatures are its eigenvalues, which for a diagonal matrix are on the diagonal: {found}."
    elif len(rows) == 2:
        (a, b), (_, d) = ([entry or Fraction(0) for entry in row] for row in rows)
        written = tidied(substitute(DETERMINANT, {"a": a, "b": b, "d": d}))
        collected = tidied(simplify(substitute(CHARACTERISTIC, {"a": a + d, "d": a * d - b * b})))
        yield r"The curvatures are its eigenvalues, the roots of $\det(H - hI) = 0$:"
        yield display(f"{to_latex(written)} = {to_latex(collected)} = 0")
        yield f"The quadratic formula gives {found}."
    else:
        yield rf"The curvatures are its eigenvalues, the roots of $\det(H - hI) = 0$: {found}."


def error_recurrence(writer: SolutionWriter) -> Iterator[str]:
    """Why each update multiplies the error by 1 − ηh."""
    rate, weights = writer.notation.rate, writer.model.weights
    if len(weights) == 1:
        now, then = (writer.notation.weight(weights[0], step) for step in ("t", "t+1"))
        least = f"{name_to_latex(weights[0])}^*"
        error = f"{now} - {least}"
        yield (
            f"The gradient is a straight line with slope $h$. It is 0 at a point ${least}$, so at ${now}$ it is "
            f"$h({error})$. Call ${error}$ the error, and subtract ${least}$ from both sides of the update:"
        )
        yield display(f"{then} - {least} = {now} - {rate} h({error}) - {least} = (1 - {rate} h)({error})")
        yield f"So each update multiplies the error by $r = 1 - {rate} h$."
        return
    yield (
        "The error $e$ is the weights minus the minimiser. The gradient is 0 at the minimiser, so elsewhere "
        "it is $He$. Subtract the minimiser from both sides of the update:"
    )
    yield display(f"e_{{t+1}} = e_t - {rate} He_t")
    yield "Along an eigenvector, $H$ just multiplies by that direction's curvature $h$. So in that direction,"
    yield display(f"e_{{t+1}} = e_t - {rate} he_t = (1 - {rate} h)e_t")
    yield f"So each update multiplies the error in each direction by its own $r = 1 - {rate} h$."


def ratio_lines(writer: SolutionWriter, descent: Descent) -> Iterator[str]:
    """The ratio's value in each direction."""
    shape = as_quadratic(descent, writer.variant.alone)
    several = shape.curvatures.shape[1] > 1
    for index, (curvature, ratio) in enumerate(zip(shape.curvatures[0], shape.ratios[0], strict=True)):
        values = {"lr": exact(shape.rate[0]), "h": exact(curvature)}
        yield arithmetic(f"r_{{{index + 1}}}" if several else "r", RATIO, values, exact(ratio))
        if not shape.counted[0, index]:
            yield "The start has no error along that direction, so it doesn't count."


def stability_bound(writer: SolutionWriter) -> str:
    rate = writer.notation.rate
    which = " The largest curvature sets the lowest bound:" if len(writer.model.weights) > 1 else ""
    return (
        f"The error shrinks while $-1 < 1 - {rate} h < 1$. That is $0 < {rate} h < 2$, "
        f"or $0 < {rate} < 2/h$.{which}"
    )


def fastest_rate(writer: SolutionWriter, descent: Descent, label: str) -> Iterator[str]:
    """Why it is 1/h or, with several weights, 2/(least h + greatest h). `label` is its left side."""
    rate, curvatures = writer.notation.rate, as_quadratic(descent, writer.variant.alone).curvatures[0]
    low, high = exact(curvatures[0]), exact(curvatures[-1])
    if not low or not high or low < 0:
        return
    if len(curvatures) == 1:
        yield (
            f"The error shrinks fastest when $r = 0$, for then one update lands on the minimiser. "
            f"That needs ${rate} h = 1$, so ${rate} = 1/h$:"
        )
        yield arithmetic(label, parse("1/h", LETTERS), {"h": high}, 1 / high)
        return
    last = f"h_{{{len(curvatures)}}}"
    yield (
        "The ratio that is largest in size sets the pace. Raising the rate helps the flattest direction, but makes "
        "the steepest overshoot more. So the best rate gives those two equal and opposite ratios:"
    )
    yield display(f"1 - {rate} h_{{1}} = -(1 - {rate} {last})")
    yield f"That is ${rate}(h_{{1}} + {last}) = 2$, so"
    yield arithmetic(label, parse("2/(a + b)", LETTERS), {"a": low, "b": high}, 2 / (low + high))
