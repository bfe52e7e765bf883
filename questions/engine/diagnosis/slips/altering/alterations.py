"""Every way of altering some formulas in one place."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from questions.engine.arrays import tree as arrays
from questions.engine.expressions import (
    Add,
    Aggregate,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    children,
    names,
    product_of,
    sum_of,
)
from questions.engine.expressions.tree import ONE, TWO, minus, replace_parts, with_children

MOST_PLACES = 120  # in one set of formulas. The outermost are taken
MOST_LETTERS = 8  # that may stand in for one another
TEN = Number(Fraction(10))
CONFUSED = {"ln": "log10", "sin": "cos", "cos": "sin", "tanh": "sigmoid", "sigmoid": "tanh"}
NEXT_KEY = {"tanh": "tan"}  # on a calculator
ROUNDINGS = {"ceil": "floor", "floor": "ceil"}

Formulas = Mapping[str, Expression]
Path = tuple[int, ...]
Edit = tuple[str, tuple[Expression, ...], Expression]  # a kind, what it quotes, and what the node becomes


@dataclass(frozen=True, slots=True)
class Alteration:
    kind: str
    quoted: tuple[Expression, ...]
    formulas: Callable[[], Formulas]  # those that it changes
    is_partial: bool = False  # made in just one of the places where it could be


def alterations(
    formulas: Formulas, letters: Iterable[Expression] = (), numbers: Collection[str] = ()
) -> Iterator[Alteration]:
    """`letters` may stand in for one another. What holds only `numbers` is one number on the sheet."""
    others = list(islice(letters, MOST_LETTERS))
    alike: dict[tuple[str, tuple[Expression, ...], int], dict[tuple[str, Path], Expression]] = defaultdict(
        dict
    )
    for name, path, node in islice(places(formulas, numbers), MOST_PLACES):
        ways: dict[tuple[str, tuple[Expression, ...]], int] = defaultdict(int)
        size = arrays.size_of(node)
        for kind, quoted, changed in (
            _of_value(node, others) if _is_value(node, numbers) else _edits(node, others)
        ):
            if arrays.size_of(changed) != size:
                continue
            ways[kind, quoted] += 1
            alike[kind, quoted, ways[kind, quoted]][name, path] = changed
    for (kind, quoted, _), edits in alike.items():
        # A student who misreads a letter, or forgets a factor, tends to do so wherever it stands.
        yield Alteration(kind, quoted, partial(_edited, formulas, edits))
        groups = [[place for place in edits if place[0] == name] for name in formulas]
        for group in dict.fromkeys(map(tuple, (*groups, *([place] for place in edits)))):
            if 0 < len(group) < len(edits):
                some = {place: edits[place] for place in group}
                yield Alteration(kind, quoted, partial(_edited, formulas, some), is_partial=True)


def places(formulas: Formulas, numbers: Collection[str] = ()) -> Iterator[tuple[str, Path, Expression]]:
    """Each node with the way to it, outermost first."""
    found: list[tuple[str, Path, Expression]] = [(name, (), formula) for name, formula in formulas.items()]
    for name, path, node in found:
        yield name, path, node
        inside = () if _is_value(node, numbers) else arrays.parts_of(node)
        if isinstance(node, Power) and isinstance(node.exponent, Number):
            inside = inside[:1]
        found += [(name, (*path, index), child) for index, child in enumerate(inside)]


def _is_value(node: Expression, numbers: Collection[str]) -> bool:
    if isinstance(node, Divide) and all(isinstance(each, Number) for each in children(node)):
        return True
    used = names(node)
    return not arrays.parts_of(node) or (bool(used) and all(name in numbers for name in used))


def _edited(formulas: Formulas, edits: Mapping[tuple[str, Path], Expression]) -> Formulas:
    def put(node: Expression, path: Path, changed: Expression) -> Expression:
        if not path:
            return changed
        inside = _with(arrays.parts_of(node), path[0], put(arrays.parts_of(node)[path[0]], path[1:], changed))
        return arrays.with_parts(node, inside)

    found: dict[str, Expression] = {}
    # Innermost first, so that every path still leads where it did.
    for (name, path), changed in reversed(list(edits.items())):
        found[name] = put(found.get(name, formulas[name]), path, changed)
    return found


def _with(pieces: Sequence[Expression], place: int, *others: Expression) -> tuple[Expression, ...]:
    return (*pieces[:place], *others, *pieces[place + 1 :])


def unsigned(term: Expression) -> Expression:
    return term.operand if isinstance(term, Negate) else term


def _of_value(value: Expression, letters: Sequence[Expression]) -> Iterator[Edit]:
    if names(value):
        yield "letter_sign", (value,), Negate(value)
        yield from (("one_out", (value,), Add((value, step))) for step in (Negate(ONE), ONE))
    if value in letters:
        yield from (("other_letter", (value, other), other) for other in letters if other != value)
    if isinstance(value, Name) and value.name.startswith("beta"):
        yield "complement", (value,), minus(ONE, value)
    if value not in (ONE, TWO) and not isinstance(value, Divide):
        yield "decimal_point", (value,), Multiply((TEN, value))
        yield "decimal_point", (value,), Divide(value, TEN)


def _edits(node: Expression, letters: Sequence[Expression]) -> Iterator[Edit]:
    match node:
        case Add(terms):
            yield from _of_sum(terms)
            yield from _of_letters(node, letters)
        case Multiply(factors):
            yield from _of_product(factors)
        case Negate(operand):
            yield "term_sign", (operand,), operand
            if isinstance(operand, Add):
                yield "no_bracket", (operand,), _on_first(operand, Negate)
            if isinstance(operand, Multiply) and isinstance(last := operand.factors[-1], Add):
                outside = Negate(product_of(operand.factors[:-1]))
                yield "no_bracket", (last,), _on_first(last, partial(_times, [outside]))
        case Divide(above, below):
            yield from _of_quotient(above, below)
        case Power(base, exponent):
            yield from _of_power(base, exponent)
        case Call():
            yield from _of_call(node)
        case Aggregate(kind, body):
            yield "sum_or_mean", (), Aggregate("sum" if kind == "mean" else "mean", body)
            if isinstance(body, Power):
                yield "summed_first", (), Power(Aggregate(kind, body.base), body.exponent)
                if kind == "mean" and body.exponent == TWO:
                    yield (
                        "summed_first",
                        (),
                        Multiply(tuple(Aggregate(each, body.base) for each in ("sum", kind))),
                    )
            if isinstance(body, Multiply):
                yield "summed_first", (), Multiply(tuple(Aggregate(kind, each) for each in body.factors))


def _of_call(node: Call) -> Iterator[Edit]:
    function, arguments = node.function, node.arguments
    yield from (("no_function", (node, argument), argument) for argument in arguments)
    yield "inside_sign", (node,), Call(function, (*arguments[:-1], Negate(arguments[-1])))
    for wrong in filter(None, (CONFUSED.get(function), NEXT_KEY.get(function))):
        other = _called(wrong, arguments[0])
        yield "other_function", (node, other), other
    if function in ROUNDINGS:
        yield "rounded_other_way", (), Call(ROUNDINGS[function], arguments)
    if len(arguments) == 1 and isinstance(inside := arguments[0], Add):
        yield "no_bracket", (inside,), _on_first(inside, partial(_called, function))


def _of_letters(total: Add, letters: Sequence[Expression]) -> Iterator[Edit]:
    for first, second in combinations([letter for letter in letters if names(letter) <= names(total)], 2):
        yield "swapped", (first, second), replace_parts(total, {first: second, second: first})
    for place, term in enumerate(total.terms):
        for letter in letters:
            yield "extra_factor", (letter,), Add(_with(total.terms, place, Multiply((term, letter))))


def _called(function: str, argument: Expression) -> Expression:
    if function == "log10":
        return Divide(Call("ln", (argument,)), Call("ln", (TEN,)))
    return Call(function, (argument,))


def _on_first(bracket: Add, change: Callable[[Expression], Expression]) -> Expression:
    return Add((change(bracket.terms[0]), *bracket.terms[1:]))


def _on_last(bracket: Add, change: Callable[[Expression], Expression]) -> Expression:
    last = bracket.terms[-1]
    return Add(
        (*bracket.terms[:-1], Negate(change(last.operand)) if isinstance(last, Negate) else change(last))
    )


def _of_sum(terms: Sequence[Expression]) -> Iterator[Edit]:
    if terms[0] == ONE and isinstance(terms[1], Negate) and len(terms) == 2:
        yield "complement", (terms[1].operand,), terms[1].operand
    for place, term in enumerate(terms):
        quoted = (unsigned(term),)
        yield "no_term", quoted, sum_of(_with(terms, place))
        if not isinstance(term, Negate):
            yield "term_sign", quoted, Add(_with(terms, place, Negate(term)))
        yield "term_size", quoted, Add(_with(terms, place, Multiply((TWO, term))))
        yield "term_size", quoted, Add(_with(terms, place, Divide(term, TWO)))
        rest = sum_of(_with(terms, place))
        if isinstance(rest, Negate) and term != ONE:
            yield "no_term", quoted, rest.operand
        for wider in _around(term, rest):
            yield "taken_inside", (rest, term), wider
    if isinstance(last := unsigned(terms[-1]), Power):
        bases = (_lowered(term, last.exponent) for term in terms)
        yield "power_of_sum", (Add(tuple(terms)),), Power(sum_of(bases), last.exponent)
    yield "times_for_plus", (Add(tuple(terms)),), Multiply(tuple(terms))
    if any(isinstance(term, Negate) for term in terms):
        yield "reversed", (Add(tuple(terms)),), Negate(Add(tuple(terms)))


def _lowered(term: Expression, exponent: Expression) -> Expression:
    if isinstance(term, Negate):
        return Negate(_lowered(term.operand, exponent))
    return term.base if isinstance(term, Power) and term.exponent == exponent else term


def _around(term: Expression, rest: Expression) -> Iterator[Expression]:
    """The term, with what should be added to it added inside it."""
    inside = children(term)
    if isinstance(term, Call | Multiply | Divide | Power | Aggregate):
        place = len(inside) - 1 if isinstance(term, Call | Multiply) else 0
        yield with_children(term, _with(inside, place, Add((inside[place], rest))))


def _of_product(factors: Sequence[Expression]) -> Iterator[Edit]:
    for place, factor in enumerate(factors):
        before, after, rest = factors[:place], factors[place + 1 :], product_of(_with(factors, place))
        yield "no_factor", (factor,), rest
        yield "factor_twice", (factor,), Multiply((*factors, factor))
        yield "inverted", (factor,), Divide(rest, factor)
        yield "plus_for_times", (factor,), Add((rest, factor))
        if isinstance(factor, Power) and before:
            wider = Power(Multiply((before[-1], factor.base)), factor.exponent)
            yield "taken_inside", (before[-1], factor), product_of((*before[:-1], wider, *after))
        if isinstance(factor, Add):
            opened = Add((product_of((*before, factor.terms[0])), *factor.terms[1:]))
            yield "no_bracket", (factor,), _on_last(opened, partial(_times, after))
            for index, other in enumerate(factors if len(factors) > 2 else ()):
                if index != place:
                    inside = (_on_first if index < place else _on_last)(factor, partial(_times, [other]))
                    yield "no_bracket", (factor,), product_of(_with(_with(factors, place, inside), index))
            if after:
                yield "no_bracket", (factor,), _on_first(factor, partial(_times, [rest]))


def _times(factors: Sequence[Expression], term: Expression) -> Expression:
    return product_of((term, *factors))


def _of_quotient(above: Expression, below: Expression) -> Iterator[Edit]:
    yield "no_divisor", (below,), above
    yield "inverted", (below,), Multiply((above, below))
    yield "inverted", (below,), Divide(below, above)
    if above != ONE:
        yield "no_factor", (above,), Divide(ONE, below)
    if isinstance(above, Add):
        yield "no_bracket", (above,), _on_last(above, lambda term: Divide(term, below))
    if isinstance(below, Add):
        yield "no_bracket", (below,), _on_first(below, partial(Divide, above))
    if isinstance(below, Multiply):
        yield "no_bracket", (below,), Multiply((Divide(above, below.factors[0]), *below.factors[1:]))


def _of_power(base: Expression, exponent: Expression) -> Iterator[Edit]:
    def raised(piece: Expression) -> Expression:
        return Power(piece, exponent)

    power = raised(base)
    yield "no_power", (power,), base
    yield "times_for_power", (power,), Multiply((exponent, base))
    yield "other_power", (power,), Power(base, Add((exponent, ONE)))
    if exponent == TWO:
        yield "other_function", (power, Call("abs", (base,))), Call("abs", (base,))
    else:
        yield "other_power", (power,), Power(base, minus(exponent, ONE))
    if isinstance(base, Add):
        yield "no_bracket", (base,), _on_last(base, raised)
        signed = (
            Negate(raised(term.operand)) if isinstance(term, Negate) else raised(term) for term in base.terms
        )
        yield "power_of_each", (base,), sum_of(signed)
        yield "power_of_each", (base,), sum_of(map(raised, base.terms))
    if isinstance(base, Multiply):
        yield "no_bracket", (base,), Multiply((*base.factors[:-1], raised(base.factors[-1])))
