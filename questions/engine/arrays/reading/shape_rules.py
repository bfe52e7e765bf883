"""For each operation on arrays: the size of its result, or why its operands don't fit."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from questions.engine.arrays.printing import in_words, size_in_words
from questions.engine.arrays.rows import free_indexes, over_rows
from questions.engine.arrays.tree import (
    MAX_ENTRIES,
    MAX_INVERTED,
    OPEN,
    SCALAR,
    SIZE_NOT_SHOWN,
    TOO_LARGE_TO_INVERT,
    Node,
    Size,
    diagonal,
    is_a,
    is_square,
    is_vector,
    node,
    product,
    settled,
    size_of,
    total,
    transpose,
)
from questions.engine.errors import InputError
from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    product_of,
)
from questions.engine.expressions.functions import call
from questions.engine.expressions.scope import Shape
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ONE, TWO, with_children

_HIGHEST_POWER = 30
_MOST_FACTORS = 60
_SMALLEST_TRIED = 2  # a size that is a letter is never tried below this


class ShapeError(InputError):
    """Operands that don't fit."""


def _described(formula: Expression) -> str:
    return f"{in_words(formula)} {size_in_words(size_of(formula))}"


def misfit(left: Expression, verb: str, right: Expression, advice: str = "") -> ShapeError:
    other = f"{in_words(right)}, which {size_in_words(size_of(right))}"
    return ShapeError(f"{_described(left)}, so it can't {verb} {other}.{advice}")


def fitted(formula: Expression, other: Expression) -> Expression:
    """With its open size taken from a formula of the same kind."""
    for own, length in zip(size_of(formula), size_of(other), strict=True):
        if own == OPEN and length not in (1, OPEN):
            return settled(formula, length)
    return formula


def entrywise(pattern: Expression, parts: Sequence[Expression]) -> Expression:
    sizes = set(map(size_of, parts)) - {SCALAR}
    if len(sizes) > 1:
        arrays = [part for part in parts if size_of(part) != SCALAR]
        first = next((part for part in arrays if OPEN not in size_of(part)), arrays[0])
        parts = [fitted(part, first) for part in parts]
        for part in parts:
            if size_of(part) not in (SCALAR, size_of(first)):
                verbs = {
                    Add: "be added to",
                    Divide: "be divided by",
                    Multiply: "be multiplied entry by entry with",
                }
                other = part.operand if isinstance(part, Negate) else part
                raise misfit(first, verbs.get(type(pattern), "go entry by entry with"), other)
    return with_children(pattern, tuple(parts))


def _repeated(term: Expression, size: Size) -> Expression:
    """A bias, once for each row of the matrix that it is added to, or for each column if only that fits."""
    if isinstance(term, Negate):
        return Negate(_repeated(term.operand, size))
    (rows, columns), own = size, size_of(term)
    if own == size or not is_vector(own) or OPEN in (*own, *size):
        return term
    if own == (rows, 1) == (columns, 1):
        name, ones = in_words(term), f"ones({rows})"
        raise ShapeError(
            f"{_described(term)}, and it is added to a square matrix. "
            f"Write `{ones}*{name}^T` to add it to each row, or `{name}*{ones}^T` to add it to each column."
        )
    if own == (rows, 1):
        return product(term, transpose(node("ones", (columns, 1))))
    if own not in ((columns, 1), (1, columns)):
        return term
    as_row = term if own[0] == 1 else transpose(term)
    return as_row if rows == 1 else product(node("ones", (rows, 1)), as_row)


def with_biases(terms: list[Expression]) -> list[Expression]:
    widest = max(map(size_of, terms), key=lambda size: (size[1] != 1, size[0] != 1))
    return terms if widest[1] == 1 else [_repeated(term, widest) for term in terms]


