"""One part of a question, as a value: its fields, and how to solve, mark and explain them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar

import numpy as np

from questions.engine.answers.results import BLANK, Reading, Result, Status
from questions.engine.arithmetic.batch import (
    Array,
    Arrays,
    Batch,
    BatchVariant,
    Remembering,
    undefined_unless,
)
from questions.engine.arrays import Shape, Shaped
from questions.engine.descent.method import Method
from questions.engine.descent.step import CarryForward, Descent
from questions.engine.expressions import Expression, names
from questions.engine.parts.fields import AuthorsLabel, Caption, FieldLabel, PartField, Quantity
from questions.engine.parts.flaws import Flaw
from questions.engine.parts.precision import Precision
from questions.engine.parts.reading.context import Context, key_name
from questions.engine.parts.reading.numeric_setting import NumericSetting
from questions.engine.parts.reading.source import PartSource, descent_of
from questions.engine.sheets.sheet import ArrayCell, Field, FieldKind, Table
from questions.engine.sheets.templates import Template
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.model.graph import Nodes, line_node
from questions.engine.spec.model.model import Model
from questions.engine.spec.parameters.parameters import Parameter
from questions.engine.spec.schema import PartSpec

# Each field's value. With the true descent these are the keys, and with a faulty one a mistake's values.
# Any other entry is kept in the batch along with the keys.
Values = Callable[[Descent, Batch, CarryForward | None], Arrays]
Check = Callable[["Part", Batch], Iterable[Flaw]]


class Skill(Flag):
    """What an ask has the student do. A mistake is tried wherever one of its skills is used."""

    NONE = 0
    LOSS = auto()
    GRADIENT = auto()
    UPDATES = auto()
    WEIGHTS = auto()  # writing the weights down
    COUNTING = auto()
    CURVATURE = auto()
    RATE = auto()  # using the learning rate, without making updates
    BOUND = auto()
    BEST_RATE = auto()
    ROUNDING_UP = auto()  # a count
    BACKPROP = auto()  # writing down each step of a backward pass


class Secret(Flag):
    """What a plot must not show while a part's key is secret."""

    NONE = 0
    HEIGHTS = auto()  # the loss's value, as a number
    SHAPE = auto()  # any picture of the loss, since that shows where it is least and which way it slopes


@dataclass(frozen=True, eq=False)
class Response(Remembering):
    """One student's answers to one variant, and the results so far."""

    variant: BatchVariant
    answers: Mapping[str, str]
    parts: Sequence[Part]
    results: dict[str, Result] = field(default_factory=dict)
    unrounded: dict[str, Fraction] = field(default_factory=dict)  # what passing answers were rounded from
    inexact: set[str] = field(default_factory=set)  # numbers, right or wrong, that aren't the very key

    def was_read(self, name: str) -> bool:
        result = self.results.get(name, BLANK)
        return result.status in (Status.CORRECT, Status.FOLLOW_THROUGH, Status.INCORRECT)

    def differs_from_key(self, name: str) -> bool:
        """Whether the answer was read, and is wrong or right only by follow-through."""
        return self.was_read(name) and self.results[name].status is not Status.CORRECT

    def before(self, part: Part) -> Sequence[Part]:
        return self.parts[: self.parts.index(part)]


@dataclass(frozen=True, slots=True)
class OwnValue:
    field: str
    written: Array  # NaN if nothing may follow from it
    precision: Precision | None  # None after a blank, for which the key is `written`


@dataclass(frozen=True, eq=False)
class WrongAnswer:
    """An entry of the author's `wrong` list."""

    code: str
    answers: Sequence[Mapping[str, Expression]]  # for each way of giving it, by field. None for a known code
    say: Template
    credit: Fraction


