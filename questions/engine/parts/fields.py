"""One answer that a part asks for: its label, its tolerance, and the quantity that it holds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from questions.engine.arrays import Shaped
from questions.engine.descent.step import Descent
from questions.engine.expressions import Expression, Name
from questions.engine.parts.precision import Precision
from questions.engine.parts.reading.source import PartSource
from questions.engine.spec.model.graph import line_node
from questions.engine.spec.model.shaped_model import ShapedModel, dotted, shape_up_to
from questions.engine.spec.schema import PartSpec

LOSS = "loss"
LEAVING = ("g", "H", LOSS, "lr")  # what a row holds for the update that leaves it


class Quantity(NamedTuple):
    """What a field holds: the value of one node, after some updates."""

    node: str
    updates: int = 0
    rows: tuple[int, ...] | None = None  # of the batch that a gradient is taken on


def line_quantity(descent: Descent, line: str, weight: str, row: int) -> Quantity:
    """What a run's table holds in a row. Its gradient is the one that the next update uses."""
    if line != "g":
        return Quantity(line_node(line, weight), row)
    looks_ahead = row and descent.rule.gradient_at != Name("w")
    return Quantity(line_node("ahead" if looks_ahead else "g", weight), row, descent.method.rows(row))


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    line: str  # "w", "g", LOSS, "H", "lr", or a line of the optimizer's rule
    weight: str = ""

    @property
    def update(self) -> int:
        """The update that computes it. A row's gradient and loss belong to the update that leaves the row."""
        return self.row + (self.line in LEAVING)

    @property
    def is_state(self) -> bool:
        return self.line not in ("w", "g", LOSS)

    @property
    def column(self) -> str:
        if self.line == "w":
            return dotted(self.weight)
        return "_".join(filter(None, ("grad" if self.line == "g" else self.line, dotted(self.weight))))


@dataclass(frozen=True, slots=True)
class Caption:
    latex: str
    words: str  # for screen readers and lists of errors
    markdown: str = ""  # on the page, in place of the LaTeX

    @property
    def shown(self) -> str:
        return self.markdown or (f"${self.latex}$" if self.latex else "Answer")


@dataclass(frozen=True, slots=True)
class AuthorsLabel:
    caption: Callable[[str], Caption]  # from the part's `label`, with a variant's numbers filled in


FieldLabel = Caption | AuthorsLabel | Callable[[int], Caption]


@dataclass(frozen=True, slots=True)
class Entry:
    """A number's place in an array that is asked for."""

    array: str  # what the array's field would be called, were it one
    label: FieldLabel
    shape: tuple[int, ...]
    index: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class PartField:
    """`label` and `holds` may be functions of the part's number of updates, which can differ between variants."""

    name: str
    label: FieldLabel
    precision: Precision | None = None  # of a number that is marked against its key
    holds: Quantity | Callable[[int], Quantity | None] | None = None  # if later answers can follow from it
    gradient_of: str = ""  # the weight, if the answer is a partial derivative
    cell: Cell | None = None  # its place in a run's table
    formula: Expression | None = None  # the right answer, where a formula is asked for
    in_nodes: Expression | None = None  # the same, in terms of the graph's nodes
    value_of: Expression | None = None  # the author's formula, where its value is asked for
    closed: Expression | None = None  # a formula from which a number's closed form may be worked out
    where: Expression | None = None  # a formula has to be right only where this one has a value
    entry: Entry | None = None
    entry_of: Shaped | None = None  # as `value_of`, for a formula in matrix notation
    shaped: Shaped | None = None  # the right answer in matrix notation. `formula` then only stands in for it


def for_weights(source: PartSource[PartSpec], field_for: Callable[[str, str], PartField]) -> list[PartField]:
    """The fields of `source.weight_of`. `field_for(name, weight)` is also asked for each whole array, to label it."""
    shaped = source.model.shaped
    return with_entries(shaped, shaped.weights, lambda each: field_for(f"{source.name}.{dotted(each)}", each))


def with_entries(
    shaped: ShapedModel, names: Iterable[str], field_for: Callable[[str], PartField]
) -> list[PartField]:
    """A field for each of these numbers, and for each entry of these arrays."""
    return [each for name in names for each in array_fields(name, shaped.entries(name), field_for)]


def array_fields(name: str, entries: list[str], field_for: Callable[[str], PartField]) -> list[PartField]:
    whole, shape = field_for(name), shape_up_to(entries[-1])
    if not shape:
        return [whole]
    return [
        replace(field_for(entry), entry=Entry(whole.name, whole.label, shape, shape_up_to(entry)))
        for entry in entries
    ]
