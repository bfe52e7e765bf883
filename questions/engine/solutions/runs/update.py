"""One update, worked through from the optimizer's own lines."""

from collections.abc import Iterator
from fractions import Fraction

from questions.engine.arithmetic.batch import Array, Arrays, Batch, exact, only
from questions.engine.arithmetic.numerals import for_display
from questions.engine.arrays import Shaped, entry_names
from questions.engine.arrays.tree import Node
from questions.engine.descent.hessian import hessian
from questions.engine.descent.method import UPDATES_MADE
from questions.engine.descent.rules.rule import Rule
from questions.engine.descent.rules.running import entries_of
from questions.engine.descent.step import Descent, State, Update
from questions.engine.expressions import Expression, Name, Number, name_to_latex, names
from questions.engine.expressions.printing.latex import matrix_to_latex
from questions.engine.sheets.givens import maths, rows_in_words
from questions.engine.sheets.notation.matrices import array_equals
from questions.engine.sheets.notation.notation import equals, numeral
from questions.engine.sheets.notation.rule_notation import RuleNotation, line_label
from questions.engine.solutions.arithmetic import Values, arithmetic, display
from questions.engine.solutions.matrices.matrix_arithmetic import matrix_arithmetic
from questions.engine.solutions.runs.line_search import worked_search
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.shaped_model import by_array, shape_up_to


def the_rule(writer: SolutionWriter, descent: Descent) -> str:
    return f"Follow the rule, with $t = 0$: {maths(RuleNotation(writer.notation, descent.method).lines())}."


def one_update(
    writer: SolutionWriter, descent: Descent, before: State, state: State, *, loss: str = ""
) -> Iterator[str]:
    """`loss` is a line that works out the loss before the update, which may use the defined names."""
    if state.update is None:
        return
    notation, method, update = writer.notation, descent.method, state.update
    rows, moving = method.rows(before.number), method.moving(before.number)
    heading = f"**Update {state.number}**" + (f", on {rows_in_words(rows)}" if rows else "")
    yield heading + (f", which changes only ${name_to_latex(moving)}$" if moving else "")
    if not before.number:
        yield the_rule(writer, descent)
    if method.rate_varies and not method.search:
        now = {**only(before.weights), UPDATES_MADE: Fraction(before.number)}
        rate = exact(update.settings["lr"][0])
        yield writer.worked(f"{notation.rate}_{{{before.number}}}", method.settings["lr"], now, rate)
    letters = {**update.settings, **before.memory, "w": before.w}
    point = only(state.by_weight(update.point))
    looks_ahead = descent.rule.gradient_at != Name("w")
    if loss and looks_ahead:
        yield from writer.definitions_at(only(before.weights))
        yield loss
    if looks_ahead:
        yield "Look ahead, and take the gradient there:"
        for name, ahead in point.items():
            values = _for_weight(letters, state, name)
            yield arithmetic(rf"\tilde{{{name_to_latex(name)}}}", descent.rule.gradient_at, values, ahead)
    if not rows:
        yield from writer.definitions_at(point)
    if loss and not looks_ahead:
        yield loss
    slopes = {name: found for name, found in only(state.line("g")).items() if moving in ("", name)}
    yield from writer.gradients_at(
        lambda name: notation.of_weight("g", name, before.number), point, slopes, rows
    )
    if "H" in update.lines:
        yield from _hessian(writer, descent, before, update, point)
    letters |= {name: update.lines[name] for name in ("g", "H", "lr") if name in update.lines}
    yield from _lines(writer, descent, before, state, update, letters)


def _for_weight(letters: Arrays, state: State, weight: str) -> Values:
    """Each number, and one weight's entry of each vector."""
    place = state.names.index(weight) if weight else 0
    return only(
        {
            name: found if found.ndim == 1 else found[place]
            for name, found in letters.items()
            if found.ndim < 3
        }
    )


