"""Differentiate backwards through a shaped formula, which gives gradients, Jacobians and Hessians in matrix form."""

from collections.abc import Callable, Collection, Mapping
from itertools import product as every_choice

from questions.engine.arrays.algebra.tidying import tidy, with_primes
from questions.engine.arrays.tree import (
    SCALAR,
    Node,
    Size,
    diagonal,
    is_a,
    leaves,
    node,
    product,
    put_in,
    rewritten,
    row_totals,
    size_of,
    spread,
    total,
    transpose,
)
from questions.engine.expressions import (
    Aggregate,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    differentiate,
    sum_of,
    walk,
)
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.tree import ONE, ZERO, contains, minus


class NoMatrixFormError(Exception):
    """The derivative can be given only entry by entry."""


def _identity(formula: Expression) -> Expression:
    return node("identity", size_of(formula))


def _of_entry(g: Expression, entry: Node, owner: Expression) -> list[Expression]:
    rows, columns = size = size_of(owner)
    if isinstance(rows, str) or isinstance(columns, str):
        raise NoMatrixFormError
    places = every_choice(range(1, rows + 1), range(1, columns + 1))
    return [node("literal", size, *[g if place == (*entry.detail, 1)[:2] else ZERO for place in places])]


def _of_softmax(g: Expression, p: Node, _: Expression) -> list[Expression]:
    return [minus(Multiply((p, g)), Multiply((p, row_totals(Multiply((p, g))))))]


def _of_diag(g: Expression, _: Node, operand: Expression) -> list[Expression]:
    return [transpose(diagonal(g)) if size_of(operand)[0] == 1 else diagonal(g)]


# From g, the loss's derivative by a node, each rule gives the loss's derivative by each of the node's operands.
_RULES: dict[str, Callable[..., list[Expression]]] = {
    "product": lambda g, _, a, b: [product(g, transpose(b)), product(transpose(a), g)],
    "transpose": lambda g, _, a: [transpose(g)],
    "inverse": lambda g, inverse, a: [Negate(product(product(transpose(inverse), g), transpose(inverse)))],
    "det": lambda g, det, a: [Multiply((g, det, transpose(node("inverse", size_of(a), a))))],
    "sum": lambda g, _, a: [spread(g, size_of(a))],
    "norm": lambda g, norm, a: [Divide(Multiply((g, a)), norm)],
    "trace": lambda g, _, a: [Multiply((g, _identity(a)))],
    "diag": _of_diag,
    "softmax": _of_softmax,
    "entry": _of_entry,
}


def _slopes(formula: Expression, by: Name) -> list[tuple[Name, Expression]]:
    """The outermost names and nodes that depend on `by`, each with the formula's slope along it, entry by entry."""
    if contains(formula, Aggregate):
        raise NoMatrixFormError
    parts = dict.fromkeys(part for part in walk(formula) if isinstance(part, Name))
    return [(part, differentiate(formula, part.name)) for part in parts if by in leaves(part)]


def _flows(formula: Expression, g: Expression, by: Name) -> list[Expression]:
    """What reaches `by` along each path from the formula, when g is the loss's derivative by the formula."""
    found = []
    for part, slope in _slopes(formula, by):
        flow: Expression = Multiply((g, slope))
        flow = tidy(total(flow) if size_of(part) == SCALAR else flow)
        if part == by:
            found.append(flow)
        elif isinstance(part, Node) and part.operation in _RULES:
            for operand, passed in zip(
                part.operands, _RULES[part.operation](flow, part, *part.operands), strict=True
            ):
                found += _flows(operand, passed, by)
        else:
            raise NoMatrixFormError
    return found


def _sum(terms: list[Expression], size: Size) -> Expression:
    return tidy(spread(sum_of(terms), size))


def _jacobian(vector: Expression, by: Name) -> Expression:
    """Of a column, by a column or a number."""
    length = size_of(vector)[0]
    terms: list[Expression] = []
    for part, slope in _slopes(vector, by):
        if size_of(part) == SCALAR:
            gradient = _sum(_flows(part, ONE, by), size_of(by))
            terms.append(product(spread(slope, (length, 1)), transpose(gradient)))
            continue
        match part:
            case _ if part == by:
                inner: Expression = node("identity", (length, length))
            case Node(operation="product", operands=(matrix, rest)) if by not in leaves(matrix):
                inner = product(matrix, _jacobian(rest, by))
            case Node(operation="softmax", operands=(scores,)):
                inner = product(minus(diagonal(part), product(part, transpose(part))), _jacobian(scores, by))
            case _:
                raise NoMatrixFormError
        terms.append(product(diagonal(tidy(slope)), inner))
    return _sum(terms, (length, size_of(by)[0]))


def _without_primes(part: Expression) -> Expression:
    if isinstance(part, Node) and part.operation == "slope":
        return FUNCTIONS[part.detail].slope(part.operands[0])
    return part


def _finished(formula: Expression, sums_to_one: Collection[str]) -> Expression:
    def known(part: Expression) -> Expression:
        match part:
            case Node(operation="sum", operands=(Name(name),)) if name in sums_to_one:
                return ONE
        return with_primes(part)

    return tidy(rewritten(formula, known))


def derivative(formula: Expression, by: Name, sums_to_one: Collection[str] = ()) -> Expression:
    """Of a number, shaped like `by`. Of a vector by a vector, the Jacobian. It is one node if it has no matrix form."""
    own, other = size_of(formula), size_of(by)
    plain = rewritten(formula, _without_primes)
    try:
        if own == SCALAR:
            return _finished(_sum(_flows(plain, ONE, by), other), sums_to_one)
        if own[1] == other[1] == 1:
            return _finished(_jacobian(plain, by), sums_to_one)
    except NoMatrixFormError:
        pass
    return unworked(formula, by)


def unworked(formula: Expression, by: Expression) -> Expression:
    """The derivative as one node."""
    own, other = size_of(formula), size_of(by)
    size = other if own == SCALAR else own if other == SCALAR else (_length(own), _length(other))
    return node("derivative", size, formula, by)


def _length(vector: Size) -> int | str:
    return vector[1] if vector[0] == 1 else vector[0]


def backward_pass(
    loss: Expression,
    definitions: Mapping[str, Expression],
    letters: Mapping[Name, Name],
    sums_to_one: Collection[str] = (),
) -> dict[str, Expression]:
    """The loss's derivative by each key of `letters`, in that order, which must be from the loss backwards.

    Each is written with the letters of the derivatives before it. Raises NoMatrixFormError.
    """
    found: dict[str, Expression] = {}
    users: list[tuple[Expression, Expression]] = [(loss, ONE)]
    defined: dict[str, Expression] = {}
    for by, letter in letters.items():
        flows = [flow for formula, g in users for flow in _flows(rewritten(formula, _without_primes), g, by)]
        found[by.name] = _finished(put_in(_sum(flows, size_of(by)), defined), sums_to_one)
        if (formula := definitions.get(by.name)) is not None:
            # Through a softmax the derivative is written out, since that is what cancels to p − y.
            is_softmax = isinstance(formula, Node) and is_a("softmax", formula)
            users.append((formula, put_in(found[by.name], {by.name: formula}) if is_softmax else letter))
            if isinstance(formula, Node) and is_softmax:
                defined[formula.name] = by
    return found
