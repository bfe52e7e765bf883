"""What a piece of typed text may mention."""

from dataclasses import dataclass, field

from questions.engine.expressions.tree import ROW_COUNT, Expression

# () for a number, (n,) for a vector, (n, d) for a matrix. A size may be a letter.
Shape = tuple[int | str, ...]


@dataclass(frozen=True, slots=True)
class Scope:
    """The names and syntax allowed. A declared name wins over a constant or function (`e`, `sigma`)."""

    names: tuple[str, ...] = ()  # whole words, and for authors dotted fields such as `next.w`
    columns: tuple[str, ...] = ()  # of the data; they bring `n` with them
    author: bool = False  # allows ceil, floor and diff(f, w), and suggests a name for a misspelt one
    conditions: bool = False  # the text is a condition, not a value
    derivatives: bool = False  # allows d/dw(...), in lines of working
    loss: Expression | None = None  # what `L` stands for
    # `diff` and `L(...)` look inside these. They are as written, so each may use those before it.
    definitions: tuple[tuple[str, Expression], ...] = ()
    unresolved: tuple[str, ...] = ()  # names that stand for formulas not yet known, so `diff` has to wait
    weights: tuple[str, ...] = ()  # the names that the arguments of `L(...)` replace
    per_row: bool = False  # a column may stand outside a sum, as it does in a definition
    prediction: Expression | None = None  # what ŷ stands for, where it is not a name
    shapes: tuple[tuple[str, Shape], ...] = ()  # of the arrays, which only `arrays.parse_shaped` reads
    arrays: bool = False  # allows matrix notation. Any shape sets it
    loss_letter: str = "L"  # the question's own letters, which are read as well as `L` and `n`
    row_count: str = ROW_COUNT
    rows: int = 0  # of the data, where it has numbers, so that a sum may run up to that number
    sizes: tuple[str, ...] = field(init=False, repr=False, compare=False)  # the letters in the shapes
    declared: tuple[str, ...] = field(init=False, repr=False, compare=False)  # every usable name, once each

    def __post_init__(self) -> None:
        row_count = (ROW_COUNT,) if self.columns else ()
        sizes = dict.fromkeys(size for _, shape in self.shapes for size in shape if isinstance(size, str))
        declared = dict.fromkeys(
            (*self.names, *self.weights, *self.columns, *row_count, *dict(self.shapes), *sizes)
        )
        object.__setattr__(self, "arrays", self.arrays or any(shape for _, shape in self.shapes))
        object.__setattr__(self, "sizes", tuple(sizes))
        object.__setattr__(self, "declared", tuple(declared))
