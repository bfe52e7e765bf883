"""Which slips are tried on a part, commonest first."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.step import CarryForward
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.altering import runs, working
from questions.engine.diagnosis.slips.altering.one_update import in_one_update
from questions.engine.diagnosis.slips.altering.whole_arrays import in_whole_arrays
from questions.engine.diagnosis.slips.slip import FoundSlip, SlipPlace, slip
from questions.engine.expressions import Negate
from questions.engine.expressions.tree import ONE
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.context import key_name

MOST_SLIPS, FEWEST_SLIPS = 800, 20
MOST_RESULTS = 6000  # kept for one variant: a part's slips, times its fields
MOST_WORK = 400_000  # operations on one variant, for all of a part's slips together
UPDATE_COST, SEARCH_COST = 100, 3000  # of an update besides its gradient, and of one with a line search
MOST_BOXES = 4  # in a part whose answers might be swapped
IN_ANSWER = SlipPlace("answer")


def slips(part: Part) -> tuple[FoundSlip, ...]:
    def commonest() -> tuple[FoundSlip, ...]:
        update = part.model.update_cost + (SEARCH_COST if part.descent.method.search else UPDATE_COST)
        affordable = min(MOST_WORK // (update * part.effort), MOST_RESULTS // len(part.fields))
        most = int(np.clip(affordable, FEWEST_SLIPS, MOST_SLIPS))
        return tuple(sorted(_every_slip(part), key=lambda each: each.rarity)[:most])

    return part.remember("slips", commonest)


def _every_slip(part: Part) -> Iterator[FoundSlip]:
    skills, model = part.skills, part.model
    numbers = [each.name for each in part.fields if each.precision]
    if not (numbers or part.right_formulas):
        return
    if Skill.ROUNDING_UP in skills:
        if Skill.CURVATURE in skills and len(model.weights) == 1:
            yield from working.in_count(part)
        return
    yield from _in_writing_down(part, numbers)
    if numbers and Skill.UPDATES in skills:
        yield from runs.in_rule(part)
        yield from runs.in_settings(part)
    if model.arrays or Skill.BACKPROP in skills or any(each.shaped for each in part.fields):
        yield from in_whole_arrays(part)
        return
    yield from working.in_answer(part)
    by_curvature = Skill.CURVATURE in skills
    if by_curvature:
        yield from working.in_curvature(part)
    if Skill.LOSS in skills or any(each.cell and each.cell.line == "loss" for each in part.fields):
        yield from working.in_loss(part)
    solved = by_curvature or (working.asks_for_minimum(part) and is_quadratic(model.gradients))
    if numbers and model.data and (skills or solved):
        yield from runs.in_rows(part)
    if numbers and Skill.UPDATES in skills and part.descent.rule.uses("H"):
        yield from working.in_hessian(part)
    if Skill.GRADIENT in skills or solved:
        yield from working.in_gradient(part)
    if numbers and skills & (Skill.LOSS | Skill.GRADIENT):
        yield from runs.in_start(part)
    if numbers and Skill.UPDATES in skills and part.steps and part.steps.formula != ONE and not part.table:
        yield from in_one_update(part)


def _in_writing_down(part: Part, numbers: list[str]) -> Iterator[FoundSlip]:
    def scaled(factor: float, names: list[str], batch: Batch, _: CarryForward | None) -> Arrays:
        pairs = zip(numbers, names, strict=True)
        return {name: factor * batch.values[key_name(other)] for name, other in pairs}

    def negated() -> Outcome:
        return Outcome(formulas={name: Negate(right) for name, right in part.right_formulas.items()})

    def written(kind: str, factor: float, names: list[str]) -> FoundSlip:
        return slip(kind, IN_ANSWER, partial(Outcome, partial(scaled, factor, names)))

    if not numbers:
        if not any(each.shaped for each in part.fields):
            yield slip("answer_sign", IN_ANSWER, negated)
        return
    yield written("answer_sign", -1, numbers)
    yield from (written("answer_point", factor, numbers) for factor in (10, 0.1, 100, 0.01))
    yield from (written("answer_half", factor, numbers) for factor in (2, 0.5))
    for by in range(1, len(numbers) if len(numbers) <= MOST_BOXES else 0):
        yield written("other_box", 1, numbers[by:] + numbers[:by])
