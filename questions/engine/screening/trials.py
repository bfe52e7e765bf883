"""How a part's wrong methods fare, so that no variant lets one of them earn full marks."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.rounding import rounded
from questions.engine.diagnosis.matching.faulty_numbers import faulty_values
from questions.engine.diagnosis.matching.formulas import faulty_probes
from questions.engine.diagnosis.matching.probing import probed, same
from questions.engine.diagnosis.mistakes import Mistake
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.follow_through.reworking import WAYS, Reworking, in_every_way
from questions.engine.marking.numbers.bands import bands
from questions.engine.parts.fields import LEAVING, LOSS, Quantity
from questions.engine.parts.part import OwnValue, Part, Skill
from questions.engine.parts.reading.context import key_name


@dataclass(frozen=True, slots=True)
class MistakeTrial:
    """How one way of making a mistake fares on one part."""

    mistake: Mistake
    loses: Mask  # marks, when its result is typed exactly
    escapes: Mask  # keeps full marks, typed exactly or rounded as asked
    has_effect: bool  # it changes the answer at all
    always_counts: bool = False


def trials(part: Part, batch: Batch) -> Iterator[MistakeTrial]:
    if wrong_methods(part):
        yield from (_of_formulas if part.right_formulas else _of_numbers)(part, batch)


def _of_formulas(part: Part, batch: Batch) -> Iterator[MistakeTrial]:
    rights = part.right_formulas.items()
    passes = [
        same(faulty_probes(part, batch, name), probed(right, part.model, batch)) for name, right in rights
    ]
    for wrong, escapes in zip(wrong_methods(part), np.all(passes, axis=0), strict=True):
        yield MistakeTrial(wrong.mistake, ~escapes, escapes, not escapes.all(), wrong.must_lose)


def _of_numbers(part: Part, batch: Batch) -> Iterator[MistakeTrial]:
    faulty, rough = faulty_values(part, batch), batch.rough
    typed = {name: _as_typed(part, rough, name, values) for name, values in faulty.items()}
    full_marks = (_table_passes if part.table else _passes)(part, batch, typed)
    true = part.compute(part.descent, rough)
    for index, wrong in enumerate(wrong_methods(part)):
        has_effect = not all(
            np.array_equal(faulty[name][index], floats(true[name]), equal_nan=True) for name in faulty
        )
        always = wrong.mistake.always_counts and Skill.WEIGHTS in part.skills and Skill.UPDATES in part.skills
        yield MistakeTrial(
            wrong.mistake,
            ~full_marks[0, index],
            np.logical_or.reduce(full_marks[:, index]),
            has_effect,
            always or wrong.must_lose,
        )


def _as_typed(part: Part, batch: Batch, name: str, values: Array) -> Array:
    """Exactly; then rounded as asked, with any tie going towards the key, and away from it."""
    precision = part.precision(name)
    if not precision.rounds:
        return np.stack([values] * 3)
    unit, below = precision.width(batch, values), values < batch.values[key_name(name)]
    return np.stack([values, rounded(values, unit, below), rounded(values, unit, ~below)])


def _passes(part: Part, batch: Batch, typed: Arrays) -> Mask:
    """Which whole answers pass. The last axis of each field's array is the variants."""
    passing = [
        (typed[name] >= low) & (typed[name] <= high) for name, (low, high) in bands(part, batch).items()
    ]
    found: Mask = np.logical_and.reduce(passing)
    return found


def _expected(part: Part, batch: Batch, typed: Arrays) -> Arrays:
    """What each cell should hold, given the cells before it, shaped (WAYS, variants)."""
    cells = [(each.name, each.holds) for each in part.fields if isinstance(each.holds, Quantity)]
    own = {quantity: OwnValue(name, typed[name], part.precision(name)) for name, quantity in cells}
    reworking = Reworking(part.descent, part.context.graph, in_every_way(batch, range(batch.size)), own)
    return {name: reworking.computed(quantity).reshape(len(WAYS), -1) for name, quantity in cells}


def _table_passes(part: Part, batch: Batch, typed: Arrays) -> Mask:
    """A table may drift away from the keys, and yet earn every mark by follow-through."""
    cells, passing = {each.name: each.cell for each in part.fields if each.cell}, {}
    lost = np.zeros(typed[part.names[0]].shape, dtype=bool)
    right_so_far = ~lost
    for name, (low, high) in bands(part, batch).items():
        passing[name] = (typed[name] >= low) & (typed[name] <= high)
        if cells[name].row == 0:
            lost |= ~passing[name]
        elif cells[name].line not in LEAVING:
            with quietly():
                lost |= right_so_far & ~(np.abs(typed[name] - low) < 12 * (high - low))
        if cells[name].line != LOSS:
            right_so_far &= passing[name]
    found: Mask = np.logical_and.reduce(list(passing.values()))
    doubtful = np.nonzero(~found & ~lost)
    if len(doubtful[-1]):
        some = batch.rough.take(doubtful[-1])
        own = {name: values[doubtful] for name, values in typed.items()}
        earned = []
        for name, values in _expected(part, some, own).items():
            with quietly():
                follows = (np.abs(own[name] - values) <= part.precision(name).reach(some, values)).any(axis=0)
            earned.append(follows | passing[name][doubtful])
        found[doubtful] = np.logical_and.reduce(earned)
    return found