def _lines(
    writer: SolutionWriter,
    descent: Descent,
    before: State,
    state: State,
    update: Update,
    letters: dict[str, Array],
) -> Iterator[str]:
    rule, notation, moving = descent.rule, writer.notation, descent.method.moving(state.number - 1)
    written = RuleNotation(notation, descent.method, str(state.number - 1), str(state.number))
    first_rated = next((line for line in rule.lines if "lr" in names(line.formula)), None)
    for line in rule.lines:
        symbols = written.symbols(line.name)
        for name, point in line.losses:
            values = entries_of(letters, rule.shapes, point.names)
            at = only(
                {
                    weight: writer.variant.alone.bare.evaluate(entry, values)
                    for weight, entry in zip(state.names, point.lowered(), strict=True)
                }
            )
            letters[name] = update.lines[name]
            yield writer.loss_at(symbols[name], at, exact(letters[name][0]))
        for name, term in line.terms.items():
            letters[name] = update.lines[name]
            yield from _term(term.latex(symbols), term, rule, letters, letters[name])
        if descent.method.search and line is first_rated:
            yield from worked_search(writer, descent, before, update)
        results = only(state.line(line.name))
        for weight, entries in by_array(results).items():
            label = line_label(notation, line.name, weight, state.number)
            shape = shape_up_to(entries[-1])
            if shape and not moving:
                yield _array_line(label, line.formula, letters, state, entries)
            elif not shape and moving in ("", weight):
                yield arithmetic(label, line.formula, _for_weight(letters, state, weight), results[weight])
            else:
                yield display(f"{label} {array_equals([results[each] for each in entries], shape)}")
        letters[line.name] = update.lines[line.name]


def _array_line(label: str, formula: Expression, letters: Arrays, state: State, entries: list[str]) -> str:
    """A line of the rule, for all the entries of one array at once."""
    shape, values, arrays = shape_up_to(entries[-1]), {}, {}
    for name in names(formula):
        if letters[name].ndim == 1:
            values[name] = letters[name]
        else:
            arrays[name] = Shaped.named(name, shape)
            values |= zip(
                entry_names(name, shape),
                map(state.by_weight(letters[name]).__getitem__, entries),
                strict=True,
            )
    return matrix_arithmetic([label], Shaped(formula).substituted(arrays), Batch(1, values))


def _array(values: Array) -> str:
    """A vector or a matrix, of one variant."""
    return matrix_to_latex(
        [numeral(exact(entry)) for entry in row] for row in values.reshape(len(values), -1)
    )


def _hessian(
    writer: SolutionWriter, descent: Descent, before: State, update: Update, point: Values
) -> Iterator[str]:
    formulas = hessian({name: writer.gradient(name) for name in before.names})
    label, values = f"H_{{{before.number}}}", update.lines["H"]
    if len(formulas) == 1:
        if not before.number:
            yield f"Differentiate again: ${writer.notation.loss_letter}'' = {writer.latex(formulas[0][0])}$."
        yield writer.worked(
            label, formulas[0][0], point, exact(values[0, 0]), descent.method.rows(before.number)
        )
        return
    stages = [_array(values)]
    if not before.number:
        yield "The Hessian holds each partial derivative's own partial derivatives:"
        stages.insert(0, matrix_to_latex(map(writer.latex, row) for row in formulas))
    yield display(" = ".join([label, *dict.fromkeys(stages)]))


def _term(label: str, term: Shaped, rule: Rule, letters: Arrays, result: Array) -> Iterator[str]:
    if not term.shape:
        values = only(entries_of(letters, rule.shapes, term.names))
        yield arithmetic(label, term.lowered()[0], values, exact(result[0]))
        return
    numbers = {
        name: Shaped.of_entries(
            [Number(for_display(exact(entry) or Fraction(0))) for entry in letters[name].ravel()],
            letters[name].shape[:-1] if name in rule.shapes else (),
        )
        for name in term.names
    }
    stages = [label, term.substituted(numbers).latex()]
    match term.tree:
        case Node(operands=(Node(operation="inverse", operands=(Name("H"),), size=(2, 2)), vector)):
            (a, b), (c, d) = ([exact(entry) or Fraction(0) for entry in row] for row in letters["H"][..., 0])
            swapped = matrix_to_latex(map(numeral, row) for row in ((d, -b), (-c, a)))
            if isinstance(vector, Name) and vector.name in numbers:
                column = numbers[vector.name].latex()
                size = numeral(a * d - b * c)
                share = (
                    ""
                    if size == "1"
                    else rf"\left({size}\right)^{{-1}}"
                    if "frac" in size
                    else rf"\frac{{1}}{{{size}}}"
                )
                stages.append(f"{share}{swapped} {column}")
    sign = "=" if all(equals(exact(entry))[0] == "=" for entry in result.ravel()) else r"\approx"
    yield display(f"{' = '.join(stages)} {sign} {_array(result)}")
