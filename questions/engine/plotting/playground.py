"""Run any optimizer on any loss, in a frame that holds still."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from questions.engine.arithmetic.batch import Batch, BatchVariant
from questions.engine.descent.loop import path_of
from questions.engine.descent.method import Method
from questions.engine.descent.step import Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions import Name
from questions.engine.limits import MAX_STEPS
from questions.engine.parts.reading.context import Context, read_context
from questions.engine.plotting.drawing import LossSurface, Range
from questions.engine.plotting.plot import Line, Plot
from questions.engine.sheets.givens import method_givens
from questions.engine.sheets.sheet import Given
from questions.engine.spec.checking.validation import validate
from questions.engine.spec.model.model import check_names
from questions.engine.spec.schema import OptimizerSpec, QuestionSpec


def explore(
    loss: str,
    start: Mapping[str, float],
    optimizer: Mapping[str, Any],
    steps: int,
    x_range: Range,
    y_range: Range,
) -> Plot:
    """The run is `true_path`. `optimizer` is as in a question file, and any fault raises QuestionError."""
    if not 0 <= steps <= MAX_STEPS:
        raise QuestionError("steps", f"must be from 0 to {MAX_STEPS}")
    if not start or not all(map(math.isfinite, start.values())):
        raise QuestionError("start", "needs a number for each weight")
    for key, (low, high) in (("x_range", x_range), ("y_range", y_range)):
        if not 0 < high - low < math.inf:
            raise QuestionError(key, "needs two numbers, the lower one first")
    context, method = _read(loss, tuple(start), optimizer)
    if not method.has_rate:
        raise QuestionError("optimizer.lr", "is missing")
    starts = {name: Name(name) for name in start}
    descent = Descent(context.model.gradients, starts, method, method.rule, context.model.loss)
    batch = Batch(1, {name: np.array([float(value)]) for name, value in start.items()}, precise=False)
    ranges = (x_range[0], x_range[1]), (y_range[0], y_range[1])
    surface, lines = _background(loss, tuple(start), *ranges)
    return surface.plot(ranges, lines, surface.steps(path_of(descent, batch, steps)))


def describe(loss: str, weights: tuple[str, ...], optimizer: Mapping[str, Any]) -> tuple[Given, ...]:
    """The update rule and its settings, as a sheet would state them."""
    context, method = _read(loss, weights, optimizer)
    return tuple(method_givens(method, context.notation, (), BatchVariant(Batch(1, {}), 0)))


def _read(loss: str, weights: tuple[str, ...], optimizer: Mapping[str, Any]) -> tuple[Context, Method]:
    context = _context(loss, weights)
    return context, context.read_method(
        {"optimizer": validate(OptimizerSpec, dict(optimizer), "optimizer")}
    ).method


@lru_cache(maxsize=64)
def _context(loss: str, weights: tuple[str, ...]) -> Context:
    frame = dict.fromkeys(("slug", "title", "prompt"), "playground")
    spec = validate(QuestionSpec, {**frame, "loss": loss, "weights": list(weights), "parts": [{}]})
    check_names(spec)
    return read_context(spec)


@lru_cache(maxsize=64)
def _background(
    loss: str, weights: tuple[str, ...], x_range: Range, y_range: Range
) -> tuple[LossSurface, tuple[Line, ...]]:
    surface = LossSurface(
        _context(loss, weights).model.loss or Name("L"), weights, Batch(1, {}, precise=False)
    )
    if len(weights) > 2:
        return surface, ()
    return surface, surface.curve(x_range) if len(weights) == 1 else surface.contours(x_range, y_range)
