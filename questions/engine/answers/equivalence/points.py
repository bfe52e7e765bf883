"""The fixed points at which formulas are compared. None is a round number, so none lands on a kink or a hole."""

import math
import random
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from flint import arb

from questions.engine.arithmetic.number_types.balls import WorkingBits
from questions.engine.arithmetic.number_types.floats import Floats

Point = Mapping[str, arb | float | str]
COEFFICIENT = "#"  # starts the name of an input that only adds up an array's entries, and is never shown

# Each first point rounds to whole numbers, which make a readable counterexample.
_WHOLE = ((2, 3, 4, 5, -2, 6, -3), (-1, 2, -3, 1, 3, -2, 4), (0, 0, 0, 0, 0, 0, 0))
_GRID_SIZE = 240
_SCALES = ((-0.5, 0.5), (-1, 0), (0, 1), (-1.5, 1.5), (1, 3), (-4, -1), (-3, 4), (3, 9), (-12, -4), (-12, 12))


@lru_cache(maxsize=256)
def first_points(inputs: tuple[str, ...]) -> tuple[Point, ...]:
    """A few points of ordinary size and both signs."""
    draw = random.Random(1).random
    return tuple(
        {name: wholes[place % len(wholes)] + 0.1 + 0.35 * draw() for place, name in enumerate(inputs)}
        for wholes in _WHOLE
    )


@lru_cache(maxsize=64)
def grid(dimensions: int) -> Floats:
    """Points as columns, of every sign and of sizes from 1e-12 to 1e12, the most ordinary first."""
    draw = random.Random(2).random
    columns = []
    for index in range(_GRID_SIZE):
        low, high = _SCALES[index * len(_SCALES) // _GRID_SIZE]
        # With many inputs, chance alone would never make them all positive.
        negative = (0.0, 1.0, 0.5, 0.5, 0.5, 0.5)[index % 6]
        columns.append(
            [
                (-1 if draw() < negative else 1) * 10 ** (low + (high - low) * draw())
                for _ in range(dimensions)
            ]
        )
    points = np.array(columns).T
    points.flags.writeable = False
    return points


def spread_points(inputs: Sequence[str]) -> list[Point]:
    """Points of every scale, out to beyond what a float can hold."""
    spread = nudged_points(inputs, grid(len(inputs))[:, 49::27])
    far: list[Point] = [
        {name: f"{signs[place % 2]}{1.2345 + place / 7}e5000" for place, name in enumerate(inputs)}
        for signs in ("++", "--")
    ]
    return spread + far


def rounded_point(point: Point, figures: int) -> Point:
    return {
        name: value if isinstance(value, str) or name[0] == COEFFICIENT else f"{float(value):.{figures}g}"
        for name, value in point.items()
    }


def nudged_points(inputs: Sequence[str], columns: Floats) -> list[Point]:
    """Each value moves by less than a float can show, since a search that closes in on a kink may hit it exactly."""
    with WorkingBits(128):
        nudges = [1 + arb(math.ldexp(73 + 14 * place, -70)) for place in range(len(inputs))]
        return [
            {name: nudge * value for name, nudge, value in zip(inputs, nudges, values, strict=True)}
            for values in columns.T.tolist()
        ]
