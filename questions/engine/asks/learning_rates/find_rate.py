"""Any learning rate that meets a goal."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import Field as Key

from questions.engine.arithmetic.batch import Arrays, Batch, BatchVariant, exact, floats, undefined_unless
from questions.engine.arithmetic.number_types.decimals import NAN
from questions.engine.arithmetic.numerals import exact_text
from questions.engine.descent.convergence.convergence import Behaviour
from questions.engine.descent.convergence.curvature import has_closed_form
from questions.engine.descent.convergence.guesses import rate_guesses
from questions.engine.descent.loop import run
from questions.engine.descent.step import Descent
from questions.engine.errors import QuestionError
from questions.engine.expressions import Name
from questions.engine.marking.behaviours import WORDS
from questions.engine.marking.rates import NEEDS, TRIED, DistanceGoal, RateMarker
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.lowest_point import (
    lowest_point,
    nearness,
    needs_minimum,
    starred,
    to_keep,
    with_lowest_point,
)
from questions.engine.parts.part import Part
from questions.engine.parts.reading.context import key_name, key_of
from questions.engine.parts.reading.source import PartSource, descent_of
from questions.engine.parts.reading.steps import effort_to_the_end, read_steps, usual_count
from questions.engine.screening.runs import never_moves, run_flaws
from questions.engine.sheets.notation.notation import equals, updates
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.runs.curvature import curvature_lines, fastest_rate, ratio_lines
from questions.engine.solutions.runs.runs import long_run, weights_of
from questions.engine.solutions.runs.update import one_update
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.model import Model
from questions.engine.spec.schema import Formula, PartSpec


class FindRateSpec(PartSpec):
    goal: Behaviour | None = Key(None, description="What the run should do; or give `within` and `steps`")
    within: Formula | None = Key(None, description="The distance from the minimiser to get within")
    steps: Formula | None = Key(None, description="The number of updates in which to get there")


def read(source: PartSource[FindRateSpec]) -> Part:
    stated = source.method
    if not stated.rule.uses("lr"):
        raise QuestionError(f"{source.key}.ask", "`find_rate` needs a rule that uses `lr`")
    settings = {name: formula for name, formula in stated.settings.items() if name.partition(".")[0] != "lr"}
    method = replace(stated, settings=settings)
    descent, goal = descent_of(source.model, method), _goal(source)
    marker = RateMarker(goal, descent.at_rate(Name(TRIED)), has_closed_form(descent))
    goal_settings = {"within": goal.within, "steps": goal.steps} if isinstance(goal, DistanceGoal) else {}
    return Part(
        source,
        [PartField(source.name, Caption(source.notation.rate, "learning rate"))],
        marker,
        partial(_solution, marker),
        lambda descent, batch, _: _rates(source.name, marker, descent, batch),
        method=method,
        uses_gradient=True,
        task="Find a learning rate that reaches the goal.",
        hints=(
            "Many rates may do. Work out what one update does to the distance from the minimiser, "
            "in terms of the rate.",
            "Test your rate: make an update or two with it.",
        ),
        goal=partial(_in_words, source.model, goal),
        seen={"goal": source.spec.goal} | {name: setting.formula for name, setting in goal_settings.items()},
        settings=tuple(goal_settings.values()),
        checks=[partial(_flaws, marker)],
        outcomes=lambda batch: [f"about {rate:.0e}" for rate in batch.rough.values[key_name(source.name)]],
        effort=usual_count(goal.steps)
        if isinstance(goal, DistanceGoal)
        else effort_to_the_end(source, method),
    )


def _goal(source: PartSource[FindRateSpec]) -> Behaviour | DistanceGoal:
    goal, within, steps = source.spec.goal, source.spec.within, source.spec.steps
    if goal and within is None and steps is None:
        return goal
    if goal or within is None or steps is None:
        raise QuestionError(
            f"{source.key}.goal", "`find_rate` needs either a `goal`, or both `within` and `steps`"
        )
    source.require("start")
    needs_minimum(source)
    return DistanceGoal(
        source.numeric_setting(within, "within", positive=True), read_steps(source, steps, least=1)
    )


def _in_words(model: Model, goal: Behaviour | DistanceGoal, variant: BatchVariant) -> str:
    if isinstance(goal, DistanceGoal):
        steps = variant.batch.remember(goal.steps, lambda: goal.steps.of(variant.batch))[variant.index]
        return f"To be {nearness(model, goal.within, variant)} after {updates(int(steps))}"
    return f"A run that {'converges, with or without overshooting' if goal is Behaviour.CONVERGES else WORDS[goal]}"


def _rates(name: str, marker: RateMarker, descent: Descent, batch: Batch) -> Arrays:
    """For each variant, one rate that meets the goal."""
    goal = marker.goal if isinstance(marker.goal, Behaviour) else None
    point = {} if goal else lowest_point(descent, batch)
    batch = with_lowest_point(batch, point)
    rates = np.full(batch.size, NAN)
    for guesses in rate_guesses(descent, batch, goal):
        variants = np.flatnonzero(np.isnan(floats(rates)))
        if not len(variants):
            break
        tried = guesses[:, variants]
        some = (batch if marker.closed_form and goal else batch.rough).take(np.tile(variants, len(tried)))
        met, _ = marker.attempt(some, tried.ravel() if some.precise else floats(tried.ravel()))
        met = met.reshape(tried.shape) & (floats(tried) > 0) & np.isfinite(floats(tried))
        # The middle of those that work is the least likely to be a fluke.
        middle = (2 * met.cumsum(axis=0) >= met.sum(axis=0)).argmax(axis=0)
        rates[variants] = undefined_unless(np.any(met, axis=0), tried[middle, np.arange(len(variants))])
    return {**to_keep(point), name: rates}


def _flaws(marker: RateMarker, part: Part, batch: Batch) -> Iterator[Flaw]:
    yield from run_flaws(part, batch, np.zeros(batch.size, dtype=int))
    rates = batch.values[key_name(part.name)]
    yield part.flaw("no rate was found that meets the goal", np.isnan(floats(rates)), fatal=True)
    yield part.flaw(
        "the only such rate can't be typed exactly",
        [len(exact_text(rate)) > 16 for rate in rates],
        fatal=True,
    )
    yield from never_moves(part, batch)
    if isinstance(marker.goal, DistanceGoal):
        yield part.flaw(
            "the start is already that close", marker.attempt(batch.rough, np.zeros(batch.size))[0]
        )


def _solution(marker: RateMarker, part: Part, writer: SolutionWriter) -> Iterator[str]:
    variant, rate, goal = writer.variant, writer.notation.rate, marker.goal
    example = exact(key_of(variant, part.name))
    descent = part.descent.at_rate(Name(key_name(part.name)))
    yield from (
        curvature_lines(writer, descent, part.derives)
        if marker.closed_form
        else writer.gradients(part.derives)
    )
    if example is None:
        yield "No rate that meets the goal was found."
        return
    if isinstance(goal, Behaviour) and (rates := marker.exact_range(part, variant)):
        which = " The largest curvature decides." if len(part.model.weights) > 1 else ""
        in_letters = NEEDS[goal][1].format(rate=rate, one="1/h", two="2/h")
        yield f"The goal needs ${NEEDS[goal][0]}$. Solving that for the rate gives ${in_letters}$.{which}"
        yield f"Here that is {rates}."
    else:
        if marker.closed_form:
            yield from fastest_rate(writer, descent, rate)
        yield f"Try a rate that is easy to type, ${rate} {equals(example)}$, and check that it meets the goal."
        if marker.closed_form:
            yield from ratio_lines(writer, descent)
        yield from (
            _distance_lines(marker, goal, part, writer, descent)
            if isinstance(goal, DistanceGoal)
            else long_run(writer, descent)
        )
    yield f"So one answer is ${rate} {equals(example)}$."


def _distance_lines(
    marker: RateMarker, goal: DistanceGoal, part: Part, writer: SolutionWriter, descent: Descent
) -> Iterator[str]:
    batch = writer.variant.alone
    rows = run(descent, batch, int(goal.steps.of(batch)[0]))
    yield from one_update(writer, descent, rows[0], rows[1])
    if len(rows) > 2:
        yield "CarryForward on in the same way:"
        yield display(weights_of(writer, rows[-1]))
    _, [distance] = marker.attempt(batch, batch.values[key_name(part.name)])
    ending = marker.ending(writer.variant, distance)
    yield f"The minimiser is {starred(lowest_point(descent, batch))}, so the run {ending}."
