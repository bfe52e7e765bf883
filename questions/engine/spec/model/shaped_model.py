"""The model in whole vectors and matrices, as sheets and solutions show it.

`Model` holds the same formulas entry by entry, under names such as `W[1,2]`, and everything numeric uses those.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby

from questions.engine.arrays import NoMatrixFormError, Shape, Shaped, backward_pass, entry_names
from questions.engine.arrays.algebra.factoring import with_scale_in_front
from questions.engine.arrays.tree import (
    SCALAR,
    is_a,
    leaves,
    node,
    rewritten,
    row_totals,
    size_of,
    spread,
    transpose,
)
from questions.engine.expressions import Add, Divide, Expression, Name, Scope, simplify, substitute
from questions.engine.expressions.tree import ONE, TWO, names_in
from questions.engine.spec.model.graph import Nodes, adjoint_node

Steps = Mapping[str, Shaped]  # of a backward pass: the loss's derivative by each name, in order
LITERAL = re.compile(r"\[[^\[\]]*[,;]|\\begin\{[pb]?matrix")


def dotted(entry: str) -> str:
    """An entry as a field names it: `W.1.2` for `W[1,2]`."""
    return re.sub(r"[\[,]", ".", entry).removesuffix("]")


def array_of(entry: str) -> str:
    """`W` for `W[1,2]`. Any other name stays as it is."""
    return entry.partition("[")[0]


def by_array(entries: Iterable[str]) -> dict[str, list[str]]:
    return {name: list(group) for name, group in groupby(entries, array_of)}


def shape_up_to(entry: str) -> tuple[int, ...]:
    """The shape of the array whose last entry this is, which is also the entry's indexes."""
    return tuple(map(int, re.findall("[0-9]+", entry.partition("[")[2])))


def grad(name: str) -> str:
    """What a step of the backward pass calls the loss's derivative by a name."""
    return f"grad_{name}"


