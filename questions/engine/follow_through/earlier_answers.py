"""Gather what a student has given so far, and work a later field out again from it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from questions.engine.answers.results import Result, Status
from questions.engine.arithmetic.batch import Array, Batch
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.step import Descent
from questions.engine.expressions import Expression, substitute
from questions.engine.follow_through.reworking import FROM_MEMORY, WAYS, Reworking, in_every_way
from questions.engine.parts.fields import Quantity
from questions.engine.parts.part import OwnValue, Part, Response, Skill
from questions.engine.parts.reading.context import key_name
from questions.engine.spec.model.graph import LOSS_NODE, Nodes, adjoint_node

FOLLOWED = Result(Status.FOLLOW_THROUGH, "This is right, given your own earlier answer.")
ROUNDED = Result(Status.CORRECT, "This is right, given your rounding along the way.")


def follow_through(part: Part, response: Response, fits: Callable[[Reworking], bool]) -> Result | None:
    """What an answer that isn't the key earns, if it `fits` some way of going on from the earlier answers."""
    # Going on from the keys themselves would only lead to this field's key.
    if not any(
        name in response.inexact or name in part.uses or response.differs_from_key(name)
        for name in filter(response.was_read, response.results)
    ):
        return None
    for reworking in response.remember((part, "reworkings"), lambda: list(_reworkings(part, response))):
        if fits(reworking):
            return followed_from(response, reworking.used)
    return None


def followed_from(response: Response, fields: Iterable[str]) -> Result:
    """The verdict on an answer that follows from these earlier ones."""
    return FOLLOWED if any(map(response.differs_from_key, fields)) else ROUNDED


def _reworkings(part: Part, response: Response) -> Iterator[Reworking]:
    """One from the question's own formulas, and one for each earlier part that gave others in their place."""
    earlier = response.before(part)
    named = {
        name: other
        for other in earlier
        for name in part.uses.intersection(other.names)
        if response.was_read(name)
    }
    if any(other.marker.is_trivial(other, response, name) for name, other in named.items()):
        return
    batch, own = _with_named_fields(response, named), _own_values(part, response)

    def reworking(descent: Descent, nodes: Nodes, *fields: str) -> Reworking:
        found = Reworking(descent, nodes, batch, own)
        found.used.update(named, fields)
        return found

    lone = part.names if len(part.names) == 1 else ()  # a field never goes on from itself
    if named or any(each.field not in lone for each in own.values()):
        yield reworking(part.descent, part.context.graph)
    steps_back = part.model.arrays and part.model.shaped.steps and Skill.BACKPROP not in part.skills
    if steps_back and any(each.node in part.model.defined for each in own):
        # A step back may take σ′ from its output as well as from its input, which turns a gradient into p − y.
        # A table of the backward pass tries both in any one reworking.
        _, entry_by_entry = part.model.backward_passes
        yield reworking(part.descent, entry_by_entry)
    for descent, nodes, other in _altered(part, response):
        if not part.works_from_curvature or is_quadratic(descent.gradients):
            yield reworking(descent, nodes, *other.names)


def _altered(part: Part, response: Response) -> Iterator[tuple[Descent, Nodes, Part]]:
    for other in response.before(part):
        if replaced := other.marker.own_nodes(other, response, part):
            graph = part.model.graph.altered(replaced)
            nodes = graph.by_hand
            descent = (
                replace(part.descent, gradients=graph.gradients)
                if part.model.arrays
                else _descent_on(part, nodes)
            )
            yield descent, nodes, other


def own_descents(part: Part, response: Response) -> Iterator[Descent]:
    """One for each earlier part in which the student gave another loss or gradient."""
    return (descent for descent, _, _ in _altered(part, response))


def _with_named_fields(response: Response, named: dict[str, Part]) -> Batch:
    """With the student's answers to the fields that a part's own formulas name, as `next.w*x` does."""
    batch = in_every_way(response.variant.batch, [response.variant.index])
    values: dict[str, Array] = {}
    formulas: dict[str, Expression] = {}
    for name, other in named.items():
        own = other.marker.own_answer(other, response, name)
        if isinstance(own, Fraction):
            values[key_name(name)] = np.array([to_decimal(own)] * len(WAYS))
            values[key_name(name)][FROM_MEMORY] = to_decimal(response.unrounded.get(name, own))
        else:
            found = other.marker.own_formulas(other, response, name)
            formulas |= {key_name(each): formula for each, formula in found.items()}
    return replace(batch.given(values), formulas=formulas) if named else batch


def _own_values(part: Part, response: Response) -> dict[Quantity, OwnValue]:
    """Where a quantity is given twice, the later answer counts."""
    own: dict[Quantity, OwnValue] = {}
    for other in (*response.before(part), part):
        for quantity, value in other.marker.own_values(other, response).items():
            if part.shares(other, quantity) and (value.precision or quantity not in own):
                own[quantity] = value
    return own


def _descent_on(part: Part, nodes: Nodes) -> Descent:
    definitions = part.model.definitions
    gradients = {
        weight: substitute(nodes[adjoint_node(weight)], definitions) for weight in part.model.gradients
    }
    loss = part.model.loss and substitute(nodes[LOSS_NODE], definitions)
    return replace(part.descent, gradients=gradients, loss=loss)
