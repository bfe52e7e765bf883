"""The slips of matrix calculus, each made in one place of a formula or of a backward pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import islice, pairwise

from questions.engine.arrays import Shaped
from questions.engine.arrays.algebra.tidying import matrix_factors, split_scale
from questions.engine.arrays.tree import (
    Node,
    is_a,
    parts_of,
    product,
    rewritten,
    size_of,
    spread,
    transpose,
    with_parts,
)
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    simplify,
    sum_of,
)
from questions.engine.expressions.tree import ONE, TWO, minus
from questions.engine.spec.model.shaped_model import ShapedModel, Steps, grad

Slips = Iterator[tuple[str, Expression]]  # each with its mistake's code
MOST_OF_A_KIND = 6
FACTORS = {"ascent": Fraction(-1), "half_gradient": Fraction(1, 2), "double_gradient": Fraction(2)}
HELD = "held "  # before a name, for a use of it that no gradient flows back through


def formula_slips(formula: Shaped) -> Iterator[tuple[str, Shaped]]:
    """A slip in the outermost product may change the formula's shape, as X Xᵀ does for XᵀX."""
    scale, rest = split_scale(formula.tree)
    reshaped = [
        (code, slip if scale == ONE else Multiply((scale, slip)))
        for code, slip in (*_here(rest), *_without_first(rest), ("transpose", _flipped(rest)))
        if size_of(slip) != size_of(rest)
    ]
    for code, slip in islice(dict.fromkeys((*_anywhere(formula.tree), *reshaped)), 4 * MOST_OF_A_KIND):
        yield code, Shaped(slip)


def _anywhere(part: Expression) -> Slips:
    """Those that keep the size."""
    yield from ((code, slip) for code, slip in _here(part) if size_of(slip) == size_of(part) and slip != part)
    yield from ((code, slip) for code, slip in _without_first(part) if size_of(slip) == size_of(part))
    is_product = is_a("product", part)
    parts = matrix_factors(part) if is_product else parts_of(part)
    for place, inner in enumerate(parts):
        for code, slip in _anywhere(inner):
            changed = (*parts[:place], slip, *parts[place + 1 :])
            yield code, reduce(product, changed) if is_product else with_parts(part, changed)


def _flipped(factor: Expression) -> Expression:
    return factor.operands[0] if isinstance(factor, Node) and is_a("transpose", factor) else transpose(factor)


def _chain(code: str, factors: Sequence[Expression]) -> Slips:
    if all(size_of(left)[1] == size_of(right)[0] for left, right in pairwise(factors)):
        yield code, reduce(product, factors)


def _here(part: Expression) -> Slips:
    if isinstance(part, Add):
        for term in part.terms:
            if is_a("transpose", term) and (plain := _flipped(term)) in part.terms:
                others = [each for each in part.terms if each not in (term, plain)]
                yield "assumed_symmetric", sum_of([Multiply((TWO, plain)), *others])
    if is_a("slope", part):
        yield "no_activation_slope", spread(ONE, size_of(part))
    factors = matrix_factors(part)
    for place, factor in enumerate(factors if factors[1:] else ()):
        yield from _chain("transpose", [*factors[:place], _flipped(factor), *factors[place + 1 :]])
        if place:
            before, after, left = factors[: place - 1], factors[place + 1 :], factors[place - 1]
            yield from _chain("swapped_factors", [*before, factor, left, *after])
    if len(factors) == 2 and size_of(factors[0])[1] == 1:  # x δᵀ for δ xᵀ
        yield from _chain("swapped_factors", [_flipped(factor) for factor in reversed(factors)])


def _without_first(part: Expression) -> Slips:
    """Xw − y for Xᵀ(Xw − y)."""
    first, *rest = matrix_factors(part)
    if is_a("transpose", first) and len(rest) == 1 and not is_a("array", rest[0]):
        yield "no_chain_factor", rest[0]


def scaled(formula: Shaped) -> Iterator[tuple[str, Shaped]]:
    for code, factor in FACTORS.items():
        yield code, Shaped(Negate(formula.tree) if factor == -1 else Multiply((Number(factor), formula.tree)))


