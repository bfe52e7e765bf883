"""Walk through a formula as it was typed, and give each part its size by the rules in `shape_rules`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from questions.engine.arrays.algebra.derivatives import derivative, unworked
from questions.engine.arrays.reading.shape_rules import (
    OPERATIONS,
    ShapeError,
    check_axes,
    entrywise,
    misfit,
    power,
    powers_summed,
    sum_or_mean,
    with_biases,
)
from questions.engine.arrays.rows import free_indexes, row
from questions.engine.arrays.tree import (
    OPEN,
    SCALAR,
    SIZE_NOT_SHOWN,
    Node,
    array,
    is_a,
    leaves,
    node,
    put_in,
    shape_of,
    size_of,
    transpose,
)
from questions.engine.errors import InputError
from questions.engine.expressions import Add, Call, Derivative, Expression, Name, Power, children
from questions.engine.expressions.scope import Scope, Shape
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ONE, TWO

# Of a derivative in a line of working: a gradient is a column or a row, and a Jacobian may be transposed.
LAYOUTS = ("usual", "numerator", "denominator")
AT = Name("[at]")  # in a derivative by an inner function, it stands for that function


@dataclass(frozen=True, slots=True)
class Shaping:
    scope: Scope
    shapes: Mapping[str, Shape]
    loss: Expression | None
    definitions: Mapping[str, Expression]
    layout: str = LAYOUTS[0]
    by: str = ""  # what a prime on a number differentiates by, in a line of working
    turns_rows: bool = False  # xᵢ is a row and Xᵢ a column, as some courses have them

    def whole(self, formula: Expression) -> Expression:
        try:
            shaped = self.shaped(formula)
        except ShapeError as error:
            try:
                shaped = replace(self, turns_rows=True).shaped(formula)
            except ShapeError:
                raise error from None
        nodes = [part for part in leaves(shaped) if isinstance(part, Node)]
        has_rows = any(part.operation == "row" for part in nodes)
        if has_rows and not self.scope.per_row and (free := free_indexes(shaped)):
            raise InputError(
                f"The index {min(free)} picks one row, so it must be inside a sum. "
                "`Σ` takes the product that follows it, and `sum(...)` only its bracket."
            )
        sizes = {length for part in nodes for length in part.size}
        if OPEN in sizes and OPEN not in size_of(shaped):
            raise ShapeError(SIZE_NOT_SHOWN)
        if unknown := {length for length in sizes if isinstance(length, str)} - {OPEN, *self.scope.sizes}:
            raise ShapeError(f"{min(unknown)} is not a size in this question.")
        return shaped

    def shaped(self, formula: Expression) -> Expression:
        match formula:
            case Node():  # in what ŷ stands for
                return formula
            case Name("[identity]"):
                return node("identity", (OPEN, OPEN))
            case Name("[ones]"):
                return node("ones", (OPEN, 1))
            case Name(name):
                return array(name, self.shapes.get(name, ()))
            case Power(Call("raised", (Call("norm", (inside, order)),)), exponent) if (
                order == exponent != TWO
            ):
                return powers_summed(self.shaped(inside), order)
            case Power(Call("raised", (base,)), exponent):
                return power(self.shaped(base), self.shaped(exponent))
            case Call("slope", (Name(function), argument)):
                inside = self.shaped(argument)
                return node("slope", size_of(inside), inside, detail=function)
            case Call("derivative at", (body, inner)):
                return self._derivative_at(body, self.shaped(inner))
        return self._built(formula, [self.shaped(child) for child in children(formula)])

    def _built(self, formula: Expression, parts: list[Expression]) -> Expression:
        match formula:
            case Call("L"):
                return self._loss(parts)
            case Add() if self.scope.author:  # in an answer, a misfit is more often a lost transpose
                parts = with_biases(parts)
            case Call("diff"):
                return self._diff(parts)
            case Derivative(name=name):
                return self._derivative(parts[0], name)
            case Call("prime"):
                is_number = size_of(parts[0]) == SCALAR
                return self._derivative(parts[0], self.by) if is_number else transpose(parts[0])
            case Call(function) if function.startswith(("sum", "mean")):
                return sum_or_mean(*function.partition(" ")[::2], *parts)
            case Call(function) if function.startswith("row "):
                return row(parts[0], function[-1], as_column=("column" in function) != self.turns_rows)
            case Call(function) if function in OPERATIONS:
                build, counts = OPERATIONS[function]
                if counts and len(parts) not in counts:
                    raise InputError(
                        f"`{function}` can't take {len(parts)} arguments."
                        if parts[1:]
                        else f"`{function}` needs two arguments."
                    )
                return build(*parts)
        return entrywise(formula, parts)

    def _loss(self, arguments: list[Expression]) -> Expression:
        assert self.loss is not None
        weights = self.scope.weights
        if not arguments:
            return self.loss
        if len(arguments) != len(weights):
            raise InputError(f"`L(...)` takes one value for each weight: {listed(weights)}.")
        for name, argument in zip(weights, arguments, strict=True):
            if size_of(weight := self.shaped(Name(name))) != size_of(argument):
                raise misfit(weight, "be replaced by", argument)
        return put_in(self._spelt_out(self.loss), dict(zip(weights, arguments, strict=True)))

    def _diff(self, arguments: list[Expression]) -> Expression:
        body, by = arguments if len(arguments) == 2 else (ONE, ONE)
        whole = by.operands[0] if isinstance(by, Node) and is_a("entry", by) else by
        if not isinstance(whole, Name) or (isinstance(whole, Node) and not is_a("array", whole)):
            raise InputError("`diff` takes a formula and a name, as in `diff(L, w)`.")
        check_axes(body, by)
        body, name = self._spelt_out(body, keeping=whole.name), whole.name
        if name in self.definitions and whole not in leaves(body):
            raise InputError(f"`diff` by `{name}` needs a formula that is written in terms of `{name}`.")
        return derivative(body, whole) if by is whole else unworked(body, by)

    def _derivative(self, body: Expression, name: str) -> Expression:
        """One in a line of working. It stays as it was written, and is worked out entry by entry."""
        by = self.shaped(Name(name))
        check_axes(body, by)
        return self._laid_out(unworked(body, by), body)

    def _derivative_at(self, formula: Expression, inner: Expression) -> Expression:
        shape = shape_of(size_of(inner))
        body = replace(self, shapes={**self.shapes, AT.name: shape}).shaped(formula)
        by = array(AT.name, shape)
        assert isinstance(by, Name)
        check_axes(body, by)
        if is_a("derivative", found := derivative(body, by)):
            raise InputError("Say what the derivative by your own name is, on a line of its own.")
        return self._laid_out(put_in(found, {AT.name: inner}), body)

    def _laid_out(self, slope: Expression, body: Expression) -> Expression:
        turned_in = "numerator" if size_of(body) == SCALAR else "denominator"
        return transpose(slope) if self.layout == turned_in else slope

    def _spelt_out(self, body: Expression, keeping: str = "") -> Expression:
        for name, definition in reversed(list(self.definitions.items())):
            if name != keeping:
                body = put_in(body, {name: definition})
        return body
