"""Mark a formula: against its key, then by follow-through; and if it is wrong, say why."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from questions.engine.answers import (
    Form,
    FormulaKey,
    complete_square,
    derivation_reading,
    expand,
    formula_reading,
    mark_derivation,
    read_derivation,
)
from questions.engine.answers.derivations.derivation_lines import derivatives_in, main_lines
from questions.engine.answers.equivalence.domains import Domains
from questions.engine.answers.formulas.formulas import typed_formula
from questions.engine.answers.results import Reading, Result, Status
from questions.engine.arithmetic.batch import Batch, BatchVariant, exact
from questions.engine.diagnosis.codes import is_found
from questions.engine.diagnosis.matching.formulas import diagnose_formula
from questions.engine.diagnosis.matching.probing import is_guess, probed, same
from questions.engine.errors import InputError
from questions.engine.expressions import (
    Derivative,
    Expression,
    Name,
    Scope,
    derivative_steps,
    names,
    substitute,
    to_text,
    write_out,
)
from questions.engine.expressions.inspecting import prediction_in
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import node_count
from questions.engine.follow_through.earlier_answers import follow_through
from questions.engine.follow_through.reworking import AS_WRITTEN, Reworking
from questions.engine.parts.part import Marker, Part, Response
from questions.engine.parts.reading.context import LONGEST_DIFFERENTIATED
from questions.engine.sheets.boxes.symbol_keys import formula_keys
from questions.engine.sheets.sheet import FieldKind
from questions.engine.spec.model.graph import Nodes

FORMS = {
    None: "",
    "expanded": ", multiplied out, with like terms collected",
    "completed_square": ", as a completed square",
}


def scope_of(part: Part) -> Scope:
    """The letters that an answer may use: only those that the sheet shows."""

    def scope() -> Scope:
        model, unseen = part.model, part.unseen
        letters, columns = (
            [name for name in found if name not in unseen] for found in (model.letters, model.per_row)
        )
        # The preview spells ŷ out, which would give a hidden loss away.
        shown = "L" in model.written and not part.context.hides_loss
        prediction = prediction_in(model.written["L"], model.weights) if shown else None
        return Scope(
            tuple(letters),
            tuple(columns),
            weights=model.weights,
            prediction=prediction,
            row_count=model.row_count,
            rows=model.rows,
        )

    return part.remember("scope", scope)


def values_in(batch: Batch, letters: Iterable[str]) -> dict[str, Fraction]:
    """Those of the letters that have a value in a batch of one."""
    return {each: exact(batch.values[each][0]) or Fraction(0) for each in letters if each in batch.values}


def domains_in(part: Part, variant: BatchVariant) -> Domains:
    stated = part.model.domains.items()
    return Domains(
        {name: own.mapped(lambda each: variant.number(each) or Fraction(0)) for name, own in stated}
    )


def how_to_write_working(weight: str, is_marked: bool) -> str:
    lines = f"One step on each line; any but the last may hold d/d{weight}(...)"
    return f"{lines}. The working is marked too" if is_marked else lines


@dataclass(frozen=True, eq=False)
class FormulaMarker(Marker):
    is_usable = True

    form: Form | None = None
    about: Expression | None = None  # whose letters the instruction names, if not the right answer's

    @property
    def kind(self) -> FieldKind:
        return "formula"

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        """Every weight is named, since leaving one out would say something about the answer."""
        model, used = part.model, names(self.about or part.right_formulas[name])
        free = [*model.weights, *(name for name in model.symbols if name in used)]
        text = f"A formula in {listed(free)}" if free else "A formula"
        is_slope = bool(part.by_name[name].gradient_of)
        stated = [
            name for name in model.parameters if name in model.lettered and (name in used or not is_slope)
        ]
        if stated and not self.form:
            text += f"; for {listed(stated)}, use the letter or its number"
        if used & set(model.columns) and not self.form:
            text += (
                f"; write a sum over the data as in sum({model.columns[0]}^2) or mean({model.columns[0]}^2)"
            )
        return text + FORMS[self.form]

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        return formula_keys(scope_of(part), without=part.source.notation.numbered)

    def in_form(self, part: Part, variant: BatchVariant) -> Expression | None:
        """The right answer in the required form, if it can be put in it."""
        return variant.shared(
            (part, "in form"), part.right_formulas.values(), lambda: self._put_in_form(part, variant)
        )

    def _put_in_form(self, part: Part, variant: BatchVariant) -> Expression | None:
        formula = part.right_formulas[part.name]
        letters = [name for name in (*part.model.weights, *part.model.symbols) if name in names(formula)]
        known = {
            name: variant.number(Name(name)) or 0 for name in names(formula) & variant.batch.values.keys()
        }
        formula = substitute(write_out(formula, variant.columns) if part.model.data else formula, known)
        with suppress(ValueError, ZeroDivisionError):
            if self.form == "completed_square" and letters:
                return complete_square(formula, letters[0])
            return expand(formula, letters)
        return None

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        formula, notation = part.right_formulas[name], part.source.notation

        def in_every_variant() -> str:
            known = set(scope_of(part).declared) - notation.numbered
            return to_text(formula) if not self.form and names(formula) <= known else ""

        def in_this_one() -> str:
            # Numbers given by hand can leave no square to complete.
            return to_text(
                (self.in_form(part, variant) if self.form else None) or notation.in_letters(formula, variant)
            )

        return part.remember(("key", name), in_every_variant) or variant.shared(
            (part, "key", name), [formula], in_this_one
        )

    def read(self, part: Part, name: str, text: str) -> Reading:
        return formula_reading(text, scope_of(part))

    def key(
        self, part: Part, variant: BatchVariant, batch: Batch, name: str, reference: Expression | None = None
    ) -> FormulaKey:
        """`batch` is this variant alone, perhaps with the student's earlier answers in it."""
        model, reference = part.model, reference or part.right_formulas[name]
        values = values_in(batch, (*model.parameters, *names(reference)))
        definitions = {
            letter: found for letter, found in model.definitions.items() if letter in scope_of(part).declared
        }
        field = part.by_name[name]
        domain = field.where or (model.loss if field.gradient_of and not part.in_letters else None)
        return FormulaKey(
            reference, scope_of(part), values, variant.columns, domain, definitions, domains_in(part, variant)
        )

    def judge(self, part: Part, name: str, text: str, key: FormulaKey) -> Result:
        try:
            answer = self.as_written(part, name, text)
        except InputError as error:
            return Result(Status.INVALID, str(error))
        return key.judge(answer, self.form)

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        variant = response.variant
        key = variant.remember((part, name), lambda: self.key(part, variant, variant.alone, name))
        result = self.judge(part, name, text, key)
        if result.status is not Status.INCORRECT:
            return result
        if followed := self.followed(part, response, name):
            return followed
        return diagnose_formula(part, variant, name, self.for_probing(part, response, name), result)

    def followed(self, part: Part, response: Response, name: str) -> Result | None:
        return follow_through(part, response, partial(self._follows, part, response, name))

    def for_probing(self, part: Part, response: Response, name: str) -> Expression:
        return self.own_answer(part, response, name)

    def own_formulas(self, part: Part, response: Response, name: str) -> Mapping[str, Expression]:
        return {name: self.own_answer(part, response, name)}

    def _follows(self, part: Part, response: Response, name: str, reworking: Reworking) -> bool:
        descent, batch = reworking.descent, reworking.batch
        if descent is part.descent and not part.uses:
            return False
        in_nodes = part.by_name[name].in_nodes or part.right_formulas[name]
        reference = descent.written_out(
            part.context.resolved(in_nodes, batch.formulas), part.model.definitions
        )
        key = self.key(part, response.variant, batch.take([AS_WRITTEN]), name, reference)
        return self.judge(part, name, response.answers[name], key).status is Status.CORRECT

    def as_written(self, part: Part, name: str, text: str) -> Expression:
        """The student's formula, with any defined names."""
        return typed_formula(text, scope_of(part))

    def own_answer(self, part: Part, response: Response, name: str) -> Expression:
        text = response.answers[name]
        return response.remember(name, lambda: part.model.written_out(self.as_written(part, name, text)))

    def is_trivial(self, part: Part, response: Response, name: str) -> bool:
        """A constant, a guess, or a formula with a letter in it that later parts have no number for."""
        result, batch, model = response.results[name], response.variant.alone, part.model
        if result.status is Status.CORRECT:
            return False
        formulas = self.own_answer(part, response, name), part.right_formulas[name]
        own, right = (probed(formula, model, batch) for formula in formulas)
        if same(own[:1], own):
            return not (own.any() and same(right[:1], right))
        if model.lacks_values(formulas[0]) and not model.lacks_values(formulas[1]):
            return True
        # A found slip changes no marks, so it doesn't save a guess.
        unnamed = all(map(is_found, result.mistakes))
        return result.status is Status.INCORRECT and unnamed and is_guess(*formulas, model, batch)

    def own_nodes(self, part: Part, response: Response, later: Part) -> Nodes:
        own = {}
        for name in part.names:
            node = part.by_name[name].in_nodes
            wrong = response.differs_from_key(name)
            if not wrong or not isinstance(node, Name) or not node.name.startswith("@"):
                continue
            copied = (
                isinstance(later.marker, FormulaMarker)
                and not later.marker.form
                and any(each.in_nodes == node for each in later.fields)
            )
            # A run works the formula out at every update, so it may not be far larger than the right one.
            longest = max(LONGEST_DIFFERENTIATED, 2 * node_count(part.right_formulas[name]))
            if (
                copied
                or node_count(self.own_answer(part, response, name)) > longest
                or self.is_trivial(part, response, name)
            ):
                return {}
            own[node.name] = self.as_written(part, name, response.answers[name])
        return own


