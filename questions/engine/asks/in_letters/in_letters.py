"""`update`, `slope`, `loss`, `minimum` and `max_rate`, where the result depends on letters that have no value.

The ask reads its part as usual, and the part is then given formulas in place of its numbers.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from questions.engine.descent.in_letters import (
    Formulas,
    TooLargeError,
    bounded,
    on_rows,
    run_in_letters,
    written_down,
)
from questions.engine.descent.step import Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Name, simplify, substitute
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ZERO
from questions.engine.marking.formulas.letters import LettersMarker, Working, tidy_key
from questions.engine.marking.numbers.number_keys import conclusion
from questions.engine.parts.fields import Quantity, line_quantity
from questions.engine.parts.part import Check, Part
from questions.engine.parts.precision import CLOSED_FORM
from questions.engine.screening.runs import start_flaws
from questions.engine.solutions.in_letters import put_in, updates_in_letters, worked
from questions.engine.solutions.writer import SolutionWriter

MOST_UPDATES = 12
Lines = Callable[[Part, SolutionWriter], Iterator[str]]


def with_formulas(
    part: Part, working: Working, lines: Lines, *checks: Check, where: Expression | None = None
) -> Part:
    """The part, asking for formulas. They have to be right only `where` that formula has a value."""

    def faulty(descent: Descent) -> Formulas:
        with suppress(TooLargeError):
            return working(descent, {})
        return {}

    def solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
        yield from (worked_lines := list(lines(part, writer)))
        found = [
            (part.label(writer.variant, name).latex, tidy_key(part, writer.variant, name))
            for name in part.names
        ]
        is_as_worked = all(any(writer.latex(key) in line for line in worked_lines) for _, key in found)
        equations = listed([f"${label} = {writer.latex(key)}$" for label, key in found])
        yield f"{'So' if is_as_worked else 'In another form, that is'} {equations}."

    if part.model.arrays:
        advice = "Use `ask: formula`, as in `answer: w - eta*diff(L, w)`"
        raise QuestionError(
            f"{part.source.key}.ask", f"needs numbers where there are vectors or matrices. {advice}"
        )
    if not (formulas := faulty(part.descent)):
        raise QuestionError(
            f"{part.source.key}.ask", "comes to too large a formula. Use fewer `steps`, or fewer letters"
        )
    return replace(
        part,
        fields=[
            replace(each, precision=None, formula=formulas[each.name], where=where) for each in part.fields
        ],
        marker=LettersMarker(working=working, precision=part.precision(part.names[0])),
        solution=solution,
        values=None,
        in_letters=faulty,
        checks=checks,
        effort=1,
    )


def of_run(part: Part) -> Part:
    """For `update`, `slope` and `loss`. A part that is `exact` gets its closed forms and its working from here too."""
    source, settings = part.source, part.method.settings.values() if part.method else ()
    model = source.model
    inputs = [*model.gradients.values(), *model.starts.values(), *settings, *filter(None, [model.loss])]
    in_letters = any(map(model.lacks_values, inputs))
    if not in_letters and part.precision(part.names[0]) is not CLOSED_FORM:
        return part
    try:
        steps = _count(part)
        working, lines = partial(_after_updates, part, steps), partial(_run_lines, steps)
        found = with_formulas(part, working, lines, start_flaws)
    except QuestionError:
        if in_letters:
            raise
        return part
    if in_letters:
        return found
    fields = [replace(each, closed=found.right_formulas[each.name]) for each in part.fields]
    return replace(part, fields=fields, solution=partial(_exact_solution, lines))


def _count(part: Part) -> int:
    key = f"{part.source.key}.steps"
    steps = int(part.context.fixed(part.steps.formula if part.steps else ZERO, key) or 0)
    if steps > MOST_UPDATES:
        raise QuestionError(key, f"can be at most {MOST_UPDATES} where the answer is in letters")
    if steps and part.descent.method.search:
        raise QuestionError(f"{part.source.key}.ask", "can't be answered in letters with a line search")
    return steps


def _after_updates(part: Part, steps: int, descent: Descent, own: Mapping[Quantity, Expression]) -> Formulas:
    def carry(update: int, line: str, weight: str, formula: Expression) -> Expression:
        return own.get(line_quantity(descent, line, weight, update - (line == "g"))) or simplify(formula)

    rows, source = run_in_letters(descent, part.model, steps, carry), part.source
    if source.code == "update":
        weights = written_down(descent, rows)
        return {name: weights[weight] for name, weight in source.weight_of.items()}
    if source.code == "loss":
        formulas = {source.name: descent.loss or Name("L")}
    else:
        batch = descent.method.rows(len(rows) - 1)
        formulas = {
            name: on_rows(descent.gradients[weight], part.model, batch)
            for name, weight in source.weight_of.items()
        }
    return {
        name: simplify(bounded(substitute(formula, rows[-1].weights))) for name, formula in formulas.items()
    }


def _run_lines(steps: int, part: Part, writer: SolutionWriter) -> Iterator[str]:
    if part.uses_gradient:
        yield from writer.gradients(part.derives, collect=False)
    weights = yield from updates_in_letters(writer, part.descent, steps)
    if part.source.code == "update":
        return
    yield f"Put in {put_in(writer, weights, steps)}:" if weights else "Put the numbers in:"
    if part.source.code == "loss":
        yield worked(writer, writer.notation.loss(steps), writer.loss, weights)
        return
    for weight in weights:
        slope = on_rows(writer.gradient(weight), part.model, part.descent.method.rows(steps))
        yield worked(writer, writer.notation.slope(weight), slope, weights)


def _exact_solution(lines: Lines, part: Part, writer: SolutionWriter) -> Iterator[str]:
    yield from lines(part, writer)
    yield conclusion(part, writer.variant)
