"""What a part can see of its question, while the file is being read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any

from questions.engine.arithmetic.batch import BatchVariant, constant, exact
from questions.engine.arrays import Shape, Shaped, parse_shaped
from questions.engine.descent.method import UPDATES_MADE, Method
from questions.engine.descent.optimizers import SETTINGS, Setting
from questions.engine.descent.rules.reading import UnstatedError, read_method
from questions.engine.errors import QuestionError, at_key
from questions.engine.expressions import (
    Derivative,
    Expression,
    Name,
    Scope,
    differentiate,
    map_children,
    name_to_latex,
    names,
    substitute,
    walk,
)
from questions.engine.expressions.syntax.spelling.vocabulary import split_name
from questions.engine.expressions.tree import ROW_COUNT, ZERO, contains, names_in, node_count
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.sheets.notation.notation import Notation
from questions.engine.sheets.templates import Template, read_template
from questions.engine.spec.checking.validation import unknown
from questions.engine.spec.conventions import rate_letter, with_conventions
from questions.engine.spec.model.array_model import read_any_model
from questions.engine.spec.model.graph import LOSS_NODE, Nodes, adjoint_node
from questions.engine.spec.model.model import KEYWORDS, Model, read_formula
from questions.engine.spec.model.shaped_model import LITERAL, array_of, dotted
from questions.engine.spec.parameters.array_values import Value, declared_shape, read_value
from questions.engine.spec.parameters.parameters import Parameter, undrawn
from questions.engine.spec.parameters.stating import stated
from questions.engine.spec.schema import OptimizerSpec, QuestionSpec

# Each `diff` multiplies a product's size, so a student's formula is followed only through one, and up to this size.
LONGEST_DIFFERENTIATED = 40


def _differentiated(formula: Expression) -> Expression:
    node = map_children(formula, _differentiated)
    return differentiate(node.body, node.name) if isinstance(node, Derivative) else node


def _has_nested_derivative(formula: Expression) -> bool:
    bodies = (node.body for node in walk(formula) if isinstance(node, Derivative))
    return any(isinstance(node, Derivative) for body in bodies for node in walk(body))


def key_name(field_name: str) -> str:
    """A field's key is kept in the batch, under a name that no parameter can have."""
    return f"#{field_name}"


def key_of(variant: BatchVariant, field_name: str) -> Any:
    """One variant's key, as the batch holds it."""
    return variant.batch.values[key_name(field_name)][variant.index]


@dataclass(frozen=True)
class StatedMethod:
    """An optimizer as the file states it, with the bounds that its settings must keep."""

    method: Method
    numeric_settings: tuple[NumericSetting, ...]


