"""The parts of a worked solution that come from the model, in whole vectors and matrices."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from questions.engine.arithmetic.batch import Batch, only
from questions.engine.arithmetic.number_types.decimals import NAN, to_decimal
from questions.engine.arrays import Shaped
from questions.engine.expressions import name_to_latex
from questions.engine.sheets.givens import maths
from questions.engine.solutions.arithmetic import Values
from questions.engine.solutions.matrices.matrix_arithmetic import matrix_arithmetic
from questions.engine.solutions.matrices.matrix_calculus import derived_gradients
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import adjoint_node
from questions.engine.spec.model.shaped_model import array_of, grad


@dataclass(frozen=True)
class MatrixWriter(SolutionWriter):
    def at(self, weights: Values, backward: bool = False, wanted: Collection[str] | None = None) -> Batch:
        """This variant, with a value for each weight and defined name, and perhaps each derivative by one."""
        point = {
            name: np.array([NAN if each is None else to_decimal(each)]) for name, each in weights.items()
        }
        needed = wanted is None or not self.model.shaped.defined.keys().isdisjoint(wanted)
        nodes = {name: name for name in self.model.defined if needed and name not in self.model.per_row}
        nodes |= {grad(name): adjoint_node(name) for name in nodes if backward}
        found = self.model.graph.function(self.variant.alone, nodes.values())(point)
        return self.variant.alone.given({**point, **dict(zip(nodes, found, strict=True))})

    def line(self, label: str, formula: Shaped, batch: Batch) -> str:
        """`label = the formula = its arithmetic`."""
        symbols = self.notation.step_symbols(self.model.shaped)
        letters = self.notation.shown_latex(formula, self.variant, symbols)
        return matrix_arithmetic(
            [label, letters], self.notation.shaped_as_shown(formula, self.variant), batch
        )

    def derivation(self, name: str) -> Iterator[str]:
        return self._derived((array_of(name),))

    def _derived(self, weights: tuple[str, ...]) -> Iterator[str]:
        if self.model.loss is None:
            yield f"The gradient is given: {self._recalled(weights)}."
        else:
            yield from derived_gradients(self.notation, weights, self.variant)

    def _recalled(self, weights: Iterable[str]) -> str:
        notation, gradients = self.notation, self.model.shaped.gradients
        return maths(
            [
                f"{notation.slope(name)} = {notation.shown_latex(gradients[name], self.variant)}"
                for name in weights
            ]
        )

    def derivations(self, collect: bool = True) -> Iterator[str]:
        return self._derived(self.model.shaped.weights)

    def gradients(self, first: bool, collect: bool = True) -> Iterator[str]:
        if self.model.loss is None or (first and self._by_steps):
            yield from self.derivations()
        elif not self._by_steps:
            slopes = self._recalled(self.model.shaped.weights)
            yield f"{'Differentiating the loss gives' if first else 'As before,'} {slopes}."

    @property
    def _by_steps(self) -> bool:
        """Whether numbers are put through a backward pass, and not into one formula for each gradient."""
        shaped = self.model.shaped
        return len(shaped.defined) > 1 and bool(shaped.steps)

    def _at(self, weights: Values) -> Values:
        found = self.at(weights).values
        return {**self.values, **weights, **only({name: found[name] for name in self.model.defined})}

    def definitions_at(self, weights: Values) -> Iterator[str]:
        batch = self.at(weights)
        for name, formula in self.model.shaped.defined.items():
            yield self.line(name_to_latex(name), formula, batch)

    def backward_pass(self, label: Callable[[str], str], weights: Values) -> Iterator[str]:
        """`label` gives the left side of each weight's line."""
        shaped, batch = self.model.shaped, self.at(weights, backward=True)
        for name, step in shaped.steps.items():
            left = label(name) if name in shaped.weights else self.notation.slope(name)
            yield self.line(left, shaped.using_constraints(step), batch)

    def gradients_at(
        self, label: Callable[[str], str], weights: Values, results: Values, rows: Sequence[int] | None
    ) -> Iterator[str]:
        if self._by_steps:
            yield from self.backward_pass(label, weights)
            return
        batch = self.at(weights)
        for name in dict.fromkeys(map(array_of, results)):
            yield self.line(label(name), self.model.shaped.gradients[name], batch)

    def loss_at(self, label: str, weights: Values, result: Fraction | None) -> str:
        assert self.model.shaped.loss
        return self.line(label, self.model.shaped.loss, self.at(weights))
