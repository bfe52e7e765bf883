"""The gradient as a formula, with or without its working."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pydantic import Field as Key

from questions.engine.asks.calculus import array_formulas
from questions.engine.expressions import Name, name_to_latex, names, substitute
from questions.engine.expressions.tree import ZERO, minus
from questions.engine.marking.formulas.array_derivations import ArrayDerivationMarker
from questions.engine.marking.formulas.formulas import DerivationMarker, FormulaMarker
from questions.engine.parts.fields import Caption, PartField
from questions.engine.parts.part import Part, Skill
from questions.engine.parts.reading.source import PartSource
from questions.engine.solutions.algebra.factorising import factorised
from questions.engine.solutions.arithmetic import display
from questions.engine.solutions.in_letters import filled
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import adjoint_node
from questions.engine.spec.schema import PartSpec


class DerivationSpec(PartSpec):
    working: Literal["required", "optional"] = Key(
        "optional", description="If required, a right last line without sound working earns half the marks"
    )


def _scalar_fields(source: PartSource[PartSpec]) -> list[PartField]:
    return [
        PartField(
            name,
            Caption(source.notation.slope(weight), f"derivative with respect to {weight}"),
            gradient_of=weight,
            formula=source.model.gradients[weight],
            in_nodes=Name(adjoint_node(weight)),
        )
        for name, weight in source.weight_of.items()
    ]


def read_gradient(source: PartSource[PartSpec]) -> Part:
    if source.model.arrays:
        return array_formulas.read_gradient(source)
    fields = _scalar_fields(source)
    return Part(
        source,
        fields,
        FormulaMarker(about=source.model.loss),
        _solution,
        skills=Skill.GRADIENT,
        uses_gradient=True,
        task=f"Find {'each partial derivative' if len(fields) > 1 else 'the derivative'} of the loss.",
        hints=(
            "Treat everything but the weight as a constant, and work from the outside in.",
            "Where a bracket is raised to a power or is inside a function, remember the derivative of what is inside.",
        ),
    )


def _solution(part: Part, writer: SolutionWriter) -> Iterator[str]:
    if limit := next(_limits(part, writer), None):
        yield from limit
        yield "The rules of differentiation give the same, so use them as a check."
    yield from writer.derivations()


def _limits(part: Part, writer: SolutionWriter) -> Iterator[tuple[str, str]]:
    """The working from each earlier answer that is a difference quotient of the loss."""
    model = part.model
    if len(model.weights) > 1 or model.loss is None or model.columns:
        return
    [(weight, gradient)] = model.gradients.items()
    for earlier in filter(None, part.context.earlier.values()):
        for step in sorted(names(earlier).intersection(model.symbols) - names(model.loss)):
            chord = writer.collected(earlier) or factorised(writer.with_numbers(earlier))
            letter = name_to_latex(step)
            slope = filled(writer, substitute(chord, {step: ZERO}))
            if filled(writer, minus(slope, gradient)) == ZERO:
                limit = rf"\lim_{{{letter} \to 0}} ({writer.latex(chord)})"
                yield (
                    f"The derivative is the limit of the earlier answer as ${letter}$ goes to 0. "
                    f"Every term that still holds ${letter}$ goes to 0 with it:",
                    display(f"{writer.notation.slope(weight)} = {limit} = {writer.latex(slope)}"),
                )


def read_derivation(source: PartSource[DerivationSpec]) -> Part:
    marker = (ArrayDerivationMarker if source.model.arrays else DerivationMarker)(
        about=source.model.loss, needs_working=source.spec.working == "required"
    )
    return replace(read_gradient(source), marker=marker)