def pass_slips(shaped: ShapedModel) -> Iterator[tuple[str, Steps]]:
    """The backward passes of losses that differ from the true one as each mistake would have it."""
    for code, faulty in _faulty_models(shaped):
        held = {HELD + name: shaped.named(name) for name in shaped.shapes}
        steps = {name: step.substituted(held) for name, step in faulty.steps.items()}
        if steps and steps != shaped.steps:
            yield code, steps


def _faulty_models(shaped: ShapedModel) -> Iterator[tuple[str, ShapedModel]]:
    if not shaped.loss:
        return
    yield from ((code, replace(shaped, loss=loss)) for code, loss in scaled(shaped.loss))
    if (summed := Shaped(rewritten(shaped.loss.tree, lambda part: _undivided(shaped, part)))) != shaped.loss:
        yield "sum_for_mean", replace(shaped, loss=summed)
    linear = {
        name: Shaped(inside) for name, each in shaped.defined.items() if (inside := _activated(each.tree))
    }
    for names in dict.fromkeys([*((name,) for name in linear), tuple(linear)]) if linear else ():
        yield (
            "no_activation_slope",
            replace(shaped, defined={**shaped.defined, **{n: linear[n] for n in names}}),
        )
    for faulty in islice(_with_a_branch_cut(shaped), MOST_OF_A_KIND):
        yield "branch_not_added", faulty


def _undivided(shaped: ShapedModel, part: Expression) -> Expression:
    """Without the division by the number of rows. A 2 is more likely the ½ of a square."""
    rows = {shape[0] for name, shape in shaped.shapes.items() if shape and name not in shaped.weights} - {
        1,
        2,
    }
    for count in rows if isinstance(part, Divide) else ():
        size = Name(count) if isinstance(count, str) else Number(Fraction(count))
        match part:
            case Divide(above, below) if below == size:
                return above
            case Divide(above, below) if simplify(Divide(below, size)) == TWO:
                return Divide(above, TWO)
    return part


def _activated(formula: Expression) -> Expression | None:
    match formula:
        case (
            Call(_, (inside,))
            | Call("max", (Number(), inside) | (inside, Number()))
            | Power(inside, Number())
        ):
            return inside
    return None


def _with_a_branch_cut(shaped: ShapedModel) -> Iterator[ShapedModel]:
    """A branch is one term of a formula. A name with several has each of them left out in turn."""
    assert shaped.loss
    formulas = {**shaped.defined, "": shaped.loss}
    terms = {
        user: list(map(Shaped, each.tree.terms)) if isinstance(each.tree, Add) else [each]
        for user, each in formulas.items()
    }
    for name in (*shaped.weights, *shaped.defined):
        uses = [(user, at) for user in terms for at, term in enumerate(terms[user]) if name in term.names]
        held = {name: Shaped.named(HELD + name, shaped.shapes[name])}
        for user, at in uses if uses[1:] else ():
            cut = [
                (term.substituted(held) if place == at else term).tree
                for place, term in enumerate(terms[user])
            ]
            changed = {**formulas, user: Shaped(sum_of(cut))}
            yield replace(shaped, loss=changed.pop(""), defined=changed)


def updated_layers(shaped: ShapedModel, rate: Expression) -> Iterator[Steps]:
    """The backward pass in which each layer is updated before the gradient is passed back through it."""
    new = {
        name: Shaped(minus(shaped.named(name).tree, Multiply((rate, shaped.steps[name].tree))))
        for name in shaped.weights
    }
    # What the forward pass worked out stays as it was.
    written = [form.tree for each in shaped.written for form in (each, each.tidied())]
    forward = {part for tree in written for part in _every_part(tree) if parts_of(part)}

    def updated(part: Expression, layers: Mapping[str, Shaped]) -> Expression:
        if isinstance(part, Name) and part.name in layers:
            return layers[part.name].tree
        return (
            part if part in forward else with_parts(part, [updated(each, layers) for each in parts_of(part)])
        )

    steps, waiting = dict(shaped.steps), set(map(grad, shaped.defined))
    for name, step in shaped.steps.items():
        ready = {each: new[each] for each in new if each != name and not new[each].names & waiting}
        steps[name] = Shaped(updated(step.tree, ready))
        waiting.discard(grad(name))
    if steps != shaped.steps:
        yield steps


def _every_part(part: Expression) -> Iterator[Expression]:
    yield part
    for inner in parts_of(part):
        yield from _every_part(inner)
