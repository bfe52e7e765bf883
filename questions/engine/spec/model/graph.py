"""A question as a graph: its defined names, its loss and its gradients, each a formula of the nodes before it.

Differentiating backwards adds a node for each name's adjoint, which is the loss's derivative by that name. A
weight's adjoint is its gradient. All the nodes compile to one program, in which each step is made once.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch
from questions.engine.arithmetic.number_types.floats import ArrayProgram
from questions.engine.arithmetic.program import Program
from questions.engine.arithmetic.running import DECIMALS, FLOATS
from questions.engine.expressions import Expression, differentiate, simplify, substitute
from questions.engine.spec.model.backward import adjoints, loose_names

Nodes = Mapping[str, Expression]
LOSS_NODE = "@L"  # no name in a file can start like this


def line_node(line: str, weight: str) -> str:
    """A line of the optimizer's rule, such as "g", "v" or "w", for one weight."""
    return weight if line == "w" else f"@{line}.{weight}"


def adjoint_node(name: str) -> str:
    """The loss's derivative by a weight or a defined name."""
    return line_node("g", name)


@dataclass(frozen=True, eq=False)
class Graph:
    weights: tuple[str, ...]
    # In order: the defined names, the loss, and any adjoint that is given and not worked out.
    stated: Nodes
    columns: tuple[str, ...] = ()

    def altered(self, nodes: Nodes) -> "Graph":
        """With other formulas for some nodes, adjoints included. Every later node follows from them."""
        return replace(self, stated={**self.stated, **nodes})

    @cached_property
    def forward(self) -> Nodes:
        """The defined names, and then the loss."""
        return {name: node for name, node in self.stated.items() if not name.startswith(adjoint_node(""))}

    @cached_property
    def per_row(self) -> tuple[str, ...]:
        """The columns, and the nodes that have a value for each row."""
        found = list(self.columns)
        for name, formula in self.forward.items():
            if not loose_names(formula).isdisjoint(found):
                found.append(name)
        return tuple(found)

    @cached_property
    def backward(self) -> Nodes:
        """The adjoints, from the last defined name's back to the weights'."""
        derived = self.has_loss and not self.is_complete
        found = adjoints(self.forward, self.weights, self.per_row, adjoint_node) if derived else {}
        return {**found, **{name: node for name, node in self.stated.items() if name not in self.forward}}

    @cached_property
    def is_complete(self) -> bool:
        """Whether every adjoint is stated, as where the backward pass was worked out in matrix form."""
        wanted = {*self.forward, *self.weights} - {LOSS_NODE}
        return all(adjoint_node(name) in self.stated for name in wanted)

    @property
    def has_loss(self) -> bool:
        return LOSS_NODE in self.stated

    @cached_property
    def nodes(self) -> Nodes:
        return {**self.forward, **self.backward}

    @cached_property
    def gradients(self) -> "Gradients":
        return Gradients(self)

    @cached_property
    def written_out(self) -> Nodes:
        """The forward nodes, each as one formula of the weights, the parameters and the data."""
        return _put_in(self.forward, self.forward)

    @cached_property
    def written_out_gradients(self) -> Nodes:
        if self.has_loss and len(self.forward) == len(self.stated):
            # The same values as the adjoints have, in the form that a student reaches.
            return {weight: differentiate(self.written_out[LOSS_NODE], weight) for weight in self.weights}
        nodes = _put_in(self.nodes, self.nodes)
        return {
            weight: nodes[adjoint_node(weight)] for weight in self.weights if adjoint_node(weight) in nodes
        }

    @cached_property
    def by_hand(self) -> Nodes:
        """The nodes that a student writes one number for: other adjoints, and names for each row, are put in."""
        if self.is_complete:
            return self.nodes
        forward = _put_in(self.stated, self.per_row)
        short = Graph(self.weights, {name: forward[name] for name in forward if name not in self.per_row})
        gradients = [node for node in map(adjoint_node, self.weights) if node in short.backward]
        backward = _put_in(short.backward, short.backward.keys() - gradients)
        return {
            **short.forward,
            **{node: short.stated.get(node) or simplify(backward[node]) for node in gradients},
        }

    @cached_property
    def program(self) -> tuple[Program, Mapping[str, int]]:
        """With the slot of each node."""
        program = Program()
        return program, {name: program.define(name, formula) for name, formula in self.nodes.items()}

    def function(self, batch: Batch, nodes: Iterable[str]) -> Callable[..., list[Array]]:
        """Some nodes, made ready for a loop. Call it with the weights, and perhaps the rows to use."""
        return batch.running(_compiled(self, tuple(nodes), batch.precise))

    def gradient_function(self, batch: Batch) -> Callable[..., Array]:
        """As `function`, for the whole gradient, shaped (weights, variants)."""
        function = self.function(batch, map(adjoint_node, self.weights))

        def call(at: Arrays, rows: Sequence[int] | None = None) -> Array:
            found = np.array(function(at, rows))
            if len(self.forward) > 1 and not self.is_complete and (undefined := found != found).any():
                # Going backwards can meet a 0/0 that cancels in the whole formula, as r² does with r = √(w²).
                whole = graph_of(self.written_out_gradients).gradient_function(batch)
                return np.where(undefined, whole(at, rows), found)
            return found

        return call


@dataclass(frozen=True, eq=False)
class Gradients(Nodes):
    """Each weight's gradient. A run uses the graph, and a formula is written out only when one is looked up."""

    graph: Graph

    def __getitem__(self, weight: str) -> Expression:
        return self.graph.written_out_gradients[weight]

    def __iter__(self) -> Iterator[str]:
        return iter(self.graph.weights if self.graph.has_loss else self.graph.written_out_gradients)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def graph_of(gradients: Nodes) -> Graph:
    """The graph that these gradients came from, or else one that states them."""
    return gradients.graph if isinstance(gradients, Gradients) else _stating(tuple(gradients.items()))


@lru_cache(maxsize=1024)
def _stating(gradients: tuple[tuple[str, Expression], ...]) -> Graph:
    return Graph(tuple(dict(gradients)), {adjoint_node(weight): formula for weight, formula in gradients})


@lru_cache(maxsize=1024)
def _compiled(graph: Graph, nodes: tuple[str, ...], precise: bool) -> ArrayProgram:
    program, slot_of = graph.program
    return ArrayProgram(program, [slot_of[node] for node in nodes], DECIMALS if precise else FLOATS)


def _put_in(nodes: Nodes, names: Iterable[str]) -> Nodes:
    """Every node, with the formulas of those in `names` put in."""
    found: dict[str, Expression] = {}
    known: dict[str, Expression] = {}
    names = set(names)
    for name, formula in nodes.items():
        found[name] = substitute(formula, known)
        if name in names:
            known[name] = found[name]
    return found
