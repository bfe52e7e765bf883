"""The parts of a worked solution that come from the model: its gradient, and its values at a point."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from questions.engine.answers import expand
from questions.engine.arithmetic.batch import BatchVariant, only
from questions.engine.arithmetic.numerals import for_display
from questions.engine.descent.hessian import is_quadratic
from questions.engine.expressions import (
    Aggregate,
    Divide,
    Expression,
    Name,
    Number,
    derivative_steps,
    differentiate,
    map_children,
    name_to_latex,
    names,
    product_of,
    simplify,
    substitute,
    sum_of,
    to_latex,
    write_out,
)
from questions.engine.expressions.functions import step
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ROW_COUNT, replace_parts
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.notation import Notation, equals, numbers_in
from questions.engine.solutions.algebra.factorising import shortest
from questions.engine.solutions.algebra.switches import EXPLANATION, with_switches
from questions.engine.solutions.arithmetic import (
    Values,
    arithmetic,
    breakable,
    display,
    known_values,
    tidied,
    value_of,
)
from questions.engine.solutions.cases import at_cases
from questions.engine.spec.model.graph import LOSS_NODE
from questions.engine.spec.model.model import Model

LONGEST_SUM = 6  # rows that are written out one by one


@dataclass(frozen=True)
class SolutionWriter:
    notation: Notation
    variant: BatchVariant

    @property
    def model(self) -> Model:
        return self.notation.model

    @cached_property
    def values(self) -> Values:
        return only(
            {name: found for name, found in self.variant.alone.values.items() if found.dtype == object}
        )

    def with_data(self, formula: Expression, rows: Sequence[int] | None = None) -> Expression:
        """Each sum written out, with each row's term tidied; unless there are too many rows."""
        rows = range(self.model.rows) if rows is None else rows
        if not 0 < len(rows) <= LONGEST_SUM:
            return formula
        data = self.variant.columns

        def written(node: Expression) -> Expression:
            node = map_children(node, written)
            if not isinstance(node, Aggregate):
                return node
            terms = [
                substitute(node.body, {name: for_display(data[name][row]) for name in data}) for row in rows
            ]
            # A term that is all numbers is the very arithmetic to be shown.
            total = sum_of(simplify(term) if names(term) else term for term in terms)
            return (
                Divide(total, Number(Fraction(len(rows)))) if node.kind == "mean" and len(rows) > 1 else total
            )

        return written(substitute(formula, {ROW_COUNT: len(rows)}))

    def with_numbers(self, formula: Expression) -> Expression:
        """With every parameter and every row put in, exactly."""
        formula = write_out(formula, self.variant.columns) if self.model.data else formula
        return numbers_in(formula, self.values.keys(), self.variant)

    def without_parameters(self, formula: Expression) -> Expression:
        """With this variant's numbers, and none of the arithmetic done."""
        known = {name: self.values[name] or 0 for name in names(formula).intersection(self.model.parameters)}
        return substitute(formula, known)

    def collected(self, formula: Expression) -> Expression | None:
        """A polynomial in this variant's numbers, with like terms collected."""
        with suppress(ValueError):
            return expand(self.with_numbers(formula), self.model.weights)
        return None

    @cached_property
    def _definitions(self) -> Mapping[Expression, Expression]:
        varying = {*self.model.weights, *self.model.defined}
        return {
            found: Name(name)
            for name, formula in (*self.model.definitions.items(), *self.model.defined.items())
            if names(found := simplify(self.notation.as_shown(formula, self.variant))) & varying
            and not isinstance(found, Name)
        }

    def named(self, formula: Expression) -> Expression:
        """With each definition's name wherever its formula appears."""
        return replace_parts(formula, self._definitions) if self._definitions else formula

    def latex(self, formula: Expression) -> str:
        symbols: dict[str, str] = {}

        def switch(argument: Expression) -> Expression:
            name = f"#{len(symbols)}"
            symbols[name] = rf"\mathbf{{1}}[{self.notation.latex(self.named(argument))} > 0]"
            return Name(name)

        return self.notation.with_own_d(
            self.notation.latex(self.named(with_switches(formula, switch)), symbols)
        )

    @cached_property
    def loss(self) -> Expression:
        return self.notation.as_shown(self.model.loss or Name("L"), self.variant)

    def gradient(self, name: str) -> Expression:
        """The derivative of the loss as the sheet shows it."""
        if self.model.loss is None:
            return self.notation.as_shown(self.model.gradients[name], self.variant)
        by_the_rules = differentiate(self.loss, name)
        named = self.named(by_the_rules)
        short = shortest(named, self.model.defined)
        # A polynomial that is already multiplied out is in its usual form.
        if short == named or self.collected(by_the_rules) == by_the_rules:
            return by_the_rules
        return substitute(short, {each: self._shown(each) for each in names(short) & set(self.model.defined)})

    def _shown(self, defined: str) -> Expression:
        return simplify(self.notation.as_shown(self.model.definitions[defined], self.variant))

    @cached_property
    def short_gradients(self) -> Mapping[str, Expression]:
        """Over data, a quadratic loss has a gradient that is quicker to use once its sums are done."""
        if not self.model.data or not is_quadratic(self.model.gradients):
            return {}
        found = {name: self.collected(gradient) for name, gradient in self.model.gradients.items()}
        return {} if None in found.values() else {name: short for name, short in found.items() if short}

    def rule_by_rule(self, label: str, formula: Expression, name: str) -> Iterator[str]:
        for line in derivative_steps(formula, name, self.latex, for_reading=True):
            yield f"{line.rule[0].upper()}{line.rule[1:]}:"
            yield display(f"{label} = {line.latex}")

    def derivation(self, name: str) -> Iterator[str]:
        """One partial derivative, in full."""
        notation, model = self.notation, self.model
        slope, gradient = notation.slope(name), self.latex(self.gradient(name))
        if model.loss is None:
            yield f"The gradient is given: ${slope} = {notation.latex(self.gradient(name))}$."
            return
        others = ", holding the other weights fixed" if len(model.weights) > 1 else ""
        loss = f"{notation.loss_letter} = {self.latex(self.loss)}"
        yield f"Differentiate ${loss}$ with respect to ${name_to_latex(name)}${others}."
        path = self._only_path(name)
        yield from self._link_by_link(path) if path[2:] else self.rule_by_rule(slope, self.loss, name)
        if gradient != self.latex(differentiate(self.loss, name)):
            yield "Collect like terms, and take out the common factors:"
            yield display(f"{slope} = {gradient}")
        if name == model.weights[0] and any(
            "mathbf" in self.latex(found) for found in model.gradients.values()
        ):
            yield EXPLANATION

    def _only_path(self, weight: str) -> list[str]:
        """The graph's nodes from the loss down to the weight, or none if there are other ways down."""
        graph, path = self.model.graph, [weight]
        while path[0] != LOSS_NODE:
            users = [node for node, formula in graph.forward.items() if path[0] in names(formula)]
            if len(users) != 1 or users[0] in graph.per_row:
                return []
            path.insert(0, users[0])
        return path

    def _link_by_link(self, path: list[str]) -> Iterator[str]:
        notation, links = self.notation, {}
        letters = {node: name_to_latex(node) for node in path[1:]} | {LOSS_NODE: notation.loss_letter}
        between = listed([f"${letters[node]}$" for node in path[1:-1]])
        yield f"The loss depends on ${letters[path[-1]]}$ only through {between}. Differentiate one link at a time:"
        for above, below in pairwise(path):
            label = notation.with_own_d(rf"\frac{{\partial {letters[above]}}}{{\partial {letters[below]}}}")
            links[label] = differentiate(
                notation.as_shown(self.model.graph.forward[above], self.variant), below
            )
            yield display(f"{label} = {self.latex(links[label])}")
        stages = map(self.latex, (product_of(links.values()), differentiate(self.loss, path[-1])))
        yield "The chain rule multiplies the links:"
        yield display(" = ".join([notation.slope(path[-1]), r" \cdot ".join(links), *dict.fromkeys(stages)]))

    def derivations(self, collect: bool = True) -> Iterator[str]:
        """Every partial derivative in full, for a part that is about the gradient."""
        for name in self.model.weights:
            yield from self.derivation(name)
        yield from self._over_the_data(self.short_gradients if collect else {})

    def gradients(self, first: bool, collect: bool = True) -> Iterator[str]:
        """Every partial derivative in one line. Unless this part is the `first` to use them, they are recalled."""
        short = self.short_gradients if collect else {}
        found = {name: self.gradient(name) for name in self.model.weights} | ({} if first else dict(short))
        slopes = maths([f"{self.notation.slope(name)} = {self.latex(found[name])}" for name in found])
        if self.model.loss is None:
            yield f"The gradient is given: {slopes}."
        else:
            yield f"{'Differentiating the loss gives' if first else 'As before,'} {slopes}."
        if first and "mathbf" in slopes:
            yield EXPLANATION
        yield from self._over_the_data(short if first else {})

    def _over_the_data(self, short: Mapping[str, Expression]) -> Iterator[str]:
        if short:
            yield "Put the data in and collect like terms:"
        for name, collected in short.items():
            written = self.with_data(numbers_in(self.gradient(name), self.model.parameters, self.variant))
            middle = f"{to_latex(breakable(written))} = " if self.model.rows <= LONGEST_SUM else ""
            yield display(f"{self.notation.slope(name)} = {middle}{to_latex(collected)}")

    def _at(self, weights: Values) -> Values:
        """The value of every letter, and of each definition that has just one."""
        values = {**self.values, **weights}
        known = known_values(values)
        for name, formula in self.model.definitions.items():
            if name not in self.model.per_row:
                filled = substitute(self.with_numbers(formula), known)
                values[name] = None if names(filled) else value_of(filled)
        return values

    def definitions_at(self, weights: Values) -> Iterator[str]:
        values = self._at(weights)
        for name in self.model.definitions:
            if values.get(name) is not None:
                formula, reason = at_cases(self.with_data(self.model.written[name]), values)
                yield from filter(
                    None, [reason, arithmetic(name_to_latex(name), formula, values, values[name])]
                )

    def worked(
        self,
        label: str,
        formula: Expression,
        weights: Values,
        result: Fraction | None,
        rows: Sequence[int] | None = None,
    ) -> str:
        """A formula of the model, worked out at these weights."""
        values = self._at(weights)
        known = known_values(values)

        switches: dict[str, None] = {}

        def switch(argument: Expression) -> Expression:
            filled = substitute(argument, known)
            if names(filled):
                return step(filled)
            slope = value_of(step(filled)) or Fraction(0)
            switches[rf"$\mathbf{{1}}[{to_latex(tidied(filled))} > 0] {equals(slope)}$"] = None
            return Number(slope)

        formula = with_switches(self.with_data(formula, rows), switch)
        formula, reason = at_cases(self.named(formula), values)
        reasons = [f"Here {listed(list(switches))}:" if switches else "", reason]
        return "\n\n".join(filter(None, [*reasons, arithmetic(label, formula, values, result)]))

    def gradients_at(
        self, label: Callable[[str], str], weights: Values, results: Values, rows: Sequence[int] | None
    ) -> Iterator[str]:
        """For each weight in `results`. `label` gives the left side of its line."""
        for name, result in results.items():
            short = self.short_gradients.get(name) if rows is None else None
            yield self.worked(label(name), short or self.gradient(name), weights, result, rows)

    def loss_at(self, label: str, weights: Values, result: Fraction | None) -> str:
        return self.worked(label, self.loss, weights, result)
