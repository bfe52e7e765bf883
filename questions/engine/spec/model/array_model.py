"""Read the model of a question that has vectors or matrices: once with its shapes, and once entry by entry."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from questions.engine.arithmetic.batch import floats
from questions.engine.arrays import Shape, Shaped, check_shapes, parse_shaped
from questions.engine.arrays.printing import size_in_words
from questions.engine.arrays.tree import Node, is_square, leaves, row_totals, size_of
from questions.engine.errors import QuestionError, at_key
from questions.engine.expressions import Expression, Name, Scope, names, walk
from questions.engine.limits import MAX_ARRAY_FORMULA_SIZE, MAX_WEIGHT_ENTRIES
from questions.engine.spec.checking.validation import validate
from questions.engine.spec.domains import SYMMETRIC
from questions.engine.spec.model.backward import loose_names
from questions.engine.spec.model.graph import Nodes
from questions.engine.spec.model.model import Model, check_gradient_keys, read_data, read_model
from questions.engine.spec.model.shaped_model import LITERAL, ShapedModel, array_of
from questions.engine.spec.parameters.array_values import read_shape, read_value
from questions.engine.spec.parameters.parameters import Parameter, draws, parameter_scope, undrawn
from questions.engine.spec.parameters.stating import kept_as_letters
from questions.engine.spec.schema import QuestionSpec, ShapeSpec


def read_any_model(spec: QuestionSpec, parameters: Sequence[Parameter]) -> Model:
    """A file that can be read without arrays is, so `[…]` stays a bracket in it."""
    starts = list(filter(None, spec.weights.values()))
    declared = any(each.shape for each in parameters) or any(spec.symbols.values())
    if not declared and all(isinstance(start, str) for start in starts):
        try:
            return read_model(spec)
        except QuestionError:
            texts = (*starts, *spec.define.values(), spec.loss, *spec.gradient.values())
            if not any(LITERAL.search(str(text)) for text in texts):
                raise
    return _read(spec, parameters)


def _read(spec: QuestionSpec, parameters: Sequence[Parameter]) -> Model:
    numbers, fixed = parameter_scope(parameters), undrawn(parameters)
    weights, starts = _weights(spec, numbers, fixed)
    symbols = {
        name: read_shape(name, sizes, f"symbols.{name}", fixed) for name, sizes in spec.symbols.items()
    }
    shaped = ShapedModel({**weights, **symbols, **dict(numbers.shapes)}, tuple(weights), tuple(spec.data))
    _check_sizes(spec, shaped)
    for name, text in spec.define.items():
        formula = _formula(shaped, text, f"define.{name}", per_row=True)
        per_row = any(
            loose_names(entry).intersection(shaped.columns) for entry in formula.lowered(shaped.sizes)
        )
        if per_row and formula.shape:
            raise QuestionError(f"define.{name}", "can't be an array for each row. Give the data as a matrix")
        shaped = shaped.with_definition(name, formula, per_row)
    shaped = _with_loss(spec, shaped)
    shaped = replace(
        shaped, labels=frozenset(_labels(shaped, parameters)), symmetric=_symmetric(spec, shaped)
    )
    arrays = [name for name, shape in numbers.shapes if shape]
    named = {
        name: start for name, start in spec.weights.items() if isinstance(start, str) and start in symbols
    }
    with at_key("loss"):
        return replace(_lowered(spec, parameters, shaped, starts, arrays), symbols_as_starts=named)


def _lowered(
    spec: QuestionSpec,
    parameters: Sequence[Parameter],
    shaped: ShapedModel,
    starts: Nodes,
    arrays: Sequence[str],
) -> Model:
    weights, symbols = shaped.weights, spec.symbols
    model = Model(
        tuple(each.name for each in parameters),
        tuple(shaped.entries(*weights)),
        tuple(shaped.entries(*[name for name in symbols if name not in shaped.sizes])),
        tuple(spec.data),
        read_data(spec, Scope(tuple(each.name for each in parameters), author=True)),
        starts,
        shaped.lowered(shaped.defined),
        shaped.loss.lowered(shaped.sizes)[0] if shaped.loss else None,
        shaped.lowered(shaped.given),
        kept_as_letters(spec.parameters, spec.prompt).union(shaped.entries(*arrays)),
        shaped,
    )
    sizes: dict[str, int] = {}
    for entry, found in model.written.items():
        sizes[entry] = sum(sizes.get(part.name, 1) if isinstance(part, Name) else 1 for part in walk(found))
        if sizes[entry] > MAX_ARRAY_FORMULA_SIZE:
            key = (
                "loss"
                if entry == "L"
                else f"{'define' if entry in model.defined else 'gradient'}.{array_of(entry)}"
            )
            raise QuestionError(
                key, "is too large to work out entry by entry. Use smaller arrays or fewer layers"
            )
    if weights and model.loss and names(model.loss).isdisjoint(model.weights):
        raise QuestionError("loss", f"doesn't use any of the weights: {', '.join(weights)}")
    return model


def _weights(
    spec: QuestionSpec, numbers: Scope, fixed: Mapping[str, Expression]
) -> tuple[dict[str, Shape], dict[str, Expression]]:
    """Each weight's shape, and each entry's start."""
    shapes: dict[str, Shape] = {}
    starts: dict[str, Expression] = {}
    lacking = []
    for name, start in (spec.weights or dict.fromkeys(spec.gradient)).items():
        key = f"weights.{name}"
        if start is None or isinstance(start, dict):
            sizes = validate(ShapeSpec, start, key).shape if start else []
            shapes[name] = read_shape(name, sizes, f"{key}.shape", fixed)
            lacking.append(key)
        elif isinstance(start, str) and start in spec.symbols:  # so it has no numbers to start from
            shapes[name] = read_shape(start, spec.symbols[start], f"symbols.{start}", fixed)
            lacking.append(key)
        else:
            value = read_value(start, numbers, key)
            shapes[name] = value.shape
            starts |= value.by_entry(name)
    if starts and lacking:
        raise QuestionError(lacking[0], "needs a start, as the other weights have")
    return shapes, starts


def _check_sizes(spec: QuestionSpec, shaped: ShapedModel) -> None:
    with at_key("symbols"):
        check_shapes(shaped.shapes)
    for letter in shaped.sizes:
        if letter in (*spec.parameters, *shaped.weights, *spec.define, *spec.data):
            raise QuestionError(
                "symbols", f"`{letter}` is a size, so it must be a free letter or the same in every variant"
            )
    if (count := len(shaped.entries(*shaped.weights))) > MAX_WEIGHT_ENTRIES:
        raise QuestionError("weights", f"have {count} entries in all, and the limit is {MAX_WEIGHT_ENTRIES}")


def _formula(shaped: ShapedModel, text: str, key: str, per_row: bool = False) -> Shaped:
    with at_key(key):
        scope = replace(shaped.scope(), per_row=per_row)
        formula = parse_shaped(text, scope, definitions=shaped.defined)
        formula.lowered(shaped.sizes)
        return formula


def _with_loss(spec: QuestionSpec, shaped: ShapedModel) -> ShapedModel:
    check_gradient_keys(spec)
    loss = None if spec.loss is None else _formula(shaped, spec.loss, "loss")
    if loss and loss.shape:
        cause = f"must be one number, but it {size_in_words(size_of(loss.tree))}"
        raise QuestionError("loss", f"{cause}. Use `sum`, `mean` or `norm`")
    given = {
        name: _formula(shaped, spec.gradient[name], f"gradient.{name}")
        for name in shaped.weights
        if spec.gradient
    }
    for name, gradient in given.items():
        own, wanted = size_of(gradient.tree), size_of(shaped.named(name).tree)
        if own != wanted:
            raise QuestionError(
                f"gradient.{name}", f"{size_in_words(own)}, but `{name}` {size_in_words(wanted)}"
            )
    return replace(shaped, loss=loss, given=given)


def _symmetric(spec: QuestionSpec, shaped: ShapedModel) -> frozenset[str]:
    stated = [name for name, domain in spec.domains.items() if domain.values == [SYMMETRIC]]
    for name in stated:
        if name not in spec.symbols or not is_square(size_of(shaped.named(name).tree)):
            raise QuestionError(
                f"domains.{name}", "can be symmetric only if it is a square matrix in `symbols`"
            )
    return frozenset(stated)


def _labels(shaped: ShapedModel, parameters: Sequence[Parameter]) -> Iterator[str]:
    """The targets of a softmax: any that is a symbol, and any parameter whose entries do add up to 1."""
    parts = [part for formula in shaped.written for part in leaves(formula.tree)]
    if not any(isinstance(part, Node) and part.operation == "softmax" for part in parts):
        return
    in_steps = {part for step in shaped.steps.values() for part in leaves(step.tree)}
    by_name = {each.name: each for each in parameters}
    for name, shape in shaped.shapes.items():
        if (
            shape
            and name not in (*shaped.weights, *shaped.defined)
            and row_totals(shaped.named(name).tree) in in_steps
        ):
            entries = shaped.entries(name)
            width = len(entries) if 1 in shape else shaped.lengths(shape)[-1]
            if entries[0] not in by_name or _add_up_to_one(entries, width, parameters):
                yield name


def _add_up_to_one(entries: Sequence[str], width: int, parameters: Sequence[Parameter]) -> bool:
    needed = set(entries)
    for each in reversed(parameters):
        if each.name in needed:
            needed = needed.union(*map(names, (*each.choices, *filter(None, [each.last_index]))))
    batch = next(draws([each for each in parameters if each.name in needed], seed=0))
    values = np.array([floats(batch.values[entry]) for entry in entries])
    return bool(np.allclose(values.reshape(len(entries) // width, width, -1).sum(axis=1), 1))
