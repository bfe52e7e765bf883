"""The lines of a worked solution, written as a teacher would on a board."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from questions.engine.answers import expand
from questions.engine.batch import Arrays, Lane, exact
from questions.engine.descent.curvature import is_quadratic
from questions.engine.descent.loop import Descent, Row, run
from questions.engine.descent.method import UPDATES_MADE
from questions.engine.expressions import (
    Add,
    Aggregate,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    UndefinedError,
    derivative_steps,
    differentiate,
    evaluate_exact,
    map_children,
    name_to_latex,
    names,
    number,
    substitute,
    sum_of,
    to_latex,
    walk,
    write_out,
)
from questions.engine.givens import maths, rows_in_words
from questions.engine.notation import Notation, equals, numbers_in
from questions.engine.numerals import for_display

Values = Mapping[str, Fraction | None]
LONGEST_SUM = 6  # rows that are written out one by one
WORKED_UPDATES = 4  # a longer run is worked through only at its ends
LATER_ROWS = (2, 3, 4, 10, 50, 51)


def display(line: str) -> str:
    return f"$${line}$$"


def only(arrays: Arrays) -> Values:
    """The values of a batch of one."""
    return {name: exact(array[0]) for name, array in arrays.items()}


def _value(formula: Expression) -> Fraction | None:
    try:
        return evaluate_exact(formula, {})
    except UndefinedError:
        return None


def _worked_out(formula: Expression) -> Expression:
    value = _value(formula)
    return formula if value is None else Number(for_display(value))


def _one_step(formula: Expression) -> Expression:
    """The arithmetic with all but its last operation done."""
    match formula:
        case Add(terms):
            values = map(_worked_out, terms)
            return sum_of(number(term.value) if isinstance(term, Number) else term for term in values)
        case Divide(Add(terms) as total, Number() as rows) if len(terms) > 2:
            return Divide(_one_step(total), rows)
        case Negate() | Multiply() | Divide():
            return map_children(formula, _factor)
        case Power() | Call():
            return map_children(formula, _worked_out)
    return formula


def _factor(formula: Expression) -> Expression:
    match formula:
        case Divide(Number(), Number()):
            return formula
        case Divide(Add(), Number()) | Multiply() | Power(Add(), _):
            return _one_step(formula)
    return _worked_out(formula)


def arithmetic(label: str, formula: Expression, values: Values, result: Fraction | None) -> str:
    """`label = the formula with numbers in = one step on = result`, with ≈ wherever something was rounded."""
    known = {name: for_display(value) for name, value in values.items() if value is not None}
    filled = substitute(formula, known)
    if result is None or names(filled) or any(isinstance(node, Aggregate) for node in walk(filled)):
        return display(f"{label} {equals(result)}")
    line, last_latex = label, ""
    last_value: Fraction | None = result
    for stage in (filled, _one_step(filled), Number(for_display(result))):
        latex, value = to_latex(stage), _value(stage)
        if latex != last_latex and len(latex) < 600:
            same = (
                value is not None
                and last_value is not None
                and abs(value - last_value) * 10**22 <= abs(value)
            )
            line += f" = {latex}" if same else rf" \approx {latex}"
            last_latex, last_value = latex, value
    return display(line)


@dataclass(frozen=True)
class Board:
    notation: Notation
    lane: Lane

    @cached_property
    def values(self) -> Values:
        return only({name: found for name, found in self.lane.alone.values.items() if found.dtype == object})

    def with_data(
        self, formula: Expression, rows: Sequence[int] | None = None, most: int = LONGEST_SUM
    ) -> Expression:
        """Each sum written out row by row, if there are few enough."""
        data = self.lane.alone.data
        rows = range(self.notation.model.rows) if rows is None else rows
        if not data or len(rows) > most:
            return formula
        return write_out(
            formula,
            {
                name: [for_display(exact(cells[row, 0]) or Fraction(0)) for row in rows]
                for name, cells in data.items()
            },
        )

    def gradient(self, name: str) -> Expression:
        """The derivative of the loss as the sheet shows it."""
        model = self.notation.model
        if model.loss is None:
            return self.notation.as_shown(model.gradients[name], self.lane)
        return differentiate(self.notation.as_shown(model.loss, self.lane), name)

    def collected(self, formula: Expression) -> Expression | None:
        """A polynomial with this variant's numbers and data in, and like terms collected."""
        model = self.notation.model
        with suppress(ValueError):
            return expand(numbers_in(self.with_data(formula, most=model.rows), model.parameters, self.lane))
        return None

    def derivation(self, name: str) -> Iterator[str]:
        """One partial derivative, rule by rule."""
        notation, model = self.notation, self.notation.model
        if model.loss is None:
            yield f"The gradient is given: ${notation.slope(name)} = {notation.latex(self.gradient(name))}$."
            return
        loss = notation.as_shown(model.loss, self.lane)
        if name == model.weights[0] and (model.definitions or "L" not in model.written):
            yield "With the definitions put in, the loss is"
            yield display(f"{notation.loss()} = {notation.latex(loss)}")
        others = ", holding the other weights fixed" if len(model.weights) > 1 else ""
        yield f"Differentiate with respect to ${name_to_latex(name)}${others}."
        for step in derivative_steps(loss, name, model.columns):
            yield f"{step.rule[0].upper()}{step.rule[1:]}:"
            yield display(f"{notation.slope(name)} = {step.latex}")

    def gradients(self, derive: bool, collect: bool = True) -> Iterator[str]:
        """Every partial derivative: worked out, or recalled from an earlier part."""
        notation, model = self.notation, self.notation.model
        if derive or model.loss is None:
            for name in model.weights:
                yield from self.derivation(name)
        else:
            found = [
                f"{notation.slope(name)} = {notation.latex(self.gradient(name))}" for name in model.weights
            ]
            yield f"As before, {maths(found)}."
        if collect and self.short_gradients:
            yield "Put the data in and collect like terms:"
            for name, short in self.short_gradients.items():
                written = numbers_in(self.gradient(name), model.parameters, self.lane)
                middle = f"{to_latex(self.with_data(written))} = " if model.rows <= LONGEST_SUM else ""
                yield display(f"{notation.slope(name)} = {middle}{to_latex(short)}")

    @cached_property
    def short_gradients(self) -> Mapping[str, Expression]:
        """Over data, a quadratic loss has a gradient that is quicker to use once its sums are done."""
        model = self.notation.model
        if not model.data or not is_quadratic(model.gradients):
            return {}
        found = {name: self.collected(gradient) for name, gradient in model.gradients.items()}
        return {} if None in found.values() else {name: short for name, short in found.items() if short}

    def definitions_at(self, weights: Values) -> Iterator[str]:
        model = self.notation.model
        values = {**self.values, **weights}
        for name in model.definitions:
            if name not in model.per_row and not any(names(model.definitions[name]) - values.keys()):
                known = {letter: value for letter, value in values.items() if value is not None}
                values[name] = _value(substitute(self.with_data(model.written[name], most=model.rows), known))
                yield arithmetic(
                    name_to_latex(name), self.with_data(model.written[name]), values, values[name]
                )

    def gradient_at(
        self, name: str, label: str, point: Values, value: Fraction | None, rows: Sequence[int] | None
    ) -> str:
        short = self.short_gradients.get(name) if rows is None else None
        return arithmetic(
            label, short or self.with_data(self.gradient(name), rows), {**self.values, **point}, value
        )

    def loss_at(self, label: str, weights: Values, value: Fraction | None) -> str:
        loss = self.notation.as_shown(self.notation.model.loss or Name("L"), self.lane)
        return arithmetic(label, self.with_data(loss), {**self.values, **weights}, value)

    def update(self, descent: Descent, before: Row, row: Row) -> Iterator[str]:
        notation, method = self.notation, descent.method
        rows = method.rows(before.number)
        yield f"**Update {row.number}**" + (f", on {rows_in_words(rows)}" if rows else "")
        settings = only(row.settings)
        if UPDATES_MADE in names(method.settings["lr"]):
            values = {**self.values, UPDATES_MADE: Fraction(before.number)}
            yield arithmetic(
                f"{notation.rate}_{{{before.number}}}", method.settings["lr"], values, settings["lr"]
            )
        letters = {
            name: {**settings, **only({line: found[name] for line, found in before.carried.items()})}
            for name in descent.gradients
        }
        point = only(row.computed["at"])
        if descent.rule.gradient_at != Name("w"):
            yield "Look ahead, and take the gradient there:"
            for name in point:
                yield arithmetic(
                    rf"\tilde{{{name_to_latex(name)}}}", descent.rule.gradient_at, letters[name], point[name]
                )
        if not rows:
            yield from self.definitions_at(point)
        for name, value in only(row.computed["g"]).items():
            letters[name]["g"] = value
            yield self.gradient_at(
                name, notation.at_step(notation.of_weight("g", name), before.number), point, value, rows
            )
        for name, values in letters.items():
            for line, formula in descent.rule.lines:
                letter = notation.of_weight(method.optimizer.symbols.get(line, line), name)
                label = (
                    notation.weight(name, row.number) if line == "w" else notation.at_step(letter, row.number)
                )
                result = exact(row.computed[line][name][0])
                yield arithmetic(label, formula, values, result)
                values[line] = result

    def updates(self, descent: Descent, rows: Sequence[Row]) -> Iterator[str]:
        """Rows 0 to the last. The middle of a long run is only listed, or left out."""
        last = len(rows) - 1
        worked = range(1, last + 1) if last <= WORKED_UPDATES else (1, 2, last)
        for number_ in worked:
            if number_ == last > WORKED_UPDATES:
                yield "Carry on in the same way:"
                for row in rows[max(3, last - 8) : last]:
                    yield display(self.weights(row))
            yield from self.update(descent, rows[number_ - 1], rows[number_])

    def weights(self, row: Row) -> str:
        found = only(row.weights).items()
        return r",\quad ".join(
            f"{self.notation.weight(name, row.number)} {equals(value)}" for name, value in found
        )

    def long_run(self, descent: Descent) -> Iterator[str]:
        """The first update in full, and then a few rows from further on."""
        rows = run(descent, self.lane.alone, LATER_ROWS[-1])
        yield from self.update(descent, rows[0], rows[1])
        yield "Carry on in the same way:"
        for later in LATER_ROWS:
            if all(value is not None and abs(value) < 10**30 for value in only(rows[later].weights).values()):
                yield display(self.weights(rows[later]))
