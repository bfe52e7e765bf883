"""A line search, worked through: the loss along the step, or each rate that backtracking tries."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from questions.engine.answers import expand
from questions.engine.arithmetic.batch import Array, Arrays, exact, only
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.arithmetic.numerals import for_display
from questions.engine.descent.method import EXACT
from questions.engine.descent.optimizers import BACKTRACK
from questions.engine.descent.rules.line_search import RATE, LineSearch, along
from questions.engine.descent.step import Descent, State, Update
from questions.engine.expressions import (
    Expression,
    Multiply,
    Name,
    Number,
    differentiate,
    map_children,
    name_to_latex,
    number,
    simplify,
    substitute,
    to_latex,
)
from questions.engine.expressions.tree import minus
from questions.engine.sheets.notation.notation import equals, numeral
from questions.engine.sheets.notation.rule_notation import RuleNotation
from questions.engine.solutions.arithmetic import Values, arithmetic, display
from questions.engine.solutions.writer import SolutionWriter

SHOWN_TRIES = 6  # the middle of a longer search is left out
BOUND = minus(Name("L"), Multiply((Name("c"), Name("rate"), Name("fall"))))


def worked_search(writer: SolutionWriter, descent: Descent, before: State, update: Update) -> Iterator[str]:
    search = LineSearch(descent.loss or Name("L"), before.names, writer.variant.alone)
    rate, direction = exact(update.lines["lr"][0]), update.direction
    if rate is None or direction is None:
        yield "The loss has no lowest point along this step."
        return
    line = search.line(before.w, direction)
    if descent.method.search == EXACT:
        yield from _exact(writer, search, line)
    else:
        written = RuleNotation(writer.notation, descent.method, str(before.number), str(before.number + 1))
        with quietly():
            slope = (update.lines["g"] * direction).sum(axis=0)
            fall, height = exact(-slope[0]), exact(search.batch.evaluate(search.loss, line)[0])
        yield (
            f"Here ${writer.notation.loss_letter}({written.letter('w', written.now)}) {equals(height)}$ "
            f"and ${written.promised_fall()} {equals(fall)}$. "
            f"Try each rate against ${written.armijo(numeral(exact(update.settings['lr.c'][0])))}$:"
        )
        yield from _tries(writer, search, line, slope, update.settings, {"L": height, "fall": fall})
    yield display(f"{writer.notation.rate}_{{{before.number}}} {equals(rate)}")


def _rounded(formula: Expression) -> Expression:
    if isinstance(formula, Number):
        return number(for_display(formula.value))
    return map_children(formula, _rounded)


def _exact(writer: SolutionWriter, search: LineSearch, line: Arrays) -> Iterator[str]:
    letter, values = writer.notation.rate, {name: value or 0 for name, value in only(line).items()}

    def latex(formula: Expression) -> str:
        return to_latex(_rounded(formula), (), {RATE: letter})

    def on_line(formula: Expression) -> Expression:
        return simplify(substitute(along(formula, search.weights)[0], values))

    moved = ", ".join(f"${name_to_latex(name)} = {latex(on_line(Name(name)))}$" for name in search.weights)
    height = on_line(writer.with_numbers(search.loss))
    stages = [height] if writer.model.rows <= 1 else []
    with suppress(ValueError):
        height = expand(height, (RATE,))
        stages.append(height)
    yield f"A step at rate ${letter}$ leads to {moved}. The loss there is"
    yield display(" = ".join([rf"\varphi({letter})", *dict.fromkeys(map(latex, stages or [height]))]))
    yield "It is least where its derivative is 0:"
    yield display(rf"\varphi'({letter}) = {latex(differentiate(height, RATE))} = 0")


def _tries(
    writer: SolutionWriter, search: LineSearch, line: Arrays, slope: Array, settings: Arrays, known: Values
) -> Iterator[str]:
    tries = []
    with quietly():
        for attempt in search.tries(line, slope, *(settings[f"lr.{name}"] for name in BACKTRACK)):
            tries.append(attempt)
            if attempt.passes[0]:
                break
    fixed = {**known, "c": exact(settings["lr.c"][0])}
    for index, attempt in enumerate(tries):
        if SHOWN_TRIES - 2 <= index < len(tries) - 2:
            continue
        rate, height = exact(attempt.rate[0]) or Fraction(0), exact(attempt.height[0])
        moved = (along(Name(name), search.weights)[0] for name in search.weights)
        point = ", ".join(
            numeral(exact(search.batch.evaluate(each, {**line, RATE: attempt.rate})[0])) for each in moved
        )
        bound = arithmetic("", BOUND, {**fixed, "rate": rate}, exact(attempt.bound[0])).strip("$")
        verdict = "passes" if attempt.passes[0] else "fails"
        yield (
            f"${writer.notation.rate} {equals(rate)}$ gives ${writer.notation.loss_letter}({point}) {equals(height)}$. "
            f"The most allowed is ${bound.split(maxsplit=1)[1]}$, so it {verdict}."
        )
