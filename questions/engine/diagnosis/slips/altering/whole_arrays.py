"""The slips in a part that works on whole arrays, or through a backward pass. Nobody slips entry by entry."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import is_a, leaves
from questions.engine.diagnosis.outcomes import Outcome
from questions.engine.diagnosis.slips.altering.alterations import Alteration, Formulas, alterations, places
from questions.engine.diagnosis.slips.altering.working import outcome_of, slips_from
from questions.engine.diagnosis.slips.slip import FoundSlip, SlipPlace
from questions.engine.expressions import Expression, Name
from questions.engine.parts.part import Part, Skill
from questions.engine.spec.model.graph import LOSS_NODE


def in_whole_arrays(part: Part) -> Iterator[FoundSlip]:
    model, true, shaped = part.model, part.descent, part.model.shaped

    def in_formulas(changed: Formulas) -> Outcome:
        found = _shaped(changed)
        return Outcome(
            formulas={name: model.as_one_number(each) for name, each in found.items()}, shaped=found
        )

    def in_steps(changed: Formulas) -> Outcome:
        gradients = model.graph.altered(shaped.adjoints(_shaped(changed))).gradients
        return outcome_of(part, replace(true, gradients=gradients))

    def in_forward_pass(changed: Formulas) -> Outcome:
        nodes = _shaped(changed)
        loss = {LOSS_NODE: nodes.pop(LOSS_NODE).lowered(shaped.sizes)[0]} if LOSS_NODE in nodes else {}
        graph = model.graph.altered({**shaped.lowered(nodes), **loss})
        gradients = graph.gradients if nodes else true.gradients
        return outcome_of(part, replace(true, gradients=gradients, loss=graph.written_out[LOSS_NODE]))

    if asked := {each.name: each.shaped for each in part.fields if each.shaped}:
        yield from slips_from(_altered(asked), _place(part, f"answer {part.name}", ""), in_formulas)
    elif shaped.loss and not part.works_from_curvature:
        if part.skills & (Skill.LOSS | Skill.BACKPROP):
            forward = _altered({**shaped.defined, LOSS_NODE: shaped.loss})
            yield from slips_from(forward, _place(part, "loss", "in the forward pass"), in_forward_pass)
        if part.skills & (Skill.GRADIENT | Skill.BACKPROP):
            yield from slips_from(
                _altered(shaped.steps), _place(part, "gradient", "in the gradient"), in_steps
            )


def _shaped(formulas: Formulas) -> dict[str, Shaped]:
    return {name: Shaped(formula) for name, formula in formulas.items()}


def _altered(formulas: Mapping[str, Shaped]) -> Iterator[Alteration]:
    trees = {name: formula.tree for name, formula in formulas.items()}
    found = (leaf for tree in trees.values() for leaf in leaves(tree))
    return alterations(
        trees, dict.fromkeys(leaf for leaf in found if type(leaf) is Name or is_a("array", leaf))
    )


def _place(part: Part, code: str, words: str) -> SlipPlace:
    notation, shaped = part.source.notation, part.model.shaped
    written = () if part.context.hides_loss else shaped.written
    pieces = {node for formula in written for _, _, node in places({"": formula.tree})}
    hidden = set(part.model.parameters) - part.on_sheet

    def latex(piece: Expression, variant: BatchVariant) -> str:
        return notation.shown_latex(Shaped(piece), variant, notation.step_symbols(shaped))

    return SlipPlace(
        code, words, 0, latex, lambda piece: piece in pieces and hidden.isdisjoint(Shaped(piece).names)
    )
