"""What is special to lines of working in matrix notation.

Books lay derivatives out in different ways, so a line is read in each way that its shapes allow.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from questions.engine.answers.derivations.derivation_notation import NAME
from questions.engine.arrays.reading.shaping import LAYOUTS, Shaping
from questions.engine.arrays.reading.spellings import in_one_spelling, plain_array_text
from questions.engine.errors import InputError
from questions.engine.expressions import Expression, Scope
from questions.engine.expressions.scope import Shape

_MATRIX = re.compile(r"\\begin\{([pbB]?matrix|array)\}.*?\\end\{\1\}", re.DOTALL)
_OF_THE_LOSS = re.compile(r"[d∂]/[d∂](\w+)(?:\s+L\b(?:\([\w, ]+\))?|\s*\(L\))")
_NABLA = re.compile(
    rf"(?:∇|\\nabla)(?:_(?:\{{({NAME})\}}|(\\[a-z]+|[^\W\d_][0-9]?)))?\s*(?:([LJ])\b(?:\([\w, ]+\))?)?"
)


@dataclass(frozen=True, slots=True)
class ArrayWorking:
    """What a question with arrays knows about working on its loss."""

    comparable: Callable[[Expression], Expression] = lambda formula: formula  # is applied to every line
    is_plain: bool = False  # the loss takes one step, so a copy of the question is working enough


AS_WRITTEN = ArrayWorking()


def matrices_in_one_line(text: str, scope: Scope) -> str:
    """The & and the line breaks inside a LaTeX matrix are no part of the working's layout."""
    return _MATRIX.sub(lambda found: in_one_spelling(found[0], scope).replace("\n", " "), text)


def plain_array_line(text: str, by: str) -> str:
    """With `dL/dw` or `d/dw` for each ∇."""

    def operator(found: re.Match[str]) -> str:
        return f" d{found[3] or ''}/d{found[1] or found[2] or by} "

    return _OF_THE_LOSS.sub(r"dL/d\1", _NABLA.sub(operator, plain_array_text(text))).strip()


def shaped_readings(
    line: Expression, scope: Scope, by: str, own: Mapping[str, Shape] | None = None
) -> tuple[Expression, ...]:
    """At least one, or InputError. `own` gives the shapes of the student's own names."""
    shapings = [Shaping(scope, {**dict(scope.shapes), **(own or {})}, None, {}, each, by) for each in LAYOUTS]
    found: dict[Expression, None] = {}
    for shaping in shapings:
        with suppress(InputError):
            found[shaping.whole(line)] = None
    return tuple(found) or (shapings[0].whole(line),)