@dataclass(frozen=True)
class ShapedModel:
    shapes: Mapping[str, Shape]  # of every name but the data's columns
    weights: tuple[str, ...]
    columns: tuple[str, ...] = ()  # the names that have a value for each row of the data
    defined: Mapping[str, Shaped] = field(default_factory=dict)
    loss: Shaped | None = None
    given: Mapping[str, Shaped] = field(default_factory=dict)  # gradients, in place of a loss
    # Vectors, or matrices of rows, that add up to 1, such as a one-hot y.
    labels: frozenset[str] = frozenset()
    symmetric: frozenset[str] = frozenset()

    @cached_property
    def sizes(self) -> Mapping[str, int]:
        """A different small number for each size that is a letter. Screening and diagnosis work at these."""
        return {letter: 2 + place for place, letter in enumerate(reversed(self.scope().sizes))}

    @property
    def written(self) -> list[Shaped]:
        return [*self.defined.values(), *filter(None, [self.loss]), *self.given.values()]

    @property
    def constrained(self) -> frozenset[str]:
        """The arrays whose entries aren't free. A counter-example would break their rule, so none is shown."""
        return self.labels | self.symmetric

    def scope(self, more: Mapping[str, Shape] | None = None) -> Scope:
        """An author's."""
        shapes = {name: shape for name, shape in self.shapes.items() if name not in self.columns}
        shapes |= more or {}
        return Scope(
            tuple(shapes),
            self.columns,
            author=True,
            weights=self.weights,
            shapes=tuple(shapes.items()),
            arrays=True,
        )

    def named(self, name: str) -> Shaped:
        return Shaped.named(name, self.shapes.get(name, ()))

    def lengths(self, shape: Shape) -> tuple[int, ...]:
        return tuple(self.sizes[size] if isinstance(size, str) else size for size in shape)

    def entries(self, *names: str) -> list[str]:
        return [entry for name in names for entry in entry_names(name, self.shapes.get(name, ()), self.sizes)]

    def field_names(self, name: str, shape: Shape) -> list[str]:
        return list(map(dotted, entry_names(name, shape, self.sizes)))

    def lowered(self, formulas: Mapping[str, Shaped]) -> dict[str, Expression]:
        """Each entry's formula, given a formula for each of some names."""
        return {
            entry: found
            for name, formula in formulas.items()
            for entry, found in zip(self.entries(name), formula.lowered(self.sizes), strict=True)
        }

    def spelt_out(self, formula: Shaped) -> Shaped:
        for name, definition in reversed(list(self.defined.items())):
            formula = formula.substituted({name: definition})
        return formula

    def with_names(self, formula: Shaped) -> Shaped:
        """With each defined name wherever its formula appears."""
        known = {
            tree: self.named(name).tree
            for name, definition in self.defined.items()
            for tree in (definition.tree, definition.tidied().tree)
            if not is_a("array", tree) and type(tree) is not Name and definition.names
        }
        # A derivative that is still to be worked out would take a name for a constant.
        unworked = partial(is_a, "derivative")
        return (
            Shaped(rewritten(formula.tree, lambda part: known.get(part, part), unworked))
            if known
            else formula
        )

    def of_entries(self, entries: Sequence[Expression], shape: Shape) -> Shaped:
        """The reverse of lowering: `W[1,2]` is again an entry of W, so that a derivative by W sees it."""
        used = names_in(entries)
        known = {
            name: node("entry", SCALAR, self.named(array_of(name)).tree, detail=shape_up_to(name))
            for name in used
            if shape_up_to(name)
        }
        return Shaped.of_entries([substitute(entry, known) for entry in entries], self.lengths(shape))

    def explicit(self, formula: Shaped) -> Shaped:
        """A derivative that has no matrix form is written out entry by entry, if its sizes are numbers."""
        in_pieces = formula.shape and any(is_a("entry", part) for part in leaves(formula.tree))
        if self.sizes or (formula.has_matrix_form and not in_pieces):
            return formula
        entries = self.of_entries(list(map(simplify, formula.lowered())), formula.shape)
        return (
            min(entries, formula, key=lambda form: len(form.text())) if formula.has_matrix_form else entries
        )

    def using_constraints(self, formula: Shaped) -> Shaped:
        """With A for a symmetric Aᵀ, and 1 for the sum of a label, which turns softmax's gradient into p − y."""
        sums = [row_totals(self.named(name).tree) for name in self.labels]
        known = {each: spread(ONE, size_of(each)) for each in sums}
        known |= {transpose(self.named(name).tree): self.named(name).tree for name in self.symmetric}
        if known.keys().isdisjoint(leaves(formula.tree)):
            return formula
        return Shaped(rewritten(formula.tree, lambda part: known.get(part, part))).tidied()

    def meeting_constraints(self, formula: Shaped) -> Shaped:
        """With each label scaled to add up to 1, and each symmetric matrix made so, to be compared at any point."""
        made = {}
        for name in self.constrained & formula.names:
            free = self.named(name).tree
            made[name] = Shaped(
                Divide(free, row_totals(free))
                if name in self.labels
                else Divide(Add((free, transpose(free))), TWO)
            )
        return formula.substituted(made)

    @cached_property
    def steps(self) -> Steps:
        """Empty if there is no loss, or its derivatives have no matrix form."""
        try:
            weights = {name: self.shapes[name] for name in self.weights}
            return backward_pass(self.loss, self.defined, weights) if self.loss else {}
        except NoMatrixFormError:
            return {}

    def adjoints(self, steps: Steps) -> Nodes:
        """Steps of the backward pass, as nodes of the graph."""
        nodes = {grad(entry): Name(adjoint_node(entry)) for entry in self.entries(*self.defined)}
        return {adjoint_node(name): substitute(found, nodes) for name, found in self.lowered(steps).items()}

    def chained(self, steps: Steps, name: str) -> Shaped:
        """One step, with every step before it put in."""
        formula = steps[name]
        for earlier in self.defined:
            formula = formula.substituted({grad(earlier): steps[earlier]})
        return formula

    @cached_property
    def gradients(self) -> Mapping[str, Shaped]:
        """Each weight's, in the shortest form that was found."""
        return self.given or {name: self._gradient(name) for name in self.weights if self.loss}

    def _gradient(self, name: str) -> Shaped:
        assert self.loss
        direct = self.spelt_out(self.loss).derivative(name, self.shapes[name])
        forms = [self.with_names(self.explicit(direct))]
        if self.steps and self.defined:
            forms.append(self.chained(self.steps, name).tidied())
        shortest = min(map(self.using_constraints, forms), key=lambda form: len(form.text()))
        return Shaped(with_scale_in_front(shortest.tree))

    def with_definition(self, name: str, formula: Shaped, per_row: bool = False) -> ShapedModel:
        return replace(
            self,
            shapes={**self.shapes, name: formula.shape},
            columns=(*self.columns, name) if per_row else self.columns,
            defined={**self.defined, name: formula},
        )