@dataclass(frozen=True, eq=False)
class DerivationMarker(FormulaMarker):
    """The formula is the last of some lines of working."""

    needs_working: bool = False

    @property
    def kind(self) -> FieldKind:
        return "lines"

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        working = how_to_write_working(part.by_name[name].gradient_of, self.needs_working)
        return f"{working}. {super().instruction(part, variant, name)}"

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        last = super().right_answer(part, variant, name)
        if not self.needs_working:
            return last
        step = part.remember(("step", name), lambda: _last_with_derivative(_asked(part, name)))
        return f"{to_text(part.source.notation.in_letters(step, variant))}\n{last}"

    def read(self, part: Part, name: str, text: str) -> Reading:
        return derivation_reading(text, scope_of(part), part.by_name[name].gradient_of)

    def as_written(self, part: Part, name: str, text: str) -> Expression:
        lines = read_derivation(text, scope_of(part), part.by_name[name].gradient_of)
        return main_lines(lines)[-1].expression

    def judge(self, part: Part, name: str, text: str, key: FormulaKey) -> Result:
        return mark_derivation(text, key, _asked(part, name), needs_working=self.needs_working)


def _asked(part: Part, name: str) -> Derivative:
    return Derivative(part.model.loss or Name("L"), part.by_name[name].gradient_of)


def _last_with_derivative(asked: Derivative) -> Expression:
    lines = [asked, *(step.expression for step in derivative_steps(asked.body, asked.name))]
    return next(filter(derivatives_in, reversed(lines)))
