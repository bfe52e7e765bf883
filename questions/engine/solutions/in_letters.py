"""Working that is left in letters, or in closed form, where `arithmetic` would come to a decimal."""

from collections.abc import Generator, Set
from dataclasses import replace
from itertools import chain

from questions.engine.arithmetic.symbolic.collecting import collected
from questions.engine.descent.in_letters import Formulas, run_in_letters
from questions.engine.descent.step import Descent
from questions.engine.expressions import (
    Derivative,
    Expression,
    differentiate,
    map_children,
    name_to_latex,
    names,
    substitute,
)
from questions.engine.sheets.givens import maths, rows_in_words
from questions.engine.sheets.notation.notation import numbers_in
from questions.engine.sheets.notation.rule_notation import line_label
from questions.engine.solutions.arithmetic import LONGEST_STAGE, display, tidied
from questions.engine.solutions.cases import at_cases
from questions.engine.solutions.runs.update import the_rule
from questions.engine.solutions.writer import SolutionWriter


def filled(writer: SolutionWriter, formula: Expression) -> Expression:
    return collected(writer.with_numbers(formula))


def worked(writer: SolutionWriter, label: str, formula: Expression, at: Formulas | None = None) -> str:
    """`label = the formula with its values put in = the same, tidied`."""
    written = substitute(writer.with_data(writer.without_parameters(formula)), at or {})
    stages = [writer.latex(tidied(at_cases(written, {})[0])), writer.latex(filled(writer, written))]
    return display(" = ".join([label, *dict.fromkeys(stages[len(stages[0]) > LONGEST_STAGE :])]))


def worked_derivatives(
    writer: SolutionWriter, formula: Expression, numbered: Set[str]
) -> Generator[str, None, Expression]:
    """Each `diff` in an author's formula, innermost first. It returns the formula with their results put in."""
    lines: dict[Expression, list[str]] = {}

    def worked_out(node: Expression) -> Expression:
        inner = map_children(node, worked_out)
        if not isinstance(inner, Derivative):
            return inner
        name, body = inner.name, numbers_in(inner.body, numbered - {inner.name}, writer.variant)
        is_loss = inner.body == writer.model.loss
        label = writer.notation.slope(name) if is_loss else writer.latex(Derivative(body, name))
        opening = f"Differentiate ${writer.latex(body)}$ with respect to ${name_to_latex(name)}$."
        lines[node] = [opening, *writer.rule_by_rule(label, body, name)]
        return differentiate(body, name)

    result = worked_out(formula)
    yield from chain.from_iterable(lines.values())
    return tidied(substitute(result, {name: writer.values[name] or 0 for name in names(result) & numbered}))


def put_in(writer: SolutionWriter, weights: Formulas, step: int) -> str:
    return maths(
        [f"{writer.notation.weight(name, step)} = {writer.latex(found)}" for name, found in weights.items()]
    )


def updates_in_letters(
    writer: SolutionWriter, descent: Descent, steps: int
) -> Generator[str, None, Formulas]:
    """Each update, line by line. It returns the weights at which they end."""
    notation, method = writer.notation, descent.method
    settings = {name: writer.with_numbers(setting) for name, setting in method.settings.items()}
    shown = replace(
        descent,
        gradients={name: writer.without_parameters(writer.gradient(name)) for name in descent.gradients},
        starts={name: filled(writer, start) for name, start in descent.starts.items()},
        method=replace(method, settings=settings),
    )
    rows = run_in_letters(shown, writer.model, steps, lambda *found: filled(writer, found[-1]))
    for number, row in enumerate(rows[1:], 1):
        batch = method.rows(number - 1)
        yield f"**Update {number}**" + (f", on {rows_in_words(batch)}" if batch else "")
        if number == 1:
            yield the_rule(writer, descent)
        for line, formulas in row.working.items():
            for weight, formula in formulas.items():
                yield worked(writer, line_label(notation, line, weight, number - (line == "g")), formula)
    return rows[-1].weights
