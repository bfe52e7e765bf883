"""The slips in a run: in its rule, its settings, its start, and the rows that it uses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import array, put_in
from questions.engine.descent.method import UPDATES_MADE, start_setting
from questions.engine.descent.optimizers import OPTIMIZERS
from questions.engine.descent.rules.rule import Line
from questions.engine.descent.step import CarryForward
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.altering.alterations import Formulas, alterations
from questions.engine.diagnosis.slips.altering.working import letters_in, outcome_of, sheet_place, slips_from
from questions.engine.diagnosis.slips.slip import FoundSlip, SlipPlace, slip
from questions.engine.expressions import (
    Add,
    Aggregate,
    Expression,
    Multiply,
    Name,
    Number,
    map_children,
    substitute,
    walk,
)
from questions.engine.expressions.tree import ONE, ZERO, minus
from questions.engine.parts.part import Part
from questions.engine.sheets.notation.rule_notation import RuleNotation

MOST_ROWS = 6  # that are tried one by one
KEPT = "#kept"  # a column of how much of each row is kept
LOOK_AHEAD = "#point"
IN_RUN = SlipPlace("run")


def _with(part: Part, **changes: Any) -> Outcome:
    return outcome_of(part, replace(part.descent, **changes))


def _with_method(part: Part, **changes: Any) -> Outcome:
    return _with(part, method=replace(part.descent.method, **changes))


def _with_settings(part: Part, settings: Formulas) -> Outcome:
    return _with_method(part, settings={**part.descent.method.settings, **settings})


def _rule_place(part: Part, shown: Sequence[Expression]) -> SlipPlace:
    method = part.descent.method
    symbols = {name: part.source.notation.setting(name) for name in ("lr", *method.settings)}
    symbols["k"] = f"({RuleNotation(part.source.notation, method).then})"
    on_sheet = () if "rule" in part.context.spec.hide else [node for each in shown for node in walk(each)]
    return SlipPlace(
        "rule",
        "in the update",
        latex=lambda piece, _: Shaped(piece).latex(symbols),
        is_on_sheet=frozenset([*on_sheet, *map(Name, method.settings)]).__contains__,
    )


def in_rule(part: Part) -> Iterator[FoundSlip]:
    rule, method = part.descent.rule, part.descent.method
    lines = {line.name: line.written.tree for line in rule.lines}
    looks_ahead = rule.gradient_at != Name("w")
    formulas = {**lines, LOOK_AHEAD: rule.gradient_at} if looks_ahead else lines
    place = _rule_place(part, list(formulas.values()))

    def outcome(changed: Formulas, first: Sequence[Line] = ()) -> Outcome:
        altered = (
            replace(line, written=Shaped(changed[line.name])) if line.name in changed else line
            for line in rule.lines
        )
        point = changed.get(LOOK_AHEAD, rule.gradient_at)
        return _with(part, rule=replace(rule, lines=(*first, *altered), gradient_at=point))

    if looks_ahead:
        yield slip("no_look_ahead", IN_RUN, partial(outcome, {LOOK_AHEAD: Name("w")}))
    elif method.optimizer.state == ("v",) and "beta" in method.settings:
        ahead = Add((Name("w"), Multiply((Name("beta"), Name("v")))))
        yield slip("look_ahead", IN_RUN, partial(outcome, {LOOK_AHEAD: ahead}))
    for name in method.optimizer.state:
        letter, before = (array(each, rule.shapes.get(name, ())) for each in (name, f"#{name}"))
        stale = {line: put_in(formula, {name: before}) for line, formula in lines.items()}
        yield slip(
            "earlier_value", place, partial(outcome, stale, [Line(f"#{name}", Shaped(letter))]), letter
        )
        yield slip("other_start", IN_RUN, partial(_with_settings, part, {start_setting(name): ONE}))
    for counter in filter(rule.uses, "kt"):
        for wrong in (ONE, *_one_out(Name(counter))):
            yield slip("miscounted", IN_RUN, partial(_with, part, rule=rule.replacing({counter: wrong})))
    shares = [minus(ONE, Name(name)) for name in method.settings if name.startswith("beta")]
    yield from slips_from(alterations(formulas, [*letters_in(lines.values()), *shares]), place, outcome)


def _one_out(count: Expression) -> tuple[Expression, Expression]:
    return Add((count, ONE)), minus(count, ONE)


def in_settings(part: Part) -> Iterator[FoundSlip]:
    method, starts = part.descent.method, part.descent.starts
    for optimizer in OPTIMIZERS.values():
        needed = {name for name in optimizer.settings if name != "weight_decay"}
        for choice in optimizer.forms if needed <= method.settings.keys() else ():
            other = replace(method, optimizer=optimizer, choice=choice)
            if optimizer is not OPTIMIZERS["newton"] and not optimizer.one_at_a_time and other != method:
                yield slip("other_rule", IN_RUN, partial(_with, part, method=other, rule=other.rule))
    if method.rate_varies and not method.search:
        rate = method.settings["lr"]
        first = substitute(rate, {**starts, UPDATES_MADE: ZERO})
        yield slip("fixed_rate", IN_RUN, partial(_with_settings, part, {"lr": first}))
        for wrong in _one_out(Name(UPDATES_MADE)):
            changed = {"lr": substitute(rate, {UPDATES_MADE: wrong})}
            yield slip("miscounted", IN_RUN, partial(_with_settings, part, changed))
        place = sheet_place(part, "rate", "in the learning rate", 1)
        yield from slips_from(alterations({"lr": rate}), place, partial(_with_settings, part))


def in_start(part: Part) -> Iterator[FoundSlip]:
    starts = part.descent.starts

    def outcome(changed: Formulas) -> Outcome:
        return _with(
            part, starts={**starts, **{name: substitute(each, starts) for name, each in changed.items()}}
        )

    letters = {weight: Name(weight) for weight in starts}
    place = sheet_place(part, "start", "at the start", 2)
    yield from slips_from(alterations(letters, letters.values()), place, outcome)
    if len(starts) == 2:
        yield slip(
            "other_letter",
            place,
            partial(outcome, dict(zip(letters, reversed(letters.values()), strict=True))),
        )


def in_rows(part: Part) -> Iterator[FoundSlip]:
    batches, rows = part.descent.method.batches, part.model.rows
    place = SlipPlace("rows", latex=lambda piece, _: Shaped(piece).latex(), is_on_sheet=lambda _: True)
    if batches:
        yield slip("all_rows", place, partial(_with_method, part, batches=()))
        orders = [batches[1:] + batches[:1], batches[::-1], *((batch,) for batch in batches[:MOST_ROWS])]
        orders += [tuple(tuple((row + by) % rows for row in batch) for batch in batches) for by in (1, -1)]
        yield from (slip("other_rows", place, partial(_with_method, part, batches=order)) for order in orders)
        shares = {row: len(batch) / rows for batch in batches for row in batch}
        yield slip("whole_count", place, partial(_weighted, part, shares))
    for row in islice(dict.fromkeys([rows - 1, *range(rows)]), MOST_ROWS if rows > 1 else 0):
        number, others = Number(Fraction(row + 1)), [other for other in range(rows) if other != row]
        if batches:
            yield slip("one_row", place, partial(_with_method, part, batches=((row,),)), number)
        else:
            yield slip("one_row", place, partial(_on_rows, part, [row]), number)
            yield slip("no_row", place, partial(_on_rows, part, others), number)
        yield slip("no_row", place, partial(_weighted, part, {row: 0}), number)
        yield slip("row_sign", place, partial(_weighted, part, {row: -1}), number)
    for count in (rows - 1, rows + 1) if rows > 1 and not batches else ():
        yield slip(
            "miscounted_rows", place, partial(_weighted, part, dict.fromkeys(range(rows), rows / count))
        )


def _on_rows(part: Part, rows: list[int]) -> Outcome:
    true = outcome_of(part, part.descent).values
    return Outcome(
        lambda batch, carry: true(
            replace(batch, data={name: cells[rows] for name, cells in batch.data.items()}), carry
        )
    )


def _weighted(part: Part, factors: Mapping[int, float]) -> Outcome:
    """Some rows are multiplied by a factor in each sum, and n stays as it is."""

    def masked(node: Expression) -> Expression:
        if isinstance(node, Aggregate):
            return Aggregate(node.kind, Multiply((Name(KEPT), node.body)))
        return map_children(node, masked)

    def values(batch: Batch, carry: CarryForward | None) -> Arrays:
        kept = np.ones((part.model.rows, batch.size))
        kept[list(factors)] = [[factor] for factor in factors.values()]
        return faulty.values(replace(batch, data={**batch.data, KEPT: kept}), carry)

    true = part.descent
    gradients: Mapping[str, Expression] = {weight: masked(slope) for weight, slope in true.gradients.items()}
    faulty = _with(part, gradients=gradients, loss=true.loss and masked(true.loss))
    return Outcome(values)