@dataclass(frozen=True, eq=False)
class Context:
    """Reads a file's formulas and texts."""

    spec: QuestionSpec
    model: Model
    notation: Notation
    undrawn: Mapping[str, Expression]  # the parameters that have just one formula
    constant_rate: bool = False  # whether the weights in `lr` stand for their starts
    optimizer: StatedMethod | None = None  # the question's own, if the sheet states it
    # The fields that a formula may use, each with its right answer if that is a formula.
    earlier: Mapping[str, Expression | None] = field(default_factory=dict)
    # Earlier arrays, whose entries are in `earlier`: the shapes of those in numbers, and the right formulas.
    earlier_shapes: Mapping[str, Shape] = field(default_factory=dict)
    earlier_formulas: Mapping[str, Shaped] = field(default_factory=dict)

    @property
    def method(self) -> Method | None:
        return self.optimizer.method if self.optimizer else None

    @property
    def hides_loss(self) -> bool:
        return "loss" in self.spec.hide

    def with_fields(self, answers: Iterable[tuple[str, Shape, Shaped | Expression | None]]) -> Context:
        """For later parts, which may use these answers unless a name of the model's is in the way."""
        model = self.model
        reserved = [*KEYWORDS, *(["L"] if model.loss else []), *([ROW_COUNT] if model.columns else [])]
        taken = set(map(split_name, (*model.shaped.shapes, *model.per_row, *reserved)))
        earlier, shapes, formulas = dict(self.earlier), dict(self.earlier_shapes), dict(self.earlier_formulas)
        for name, shape, right in answers:
            if split_name(name) in taken or not name[0].isalpha():
                continue
            entries = model.shaped.field_names(name, shape)
            if isinstance(right, Shaped):
                formulas[name] = right
                earlier |= zip(
                    entries, map(model.written_out, right.lowered(model.shaped.sizes)), strict=True
                )
            else:
                shapes |= {name: shape} if shape else {}
                earlier |= dict.fromkeys(entries, right)
        return replace(self, earlier=earlier, earlier_shapes=shapes, earlier_formulas=formulas)

    @property
    def graph(self) -> Nodes:
        return self.model.graph.by_hand

    def formula(
        self, text: str, key: str, *, conditions: bool = False, extra: tuple[str, ...] = ()
    ) -> Expression:
        """Definitions are put in, and each earlier field goes by its `key_name`."""
        if self.has_arrays(text, conditions, extra):
            return self.model.expanded(self._one_number(text, key, conditions, extra), key)
        formula = read_formula(text, self._scope(text, conditions, extra), key)
        return self._with_key_names(self.model.expanded(formula, key), extra)

    def in_nodes(self, text: str, key: str, *, conditions: bool = False) -> Expression:
        """The same formula, in which defined names, `L` and `diff(L, w)` stay as nodes of the graph."""
        if self.has_arrays(text, conditions):
            return self._one_number(text, key, conditions)
        model, scope = self.model, self._scope(text, conditions)
        if scope.loss:
            scope = replace(
                scope,
                loss=Name(LOSS_NODE),
                definitions=(*scope.definitions, (LOSS_NODE, scope.loss)),
                unresolved=(*scope.unresolved, *model.weights),
            )
        formula = self._with_key_names(read_formula(text, scope, key))
        if _has_nested_derivative(formula):
            return self.formula(text, key, conditions=conditions)

        def as_node(node: Expression) -> Expression:
            if isinstance(node, Name) and node.name in model.per_row:
                return model.definitions.get(node.name, node)
            if not isinstance(node, Derivative):
                return map_children(node, as_node)
            if node.body == model.loss and node.name in model.weights:
                return Name(adjoint_node(node.name))
            return node if any(self.used_by(node).values()) else _differentiated(node)

        return as_node(formula)

    def with_derivatives(self, text: str, key: str) -> Expression:
        """As written, with the earlier formulas put in, and with each `diff` still to be worked out."""
        scope = self._scope(text, conditions=False)
        formula = read_formula(text, replace(scope, unresolved=scope.declared), key)
        formula = self._with_key_names(formula)
        right = {key_name(name): found for name, found in self.used_by(formula).items() if found}
        return substitute(formula, right)

    def has_arrays(self, text: str, conditions: bool = False, extra: tuple[str, ...] = ()) -> bool:
        """Whether a formula is read in matrix notation."""
        if self.model.arrays or any(name in text for name in (*self.earlier_shapes, *self.earlier_formulas)):
            return True
        if not LITERAL.search(text):
            return False
        try:
            read_formula(text, self._scope(text, conditions, extra), "")
        except QuestionError:
            return True
        return False

    def shaped(
        self,
        text: str,
        key: str,
        conditions: bool = False,
        extra: tuple[str, ...] = (),
        own: Mapping[str, Shaped] | None = None,
    ) -> Shaped:
        """Defined names and earlier answers stay names. `diff` looks inside them, at a student's `own` if given."""
        model = self.model.shaped
        formulas = {
            name: found for name, found in {**self._right_formulas, **(own or {})}.items() if name in text
        }
        numbers = {**dict.fromkeys(self.earlier, ()), **self.earlier_shapes}
        shapes = {name: shape for name, shape in numbers.items() if name in text} | dict.fromkeys(extra, ())
        with at_key(key):
            scope = replace(model.scope(shapes), conditions=conditions, loss_letter=self.model.loss_letter)
            formula = parse_shaped(text, scope, loss=model.loss, definitions={**model.defined, **formulas})
            formula.lowered(model.sizes)
        # A student works a derivative out from their own values of the defined names, as diag(p) − ppᵀ from p.
        return model.with_names(formula) if "diff" in text else formula

    @property
    def _right_formulas(self) -> Mapping[str, Shaped]:
        return {name: Shaped(right) for name, right in self.earlier.items() if right} | {
            **self.earlier_formulas
        }

    def entries(self, formula: Shaped, extra: tuple[str, ...] = ()) -> list[Expression]:
        """In the graph's nodes, with each earlier field by its `key_name`."""
        model, entries = self.model, formula.lowered(self.model.shaped.sizes)
        used = names_in(entries).difference(extra)
        known: dict[str, Expression] = {
            name: Name(key_name(dotted(name))) for name in used if dotted(name) in self.earlier
        }
        known |= {name: model.definitions[name] for name in used.intersection(model.per_row, model.defined)}
        return [substitute(entry, known) for entry in entries]

    def with_answers(self, formula: Shaped, own: Mapping[str, Shaped] | None = None) -> Shaped:
        """With each earlier formula put in, and each earlier number by its `key_name`."""
        known = {}
        for name in formula.names.intersection((*self.earlier, *self.earlier_shapes)):
            shape = self.model.shaped.lengths(self.earlier_shapes.get(name, ()))
            keys = [Name(key_name(each)) for each in self.model.shaped.field_names(name, shape)]
            known[name] = Shaped.of_entries(keys, shape)
        return formula.substituted({**known, **self._right_formulas, **(own or {})})

    def _one_number(self, text: str, key: str, conditions: bool, extra: tuple[str, ...] = ()) -> Expression:
        first, *rest = self.entries(self.shaped(text, key, conditions, extra), extra)
        if rest:
            raise QuestionError(
                key, "must be about one number, and not an array. Use an entry, `sum` or `norm`"
            )
        return first

    def _scope(self, text: str, conditions: bool, extra: tuple[str, ...] = ()) -> Scope:
        model = self.model
        fields = [name for name in self.earlier if name in text and name not in extra]
        return Scope(
            tuple(dict.fromkeys((*model.letters, *fields, *extra))),
            tuple(name for name in model.per_row if name not in extra),
            author=True,
            conditions=conditions,
            loss=model.loss and model.written["L"],
            definitions=model.written_definitions,
            unresolved=tuple(name for name in fields if self.earlier[name]),
            weights=model.weights,
            loss_letter=model.loss_letter,
            row_count=model.row_count,
        )

    def _with_key_names(self, formula: Expression, extra: tuple[str, ...] = ()) -> Expression:
        return substitute(formula, {name: Name(key_name(name)) for name in self.earlier if name not in extra})

    def used_by(self, formula: Expression) -> dict[str, Expression | None]:
        used = names(formula)
        return {name: right for name, right in self.earlier.items() if key_name(name) in used}

    def resolved(self, formula: Expression, own: Mapping[str, Expression]) -> Expression:
        """With each earlier formula field put in: the student's `own` if there is one, or else the right one."""
        right = {key_name(name): found for name, found in self.used_by(formula).items() if found}
        if not right:
            return formula
        if contains(formula, Derivative):
            most = 0 if _has_nested_derivative(formula) else LONGEST_DIFFERENTIATED
            short = {name: found for name, found in own.items() if node_count(found) <= most}
            return _differentiated(substitute(formula, right | short))
        return substitute(formula, {**right, **own})

    def at_start(self, formula: Expression, key: str) -> Expression:
        """As a formula of the parameters, the data and earlier numbers alone."""
        formula = self.resolved(formula, {})
        self.model.require_values(formula, key)
        if (weights := names(formula) & set(self.model.weights)) and not self.model.starts:
            raise QuestionError(
                key, f"needs a start for `{min(weights)}`, as in `weights: {{{min(weights)}: 2}}`"
            )
        return substitute(formula, self.model.starts)

    def value(self, text: str, key: str, **options: Any) -> Expression:
        return self.at_start(self.formula(text, key, **options), key)

    def fixed(self, formula: Expression, key: str) -> Fraction | None:
        """The value of a setting that has to be the same in every variant."""
        formula = substitute(formula, self.undrawn)
        if drawn := names(formula):
            raise QuestionError(
                key, f"must be the same in every variant, so it can't depend on `{min(drawn)}`"
            )
        return exact(constant(formula))

    def with_model(self, model: Model) -> Context:
        return replace(self, model=model, notation=replace(self.notation, model=model))

    def starting_at(self, stated: Mapping[str, Any], key: str) -> Context:
        """For a part that gives some of the weights another start."""
        model, starts = self.model, {**self.model.starts, **self.model.starts_in_letters}
        letters = dict.fromkeys(map(array_of, (*model.parameters, *model.symbols)))
        shapes = tuple((name, model.shaped.shapes[name]) for name in letters)
        for name, start in stated.items():
            if name not in model.shaped.weights:
                raise QuestionError(
                    f"{key}.{name}", unknown(name, model.shaped.weights, "one of the weights")
                )
            value = read_value(start, Scope(tuple(letters), author=True, shapes=shapes), f"{key}.{name}")
            if list(value.by_entry(name)) != model.shaped.entries(name):
                raise QuestionError(f"{key}.{name}", f"must have the shape of `{name}`")
            starts |= value.by_entry(name)
        if lacking := [weight for weight in model.weights if weight not in starts]:
            raise QuestionError(key, f"needs a start for `{array_of(lacking[0])}` too")
        return self.with_model(model.starting_at({weight: starts[weight] for weight in model.weights}))

    def template(self, text: str, key: str) -> Template:
        return read_template(text, key, self.slot)

    def slot(self, text: str, key: str) -> Value:
        if not self.has_arrays(text):
            return Value((), (self.value(text, key),))
        formula = self.shaped(text, key)
        entries = (self.at_start(self.model.expanded(entry, key), key) for entry in self.entries(formula))
        return Value(declared_shape(formula), tuple(entries))

    def shown_in(self, formulas: Iterable[Expression], templates: Iterable[Template]) -> frozenset[str]:
        """The parameters that can be read off these, once the sheet has put their numbers in."""
        parameters = frozenset(self.model.parameters)
        slots = (slot for template in templates for slot in template.formulas if isinstance(slot, Name))
        return parameters.intersection(slot.name for slot in slots).union(
            *(stated(formula, parameters) for formula in formulas)
        )

    @cached_property
    def shown(self) -> frozenset[str]:
        """The parameters that the loss, the data, the start and the question's optimizer show."""
        model = self.model
        numbers = [
            *model.starts.values(),
            *model.starts_in_letters.values(),
            *(end for own in model.domains.values() for end in own.stated),
            *chain.from_iterable(model.data.values()),
        ]
        if self.method:
            numbers += self.method.settings.values()
        written = () if self.hides_loss else model.written.values()
        if written:
            numbers += map(Name, model.shaped.entries(*model.arrays_in_loss))
        return self.shown_in(numbers, ()).union(*(stated(each, self.notation.numbered) for each in written))

    def read_method(self, layers: Mapping[str, OptimizerSpec | None]) -> StatedMethod:
        settings = []

        def read(text: str, key: str, kind: Setting) -> Expression:
            is_rate = kind is SETTINGS["lr"]
            formula = self.formula(text, key, extra=("t",) if is_rate else ())
            formula = self.resolved(substitute(formula, {"t": Name(UPDATES_MADE)} if is_rate else {}), {})
            if self.model.lacks_values(formula) or (
                self.model.starts_in_letters and is_rate and not names(formula).isdisjoint(self.model.weights)
            ):
                return formula  # only an answer in letters can use it, as `PartSource` checks
            started = self.at_start(formula, key)
            first = substitute(started, {UPDATES_MADE: ZERO})
            positive = kind.positive or (is_rate and first == started)  # a rate that warms up starts from 0
            settings.append(NumericSetting(first, key, kind.least, kind.most, positive=positive).checked())
            return formula if is_rate and not self.constant_rate else started

        method = read_method(layers, self.model, read)
        return StatedMethod(method, tuple(settings))


def read_context(
    spec: QuestionSpec, parameters: Sequence[Parameter] = (), constant_rate: bool = False
) -> Context:
    """Everything that the parts have in common."""
    model = with_conventions(read_any_model(spec, parameters), spec)
    model, rate = model.starting_at(model.starts), rate_letter(model, spec)
    context = Context(spec, model, Notation(model, name_to_latex(rate)), undrawn(parameters), constant_rate)
    if spec.optimizer:
        try:
            return replace(context, optimizer=context.read_method({"optimizer": spec.optimizer}))
        except UnstatedError:
            # The parts may each state it, to compare the two.
            if not any("optimizer" in part for part in spec.parts):
                raise
    return context
