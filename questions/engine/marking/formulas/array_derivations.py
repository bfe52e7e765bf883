"""Mark lines of working in matrix notation."""

import re
from dataclasses import dataclass, replace

from questions.engine.answers import FormulaKey, derivation_reading, mark_derivation, read_derivation
from questions.engine.answers.derivations.array_derivations import ArrayWorking
from questions.engine.answers.derivations.derivation_lines import LOSS, main_lines
from questions.engine.answers.results import Reading, Result
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.expressions import Add, Derivative, Expression
from questions.engine.marking.formulas.array_formulas import NOT_EQUAL, ArrayFormulaMarker, array_scope
from questions.engine.marking.formulas.formulas import how_to_write_working
from questions.engine.parts.part import Part
from questions.engine.sheets.sheet import FieldKind
from questions.engine.solutions.matrices.matrix_calculus import with_insides_named
from questions.engine.spec.model.shaped_model import ShapedModel

_EXAMPLE = re.compile(r"At .*(?:right value|has a value)\.")


@dataclass(frozen=True, eq=False)
class ArrayDerivationMarker(ArrayFormulaMarker):
    needs_working: bool = False

    @property
    def kind(self) -> FieldKind:
        return "lines"

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        working = how_to_write_working(part.by_name[name].gradient_of, self.needs_working)
        return f"{working}. {super().instruction(part, variant, name)}"

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        last, shaped = super().right_answer(part, variant, name), part.model.shaped
        if not self.needs_working or not shaped.loss:
            return last
        weight = part.by_name[name].gradient_of

        def typed(formula: Shaped) -> str:
            return self.as_text(part, variant, formula)

        first = [f"d/d{weight}({typed(shaped.loss)})"]
        if isinstance(shaped.loss.tree, Add):
            first = [" + ".join(f"d/d{weight}({typed(Shaped(term))})" for term in shaped.loss.tree.terms)]
        elif named := _named(part):
            inner = list(named.defined)[-1]
            slope = named.spelt_out(named.steps[inner])
            first = [
                f"let {inner} = {typed(named.spelt_out(named.defined[inner]))}",
                f"dL/d{inner} = {typed(slope)}",
            ]
        return "\n".join([*first, last])

    def read(self, part: Part, name: str, text: str) -> Reading:
        return derivation_reading(text, array_scope(part), part.by_name[name].gradient_of)

    def as_written(self, part: Part, name: str, text: str) -> Expression:
        lines = read_derivation(text, array_scope(part), part.by_name[name].gradient_of)
        return main_lines(lines)[-1].formula

    def judge(self, part: Part, name: str, text: str, key: FormulaKey) -> Result:
        def comparable(formula: Expression) -> Expression:
            return self.comparable(part, Shaped(formula)).tree

        loss = part.model.shaped.loss
        asked = Derivative(comparable(loss.tree) if loss else LOSS, part.by_name[name].gradient_of)
        is_plain = not (loss and isinstance(loss.tree, Add)) and not _named(part)
        result = mark_derivation(
            text, key, asked, needs_working=self.needs_working, arrays=ArrayWorking(comparable, is_plain)
        )
        if not part.model.shaped.constrained:
            return result
        return replace(result, message=_EXAMPLE.sub(NOT_EQUAL, result.message), reveal="")


def _named(part: Part) -> ShapedModel | None:
    """The model with a name for what is inside its loss, if the chain rule has anything to go through."""
    named = part.remember("insides", lambda: with_insides_named(part.model.shaped))
    return named if named.defined and named.steps else None
