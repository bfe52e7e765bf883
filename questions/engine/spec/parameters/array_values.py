"""Shapes and arrays as a file gives them, and an array of numbers as text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from questions.engine.arithmetic.batch import constant, exact
from questions.engine.arrays import Shape, Shaped, check_shapes, entry_names, parse_shaped
from questions.engine.arrays.tree import Node, is_a
from questions.engine.errors import InputError, QuestionError, at_key
from questions.engine.expressions import Expression, Scope, names, parse
from questions.engine.spec.checking.misreadings import formula_at
from questions.engine.spec.checking.validation import validate
from questions.engine.spec.model.shaped_model import LITERAL
from questions.engine.spec.schema import FORMULA


@dataclass(frozen=True, slots=True)
class Value:
    """A number or an array, as a scalar formula for each entry, row by row."""

    shape: Shape
    entries: tuple[Expression, ...]

    def by_entry(self, name: str) -> dict[str, Expression]:
        return dict(zip(entry_names(name, self.shape), self.entries, strict=True))


def read_shape(
    name: str,
    sizes: Sequence[str],
    key: str,
    fixed: Mapping[str, Expression],
) -> Shape:
    """A size is a whole number, a letter, or one of the parameters that are `fixed`."""

    def length(size: str) -> int | str:
        if size in fixed and not names(fixed[size]):
            size = str(exact(constant(fixed[size])))
        return int(size) if size.isdecimal() else size

    shape = tuple(map(length, sizes))
    with at_key(key):
        check_shapes({name: shape})
    return shape


def read_value(given: Any, scope: Scope, key: str) -> Value:
    """A number, a formula, a list or a list of rows."""
    if isinstance(given, list):
        items = [read_value(item, scope, f"{key}.{index}") for index, item in enumerate(given)]
        if len({item.shape for item in items}) != 1:
            raise QuestionError(key, "must be a list of numbers, or of rows that are equally long")
        shape = (len(items), *items[0].shape)
        with at_key(key):
            check_shapes({key.split(".")[1]: shape})
        return Value(shape, tuple(entry for item in items for entry in item.entries))
    with formula_at(key, given):
        formula = parse_either(validate(FORMULA, given, key), scope)
        return Value(declared_shape(formula), tuple(formula.lowered()))


def parse_either(text: str, scope: Scope) -> Shaped:
    """Where there are no arrays, `[…]` is a bracket unless it can only be a list."""
    if not scope.arrays:
        try:
            return Shaped(parse(text, scope))
        except InputError:
            if not LITERAL.search(text):
                raise
    return parse_shaped(text, scope)


def declared_shape(formula: Shaped) -> Shape:
    """An array that is only named keeps its shape, even one such as 3 × 1."""
    tree = formula.tree
    return tuple(tree.detail) if isinstance(tree, Node) and is_a("array", tree) else formula.shape


def array_text(entries: Sequence[str], shape: Shape) -> str:
    """Such as `[[1, 2], [0, -1]]`."""
    if len(shape) == 2:
        width = int(shape[1])
        entries = [
            array_text(entries[start : start + width], shape[1:]) for start in range(0, len(entries), width)
        ]
    return f"[{', '.join(entries)}]" if shape else entries[0]
