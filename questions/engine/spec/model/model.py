"""The question's model: its loss or gradient, its weights and their starts, its data and definitions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from questions.engine.arithmetic.batch import Batch, Remembering
from questions.engine.arrays import Shaped
from questions.engine.errors import QuestionError
from questions.engine.expressions import (
    Aggregate,
    Call,
    Expression,
    Multiply,
    Number,
    Scope,
    names,
    parse,
    substitute,
    sum_of,
    walk,
)
from questions.engine.expressions.syntax.spelling.vocabulary import split_name
from questions.engine.expressions.tree import ROW_COUNT, contains, node_count
from questions.engine.limits import MAX_ARRAY_FORMULA_SIZE, MAX_FORMULA_SIZE
from questions.engine.spec.checking.misreadings import formula_at
from questions.engine.spec.domains import Domain
from questions.engine.spec.model.graph import LOSS_NODE, Graph, Nodes, adjoint_node
from questions.engine.spec.model.shaped_model import ShapedModel, array_of
from questions.engine.spec.parameters.stating import kept_as_letters
from questions.engine.spec.schema import QuestionSpec

NAME = re.compile(r"[^\W\d_]\w{0,29}")
KEYWORDS = ("and", "or", "not", "diff", "sum", "mean")
CALL_COST = 30  # of a function such as exp, in operations


def read_formula(text: str, scope: Scope, key: str) -> Expression:
    with formula_at(key, text):
        return parse(text, scope)


@dataclass(frozen=True, eq=False)
class Model(Remembering):
    """Every name here is one number. An array is its entries, such as `W[1,2]`, and `shaped` has it whole."""

    parameters: tuple[str, ...]
    weights: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    data: Mapping[str, tuple[Expression, ...]] = field(default_factory=dict)  # empty when symbolic
    starts: Mapping[str, Expression] = field(default_factory=dict)  # empty when there are none
    # As the author wrote them, in terms of the defined names.
    defined: Nodes = field(default_factory=dict)
    written_loss: Expression | None = None
    written_gradients: Nodes = field(default_factory=dict)  # where they are given in place of a loss
    lettered: frozenset[str] = frozenset()  # the parameters that the loss is shown with as letters
    arrays: ShapedModel | None = None  # if there are any
    symbols_as_starts: Mapping[str, str] = field(default_factory=dict)  # by weight, where there are arrays
    # In place of `starts`, if any of them has a symbol.
    starts_in_letters: Nodes = field(default_factory=dict)
    domains: Mapping[str, Domain[Expression]] = field(default_factory=dict)
    loss_letter: str = "L"
    row_count: str = ROW_COUNT

    def starting_at(self, starts: Nodes) -> "Model":
        in_letters = any(map(self.lacks_values, starts.values()))
        return replace(
            self, starts={} if in_letters else starts, starts_in_letters=starts if in_letters else {}
        )

    @cached_property
    def shaped(self) -> ShapedModel:
        return self.arrays or ShapedModel(
            dict.fromkeys((*self.weights, *self.symbols, *self.parameters, *self.defined), ()),
            self.weights,
            self.per_row,
            {name: Shaped(formula) for name, formula in self.defined.items()},
            Shaped(self.written_loss) if self.written_loss else None,
            {name: Shaped(formula) for name, formula in self.written_gradients.items()},
        )

    @cached_property
    def arrays_in_loss(self) -> tuple[str, ...]:
        """Those that are parameters, whose numbers the sheet has to give."""
        shaped = self.shaped
        used = frozenset().union(*(formula.names for formula in shaped.written))
        arrays = (name for name, shape in shaped.shapes.items() if shape and name in used)
        return tuple(name for name in arrays if shaped.entries(name)[0] in self.parameters)

    @property
    def rows(self) -> int:
        return len(next(iter(self.data.values()), ()))

    @cached_property
    def graph(self) -> Graph:
        loss = {} if self.written_loss is None else {LOSS_NODE: self.written_loss}
        given = {adjoint_node(weight): formula for weight, formula in self.written_gradients.items()}
        steps = self.arrays.adjoints(self.arrays.steps) if self.arrays else {}
        return Graph(self.weights, {**self.defined, **loss, **steps, **given}, self.columns)

    @cached_property
    def backward_passes(self) -> tuple[Nodes, Nodes]:
        """Every node, with the adjoints as the solution writes them, and as they are found entry by entry."""
        forward = self.graph.forward
        return {**forward, **self.shaped.adjoints(self.shaped.steps)}, Graph(self.weights, forward).nodes

    @cached_property
    def written(self) -> Nodes:
        """Every formula of the author's: the defined names, and "L" or each weight's given gradient."""
        loss = {} if self.written_loss is None else {"L": self.written_loss}
        return {**self.defined, **loss, **self.written_gradients}

    @cached_property
    def definitions(self) -> Nodes:
        """These, `loss` and `gradients` are written out: each has every definition put in."""
        return {name: self.graph.written_out[name] for name in self.defined}

    @property
    def loss(self) -> Expression | None:
        return self.graph.written_out.get(LOSS_NODE)

    @property
    def gradients(self) -> Nodes:
        return self.graph.gradients

    @property
    def per_row(self) -> tuple[str, ...]:
        """The columns, and the definitions that have a value for each row."""
        return self.graph.per_row

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """Every name but the per-row ones."""
        defined = [name for name in self.defined if name not in self.per_row]
        return (*self.weights, *self.symbols, *self.parameters, *defined)

    @cached_property
    def letters_in_loss(self) -> tuple[str, ...]:
        """What a student might differentiate by."""
        if self.loss is None:
            return ()
        present = names(self.loss) - (set(self.parameters) - self.lettered)
        return tuple(name for name in (*self.letters, *self.columns) if name in present)

    @cached_property
    def written_definitions(self) -> tuple[tuple[str, Expression], ...]:
        return tuple(self.defined.items())

    @cached_property
    def update_cost(self) -> int:
        """Roughly how many operations it takes to work out every gradient once."""
        formulas = self.graph.nodes if self.arrays else self.gradients
        nodes = (node for gradient in formulas.values() for node in walk(gradient))
        return max(self.rows, 1) * sum(CALL_COST if isinstance(node, Call) else 1 for node in nodes) or 1

    def written_out(self, formula: Expression) -> Expression:
        return substitute(formula, self.definitions)

    def with_data(self, batch: Batch) -> Batch:
        data = {name: np.stack([batch.evaluate(cell) for cell in cells]) for name, cells in self.data.items()}
        return replace(batch, data=data)

    def as_one_number(self, formula: Shaped) -> Expression:
        """A sum of the entries, each with a factor of its own, so that comparing two such sums compares them all."""
        shaped = self.shaped
        entries = enumerate(shaped.meeting_constraints(formula).lowered(shaped.sizes))
        width = 1 if 1 in formula.shape else (*shaped.lengths(formula.shape)[1:], 1)[0]
        total = sum_of(Multiply((Number(Fraction(97 + width, 89 + 13 * at)), entry)) for at, entry in entries)
        return total if self.arrays and not self.columns else self.written_out(total)

    def expanded(self, formula: Expression, key: str) -> Expression:
        """With the definitions put in."""
        formula = self.written_out(formula)
        limit = MAX_ARRAY_FORMULA_SIZE if self.arrays else MAX_FORMULA_SIZE
        if node_count(formula, limit) > limit:
            raise QuestionError(key, "is too large a formula, once its definitions are put in")
        return formula

    def lacks_values(self, formula: Expression) -> str:
        """Why the formula can't be worked out to a number, or "" if it can."""
        used = names(formula)
        if lacking := used & set(self.symbols):
            return f"needs a number for `{array_of(min(lacking))}`: move it from `symbols` to `parameters`"
        if self.arrays and self.arrays.sizes and used.intersection(self.weights) and not self.starts:
            return "needs the weights' sizes to be numbers"
        summed = ROW_COUNT in used or contains(formula, Aggregate)
        if self.columns and not self.data and summed:
            return "needs numbers in `data`, as in `data: {x: [1, 2], y: [3, 5]}`"
        return ""

    def require_values(self, formula: Expression, key: str) -> None:
        if cause := self.lacks_values(formula):
            raise QuestionError(key, cause)