class Marker(ABC):
    """How one kind of answer is read and judged. They are in `marking/`."""

    is_usable: ClassVar[bool] = False  # in a later part's formulas
    rubric: tuple[str, ...] = ()  # for staff who mark it

    @property
    @abstractmethod
    def kind(self) -> FieldKind: ...

    @property
    def shuffled_options(self) -> tuple[str, ...]:
        """The ids of the options that each student sees in an order, and under ids, of their own."""
        return ()

    @abstractmethod
    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str: ...

    @abstractmethod
    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str: ...

    @abstractmethod
    def read(self, part: Part, name: str, text: str) -> Reading: ...

    @abstractmethod
    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        """The verdict on one field that isn't blank. Fields are marked in page order."""

    def symbols(self, part: Part, name: str) -> tuple[str, ...]:
        """What the row of keys under the box types."""
        return ()

    def input(self, part: Part, variant: BatchVariant, name: str) -> Field:
        label = part.label(variant, name)
        instruction, words, cell = self.instruction(part, variant, name), label.words, None
        if entry := part.by_name[name].entry:
            whole = part.array_label(variant, name)
            cell = ArrayCell(entry.array, whole.shown, whole.words, entry.shape, entry.index)
            place = "row {}, column {}" if entry.shape[1:] else "entry {}"
            words = f"{whole.words}, {place.format(*entry.index)}"
        return Field(
            name, self.kind, label.shown, words, instruction, array=cell, symbols=self.symbols(part, name)
        )

    # For follow-through into later parts

    def own_answer(self, part: Part, response: Response, name: str) -> Fraction | Expression:
        """What the student gave. Only a usable marker has one."""
        raise NotImplementedError

    def own_formulas(self, part: Part, response: Response, name: str) -> Mapping[str, Expression]:
        """A formula field's answer, under each name by which a later formula may use it."""
        return {}

    def is_trivial(self, part: Part, response: Response, name: str) -> bool:
        """Whether the answer is wrong in a way that leaves a later step with nothing to do."""
        return False

    def own_values(self, part: Part, response: Response) -> Mapping[Quantity, OwnValue]:
        """The student's numbers, each under the quantity that it is."""
        return {}

    def own_nodes(self, part: Part, response: Response, later: Part) -> Nodes:
        """The loss or the gradients as the student's answers have them, if `later` may go on from those."""
        return {}


