"""One update: a pure function from where a run stands to where it stands next."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from questions.engine.arithmetic.batch import Array, Arrays, Batch, Mask
from questions.engine.arithmetic.number_types.decimals import quietly
from questions.engine.descent.hessian import Hessian, hessian
from questions.engine.descent.method import EXACT, UPDATES_MADE, Method
from questions.engine.descent.optimizers import BACKTRACK
from questions.engine.descent.rules.line_search import LineSearch
from questions.engine.descent.rules.rule import Rule
from questions.engine.descent.rules.running import LineRunner
from questions.engine.expressions import Expression, Name, substitute
from questions.engine.expressions.tree import ZERO
from questions.engine.spec.model.graph import LOSS_NODE, adjoint_node, graph_of

# Called with an update's number, a line's name ("g", "v", "w") and its value for each weight. The run goes on
# with what it returns: rounded values, say, or a student's own.
CarryForward = Callable[[int, str, Arrays], Arrays]


@dataclass(frozen=True, eq=False)
class Descent:
    """Everything that decides a run. A known mistake is a copy with one thing changed."""

    gradients: Mapping[str, Expression]
    starts: Mapping[str, Expression]
    method: Method
    rule: Rule
    loss: Expression | None = None
    one_by_one: tuple[str, ...] = ()  # an order in which each weight sees the ones already updated
    extra_steps: int = 0
    written: Expression | None = None  # what is given in place of a weight; `before` is its last value
    hessian: Hessian | None = None  # what is used in place of the gradients' own

    def at_rate(self, rate: Expression) -> "Descent":
        return replace(self, method=replace(self.method, settings={**self.method.settings, "lr": rate}))

    def written_out(self, formula: Expression, definitions: Mapping[str, Expression]) -> Expression:
        """A formula of the graph's nodes, with the defined names and this descent's loss and gradients put in."""
        slopes = {adjoint_node(weight): slope for weight, slope in self.gradients.items()}
        return substitute(formula, {**definitions, **slopes, LOSS_NODE: self.loss or Name("L")})


@dataclass(frozen=True, slots=True)
class Update:
    """The working of one update, before any carrying."""

    settings: Arrays
    point: Array  # where the gradient was taken
    lines: Arrays  # "g", any "H" or searched "lr", and each line and term of the rule
    direction: Array | None = None  # of a line search


@dataclass(frozen=True, slots=True)
class State:
    """Where a run stands after `number` updates. A vector is (weights, variants), and a number is (variants)."""

    names: tuple[str, ...]  # of the weights
    w: Array
    memory: Arrays = field(default_factory=dict)  # the optimizer's own state, such as a velocity
    number: int = 0
    update: Update | None = None  # the one that led here

    @property
    def weights(self) -> Arrays:
        return self.by_weight(self.w)

    def by_weight(self, values: Array) -> Arrays:
        """A number belongs to no weight, and goes under ""."""
        return dict(zip(self.names, values, strict=True)) if values.ndim > 1 else {"": values}

    def line(self, name: str) -> Arrays:
        """What a line of the last update came to, for each weight. At the start, what it starts from."""
        if self.update is None:
            return self.by_weight({"w": self.w, **self.memory}[name])
        return self.by_weight({**self.update.settings, **self.update.lines}[name])

    def take(self, variants: Array) -> "State":
        memory = {name: values[..., variants] for name, values in self.memory.items()}
        return State(self.names, self.w[:, variants], memory, self.number)


def first_state(descent: Descent, batch: Batch) -> State:
    def vector(formulas: Iterable[Expression]) -> Array:
        return np.array(list(map(batch.kept, formulas))).reshape(-1, batch.size)

    method, names = descent.method, tuple(descent.starts)
    memory = {
        name: batch.kept(method.start(name, ""))
        if descent.rule.is_number(name)
        else vector(method.start(name, weight) for weight in names)
        for name in method.optimizer.state
    }
    return State(names, vector(descent.starts.values()), memory)


@dataclass(frozen=True, eq=False)
class Stepper:
    """A descent, compiled for one batch of variants."""

    descent: Descent
    batch: Batch
    carry: CarryForward | None = None

    def step(self, state: State) -> State:
        settings = self._settings(state)
        with quietly():
            if not self.descent.one_by_one:
                return self._updated(state, settings)
            after = state
            for name in self.descent.one_by_one:
                after = _only(name, self._updated(replace(after, number=state.number), settings), after)
            return after

    def _settings(self, state: State) -> Arrays:
        made, this = self.batch.whole(state.number), self.batch.whole(state.number + 1)
        rate = {"lr": self._rate({**state.weights, UPDATES_MADE: made})} if self._rate else {}
        return {**self._fixed, **rate, "t": made, "k": this}

    def _updated(self, state: State, settings: Arrays) -> State:
        method, rule = self.descent.method, self.descent.rule
        rows, moving = method.rows(state.number), method.moving(state.number)
        letters = {**settings, **state.memory, "w": state.w}
        lines: dict[str, Array] = {}

        def keep(name: str, values: Array) -> None:
            if name == "w" and moving:
                values = np.where(_is(moving, state), values, state.w)
            elif values.shape != state.w.shape and not rule.is_number(name):
                values = np.broadcast_to(values, state.w.shape)
            lines[name] = letters[name] = values
            if self.carry:
                carried = self.carry(state.number + 1, name, state.by_weight(values))
                letters[name] = np.array(list(carried.values())).reshape(values.shape)

        point = self._look_ahead(letters) if self._look_ahead else state.w
        keep("g", self._gradient(state.by_weight(point), rows))
        if self._hessian:
            found = np.array(
                [[entry(state.by_weight(point), rows) for entry in row] for row in self._hessian]
            )
            if len(found) == 1:
                keep("H", found[0])
            else:
                lines["H"] = letters["H"] = found
        direction = self._direction(state, letters) if method.search else None
        if direction is not None:
            keep("lr", self._searched(state, letters, direction))
        elif "lr" in settings and method.rate_varies:
            keep("lr", settings["lr"])
        for runner in self._lines:
            values, terms = runner.run(letters, rows)
            lines |= terms
            keep(runner.line.name, values)
        memory = {name: letters[name] for name in state.memory}
        update = Update(settings, point, lines, direction)
        return State(state.names, letters["w"], memory, state.number + 1, update)

    def _direction(self, state: State, letters: Arrays) -> Array:
        """That of the true rule, so that a mistake in making the step doesn't also change its rate."""
        method = self.descent.method
        found = {**letters, "lr": self.batch.whole(1)}
        for runner in self._true_lines:
            values, terms = runner.run(found)
            found |= terms
            if runner.line.name == "w":
                break
            found[runner.line.name] = values
        direction = np.broadcast_to(self._slope_by_rate(found), state.w.shape)
        moving = method.moving(state.number)
        return np.where(_is(moving, state), direction, self.batch.whole(0)) if moving else direction

    def _searched(self, state: State, letters: Arrays, direction: Array) -> Array:
        search, line = self.line_search, self.line_search.line(state.w, direction)
        if self.descent.method.search == EXACT:
            return search.exact(line)
        slope = (letters["g"] * direction).sum(axis=0)
        return search.backtracked(line, slope, *(letters[f"lr.{name}"] for name in BACKTRACK))

    @cached_property
    def line_search(self) -> LineSearch:
        return LineSearch(self.descent.loss or Name("L"), self._names, self.batch)

    @cached_property
    def _gradient(self) -> Callable[..., Array]:
        return graph_of(self.descent.gradients).gradient_function(self.batch)

    @cached_property
    def _hessian(self) -> list[list[Callable[..., Array]]]:
        needed = self.descent.method.rule.uses("H")
        rows = (self.descent.hessian or hessian(self.descent.gradients)) if needed else ()
        return [list(map(self.batch.function, row)) for row in rows]

    @cached_property
    def _lines(self) -> list[LineRunner]:
        return self._runners(self.descent.rule)

    @cached_property
    def _true_lines(self) -> list[LineRunner]:
        return self._runners(self.descent.method.rule)

    def _runners(self, rule: Rule) -> list[LineRunner]:
        return [
            LineRunner(line, rule.shapes, self.batch, self._names, self.descent.loss) for line in rule.lines
        ]

    @cached_property
    def _slope_by_rate(self) -> Callable[..., Array]:
        return self.batch.bare.function(self.descent.method.direction or ZERO)

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(self.descent.starts)

    @cached_property
    def _look_ahead(self) -> Callable[..., Array] | None:
        point = self.descent.rule.gradient_at
        return None if point == Name("w") else self.batch.bare.function(point)

    @cached_property
    def _rate(self) -> Callable[..., Array] | None:
        method = self.descent.method
        return (
            self.batch.function(method.settings["lr"]) if method.rate_varies and not method.search else None
        )

    @cached_property
    def _fixed(self) -> Arrays:
        method = self.descent.method
        fixed = (name for name in method.settings if name != "lr" or not method.rate_varies)
        return {name: self.batch.kept(method.settings[name]) for name in fixed}


def _is(weight: str, state: State) -> Mask:
    return np.array([[name == weight] for name in state.names])


def _only(weight: str, moved: State, before: State) -> State:
    """`moved` for one weight, and `before` for the rest."""
    chosen = _is(weight, moved)

    def merged(new: Arrays, old: Arrays) -> Arrays:
        return {
            name: np.where(chosen, values, old.get(name, values)) if values.ndim == 2 else values
            for name, values in new.items()
        }

    update = moved.update
    if update and before.update:
        update = replace(update, lines=merged(update.lines, before.update.lines))
    w = np.where(chosen, moved.w, before.w)
    return replace(moved, w=w, memory=merged(moved.memory, before.memory), update=update)