def check_names(spec: QuestionSpec) -> None:
    groups: dict[str, Iterable[str]] = {
        "parameters": spec.parameters, "weights": spec.weights, "symbols": spec.symbols, "data": spec.data,
        "define": spec.define,
    }  # fmt: skip
    taken = {(ROW_COUNT, ""): "the number of rows of `data`"} if spec.data else {}
    if spec.loss is not None and "L" in spec.define:
        raise QuestionError("define.L", "`L` already stands for the loss")
    for group, declared in groups.items():
        for name in declared:
            key = group if group == "symbols" else f"{group}.{name}"
            if not NAME.fullmatch(name) or name in KEYWORDS or (group, name) == ("weights", "loss"):
                raise QuestionError(key, f"`{name}` can't be a name. Use a letter, then letters, digits or _")
            if split_name(name) in taken:
                raise QuestionError(key, f"`{name}` already stands for {taken[split_name(name)]}")
            taken[split_name(name)] = f"`{name}` in `{group}`"


def check_gradient_keys(spec: QuestionSpec) -> None:
    if spec.loss is not None and spec.gradient:
        raise QuestionError("gradient", "takes the place of `loss`, so give only one of them")
    if spec.gradient and spec.weights and (odd := set(spec.weights) ^ set(spec.gradient)):
        raise QuestionError(
            f"gradient.{min(odd)}", "`gradient` needs one entry for each of `weights`, and no other"
        )