def _times(left: Expression, sign: str, right: Expression) -> Expression:
    if sign in ("/", "⊙"):
        return entrywise(Divide(left, right) if sign == "/" else Multiply((left, right)), (left, right))
    first, second = size_of(left), size_of(right)
    if SCALAR in (first, second) or first[1] == second[0]:
        return product(left, right)
    if first[1] == OPEN and second[0] != 1:
        return product(settled(left, second[0]), right)
    if second[0] == OPEN and first[1] != 1:
        return product(left, settled(right, first[1]))
    if sign in ("@", "⋄") and first == (second[0], 1):  # as in NumPy, a vector on the left acts as a row
        return product(transpose(left), right) if second[1] == 1 else product(transpose(right), left)
    if first == second and sign not in ("", "@"):
        return Multiply((left, right))
    advice = " For the product entry by entry, write `*` or `⊙`." if first == second else ""
    raise misfit(left, "multiply", right, advice)


def _factors(left: Expression, *rest: Expression) -> Expression:
    """Left to right. Where that doesn't fit, as in `s ⊙ W^T d`, what follows is taken as one factor."""
    if len(rest) > 2 * _MOST_FACTORS:
        raise InputError(f"A product may have at most {_MOST_FACTORS} factors.")
    for place in range(0, len(rest), 2):
        sign, right = rest[place : place + 2]
        assert isinstance(sign, Name)
        try:
            left = _times(left, sign.name, right)
        except ShapeError as error:
            if sign.name == "/" or place + 2 == len(rest):
                raise
            try:
                return _times(left, sign.name, _factors(*rest[place + 1 :]))
            except ShapeError:
                raise error from None
    return left


def power(base: Expression, exponent: Expression) -> Expression:
    if not is_square(size_of(base)):
        if exponent == Negate(ONE) and 1 not in size_of(base):
            return _inverse(base)
        return entrywise(Power(base, exponent), (base, exponent))
    times = exponent.operand if isinstance(exponent, Negate) else exponent
    if not (isinstance(times, Number) and times.value in range(1, _HIGHEST_POWER + 1)):
        raise ShapeError(
            f"{in_words(base)} is a square matrix, so its power must be a whole number up to {_HIGHEST_POWER}. "
            "To raise each entry, write `.^`."
        )
    return reduce(product, [base if times is exponent else _inverse(base)] * int(times.value))


def _of_square(operation: str, lacks: str, matrix: Expression) -> Expression:
    size = size_of(matrix)
    if size[0] != size[1]:
        raise ShapeError(f"{_described(matrix)}, so it has no {lacks}. That needs a square matrix.")
    if operation in ("inverse", "det") and isinstance(size[0], int) and size[0] > MAX_INVERTED:
        raise InputError(TOO_LARGE_TO_INVERT)
    return matrix if size == SCALAR else node(operation, size if operation == "inverse" else SCALAR, matrix)


def _inverse(matrix: Expression) -> Expression:
    return Divide(ONE, matrix) if size_of(matrix) == SCALAR else _of_square("inverse", "inverse", matrix)


def powers_summed(formula: Expression, order: Expression) -> Expression:
    """A p-norm, before its root is taken."""
    if not (isinstance(order, Number) and order.value >= 1):
        raise InputError("A norm is `norm(w)`, or `norm(w, p)` for a number p from 1 up.")
    sizes = formula if order.value % 2 == 0 else call("abs", formula)
    return total(sizes if order == ONE else Power(sizes, order))


def _norm(formula: Expression, order: Expression = TWO) -> Expression:
    if order == TWO:
        return call("abs", formula) if size_of(formula) == SCALAR else node("norm", SCALAR, formula)
    summed = powers_summed(formula, order)
    return summed if order == ONE else Power(summed, Divide(ONE, order))


def _mean(formula: Expression) -> Expression:
    lengths = [length for length in size_of(formula) if length != 1]
    if OPEN in lengths:
        raise ShapeError(SIZE_NOT_SHOWN)
    return Divide(total(formula), product_of(map(_count, lengths))) if lengths else formula


def _count(length: int | str) -> Expression:
    return Name(length) if isinstance(length, str) else Number(Fraction(length))


def sum_or_mean(operation: str, index: str, body: Expression) -> Expression:
    """Over an index if the body has one, and otherwise over its entries."""
    free = free_indexes(body)
    if not (index in free if index else free):
        return total(body) if operation == "sum" else _mean(body)
    whole = over_rows(body, index or max(free))
    return whole if operation == "sum" else Divide(whole, _count(whole.detail[1]))


