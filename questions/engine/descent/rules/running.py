"""A rule's lines, made ready to run on a batch. A vector is (weights, variants), and a matrix has one more axis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.arrays import Shape, Shaped, entry_names
from questions.engine.descent.rules.rule import Line
from questions.engine.expressions import Expression, Name
from questions.engine.spec.model.graph import Graph


def entries_of(letters: Arrays, shapes: Mapping[str, Shape], used: frozenset[str]) -> Arrays:
    """The values of some letters, with each array as its entries."""
    found: dict[str, Array] = {}
    for name in used:
        entries = letters[name].reshape(-1, letters[name].shape[-1])
        found |= zip(entry_names(name, shapes.get(name, ())), entries, strict=True)
    return found


@lru_cache(maxsize=512)
def lowered(term: Shaped) -> tuple[Graph, list[str]]:
    """As scalar nodes, with the node of each entry."""
    nodes: dict[str, Expression] = {}

    def keep(formula: Expression) -> Name:
        nodes[name := f"#entry {len(nodes)}"] = formula
        return Name(name)

    entries = [keep(entry).name for entry in term.lowered(keep=keep)]
    return Graph((), nodes), entries


@dataclass(frozen=True, eq=False)
class LineRunner:
    line: Line
    shapes: Mapping[str, Shape]
    batch: Batch
    weights: Sequence[str]
    loss: Expression | None

    def run(self, letters: Arrays, rows: Sequence[int] | None = None) -> tuple[Array, Arrays]:
        """The line's value, and that of each loss and term in it."""
        terms: dict[str, Array] = {}
        for name, point in self._losses:
            at = np.broadcast_to(point({**letters, **terms}), (len(self.weights), self.batch.size))
            terms[name] = self.batch.function(self.loss or Name("L"))(
                dict(zip(self.weights, at, strict=True)), rows
            )
        terms |= {name: term({**letters, **terms}) for name, term in self._terms}
        return self._formula({**letters, **terms} if terms else letters), terms

    def _function(self, term: Shaped) -> Callable[[Arrays], Array]:
        graph, entries = lowered(term)
        function, used = graph.function(self.batch.bare, entries), term.names

        def call(letters: Arrays) -> Array:
            found = function(entries_of(letters, self.shapes, used))
            return np.array(found) if term.shape else found[0]

        return call

    @cached_property
    def _losses(self) -> list[tuple[str, Callable[[Arrays], Array]]]:
        return [(name, self._function(point)) for name, point in self.line.losses]

    @cached_property
    def _terms(self) -> list[tuple[str, Callable[[Arrays], Array]]]:
        return [(name, self._function(term)) for name, term in self.line.terms.items()]

    @cached_property
    def _formula(self) -> Callable[..., Array]:
        return self.batch.bare.function(self.line.formula)
