"""The slips in a part's formulas: its loss, its gradient, its curvature, and the author's own answer."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from questions.engine.arithmetic.batch import Arrays, Batch, BatchVariant
from questions.engine.descent.convergence.curvature import as_quadratic, with_decay
from questions.engine.descent.hessian import hessian, is_quadratic, matrix
from questions.engine.descent.loop import values_after
from questions.engine.descent.method import UPDATES_MADE
from questions.engine.descent.minima.newton import named, newton_step
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.altering.alterations import Alteration, Formulas, alterations
from questions.engine.diagnosis.slips.altering.derivatives import misapplied_again, misapplied_rules
from questions.engine.diagnosis.slips.kinds import KINDS
from questions.engine.diagnosis.slips.slip import FoundSlip, SlipPlace, slip
from questions.engine.expressions import (
    Add,
    Divide,
    Expression,
    Multiply,
    Name,
    Scope,
    map_children,
    names,
    parse,
    product_of,
    substitute,
    to_latex,
    walk,
)
from questions.engine.expressions.tree import TWO, ZERO
from questions.engine.parts.lowest_point import at_minimum, with_lowest_point
from questions.engine.parts.part import Part, Skill
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node

# `h` is the curvature of the direction that sets the pace, and `h_other` that at the far end.
BY_CURVATURE = {
    skill: parse(text, Scope(("h", "h_other", "lr")))
    for skill, text in {
        Skill.BOUND: "2/h",
        Skill.BEST_RATE: "2/(h + h_other)",
        Skill.RATE: "1 - lr*h",
    }.items()
}
# A count has so few figures that only its likeliest slips can be told from a guess.
BY_LOGARITHMS = {
    kind: parse(f"ln({share})/ln(abs(r))", Scope(("within", "start", "r")))
    for kind, share in {"no_distance": "within", "start_for_distance": "within/abs(start)"}.items()
}


def slips_from(
    found: Iterable[Alteration], place: SlipPlace, outcome: Callable[[Formulas], Outcome]
) -> Iterator[FoundSlip]:
    def altered(alteration: Alteration) -> Outcome:
        return outcome(alteration.formulas())

    for each in found:
        yield FoundSlip(KINDS[each.kind], place, each.quoted, partial(altered, each), each.is_partial)


def outcome_of(part: Part, descent: Descent) -> Outcome:
    """Of doing the part with this descent."""

    def values(batch: Batch, carry: CarryForward | None) -> Arrays:
        if asks_for_minimum(part):
            if not is_quadratic(descent.gradients):
                return {}
            level = -newton_step(descent.gradients, batch, np.zeros((batch.size, len(descent.gradients))))
            batch = with_lowest_point(batch, named(descent.gradients, level))
        return part.compute(descent, batch, carry)

    slopes = (each for each in part.fields if each.formula and each.gradient_of)
    return Outcome(values, {each.name: descent.gradients[each.gradient_of] for each in slopes})


def asks_for_minimum(part: Part) -> bool:
    return any(part.fields[0].holds == at_minimum(weight) for weight in part.model.weights)


def sheet_place(part: Part, code: str, words: str, rarity: int = 0) -> SlipPlace:
    """A place whose formulas are in the question's own letters."""
    model, notation = part.model, part.source.notation

    def on_sheet() -> frozenset[Expression]:
        written = () if part.context.hides_loss else model.written.values()
        pieces = [node for each in written for node in walk(_as_shown(each, notation.numbered))]
        letters = map(Name, (*model.weights, *model.symbols, *model.columns, *part.on_sheet))
        hidden = set(model.parameters) - part.on_sheet
        return frozenset(piece for piece in (*pieces, *letters) if hidden.isdisjoint(names(piece)))

    def latex(piece: Expression, variant: BatchVariant) -> str:
        return notation.latex(notation.in_letters(piece, variant), {UPDATES_MADE: "t"})

    return SlipPlace(code, words, rarity, latex, part.remember("on the sheet", on_sheet).__contains__)