def _diag(formula: Expression) -> Expression:
    if not is_vector(size_of(formula)):
        _of_square("diag", "diagonal", formula)
    return diagonal(formula)


def _softmax(scores: Expression) -> Expression:
    if size_of(scores) == SCALAR:
        raise ShapeError(f"{_described(scores)}, but softmax needs a vector, or a matrix of rows.")
    return node("softmax", size_of(scores), scores)


def _length(length: Expression) -> int | str:
    match length:
        case Number(value) if value.denominator == 1 and 1 <= value <= MAX_ENTRIES:
            return int(value)
        case Name(name) if not isinstance(length, Node):
            return name
    raise InputError(f"A size is a letter, or a whole number from 1 to {MAX_ENTRIES}.")


def _entry(owner: Expression, *indexes: Expression) -> Expression:
    shape: Shape = owner.detail if isinstance(owner, Node) else ()
    if not shape:
        raise ShapeError(f"{_described(owner)}, so it has no entries to pick. To multiply, write `*`.")
    places = tuple(index.value for index in indexes if isinstance(index, Number))
    if len(places) == 1 and len(shape) == 2 and 1 in shape:  # a row or a column needs only one index
        places = (Fraction(1), *places) if shape[0] == 1 else (*places, Fraction(1))
    if 0 in places or len(places) != len(shape):
        first = f"`{in_words(owner)}[{', '.join('1' * len(shape))}]`"
        raise ShapeError(f"{_described(owner)}, and its entries are counted from 1. The first is {first}.")
    for place, length in zip(places, shape, strict=True):
        if place not in range(1, 1 + (length if isinstance(length, int) else _SMALLEST_TRIED)):
            raise ShapeError(f"{_described(owner)}, so {place} is not one of its indexes.")
    return node("entry", SCALAR, owner, detail=tuple(map(int, places)))


def _list(*items: Expression) -> Expression:
    """A list of numbers is a vector, and a list of such lists is a matrix, row by row."""
    if all(size_of(item) == SCALAR for item in items):
        return node("literal", (len(items), 1), *items)
    rows = [
        item.operands for item in items if isinstance(item, Node) and is_a("literal", item) and 1 in item.size
    ]
    if len(rows) < len(items):
        raise ShapeError("Each entry of a list must be one number, as in `[1, 2]` or `[[1, 2], [3, 4]]`.")
    if len(set(map(len, rows))) > 1:
        raise ShapeError(
            f"A matrix's rows must be equally long, but these have {listed([str(len(row)) for row in rows])} entries."
        )
    return node("literal", (len(rows), len(rows[0])), *[entry for row in rows for entry in row])


def check_axes(body: Expression, by: Expression) -> None:
    sizes = size_of(body), size_of(by)
    if SCALAR not in sizes and not all(map(is_vector, sizes)):
        raise misfit(body, "be differentiated by", by, " The result would have more than two axes.")


def _outer(left: Expression, right: Expression) -> Expression:
    return _times(left, "", transpose(right))


# Each operation, and the numbers of operands that it takes. None means any.
OPERATIONS: dict[str, tuple[Callable[..., Expression], tuple[int, ...] | None]] = {
    "factors": (_factors, None),
    "list": (_list, None),
    "entry": (_entry, None),
    "raised": (lambda base: base, (1,)),
    "transpose": (transpose, (1,)),
    "inv": (_inverse, (1,)),
    "det": (lambda matrix: _of_square("det", "determinant", matrix), (1,)),
    "trace": (lambda matrix: _of_square("trace", "trace", matrix), (1,)),
    "norm": (_norm, (1, 2)),
    "norm1": (lambda formula: _norm(formula, ONE), (1,)),
    "diag": (_diag, (1,)),
    "softmax": (_softmax, (1,)),
    "outer": (_outer, (2,)),
    "eye": (lambda length: node("identity", (_length(length), _length(length))), (1,)),
    "ones": (lambda rows, columns=ONE: node("ones", (_length(rows), _length(columns))), (1, 2)),
}
