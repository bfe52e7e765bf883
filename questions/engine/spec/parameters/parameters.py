"""A question's parameters: drawing sets of values, and taking them as given."""

import math
import random
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from questions.engine.arithmetic.batch import Array, Batch, constant, floats, undefined_unless
from questions.engine.arithmetic.number_types.decimals import NAN, WORKING, quietly
from questions.engine.arrays import Shape, entry_names
from questions.engine.errors import InputError, QuestionError
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Scope,
    names,
    parse,
    substitute,
)
from questions.engine.expressions.tree import minus, node_count
from questions.engine.limits import MAX_DRAWS, MAX_FORMULA_SIZE, MAX_PARAMETER_ENTRIES, MAX_PARAMETERS
from questions.engine.spec.checking.validation import validate
from questions.engine.spec.model.model import read_formula
from questions.engine.spec.model.shaped_model import array_of
from questions.engine.spec.parameters.array_values import array_text, read_shape, read_value
from questions.engine.spec.schema import RangeSpec

INDEX = "#"  # which of a range's values is drawn; no parameter can have this name
MOST_VALUES = 10**12
BLOCK = 1000


@dataclass(frozen=True, slots=True)
class Parameter:
    """A number. An array is one of these for each entry, named as in `X[1,2]`."""

    name: str
    choices: tuple[Expression, ...]  # a list or one formula; for a range, one formula of INDEX
    last_index: Expression | None = None  # only a range has one
    shape: Shape = ()  # of the array that it is an entry of
    with_previous: bool = False  # in a choice of arrays, every entry takes the same choice

    @property
    def is_drawn(self) -> bool:
        return self.last_index is not None or len(self.choices) > 1

    def counts(self, batch: Batch) -> Array:
        if self.last_index is None:
            return np.full(batch.size, 1 if self.with_previous else len(self.choices))
        last = np.nan_to_num(floats(batch.evaluate(self.last_index)), nan=-1, posinf=-1)
        return np.asarray(np.clip(last + 1, 0, MOST_VALUES), dtype=np.int64)

    def values(self, batch: Batch, indices: Array) -> Array:
        if self.last_index is not None:
            return batch.evaluate(
                self.choices[0], {INDEX: np.array([Decimal(index) for index in indices.tolist()])}
            )
        found: Array = np.stack([batch.evaluate(choice) for choice in self.choices])[
            indices, np.arange(batch.size)
        ]
        return found


def read_parameters(specs: Mapping[str, Any]) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    for name, spec in specs.items():
        key = f"parameters.{name}"
        if isinstance(spec, dict):
            parameters += _ranges(name, validate(RangeSpec, spec, key), parameters)
        else:
            parameters += _choices(name, spec, parameter_scope(parameters))
        if len(parameters) > MAX_PARAMETER_ENTRIES:
            raise QuestionError(key, f"takes the parameters past {MAX_PARAMETER_ENTRIES} numbers in all")
    return tuple(parameters)


def parameter_scope(parameters: Sequence[Parameter]) -> Scope:
    shapes = {array_of(each.name): each.shape for each in parameters}
    return Scope(tuple(shapes), author=True, shapes=tuple(shapes.items()))


def _choices(name: str, spec: Any, scope: Scope) -> list[Parameter]:
    """A flat list is a choice, and a list of lists is one matrix."""
    key = f"parameters.{name}"
    if isinstance(spec, list) and not any(isinstance(item, list) for item in spec):
        if not 0 < len(spec) <= BLOCK:
            raise QuestionError(key, f"a list needs from 1 to {BLOCK} values")
        values = [read_value(item, scope, f"{key}.{index}") for index, item in enumerate(spec)]
    else:
        values = [read_value(spec, scope, key)]
    shape = values[0].shape
    if any(value.shape != shape for value in values):
        raise QuestionError(key, "every value in the list must have the same shape")
    return [
        Parameter(entry, tuple(value.entries[place] for value in values), None, shape, place > 0)
        for place, entry in enumerate(entry_names(name, shape))
    ]


def _ranges(name: str, spec: RangeSpec, earlier: Sequence[Parameter]) -> list[Parameter]:
    key = f"parameters.{name}.shape"
    shape = read_shape(name, spec.shape, key, undrawn(earlier) if spec.shape else {})
    if letters := [size for size in shape if isinstance(size, str)]:
        raise QuestionError(key, f"must be the same numbers in every variant, and `{letters[0]}` is not")
    one = _range(name, spec, Scope(tuple(each.name for each in earlier), author=True))
    return [replace(one, name=entry, shape=shape) for entry in entry_names(name, shape)]


def _range(name: str, spec: RangeSpec, scope: Scope) -> Parameter:
    key = f"parameters.{name}"
    start = read_formula(spec.start, scope, f"{key}.from")
    end = read_formula(spec.to, scope, f"{key}.to")
    step = read_formula(spec.step, scope, f"{key}.step")
    if not names(step) and not 0 < float(constant(step)) < math.inf:
        raise QuestionError(f"{key}.step", "must be more than 0")
    last_index = Call("floor", (Divide(minus(end, start), step),))
    if not names(last_index) and not 0 <= float(constant(last_index)) < MOST_VALUES:
        raise QuestionError(key, "a range must go upwards, and can't be endless")
    return Parameter(name, (Add((start, Multiply((step, Name(INDEX))))),), last_index)