def _as_shown(formula: Expression, numbers: Collection[str]) -> Expression:
    """The sheet shows 2·a·c·w as 12w, so those three are one factor."""
    node = map_children(formula, lambda child: _as_shown(child, numbers))
    if not isinstance(node, Multiply):
        return node
    fixed = [factor for factor in node.factors if all(name in numbers for name in names(factor))]
    if len(fixed) < 2 or not any(map(names, fixed)):
        return node
    return product_of([Multiply(tuple(fixed)), *(factor for factor in node.factors if factor not in fixed)])


def letters_in(formulas: Iterable[Expression]) -> list[Expression]:
    return list(dict.fromkeys(node for each in formulas for node in walk(each) if isinstance(node, Name)))


def _shown_letters(part: Part, formulas: Iterable[Expression]) -> list[Expression]:
    """Nobody takes a letter for what the sheet shows as a number."""
    return [each for each in letters_in(formulas) if names(each) - part.source.notation.numbered]


def _in_forward_pass(
    part: Part, place: SlipPlace, descent: Callable[[Formulas], Descent]
) -> Iterator[FoundSlip]:
    numbers = part.source.notation.numbered
    nodes = {name: _as_shown(node, numbers) for name, node in part.model.graph.forward.items()}
    found = alterations(nodes, _shown_letters(part, nodes.values()), numbers)
    return slips_from(found, place, lambda changed: outcome_of(part, descent(changed)))


def in_loss(part: Part) -> Iterator[FoundSlip]:
    def descent(changed: Formulas) -> Descent:
        return replace(part.descent, loss=part.model.graph.altered(changed).written_out[LOSS_NODE])

    return _in_forward_pass(part, sheet_place(part, "loss", "in the loss"), descent)


def in_gradient(part: Part) -> Iterator[FoundSlip]:
    model, true = part.model, part.descent

    def outcome(changed: Formulas) -> Outcome:
        written_out = {weight: model.written_out(slope) for weight, slope in changed.items()}
        return outcome_of(part, replace(true, gradients={**true.gradients, **written_out}))

    def from_loss(changed: Formulas) -> Descent:
        return replace(true, gradients=model.graph.altered(changed).gradients)

    if model.loss:
        terms = sheet_place(part, "differentiated", "of the loss, in finding the gradient", -1)
        yield from (each for each in _in_forward_pass(part, terms, from_loss) if each.kind.code == "no_term")
        yield from slips_from(misapplied_rules(model), sheet_place(part, "rules", "in the gradient"), outcome)
    if Skill.UPDATES in part.skills and len(model.weights) > 1:
        place = sheet_place(part, "update", "")
        for weight in model.weights:
            yield slip("not_updated", place, partial(outcome, {weight: ZERO}), Name(weight))
    slopes = true.gradients
    if set(model.defined) - set(model.per_row):
        slopes = {weight: model.graph.by_hand[adjoint_node(weight)] for weight in model.weights}
        yield from _in_named_values(part, slopes)
    found = alterations(slopes, _shown_letters(part, [*slopes.values(), *model.written.values()]))
    yield from slips_from(found, sheet_place(part, "gradient", "in the gradient"), outcome)
    rest = _in_forward_pass(part, sheet_place(part, "differentiated", "before differentiating", 1), from_loss)
    yield from (each for each in rest if each.kind.code != "no_term")


def _in_named_values(part: Part, slopes: Formulas) -> Iterator[FoundSlip]:
    """The gradient's formula is right, and a value that is put into it, such as a prediction, is not."""

    def descent(changed: Formulas) -> Descent:
        worked = part.model.graph.altered(changed).written_out
        wrong = {name: worked[name] for name in part.model.definitions}
        return replace(
            part.descent, gradients={weight: substitute(each, wrong) for weight, each in slopes.items()}
        )

    return _in_forward_pass(part, sheet_place(part, "forward", "in the forward pass", 1), descent)


