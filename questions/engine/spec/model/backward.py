"""Backpropagation: the loss's derivative by each name, from its derivatives by the names that use it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from questions.engine.expressions import (
    Aggregate,
    Divide,
    Expression,
    Multiply,
    Name,
    children,
    differentiate,
    map_children,
    names,
    simplify,
    substitute,
    sum_of,
)
from questions.engine.expressions.tree import ONE, ROW_COUNT, replace_parts


def loose_names(formula: Expression) -> set[str]:
    """The names that stand outside any sum."""
    if isinstance(formula, Name):
        return {formula.name}
    inside = () if isinstance(formula, Aggregate) else children(formula)
    return {name for child in inside for name in loose_names(child)}


def adjoints(
    forward: Mapping[str, Expression],
    weights: Sequence[str],
    per_row: Collection[str],
    node_for: Callable[[str], str],
) -> dict[str, Expression]:
    """The last of `forward` is the loss. A name with a value for each row has an adjoint for each row."""
    *defined, loss = forward
    sources = {*defined, *weights}
    branches: dict[str, list[Expression]] = defaultdict(list)
    for name, formula in reversed(list(forward.items())):
        adjoint = ONE if name == loss else Name(node_for(name))
        # A node's slope may use the node's own value: that of p = σ(z) is p(1 − p).
        own: dict[Expression, Expression] = {} if name == loss else {simplify(formula): Name(name)}
        for source in names(formula) & sources if name == loss or name in branches else ():
            if source in per_row:
                branches[source] += _by_row(formula, adjoint, name in per_row, source, own)
            else:
                slope = replace_parts(differentiate(formula, source), own)
                branches[source].append(_share(adjoint, slope, summed=name in per_row))
    return {node_for(name): simplify(sum_of(branches[name][::-1])) for name in (*defined[::-1], *weights)}


def _share(adjoint: Expression, slope: Expression, summed: bool) -> Expression:
    share = Multiply((adjoint, slope))
    return Aggregate("sum", share) if summed else share


def _by_row(
    formula: Expression, adjoint: Expression, in_rows: bool, source: str, own: Mapping[Expression, Expression]
) -> Iterator[Expression]:
    """What one row of `source` gets: from that row of the formula, and through each sum that it is in."""
    sums: dict[Aggregate, str] = {}

    def named(node: Expression) -> Expression:
        if isinstance(node, Aggregate):
            return Name(sums.setdefault(node, f"#sum {len(sums)}"))
        return map_children(node, named)

    def slope(name: str) -> Expression:
        return substitute(differentiate(flat, name), {letter: total for total, letter in sums.items()})

    flat = named(formula)
    yield Multiply((adjoint, replace_parts(slope(source), own)))
    for total, letter in sums.items():
        share = _share(adjoint, slope(letter), summed=in_rows)
        share = Divide(share, Name(ROW_COUNT)) if total.kind == "mean" else share
        yield from _by_row(total.body, share, True, source, {})
