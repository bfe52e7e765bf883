"""The shaped tree.

Whatever works entry by entry (sums, scaling, ⊙, functions, cases) is an ordinary expression, so the scalar rules
for tidying, slopes and printing serve it too. All else is a `Node`, which those rules take for one letter.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from operator import is_
from typing import Any

from questions.engine.errors import InputError
from questions.engine.expressions import Expression, Multiply, Name, children, to_text, walk
from questions.engine.expressions.scope import Shape
from questions.engine.expressions.tree import ONE, with_children

Size = tuple[int | str, int | str]  # rows and columns. A vector is a column, and a number is 1 × 1
SCALAR: Size = (1, 1)
OPEN = "?"  # a size of I or of 1, until what it stands beside settles it

MAX_LETTERS = 5  # for sizes, in one question
MAX_ENTRIES = 400  # of one array
MAX_INVERTED = 6  # rows of a matrix whose inverse or determinant is taken
MAX_OPERATIONS = 30_000  # on entries, in one formula
_MAX_DEPTH = 60
_MAX_LENGTH = 20_000
TOO_LARGE = "This formula is too large to work out entry by entry."
TOO_LARGE_TO_INVERT = f"An inverse or a determinant needs a matrix of at most {MAX_INVERTED} rows."
SIZE_NOT_SHOWN = "Nothing here shows the size of `I` or of the ones. Write it, as in `eye(3)` or `ones(n)`."


@dataclass(frozen=True, slots=True, eq=False)
class Node(Name):
    """An array, or an operation on whole arrays. Its `name` spells it out, so equal nodes have equal names."""

    operation: str
    operands: tuple[Expression, ...]
    size: Size
    detail: Any = None  # an array's shape, an entry's or a row's indexes, or a slope's function
    depth: int = 0


def node(operation: str, size: Size, *operands: Expression, detail: Any = None) -> Node:
    if prod(length for length in size if isinstance(length, int)) > MAX_ENTRIES:
        raise InputError(
            f"An array may have at most {MAX_ENTRIES} entries, and this is {size[0]} × {size[1]}."
        )
    name = f"{operation}{size}{detail or ''}({', '.join(map(to_text, operands))})"
    depth = 1 + max([inner.depth for operand in operands for inner in nodes_in(operand)], default=0)
    if depth > _MAX_DEPTH or len(name) > _MAX_LENGTH:
        raise InputError(TOO_LARGE)
    return Node(name, operation, operands, size, detail, depth)


def array(name: str, shape: Shape) -> Expression:
    rows, columns = (*shape, 1, 1)[:2]
    return Node(name, "array", (), (rows, columns), shape) if shape else Name(name)


def check_shapes(shapes: Mapping[str, Shape]) -> None:
    """Raises InputError unless a question may declare these."""
    for name, shape in shapes.items():
        if len(shape) > 2:
            raise InputError(f"`{name}` has {len(shape)} sizes, but an array has one or two.")
        for length in shape:
            if not (length.isidentifier() if isinstance(length, str) else type(length) is int and length > 0):
                raise InputError(f"A size of `{name}` must be a letter, or a whole number from 1 up.")
            if shapes.get(str(length)):
                raise InputError(f"`{length}` is an array, so it can't be a size of `{name}`.")
        node("array", size_of(array(name, shape)))
    if (
        len({length for shape in shapes.values() for length in shape if isinstance(length, str)})
        > MAX_LETTERS
    ):
        raise InputError(f"A question may use at most {MAX_LETTERS} letters for sizes.")


def entry_name(name: str, indexes: tuple[int, ...]) -> str:
    """The scalar name of an entry, such as `W[1,2]`. Indexes start at 1, and a number has none."""
    return f"{name}[{','.join(map(str, indexes))}]" if indexes else name


def nodes_in(formula: Expression) -> list[Node]:
    """The outermost ones."""
    if isinstance(formula, Node):
        return [formula]
    return [found for child in children(formula) for found in nodes_in(child)]


def parts_of(formula: Expression) -> tuple[Expression, ...]:
    """As `children`, but a node has its operands."""
    return formula.operands if isinstance(formula, Node) else children(formula)


def with_parts(formula: Expression, parts: Sequence[Expression]) -> Expression:
    if isinstance(formula, Node):
        return node(formula.operation, formula.size, *parts, detail=formula.detail) if parts else formula
    return with_children(formula, tuple(parts))


def size_of(formula: Expression) -> Size:
    if isinstance(formula, Node):
        return formula.size
    for child in children(formula):
        if (size := size_of(child)) != SCALAR:
            return size
    return SCALAR


def shape_of(size: Size) -> Shape:
    return () if size == SCALAR else size[:1] if size[1] == 1 else size


def is_vector(size: Size) -> bool:
    return size != SCALAR and 1 in size


def is_square(size: Size) -> bool:
    return size[0] == size[1] != 1


def is_a(operation: str, formula: Expression) -> bool:
    return isinstance(formula, Node) and formula.operation == operation


def leaves(formula: Expression) -> Iterator[Name]:
    """Every name and node, however deep."""
    for part in walk(formula):
        if isinstance(part, Name):
            yield part
        if isinstance(part, Node):
            for operand in part.operands:
                yield from leaves(operand)


def rewritten(
    formula: Expression,
    change: Callable[[Expression], Expression],
    unless: Callable[[Node], bool] | None = None,
) -> Expression:
    """With `change` applied to every part, from the inside out, but not inside the nodes that `unless` picks."""
    if not (unless and isinstance(formula, Node) and unless(formula)):
        before = parts_of(formula)
        after = [rewritten(part, change, unless) for part in before]
        formula = formula if all(map(is_, before, after)) else with_parts(formula, after)
    return change(formula)


def settled(formula: Expression, length: int | str) -> Expression:
    """With `length` for each size that was open."""

    def settle(part: Expression) -> Expression:
        if not isinstance(part, Node) or OPEN not in part.size:
            return part
        rows, columns = (length if each == OPEN else each for each in part.size)
        return node(part.operation, (rows, columns), *part.operands, detail=part.detail)

    return rewritten(formula, settle)


def spread(formula: Expression, size: Size) -> Expression:
    """A number in every entry of an array of this size. An array stays as it is."""
    if size == SCALAR or size_of(formula) != SCALAR:
        return formula
    return node("ones", size) if formula == ONE else Multiply((formula, node("ones", size)))


def transpose(formula: Expression) -> Expression:
    rows, columns = size_of(formula)
    return formula if (rows, columns) == SCALAR else node("transpose", (columns, rows), formula)


def product(left: Expression, right: Expression) -> Expression:
    """The matrix product of operands that fit. Either may be a number."""
    first, second = size_of(left), size_of(right)
    if SCALAR in (first, second):
        return Multiply((*left.factors, right) if isinstance(left, Multiply) else (left, right))
    return node("product", (first[0], second[1]), left, right)


def total(formula: Expression) -> Expression:
    return formula if size_of(formula) == SCALAR else node("sum", SCALAR, formula)


def row_totals(formula: Expression) -> Expression:
    """A vector's total. Of a matrix, each row's total in every place of that row."""
    _, columns = size = size_of(formula)
    return total(formula) if 1 in size else product(formula, node("ones", (columns, columns)))


def diagonal(formula: Expression) -> Expression:
    """The matrix with a vector on its diagonal, or the vector on a matrix's diagonal."""
    rows, columns = size = size_of(formula)
    length = columns if rows == 1 else rows
    return formula if size == SCALAR else node("diag", (length, 1 if rows == columns else length), formula)


def put_in(formula: Expression, formulas: Mapping[str, Expression]) -> Expression:
    """Replace names, all at once, with formulas of the same sizes."""
    return rewritten(formula, lambda part: formulas.get(part.name, part) if isinstance(part, Name) else part)