def in_hessian(part: Part) -> Iterator[FoundSlip]:
    """Where the rule uses the Hessian, and the gradient is right."""
    true, weights = part.descent, part.model.weights
    rows = dict(zip(weights, hessian(true.gradients), strict=True))
    entries = {
        f"{row} {column}": each for row in weights for column, each in zip(weights, rows[row], strict=True)
    }

    def outcome(changed: Formulas) -> Outcome:
        used = {**entries, **changed}
        wrong = tuple(tuple(used[f"{row} {column}"] for column in weights) for row in weights)
        return outcome_of(part, replace(true, hessian=wrong))

    def in_row(row: str, changed: Formulas) -> Outcome:
        return outcome({f"{row} {column}": each for column, each in changed.items()})

    place = sheet_place(part, "hessian", "in the second derivative")
    yield from slips_from(alterations(entries, numbers=part.source.notation.numbered), place, outcome)
    for row, gradient in true.gradients.items():
        yield from slips_from(misapplied_again(part.model, gradient), place, partial(in_row, row))
    if true.loss and len(weights) == 1:
        lowered = replace(true, gradients={weights[0]: true.loss})
        yield slip("root_finding", SlipPlace("run"), partial(outcome_of, part, lowered))


def in_count(part: Part) -> Iterator[FoundSlip]:
    """The count of updates that one weight needs, found by logarithms."""

    def outcome(changed: Formulas) -> Outcome:
        def values(batch: Batch, _: CarryForward | None) -> Arrays:
            at = {
                "within": part.settings[0].of(batch),
                "start": batch.evaluate(part.descent.starts[weight]),
                "r": as_quadratic(part.descent, batch).ratios[:, 0],
            }
            return {part.name: np.ceil(batch.bare.evaluate(changed[""], at))}

        return Outcome(values)

    [weight] = part.model.weights
    for kind, formula in BY_LOGARITHMS.items():
        yield slip(kind, SlipPlace("count"), partial(outcome, {"": formula}))


def in_answer(part: Part) -> Iterator[FoundSlip]:
    """The formulas that are asked for, or whose value is."""
    asked = {each.name: each.formula for each in part.fields if each.formula and not each.gradient_of}
    valued = {each.name: part.context.resolved(each.value_of, {}) for each in part.fields if each.value_of}

    def outcome(changed: Formulas) -> Outcome:
        return Outcome(formulas=changed) if asked else Outcome(partial(values_of, part, changed))

    formulas = asked or valued
    found = alterations(formulas, letters_in([*formulas.values(), *map(Name, sorted(part.on_sheet))]))
    return slips_from(found, sheet_place(part, f"answer {part.name}", ""), outcome)


def values_of(part: Part, formulas: Formulas, batch: Batch, carry: CarryForward | None) -> Arrays:
    return values_after(part.descent, batch, part.step_counts(batch), formulas, carry)


def in_curvature(part: Part) -> Iterator[FoundSlip]:
    formula = next(found for skill, found in BY_CURVATURE.items() if skill in part.skills)
    several = len(part.model.weights) > 1
    place = SlipPlace(
        f"curvature {part.source.code}", "in working from the curvature", latex=_curvature_latex
    )

    def outcome(changed: Formulas, diagonal: bool = False) -> Outcome:
        def values(batch: Batch, _: CarryForward | None) -> Arrays:
            shape = as_quadratic(part.descent, batch)
            entries = matrix(hessian(with_decay(part.descent)), batch).diagonal(axis1=1, axis2=2)
            ordered = np.sort(entries) if diagonal else shape.curvatures
            low, high = ordered[:, 0], ordered[:, -1]
            rate = shape.rate if Skill.RATE in part.skills else np.array(np.inf)
            steep = np.abs(1 - rate * high) >= np.abs(1 - rate * low)
            at: Arrays = {"h": np.where(steep, high, low), "h_other": np.where(steep, low, high), "lr": rate}
            return {part.name: batch.bare.evaluate(changed[""], at)}

        return Outcome(values)

    if several:
        choice = SlipPlace(place.code)
        for right, other in (("h", "h_other"), ("h_other", "h")):
            yield slip(
                "other_direction", choice, partial(outcome, {"": substitute(formula, {right: Name(other)})})
            )
        both = Add((Name("h"), Name("h_other")))
        for mixed in (both, Divide(both, TWO)):
            yield slip("both_directions", choice, partial(outcome, {"": substitute(formula, {"h": mixed})}))
        yield slip("no_cross_terms", choice, partial(outcome, {"": formula}, diagonal=True))
    yield from slips_from(alterations({"": formula}), place, outcome)


def _curvature_latex(piece: Expression, _: BatchVariant) -> str:
    return to_latex(piece, (), {"lr": r"\eta"})
