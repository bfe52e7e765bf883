"""What a student is shown of a variant. All text here is Markdown with $maths$, and none holds a key."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase
from typing import Literal

from questions.engine.sheets.computation_graph import ComputationGraph

FieldKind = Literal["number", "formula", "lines", "choice", "choices", "text"]


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class ArrayCell:
    """Where a number belongs in a vector or a matrix. An array's fields stand together, row by row."""

    name: str  # of the array: "next.W", for the field "next.W.1.2"
    label: str  # "$W^{(1)}$"
    spoken_label: str
    shape: tuple[int, ...]  # (3,) for a vector, and (2, 3) for a matrix of 2 rows
    index: tuple[int, ...]  # from 1


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # "next.w"
    kind: FieldKind
    label: str  # "$w_1$"
    spoken_label: str  # plain words for screen readers and error lists: "w after 1 update"
    instruction: str  # plain words, from the rule that marks: "A number, to 2 decimal places"
    options: tuple[Option, ...] = ()
    # An author's options are shuffled and renamed for each student, since their ids may hint at the key.
    # The engine's own (the four behaviours) keep their ids and order.
    shuffle: bool = False
    array: ArrayCell | None = None
    symbols: tuple[str, ...] = ()  # what the row of keys under the box types


TableCell = str | Field | tuple[Field, ...]  # given text, the field to fill in, or an array's fields


def fields_in(cell: TableCell) -> tuple[Field, ...]:
    return () if isinstance(cell, str) else (cell,) if isinstance(cell, Field) else cell


@dataclass(frozen=True, slots=True)
class Table:
    """Data, or the layout of a trace."""

    header: tuple[str, ...]
    rows: tuple[tuple[TableCell, ...], ...]


@dataclass(frozen=True, slots=True)
class Given:
    """One stated fact: "Loss", "$L(w) = 3(w-5)^2$"."""

    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Readings:
    """Numbers read off a figure, as plain text. Each row starts with its heading."""

    caption: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Figure:
    """A picture, and the same in plain words and tables. Neither is more exact than the eye can read."""

    svg: str
    description: str
    tables: tuple[Readings, ...]


@dataclass(frozen=True, slots=True)
class PartSheet:
    name: str
    prompt: str
    share: Fraction  # of the question's marks
    fields: tuple[Field, ...]
    givens: tuple[Given, ...] = ()  # settings that differ from the question's
    table: Table | None = None  # lays out `fields`, when they form one
    hints: tuple[str, ...] = ()


def part_letter(index: int) -> str:
    """(a) for part 0. Past (z), parts go by number."""
    return f"({ascii_lowercase[index] if index < len(ascii_lowercase) else index + 1})"


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    prompt: str
    givens: tuple[Given, ...]
    data: Table | None
    parts: tuple[PartSheet, ...]
    parameters: Mapping[str, str]  # only those whose value the sheet shows
    figure: Figure | None = None


@dataclass(frozen=True, slots=True)
class PartSolution:
    """One part's worked solution: paragraphs and $$displayed lines$$, in order."""

    name: str
    steps: tuple[str, ...]
    graph: ComputationGraph | None = None  # of a network