@dataclass(frozen=True, eq=False, repr=False)
class Part(Remembering):
    source: PartSource[PartSpec]
    fields: Sequence[PartField]
    marker: Marker
    solution: Callable[[Part, SolutionWriter], Iterable[str]]
    values: Values | None = None
    # As `values`, where the answers are in letters. It gives nothing for a descent that leads to no formula.
    in_letters: Callable[[Descent], Mapping[str, Expression]] | None = None

    # What the student does
    method: Method | None = None  # the optimizer, if it has any bearing on the answer
    steps: NumericSetting | None = None  # the number of updates after which the answer is taken
    skills: Skill = Skill.NONE  # these decide which mistakes are tried
    uses_gradient: bool = False  # its solution needs the gradient's formula
    works_from_curvature: bool = False  # so it can follow only from a quadratic loss
    formulas: Sequence[Expression] = ()  # the author's. Earlier fields in them give follow-through

    # On the page
    task: str | Callable[[int], str] = ""  # the prompt, where the author gives none
    hints: tuple[str, ...] = ()
    goal: Callable[[BatchVariant], str] | None = None
    table: Callable[[BatchVariant, tuple[Field, ...]], Table] | None = None
    texts: Sequence[Template] = ()  # further texts of the author's, such as options
    seen: Mapping[str, object] = field(default_factory=dict)  # settings that a regrade can't change
    arrangements: Sequence[Parameter] = ()  # what is drawn for it, besides the numbers
    secrets: Secret = Secret.NONE

    # For screening
    settings: Sequence[NumericSetting] = ()  # besides `steps` and the tolerance
    checks: Sequence[Check] = ()  # besides those for its kind of answer
    outcomes: Callable[[Batch], list[Hashable]] | None = None  # few possible answers, for the pool to spread
    effort: int = 1  # about how many updates it takes to solve one variant

    # Filled in by loading, once every part has been read
    wrong: Sequence[WrongAnswer] = ()
    derives: bool = False  # it is the first to use the gradient, which later solutions only recall
    on_sheet: frozenset[str] = frozenset()  # the parameters that the whole question shows

    @cached_property
    def name(self) -> str:
        return self.source.name

    @cached_property
    def context(self) -> Context:
        return self.source.context

    @cached_property
    def model(self) -> Model:
        return self.source.model

    @cached_property
    def by_name(self) -> Mapping[str, PartField]:
        return {each.name: each for each in self.fields}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.by_name)

    @cached_property
    def descent(self) -> Descent:
        return descent_of(self.model, self.method or self.context.read_method({}).method)

    @cached_property
    def stated_method(self) -> Method | None:
        """The optimizer that the sheet must give for this part."""
        return self.source.optimizer.method if self.source.spec.optimizer else self.method

    @cached_property
    def varying_settings(self) -> tuple[NumericSetting, ...]:
        """Its own settings that can differ between variants."""
        tolerances = dict.fromkeys(each.precision for each in self.fields)
        found = [self.steps, *self.settings, *(one for each in tolerances if each for one in each.settings)]
        return tuple(setting for setting in found if setting and names(setting.formula))

    @cached_property
    def _method_settings(self) -> tuple[Expression, ...]:
        return tuple(self.stated_method.settings.values()) if self.stated_method else ()

    @cached_property
    def shown(self) -> frozenset[str]:
        """The parameters that this part puts on the sheet. A name in `texts` would point at the right option."""
        formulas = [
            *self._method_settings,
            *(setting.formula for setting in self.varying_settings if setting.shown),
        ]
        formulas += self.model.starts.values() if self.source.spec.weights else ()
        return self.context.shown_in(formulas, (self.source.prompt, self.source.label, *self.source.hints))

    @cached_property
    def unseen(self) -> frozenset[str]:
        """The parameters and defined names that the sheet doesn't show, so that no answer may use them."""
        hidden = self.model.defined if self.context.hides_loss else ()
        return (frozenset(self.model.parameters) - self.on_sheet).union(hidden)

    @cached_property
    def templates(self) -> tuple[Template, ...]:
        return (self.source.prompt, self.source.label, *self.source.hints, self.source.why, *self.texts)

    @cached_property
    def uses(self) -> frozenset[str]:
        """The earlier fields that its formulas name."""
        used = frozenset().union(*map(self.context.used_by, (*self.formulas, *self._method_settings)))
        formulas = self.context.earlier_formulas
        return frozenset(
            next((each for each in formulas if name.startswith(f"{each}.")), name) for name in used
        )

    @cached_property
    def right_formulas(self) -> Mapping[str, Expression]:
        return {each.name: each.formula for each in self.fields if each.formula}

    def shares(self, other: Part, quantity: Quantity) -> bool:
        """Whether a quantity of another part is this part's too. Runs from one start share it, and nothing more."""
        on_one_run = not quantity.updates or other.descent.method == self.descent.method
        return on_one_run and (
            other.model.starts == self.model.starts or quantity.node.startswith(line_node("least", ""))
        )

    def precision(self, name: str) -> Precision:
        found = self.by_name[name].precision
        assert found, f"{name} has no tolerance"
        return found

    def step_counts(self, batch: Batch) -> Array:
        steps = self.steps
        return batch.remember(
            (self, "steps"), lambda: steps.of(batch) if steps else np.zeros(batch.size, int)
        )

    def step_count(self, variant: BatchVariant) -> int:
        return int(self.step_counts(variant.batch)[variant.index])

    def label(self, variant: BatchVariant, name: str) -> Caption:
        return self._caption(self.by_name[name].label, variant)

    def array_label(self, variant: BatchVariant, name: str) -> Caption:
        """That of the array that the field is in, or else its own."""
        return self._caption((self.by_name[name].entry or self.by_name[name]).label, variant)

    def _caption(self, label: FieldLabel, variant: BatchVariant) -> Caption:
        if isinstance(label, AuthorsLabel):
            return label.caption(self.source.label.fill(variant))
        return label(self.step_count(variant)) if callable(label) else label

    @cached_property
    def arrays(self) -> Mapping[str, tuple[str, ...]]:
        """The fields of each array. Any other field stands alone, under its own name."""
        groups = groupby(self.fields, lambda each: each.entry.array if each.entry else each.name)
        return {array: tuple(each.name for each in group) for array, group in groups}

    @property
    def answers(self) -> Iterator[tuple[str, Shape, Shaped | Expression | None]]:
        """For later parts' formulas: each whole answer's name and shape, and its formula if it is one."""
        for name, (first, *_) in self.arrays.items():
            found = self.by_name[first]
            holder = found.entry or found.shaped
            yield name, holder.shape if holder else (), found.shaped or found.formula

    def alongside(self, name: str) -> tuple[str, ...]:
        """The field, with any others of the same array."""
        entry = self.by_name[name].entry
        return self.arrays[entry.array] if entry else (name,)

    def quantities(self, variant: BatchVariant) -> Mapping[str, Quantity]:
        """What each field holds, if later answers can follow from it."""
        steps = self.step_count(variant)

        def held() -> Mapping[str, Quantity]:
            found = {
                each.name: each.holds(steps) if callable(each.holds) else each.holds for each in self.fields
            }
            return {name: quantity for name, quantity in found.items() if quantity}

        return self.remember(("quantities", steps), held)

    def compute(self, descent: Descent, batch: Batch, carry: CarryForward | None = None) -> Arrays:
        return self.values(descent, batch, carry) if self.values else {}

    def solve(self, batch: Batch) -> Arrays:
        """The keys, to be kept in the batch. A number has none where one of its settings is out of bounds."""
        found = dict(self.compute(self.descent, batch))
        if self.varying_settings:
            sound = ~np.logical_or.reduce([setting.unsound(batch) for setting in self.varying_settings])
            found |= {
                each.name: undefined_unless(sound, found[each.name]) for each in self.fields if each.precision
            }
        return {key_name(name): values for name, values in found.items()}

    def flaw(self, reason: str, variants: Any, fatal: bool = False) -> Flaw:
        return Flaw(self.source.key, f"part `{self.name}`: {reason}", np.asarray(variants, dtype=bool), fatal)