def read_model(spec: QuestionSpec) -> Model:
    parameters = tuple(spec.parameters)
    numbers = Scope(parameters, author=True)
    check_gradient_keys(spec)
    weights = tuple(spec.weights or spec.gradient)
    model = Model(
        parameters,
        weights,
        tuple(spec.symbols),
        tuple(spec.data),
        read_data(spec, numbers),
        _starts(spec, Scope((*parameters, *spec.symbols), author=True)),
        lettered=kept_as_letters(parameters, spec.prompt),
        row_count=spec.notation.rows,
    )
    for name, text in spec.define.items():
        formula = _read(model, text, f"define.{name}", per_row=True)
        model = replace(model, defined={**model.defined, name: formula})
    if spec.loss is not None:
        model = replace(model, written_loss=_read(model, spec.loss, "loss"))
        if weights and model.loss and names(model.loss).isdisjoint(weights):
            raise QuestionError("loss", f"doesn't use any of the weights: {', '.join(weights)}")
    if not spec.gradient:
        return model
    given = {name: _read(model, spec.gradient[name], f"gradient.{name}") for name in weights}
    return replace(model, written_gradients=given)


def _read(model: Model, text: str, key: str, per_row: bool = False) -> Expression:
    scope = Scope(
        model.letters,
        model.per_row,
        author=True,
        definitions=model.written_definitions,
        per_row=per_row,
        row_count=model.row_count,
    )
    try:
        formula = read_formula(text, scope, key)
    except QuestionError as error:
        may_be_weight = not model.weights and " has no " in error.cause
        advice = " A weight must be declared, as in `weights: {w: 2}`." if may_be_weight else ""
        raise type(error)(key, error.cause + advice) from None
    model.expanded(formula, key)
    return formula


def _starts(spec: QuestionSpec, scope: Scope) -> dict[str, Expression]:
    starts = {
        name: read_formula(text, scope, f"weights.{name}") for name, text in spec.weights.items() if text
    }
    if starts and (lacking := [name for name in spec.weights if name not in starts]):
        raise QuestionError(f"weights.{lacking[0]}", "needs a start, as the other weights have")
    return starts


def read_data(spec: QuestionSpec, scope: Scope) -> dict[str, tuple[Expression, ...]]:
    data = {
        name: tuple(read_formula(cell, scope, f"data.{name}.{row}") for row, cell in enumerate(cells))
        for name, cells in spec.data.items()
        if cells
    }
    first = next(iter(data), "")
    for name in spec.data if data else ():
        if (rows := len(data.get(name, ()))) != len(data[first]):
            raise QuestionError(f"data.{name}", f"has {rows} rows, but `{first}` has {len(data[first])}")
    return data
