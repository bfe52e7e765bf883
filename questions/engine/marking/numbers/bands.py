"""What passes in a numeric field, allowing for a student who rounds from one update to the next."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, BatchVariant, exact
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.rounding import Unit, rounded_runs
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.precision import THREE_FIGURES, TWO_DECIMALS
from questions.engine.parts.reading.context import key_name

Band = tuple[Array, Array]  # the least and the greatest answer that passes


def _carried_lines(part: Part) -> list[Mapping[str, Unit]]:
    """The sets of lines that a student may round."""
    state = {each.cell.line: each.name for each in part.fields if each.cell and each.cell.is_state}
    others = [name for name, each in part.by_name.items() if not each.cell or each.cell.line not in state]
    precision = part.precision((others or part.names)[0])
    if Skill.UPDATES not in part.skills or not precision.rounds:
        return []
    # A table of state alone has no tolerance for the weights, unless the author gave one.
    if precision is THREE_FIGURES:
        precision = TWO_DECIMALS
    found: list[Mapping[str, Unit]] = [dict.fromkeys(lines, precision.width) for lines in ("w", "wg")]
    if state:
        found.append({**found[-1], **{line: part.precision(name).width for line, name in state.items()}})
    return found


def rounded_values(part: Part, batch: Batch) -> Iterator[tuple[Array, Arrays]]:
    for units in _carried_lines(part):
        yield from rounded_runs(part.descent, batch, units, partial(part.compute, part.descent))


def carried_values(part: Part, variant: BatchVariant) -> Mapping[str, set[Fraction]]:
    """What each field comes to, in each way of rounding."""

    def compute() -> Mapping[str, set[Fraction]]:
        runs = [values for _, values in rounded_values(part, variant.alone)]
        found = {name: {exact(value) for run in runs for value in run[name]} for name in part.names}
        return {name: {value for value in values if value is not None} for name, values in found.items()}

    return variant.remember((part, "carried"), compute)


def bands(part: Part, batch: Batch) -> Mapping[str, Band]:
    """For each field, bounds on everything that is marked correct."""
    return batch.remember((part, "bands"), lambda: _bands(part, batch.rough))


def _bands(part: Part, batch: Batch) -> Mapping[str, Band]:
    runs = list(rounded_values(part, batch))
    found = {}
    for name in part.names:
        precision, key = part.precision(name), batch.values[key_name(name)]
        low, high = key.copy(), key.copy()
        with quietly():
            for variants, values in runs:
                np.fmin.at(low, variants, values[name])
                np.fmax.at(high, variants, values[name])
            if precision.kind == "range":
                low = high = np.mean([setting.of(batch) for setting in precision.settings], axis=0)
            found[name] = low - precision.reach(batch, low), high + precision.reach(batch, high)
    return found