def undrawn(parameters: Sequence[Parameter]) -> dict[str, Expression]:
    """Each parameter that has just one formula, in terms of the drawn ones."""
    found: dict[str, Expression] = {}
    for parameter in parameters:
        if not parameter.is_drawn:
            formula = substitute(parameter.choices[0], found)
            # A chain of parameters can double in size at each link.
            if node_count(formula) <= MAX_FORMULA_SIZE:
                found[parameter.name] = formula
    return found


def combinations(parameters: Sequence[Parameter]) -> int | None:
    """How many sets of values there are, unless one range's length depends on another parameter."""
    if any(parameter.last_index and names(parameter.last_index) for parameter in parameters):
        return None
    return math.prod(int(parameter.counts(Batch(1, {}))[0]) for parameter in parameters)


def draws(parameters: Sequence[Parameter], seed: int | str | None) -> Iterator[Batch]:
    """Sets of values in a random order, a block at a time, none twice. A small space is gone through in full."""
    generator = np.random.default_rng(random.Random(seed).getrandbits(128))
    total = combinations(parameters)
    order = generator.permutation(total) if total is not None and total <= MAX_DRAWS else None
    seen: set[tuple[str, ...]] = set()
    block = BLOCK if len(parameters) <= MAX_PARAMETERS else BLOCK // 10
    most = MAX_DRAWS * block // BLOCK
    for first in range(0, most if order is None else len(order), block):
        numbers = None if order is None else order[first : first + block]
        batch = Batch(block if numbers is None else len(numbers), {})
        for parameter in parameters:
            counts = parameter.counts(batch)
            if numbers is not None and not parameter.with_previous:
                numbers, indices = np.divmod(numbers, counts)
            elif not parameter.with_previous:
                indices = generator.integers(np.maximum(counts, 1))
            batch = batch.given(
                {parameter.name: undefined_unless(counts > 0, parameter.values(batch, indices))}
            )
        drawn = [map(WORKING.normalize, batch.values[each.name]) for each in parameters if each.is_drawn]
        fresh = []
        for variant, values in enumerate(
            zip(*(map(str, column) for column in drawn), strict=True) if drawn else [()]
        ):
            if values not in seen:
                seen.add(values)
                fresh.append(variant)
        if fresh:
            yield batch.take(fresh)
        elif order is None:
            return


def as_given(
    parameters: Sequence[Parameter], sets: Sequence[Mapping[str, Any]], afresh: Container[str]
) -> Batch:
    """The given values, but for those in `afresh` and those left out, which are worked out from the rest."""
    batch, sets = Batch(len(sets), {}), [_by_entry(parameters, each) for each in sets]
    for parameter in parameters:
        name = parameter.name
        values = np.array([_number(name, str(each[name])) if name in each else NAN for each in sets])
        absent = np.array([name not in each for each in sets])
        if parameter.is_drawn and absent.any():
            raise QuestionError(f"parameters.{array_of(name)}", "needs a value")
        for choice in parameter.choices if parameter.last_index is None else ():
            own = batch.evaluate(choice)
            with quietly():
                # The text of an irrational value is rounded, and its formula gives the rest back.
                same = (abs(own - values) * 10**15 <= abs(own)) & (own == own)
            values = np.where(same | absent | (name in afresh), own, values)
        batch = batch.given({name: values})
    return batch


def as_texts(parameters: Sequence[Parameter], texts: Sequence[str]) -> dict[str, str]:
    """From each entry's text. An array is one text, such as `[[1, 2], [0, -1]]`."""
    entries: dict[tuple[str, Shape], list[str]] = {}
    for parameter, text in zip(parameters, texts, strict=True):
        entries.setdefault((array_of(parameter.name), parameter.shape), []).append(text)
    return {name: array_text(found, shape) for (name, shape), found in entries.items()}


def _by_entry(parameters: Sequence[Parameter], given: Mapping[str, Any]) -> Mapping[str, Any]:
    found = dict(given)
    for name, shape in {array_of(each.name): each.shape for each in parameters if each.shape}.items():
        if name in given:
            entries, text = entry_names(name, shape), str(given[name]).replace("'", "")
            pattern = array_text(["0"] * len(entries), shape)
            if re.findall(r"[\[\],]", text) != re.findall(r"[\[\],]", pattern):
                raise QuestionError(f"parameters.{name}", f"must have the shape of `{pattern[:80]}`")
            found |= zip(entries, re.sub(r"[\[\]]", "", text).split(","), strict=True)
    return found


@lru_cache(maxsize=4096)
def _number(name: str, text: str) -> Decimal:
    try:
        value = constant(parse(text, Scope(author=True)))
    except InputError:
        value = NAN
    if not value.is_finite():
        raise QuestionError(f"parameters.{name}", f"`{text[:40]}` is not a number")
    return value
