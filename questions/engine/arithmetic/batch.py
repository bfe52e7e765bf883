"""Many variants side by side: each array has one entry for each variant, along its last axis."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from questions.engine.arithmetic.number_types.decimals import NAN, WORKING, from_floats
from questions.engine.arithmetic.number_types.floats import ArrayProgram, compile_formula
from questions.engine.arithmetic.numerals import to_fraction
from questions.engine.arithmetic.running import DECIMALS, FLOATS
from questions.engine.expressions import Expression, Name
from questions.engine.expressions.tree import names_in

T = TypeVar("T")
Array = NDArray[Any]
Arrays = Mapping[str, Array]
Mask = NDArray[np.bool_]


def floats(values: Array) -> Array:
    return np.asarray(values, dtype=float)


@dataclass(frozen=True, eq=False)
class Remembering:
    """Keeps what was worked out. Two threads may both compute a value, and they get the same one."""

    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = compute()
        found: T = self._memory[key]
        return found


@dataclass(frozen=True, eq=False)
class Batch(Remembering):
    """A `precise` batch holds 50-figure decimals, for keys. Its `rough` twin holds floats, for everything else."""

    size: int
    values: Arrays
    data: Arrays = field(default_factory=dict)  # each column is (rows, size)
    formulas: Mapping[str, Expression] = field(default_factory=dict)  # a student's own, by field
    precise: bool = True

    @cached_property
    def rough(self) -> Batch:
        return self._mapped(floats, self.size, precise=False) if self.precise else self

    @cached_property
    def bare(self) -> Batch:
        """For an optimizer's lines, whose letters have nothing to do with the question's."""
        return Batch(self.size, {}, precise=self.precise)

    def take(self, variants: Array | Sequence[int]) -> Batch:
        places = np.asarray(variants, dtype=int)
        return self._mapped(lambda array: array.take(places, -1), len(places), self.precise)

    def _mapped(self, change: Callable[[Array], Array], size: int, precise: bool) -> Batch:
        values = {name: change(array) for name, array in self.values.items()}
        data = {name: change(array) for name, array in self.data.items()}
        return Batch(size, values, data, self.formulas, precise)

    def given(self, values: Arrays) -> Batch:
        return Batch(self.size, {**self.values, **values}, self.data, self.formulas, self.precise)

    def alike(self, names: frozenset[str]) -> list[int]:
        """For each variant, the first one that has the same values for these names."""
        cells = [row for name in names & self.data.keys() for row in self.data[name]]
        rows = [self.values[name] for name in names & self.values.keys()] + cells
        if not rows:
            return [0] * self.size
        first: dict[Hashable, int] = {}
        return [first.setdefault(each, index) for index, each in enumerate(zip(*rows, strict=True))]

    def lift(self, values: Array) -> Array:
        """Floats that stand for short decimals, in this batch's own kind of number."""
        return from_floats(values) if self.precise else values

    def whole(self, number: int) -> Array:
        return np.array([Decimal(number) if self.precise else float(number)]).repeat(self.size)

    def running(self, compiled: ArrayProgram) -> Callable[..., list[Array]]:
        """The program made ready for a loop. Call it with extra values, and perhaps the rows to use."""

        def call(at: Arrays | None = None, rows: Sequence[int] | None = None) -> list[Array]:
            data = (
                self.data if rows is None else {name: cells[list(rows)] for name, cells in self.data.items()}
            )
            with localcontext(WORKING) if self.precise else nullcontext():
                results = compiled({**self.values, **at} if at else self.values, data)
            return [
                result if result.shape[-1:] == (self.size,) else np.atleast_1d(result).repeat(self.size, -1)
                for result in results
            ]

        return call

    def function(self, formula: Expression) -> Callable[..., Array]:
        call = self.running(compile_formula(formula, DECIMALS if self.precise else FLOATS))
        return lambda at=None, rows=None: call(at, rows)[0]

    def evaluate(self, formula: Expression, at: Arrays | None = None) -> Array:
        if at is None and isinstance(formula, Name) and formula.name in self.values:
            return np.asarray(self.values[formula.name], object if self.precise else float)
        return self.function(formula)(at)

    def kept(self, formula: Expression) -> Array:
        """The value of a formula of the question's own, such as a start or a setting, worked out once."""
        return self.remember(formula, lambda: self.evaluate(formula))


@dataclass(frozen=True, eq=False)
class BatchVariant(Remembering):
    """One variant's numbers: its index in the arrays of a precise batch."""

    batch: Batch
    index: int

    @cached_property
    def alone(self) -> Batch:
        return self.batch.take([self.index])

    @cached_property
    def columns(self) -> Mapping[str, list[Fraction]]:
        data = self.batch.data.items()
        return {name: [exact(cell) or Fraction(0) for cell in cells[:, self.index]] for name, cells in data}

    def number(self, formula: Expression) -> Fraction | None:
        """The formula's exact value, or None where it is undefined. The whole batch is computed at once."""
        if isinstance(formula, Name) and formula.name in self.batch.values:
            return exact(self.batch.values[formula.name][self.index])
        return exact(self.batch.kept(formula)[self.index])

    def shared(self, key: Hashable, formulas: Iterable[Expression], compute: Callable[[], T]) -> T:
        """Something that depends only on `formulas`, kept for every variant that agrees on the names in them."""
        batch = self.batch

        def find_alike() -> list[int]:
            names = names_in(formulas)
            return batch.remember(names, lambda: batch.alike(names))

        alike = batch.remember(("alike", key), find_alike)
        return batch.remember((key, alike[self.index]), compute)


def joined(batches: Sequence[Batch]) -> Batch:
    def side_by_side(groups: list[Arrays]) -> Arrays:
        return {name: np.concatenate([group[name] for group in groups], axis=-1) for name in groups[0]}

    values = side_by_side([each.values for each in batches])
    data = side_by_side([each.data for each in batches])
    return Batch(sum(each.size for each in batches), values, data)


def constant(formula: Expression) -> Decimal:
    """The value of a formula that has no names in it."""
    value: Decimal = Batch(1, {}).evaluate(formula)[0]
    return value


def only(arrays: Arrays) -> dict[str, Fraction | None]:
    """The values of a batch of one."""
    return {name: exact(array[0]) for name, array in arrays.items()}


def undefined_unless(sound: Array, values: Array) -> Array:
    return np.where(sound, values, np.array(NAN if values.dtype == object else np.nan))


def exact(value: Decimal) -> Fraction | None:
    return to_fraction(value) if value.is_finite() else None


def as_points(weights: Arrays) -> Array:
    """As floats, shaped (variants, weights)."""
    return floats(np.stack(list(weights.values()), axis=-1))
