"""An optimizer with a question's settings filled in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from questions.engine.descent.optimizers import OPTIMIZERS, Choice, Form, Optimizer
from questions.engine.descent.rules.parsing import parse_rule
from questions.engine.descent.rules.rule import AGAIN, Rule
from questions.engine.expressions import (
    Add,
    Expression,
    Multiply,
    Name,
    differentiate,
    names,
    simplify,
    substitute,
)
from questions.engine.expressions.tree import ZERO, node_count
from questions.engine.limits import MAX_FORMULA_SIZE

UPDATES_MADE = "#t"  # the `t` in a rate, kept apart from any `t` of the question's own
# Either takes the place of a formula for `lr`.
EXACT, BACKTRACKING = Name("#exact"), Name("#backtracking")


def start_setting(state: str, weight: str = "") -> str:
    """The setting that holds a state's start, if that isn't 0: for every weight, or for one."""
    return f"state.{state}.{weight}".rstrip(".")


@dataclass(frozen=True)
class Method:
    optimizer: Optimizer
    choice: Choice
    # Without `lr` if the question gives none. A line search's numbers and the state's starts have dotted names.
    settings: Mapping[str, Expression]
    batches: tuple[tuple[int, ...], ...] = ()  # rows, from 0
    weights: tuple[str, ...] = ()  # the question's, which `lr` may use

    @property
    def form(self) -> Form:
        return self.optimizer.forms[self.choice]

    @cached_property
    def rule(self) -> Rule:
        state, form = self.optimizer.state, self.form
        listed = frozenset(
            name for name in state for each in self.weights if start_setting(name, each) in self.settings
        )
        rule = parse_rule(
            form.lines, form.gradient_at, self.optimizer.settings, state, listed, len(self.weights)
        )
        if "weight_decay" in self.settings and not rule.uses("weight_decay"):
            return rule.replacing({"g": Add((Name("g"), Multiply((Name("weight_decay"), rule.gradient_at))))})
        return rule

    def start(self, state: str, weight: str) -> Expression:
        return self.settings.get(start_setting(state, weight)) or self.settings.get(
            start_setting(state), ZERO
        )

    @cached_property
    def starts(self) -> list[Expression]:
        """Those that are given for the state."""
        return [formula for name, formula in self.settings.items() if name.startswith(start_setting(""))]

    @property
    def has_rate(self) -> bool:
        """Whether it can be run: a teacher's rule may do without `lr`."""
        return "lr" in self.settings or not self.rule.uses("lr")

    @property
    def search(self) -> Expression | None:
        """EXACT or BACKTRACKING, if the rate is found by a line search."""
        rate = self.settings.get("lr")
        return rate if rate in (EXACT, BACKTRACKING) else None

    @cached_property
    def rate_varies(self) -> bool:
        moving = [UPDATES_MADE, *self.weights]
        return bool(self.search) or not names(self.settings.get("lr", ZERO)).isdisjoint(moving)

    @property
    def is_plain(self) -> bool:
        """Plain descent, at a constant rate, on all of the data."""
        return self.optimizer is OPTIMIZERS["gd"] and not self.batches and not self.rate_varies

    @property
    def is_own(self) -> bool:
        """Whether a teacher wrote the rule. It may then climb, or settle where the gradient isn't 0."""
        return not self.optimizer.title

    @property
    def rests_where_level(self) -> bool:
        """Whether a run that starts at a gradient of 0 is sure to stay there."""
        return not (self.is_own or self.batches or self.starts or self.rule.uses("H"))

    @cached_property
    def direction(self) -> Expression | None:
        """The d of `w = w + lr*d`, if the rule comes to that. It is in terms of the lines that don't use `lr`."""
        rated: dict[str, Expression] = {}
        for line in self.rule.lines:
            if line.inside & {"lr", *rated}:
                return None
            if line.name == "w" or names(line.formula) & {"lr", *rated}:
                rated[line.name] = substitute(line.formula, rated)
            if node_count(rated.get(line.name, ZERO)) > MAX_FORMULA_SIZE:
                return None
        slope = differentiate(rated["w"], "lr")
        straight = "lr" not in names(slope) and simplify(substitute(rated["w"], {"lr": 0})) == Name("w")
        return slope if straight and slope != ZERO else None

    @property
    def columns(self) -> list[str]:
        """What a trace may ask for by name: the rule's lines, a rate that varies, and one weight's `H`."""
        lines = [name for name in self.rule if name != "w" and not name.endswith(AGAIN)]
        if self.rate_varies:
            lines.append("lr")
        return [*lines, "H"] if self.rule.uses("H") and not self.rule.shapes else lines

    def rows(self, updates_made: int) -> tuple[int, ...] | None:
        return self.batches[updates_made % len(self.batches)] if self.batches else None

    def moving(self, updates_made: int) -> str:
        """The one weight that the next update changes, or "" if it changes them all."""
        return self.weights[updates_made % len(self.weights)] if self.optimizer.one_at_a_time else ""
