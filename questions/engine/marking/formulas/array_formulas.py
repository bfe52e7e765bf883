"""Mark a formula in matrix notation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from questions.engine.answers import FormulaKey, formula_reading
from questions.engine.answers.formulas.formulas import typed_formula
from questions.engine.answers.results import Reading, Result, Status
from questions.engine.arithmetic.batch import Batch, BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import is_a, leaves
from questions.engine.errors import InputError
from questions.engine.expressions import Expression, Multiply, Name, Scope, names, sum_of
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ZERO, node_count
from questions.engine.follow_through.earlier_answers import FOLLOWED, follow_through
from questions.engine.follow_through.reworking import AS_WRITTEN, Reworking
from questions.engine.marking.formulas.formulas import FormulaMarker, domains_in, values_in
from questions.engine.parts.fields import PartField
from questions.engine.parts.part import Part, Response, Skill
from questions.engine.parts.reading.context import LONGEST_DIFFERENTIATED
from questions.engine.sheets.boxes.symbol_keys import formula_keys
from questions.engine.spec.model.graph import Nodes, adjoint_node

OwnFormulas = Mapping[PartField, Shaped]  # a student's wrong answers to earlier fields
LONGEST_GUESS = 3  # numbers, letters and operations in an entry, as in 2w
NOT_EQUAL = "This is not equal to the right formula."


def array_scope(part: Part) -> Scope:
    """The letters that an answer may use: only those that the sheet shows."""

    def scope() -> Scope:
        shaped, unseen = part.model.shaped, part.unseen
        shown = [name for name in shaped.shapes if unseen.isdisjoint(shaped.entries(name))]
        shapes = {name: shaped.shapes[name] for name in shown if name not in shaped.columns}
        columns = tuple(name for name in shaped.columns if name not in unseen)
        # The preview spells ŷ out, which would give a hidden loss away.
        loss = None if part.context.hides_loss else shaped.loss
        prediction = loss and loss.prediction(shaped.weights)
        return Scope(
            tuple(shapes),
            columns,
            weights=shaped.weights,
            prediction=prediction
            if prediction and Shaped(prediction).names <= {*shown, *shaped.sizes}
            else None,
            shapes=tuple(shapes.items()),
            arrays=True,
        )

    return part.remember("array scope", scope)


def right_formula(part: Part, name: str) -> Shaped:
    found = part.by_name[name].shaped
    assert found, f"{name} is not in matrix notation"
    return found


def _gradients_with(hessian: Sequence[Expression], weights: Sequence[str]) -> Nodes:
    """Those of a bowl that has this Hessian, given row by row."""
    entries = iter(hessian)
    return {
        adjoint_node(row): sum_of([Multiply((next(entries), Name(weight))) for weight in weights])
        for row in weights
    }


@dataclass(frozen=True, eq=False)
class ArrayFormulaMarker(FormulaMarker):
    """Its formulas are the trees of shaped ones."""

    # The answer that follows from wrong earlier formulas, if any does.
    following: Callable[[OwnFormulas], Shaped | None] | None = None

    def _letters(self, part: Part, name: str) -> list[str]:
        shaped, scope = part.model.shaped, array_scope(part)
        used = frozenset().union(*(each.names for each in (*shaped.written, right_formula(part, name))))
        hidden = part.context.hides_loss
        return [
            each
            for each in scope.names
            if each in shaped.weights
            or (each not in part.source.notation.numbered and (hidden or each in used))
        ]

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        shaped, letters = part.model.shaped, self._letters(part, name)
        text = f"A formula in {listed(letters)}" if letters else "A formula"
        if not part.model.arrays:
            return f"{text}; write a vector as [a, b], and a matrix row by row, as [[a, b], [c, d]]"
        parts = (each for formula in shaped.written for each in leaves(formula.tree))
        # A bare 1 would be read as a number.
        if ones := next((each for each in parts if is_a("ones", each)), None):
            text += f"; write {Shaped(ones).text()} for the bold 1"
        return f"{text}; write ^T for a transpose, and .* to multiply entry by entry"

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        scope = array_scope(part)
        return formula_keys(scope, without=set(scope.names).difference(self._letters(part, name)))

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return self.as_text(part, variant, right_formula(part, name))

    def as_text(self, part: Part, variant: BatchVariant, formula: Shaped) -> str:
        """As a student could type it."""
        known = set(array_scope(part).declared) - part.source.notation.numbered
        if not formula.names.intersection(part.model.shaped.defined) <= known:
            formula = part.model.shaped.spelt_out(formula)
        return part.source.notation.with_values(formula, formula.names - known, variant).text()

    def read(self, part: Part, name: str, text: str) -> Reading:
        return formula_reading(text, array_scope(part))

    def key(
        self, part: Part, variant: BatchVariant, batch: Batch, name: str, reference: Expression | None = None
    ) -> FormulaKey:
        shaped, scope = part.model.shaped, array_scope(part)

        def for_every_variant() -> tuple[Shaped, Shaped | None, dict[str, Shaped]]:
            is_derivative = part.by_name[name].gradient_of or part.source.code == "hessian"
            return (
                self.comparable(part, right_formula(part, name)),
                self.comparable(part, shaped.loss) if shaped.loss and is_derivative else None,
                {
                    each: shaped.spelt_out(found)
                    for each, found in shaped.defined.items()
                    if each in scope.declared
                },
            )

        right, domain, definitions = part.remember(("comparable", name), for_every_variant)
        right = self.comparable(part, Shaped(reference)) if reference else right
        values = values_in(batch, (*part.model.parameters, *right.names))
        return FormulaKey(
            right, scope, values, variant.columns, domain, definitions, domains_in(part, variant)
        )

    def comparable(self, part: Part, formula: Shaped) -> Shaped:
        shaped = part.model.shaped
        return shaped.meeting_constraints(shaped.spelt_out(formula))

    def judge(self, part: Part, name: str, text: str, key: FormulaKey) -> Result:
        try:
            answer = self.comparable(part, Shaped(self.as_written(part, name, text)))
        except InputError as error:
            return Result(Status.INVALID, str(error))
        result = key.judge(answer)
        has_example = result.status is Status.INCORRECT and "shape" not in result.message
        if has_example and part.model.shaped.constrained:
            return Result(Status.INCORRECT, NOT_EQUAL)
        return result

    def as_written(self, part: Part, name: str, text: str) -> Expression:
        return typed_formula(text, array_scope(part))

    def own_answer(self, part: Part, response: Response, name: str) -> Expression:
        text = response.answers[name]
        return response.remember(
            name, lambda: self.comparable(part, Shaped(self.as_written(part, name, text))).tree
        )

    def for_probing(self, part: Part, response: Response, name: str) -> Expression:
        return part.model.as_one_number(Shaped(self.as_written(part, name, response.answers[name])))

    def _entries(self, part: Part, response: Response, name: str) -> list[Expression]:
        """Those of the student's formula, or none if it has the wrong shape."""
        own, shaped = Shaped(self.as_written(part, name, response.answers[name])), part.model.shaped
        right = right_formula(part, name).shape
        try:
            return (
                own.lowered(shaped.sizes)
                if right in (own.shape, own.shape[1:] * (own.shape[:1] == (1,)))
                else []
            )
        except InputError:
            return []

    def own_formulas(self, part: Part, response: Response, name: str) -> Mapping[str, Expression]:
        fields = part.model.shaped.field_names(name, right_formula(part, name).shape)
        entries = [part.model.written_out(entry) for entry in self._entries(part, response, name)]
        return dict(zip(fields, entries, strict=False))

    def is_trivial(self, part: Part, response: Response, name: str) -> bool:
        """The wrong shape, a constant, or a bare letter. Where the right formula is a constant, only zeros."""
        if response.results[name].status is Status.CORRECT:
            return False
        model, entries = part.model, self._entries(part, response, name)
        moving = {*model.weights, *model.defined}
        is_constant = right_formula(part, name).names.isdisjoint(
            {*model.shaped.weights, *model.shaped.defined}
        )
        if not is_constant and not any(names(entry) & moving for entry in entries):
            return True
        if any(map(model.lacks_values, entries)) and not model.lacks_values(part.right_formulas[name]):
            return True
        if is_constant:
            return all(entry == ZERO for entry in entries)
        return not response.results[name].mistakes and max(map(node_count, entries)) <= LONGEST_GUESS

    def own_nodes(self, part: Part, response: Response, later: Part) -> Nodes:
        own: dict[str, Expression] = {}
        for each in part.fields:
            wrong = response.differs_from_key(each.name)
            is_hessian = Skill.CURVATURE in part.skills and later.works_from_curvature
            if wrong and (each.gradient_of or is_hessian) and not later.right_formulas:
                entries = self._entries(part, response, each.name)
                longest = max(LONGEST_DIFFERENTIATED, 3 * node_count(part.right_formulas[each.name]))
                if self.is_trivial(part, response, each.name) or sum(map(node_count, entries)) > longest:
                    return {}
                if is_hessian:
                    return _gradients_with(entries, part.model.weights)
                own |= zip(
                    map(adjoint_node, part.model.shaped.entries(each.gradient_of)), entries, strict=True
                )
        return own

    def followed(self, part: Part, response: Response, name: str) -> Result | None:
        own = {
            each: Shaped(other.marker.as_written(other, each.name, response.answers[each.name]))
            for other in response.before(part)
            for each in other.fields
            if isinstance(other.marker, FormulaMarker)
            and response.differs_from_key(each.name)
            and not other.marker.is_trivial(other, response, each.name)
        }
        reference = self.following(own) if self.following and own else None

        def passes(batch: Batch) -> bool:
            key = self.key(part, response.variant, batch, name, reference.tree if reference else None)
            return self.judge(part, name, response.answers[name], key).status is Status.CORRECT

        def fits(reworking: Reworking) -> bool:
            return passes(reworking.batch.take([AS_WRITTEN]))

        if reference and passes(response.variant.alone):
            return FOLLOWED
        return follow_through(part, response, fits) if part.uses else None
