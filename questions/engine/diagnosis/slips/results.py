"""What each slip leads to. It is worked out in floats for a whole batch, once, when an answer first needs it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask, floats
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.step import CarryForward
from questions.engine.diagnosis.matching.faulty_numbers import each_row_afresh, explained
from questions.engine.diagnosis.matching.probing import probed, same
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.listing import slips
from questions.engine.diagnosis.slips.slip import FoundSlip
from questions.engine.diagnosis.wrong_methods import wrong_methods
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.context import key_name

NOISE = 1e-7  # as a share. It also covers an optimizer's ε, which students leave out
FEWEST_PROBES = 3  # at which a slip's formula must be defined

Evaluator = Callable[[Outcome], Arrays]
Differs = Callable[[Array, Array], Mask]  # where a slip's values differ from the right ones


@dataclass(frozen=True, eq=False)
class Results:
    """For one field. A slip that always gives what a commoner one does is left out, as is one that
    always gives what a named mistake does."""

    slips: Sequence[FoundSlip]
    often: Sequence[float]  # how often each is made, with those that it stands for
    total: Array  # for each variant, how often any slip that shows there is made
    values: Array  # (variants, slips), or for a formula (variants, slips, probes). NaN where it tells nothing


def results(part: Part, batch: Batch) -> Mapping[str, Results]:
    return batch.remember(
        (part, "slips"), lambda: (_of_formulas if part.right_formulas else _of_numbers)(part, batch)
    )


def _of_numbers(part: Part, batch: Batch) -> Mapping[str, Results]:
    def evaluate(carry: CarryForward | None, outcome: Outcome) -> Arrays:
        return outcome.values(batch.rough, carry)

    def differs(values: Array, key: Array) -> Mask:
        found: Mask = np.isfinite(values) & (np.abs(values - key) > NOISE * np.abs(key))
        return found

    keys = {name: batch.rough.values[key_name(name)] for name in part.names}
    carries = [None, each_row_afresh(part, batch)] if part.table and Skill.UPDATES in part.skills else [None]
    rows = (explained(part, batch, name).reshape(-1, batch.size) for name in keys)
    named = [dict(zip(keys, each, strict=True)) for each in zip(*rows, strict=True)]
    ways = [partial(evaluate, carry) for carry in carries]
    return _collected(part, keys, ways, differs, named[: len(ways) * len(wrong_methods(part))])


def _of_formulas(part: Part, batch: Batch) -> Mapping[str, Results]:
    def evaluate(outcome: Outcome) -> Arrays:
        changed = (each for each in outcome.formulas.items() if each[1] is not part.right_formulas[each[0]])
        return {name: probed(formula, part.model, batch) for name, formula in changed}

    def differs(values: Array, right: Array) -> Mask:
        # A constant is more likely a guess than a slip, unless the right answer is one too.
        varies = ~same(values[:, :1], values) | is_constant
        found: Mask = varies & ~same(values, right) & (np.isfinite(values).sum(axis=1) >= FEWEST_PROBES)
        return found[:, None]

    rights = {name: probed(right, part.model, batch) for name, right in part.right_formulas.items()}
    is_constant = np.array([same(right[:1], right) for right in rights.values()])
    outcomes = (
        partial(Outcome, wrong.outcome.values, wrong.outcome.formulas) for wrong in wrong_methods(part)
    )
    named = (found for outcome in outcomes for found in _worked(outcome, rights, [evaluate]))
    return _collected(part, rights, [evaluate], differs, named)


def _collected(
    part: Part, rights: Arrays, ways: Sequence[Evaluator], differs: Differs, of_named: Iterable[Arrays]
) -> Mapping[str, Results]:
    """Each of `rights` has its variants on the last axis. They are stacked, as a table has hundreds of fields."""
    names, right = list(rights), np.array(list(rights.values()))

    def shown(found: Arrays) -> tuple[Array, list[tuple[int, int]]]:
        """Every field's values, NaN where they tell nothing; and the place and the hash of each that has any."""
        values = np.empty(right.shape)
        for place, name in enumerate(names):
            values[place] = found.get(name, np.nan)
        tells = differs(values, right)
        values = np.where(tells, values, np.nan)
        short, places = values.astype(np.float32), np.flatnonzero(tells.any(axis=-1)).tolist()
        return values, [(place, hash(short[place].tobytes())) for place in places]

    kept: list[dict[int, tuple[FoundSlip, Array]]] = [{} for _ in names]
    often: list[dict[int, float]] = [defaultdict(float) for _ in names]
    total = np.zeros((len(names), right.shape[-1]))
    with quietly():
        named = {each for found in of_named for each in shown(found)[1]}
        for slip in slips(part):
            for values, hashes in map(shown, _worked(slip.outcome, rights, ways)):
                # Counted variant by variant, so that no diagnosis depends on which other variants share the batch.
                total += slip.often * np.isfinite(values).reshape(len(names), -1, right.shape[-1]).any(axis=1)
                for place, result in hashes:
                    if (place, result) not in named:
                        kept[place].setdefault(result, (slip, values[place]))
                        often[place][result] += slip.often

    def stacked(place: int) -> Results:
        values = np.array([each for _, each in kept[place].values()]).reshape(-1, *right[place].shape)
        return Results(
            [slip for slip, _ in kept[place].values()],
            list(often[place].values()),
            total[place],
            np.ascontiguousarray(np.moveaxis(values, -1, 0)),
        )

    return {name: stacked(place) for place, name in enumerate(names)}


def _worked(outcome: Callable[[], Outcome], rights: Arrays, ways: Sequence[Evaluator]) -> list[Arrays]:
    def fitted(name: str, values: Array) -> Array:
        shape = rights[name].shape
        return floats(values) if np.shape(values) == shape else np.broadcast_to(floats(values), shape)

    # An alteration may leave nonsense, such as a column outside any sum. That must never cost a verdict.
    with suppress(Exception):
        made = outcome()
        found = (
            {name: fitted(name, values) for name, values in evaluate(made).items() if name in rights}
            for evaluate in ways
        )
        return list(filter(None, found))
    return []
