"""The wrong methods of a part that works on whole arrays, or through a backward pass.

A network's gradients are far too long to write out entry by entry, so each fault is made in a step of the
backward pass, and a run goes through the graph that has that step.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from questions.engine.arrays import Shaped
from questions.engine.descent.step import Descent
from questions.engine.diagnosis.faults.matrix_slips import formula_slips, pass_slips, scaled, updated_layers
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.engine.expressions import Expression, names
from questions.engine.parts.part import Part
from questions.engine.spec.model.graph import Nodes
from questions.engine.spec.model.model import Model
from questions.engine.spec.model.shaped_model import Steps


def faulty_formulas(part: Part) -> Iterator[tuple[str, Mapping[str, Shaped]]]:
    """A mistake's code, and what it gives for some of the fields."""
    shaped = part.model.shaped
    slopes = {each.name: each.gradient_of for each in part.fields if each.gradient_of}
    for code, steps in pass_slips(shaped) if slopes else ():
        found = {name: shaped.chained(steps, weight).tidied() for name, weight in slopes.items()}
        yield code, {name: shaped.using_constraints(each) for name, each in found.items()}
    for each in part.fields:
        if each.shaped:
            yield from ((code, {each.name: slip}) for code, slip in formula_slips(each.shaped))
            if not (slopes and shaped.steps) and part.skills:
                yield from ((code, {each.name: slip}) for code, slip in scaled(each.shaped))


def faulty_entries(part: Part) -> Iterator[tuple[str, Mapping[str, Expression]]]:
    """Where the value of an author's formula is asked for: a mistake's code, and each field's formula with it."""
    context, right = part.context, part.fields[0].entry_of
    for code, slip in formula_slips(right) if right else ():
        if right and slip.shape == right.shape:
            entries = (context.resolved(part.model.written_out(each), {}) for each in context.entries(slip))
            yield code, dict(zip(part.names, entries, strict=True))


def faulty_descents(part: Part) -> Iterator[tuple[str, Descent]]:
    model, true = part.model, part.descent
    found = list(model.remember("faulty gradients", lambda: list(_faulty_gradients(model))))
    method = part.method or part.context.method
    rate = method.settings.get("lr") if method else None
    if rate and names(rate) <= set(model.parameters):
        found += [("updated_layer", _gradients(model, steps)) for steps in updated_layers(model.shaped, rate)]
    if true.rule.uses("H") or true.rule.climbs:  # for these, ascent is not a gradient with the wrong sign
        found = [(code, gradients) for code, gradients in found if code != "ascent"]
        yield from (("ascent", faulty) for faulty in MISTAKES["ascent"].fault(true, model))
    for code, gradients in found:
        yield code, replace(true, gradients=gradients)


def _faulty_gradients(model: Model) -> Iterator[tuple[str, Nodes]]:
    shaped = model.shaped
    for code, steps in pass_slips(shaped):
        yield code, _gradients(model, steps)
    for name, step in (right := shaped.steps).items():
        for code, slip in formula_slips(step):
            if slip.shape == step.shape:
                yield code, _gradients(model, {**right, name: slip})


def _gradients(model: Model, steps: Steps) -> Nodes:
    shaped = model.shaped
    changed = {
        name: step for name, step in steps.items() if not model.arrays or step != shaped.steps.get(name)
    }
    return model.graph.altered(shaped.adjoints(changed)).gradients
