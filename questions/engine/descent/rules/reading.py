"""From the `optimizer` keys of a question and of one of its parts to a `Method`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from questions.engine.descent.method import BACKTRACKING, EXACT, Method, start_setting
from questions.engine.descent.optimizers import (
    BACKTRACK,
    OPTIMIZERS,
    OWN,
    SETTINGS,
    Choice,
    Form,
    Optimizer,
    Setting,
)
from questions.engine.descent.rules.parsing import MEANINGS, assignments
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Name
from questions.engine.expressions.tree import ZERO
from questions.engine.limits import MAX_WORK
from questions.engine.spec.checking.validation import unknown, validate
from questions.engine.spec.model.model import NAME, Model
from questions.engine.spec.schema import FORMULA, BacktrackSpec, OptimizerSpec

SWITCH = TypeAdapter(bool)
ANY_NUMBER = Setting("", "", least=-float("inf"))
Read = Callable[[str, str, Setting], Expression]  # a setting's text, its key in the file, and its kind
Keyed = tuple[Any, str]  # a value, and its key in the file


class UnstatedError(QuestionError):
    """A switch that has no default was left out."""


@dataclass
class _Stated:
    """What the layers say, with each later one over the earlier."""

    name: str = "gd"
    key: str = "optimizer"  # of the last layer
    rule: Keyed = ((), "")
    state: dict[str, Keyed] = field(default_factory=dict)
    settings: dict[str, Keyed] = field(default_factory=dict)
    batches: tuple[tuple[int, ...], ...] = ()
    inherited: frozenset[str] = frozenset()  # the settings that were meant for an earlier optimizer

    def add(self, layer: OptimizerSpec, key: str, rows: int) -> None:
        name = (layer.name or (OWN if layer.rule else self.name)).lower()
        if name not in (*OPTIMIZERS, OWN):
            raise QuestionError(f"{key}.name", unknown(name, OPTIMIZERS, "an optimizer"))
        if layer.rule and name != OWN:
            raise QuestionError(f"{key}.rule", f"takes the place of `{name}`, so leave out `name`")
        if layer.rule or name != self.name:
            self.rule, self.state = (tuple(layer.rule or ()), f"{key}.rule"), {}
            self.inherited = frozenset(self.settings)
        self.name, self.key = name, key
        self.state |= {each: (start, f"{key}.state.{each}") for each, start in layer.state.items()}
        for setting, value in (layer.model_extra or {}).items():
            if name != OWN:
                _check_takes(name, setting, f"{key}.{setting}")
            if value is not None:
                self.settings[setting] = value, f"{key}.{setting}"
                self.inherited -= {setting}
        self.batches = _batches(layer.batches, rows, f"{key}.batches") if layer.batches else self.batches


def read_method(layers: Mapping[str, OptimizerSpec | None], model: Model, read: Read) -> Method:
    """Combine the question's `optimizer` with a part's, each under its key in the file."""
    stated = _Stated()
    for key, layer in layers.items():
        if layer is not None:
            stated.add(layer, key, model.rows)
    optimizer = _own(stated, model) if stated.name == OWN else OPTIMIZERS[stated.name]
    switch = stated.settings.get(optimizer.switch, (None, f"{stated.key}.{optimizer.switch}"))
    starts = _starts(stated, optimizer, model, read)
    method = Method(optimizer, _choice(optimizer, *switch), starts, stated.batches, model.weights)
    try:
        _ = method.rule
    except QuestionError as error:
        place = f"{stated.rule[1]}.{error.key}" if method.is_own else f"{stated.key}.name"
        raise QuestionError(place, error.cause) from None
    settings = (
        _own_settings(stated, method, model, read) if method.is_own else _settings(stated, method, read)
    )
    method = replace(method, settings=settings | starts)
    _check_fits(stated, method, model)
    return method


def _settings(stated: _Stated, method: Method, read: Read) -> dict[str, Expression]:
    settings: dict[str, Expression] = {}
    for name in method.optimizer.settings:
        default = method.optimizer.defaults.get(name, SETTINGS[name].default)
        needed = method.rule.uses(name)
        value, key = stated.settings.get(name, (default if needed else None, f"{stated.key}.{name}"))
        if name in stated.inherited and name in method.optimizer.defaults:
            value = default
        if value is not None and (needed or value != 0):
            settings |= _setting(name, value, key, read)
    return settings


def _setting(name: str, value: Any, key: str, read: Read) -> dict[str, Expression]:
    if name == "lr" and isinstance(value, dict):
        numbers = dict(validate(BacktrackSpec, value, key))
        found = {f"lr.{each}": read(numbers[each], f"{key}.{each}", kind) for each, kind in BACKTRACK.items()}
        return {"lr": BACKTRACKING, **found}
    text = validate(FORMULA, value, key)
    try:
        return {name: read(text, key, SETTINGS.get(name, ANY_NUMBER))}
    except QuestionError:
        # A question's own `exact` comes first.
        if (name, text.lower()) != ("lr", "exact"):
            raise
        return {name: EXACT}


def _starts(stated: _Stated, optimizer: Optimizer, model: Model, read: Read) -> dict[str, Expression]:
    starts = {}
    for name, (start, key) in stated.state.items():
        if name not in optimizer.state:
            has = f"whose state is {', '.join(optimizer.state)}" if optimizer.state else "which has no state"
            raise QuestionError(key, f"is not in `{stated.name}`, {has}")
        start = list(model.weights) if start == "w" else start
        if isinstance(start, str):
            if (formula := read(start, key, ANY_NUMBER)) != ZERO:
                starts[start_setting(name)] = formula
        elif len(start) == len(model.weights):
            for weight, text in zip(model.weights, start, strict=True):
                starts[start_setting(name, weight)] = read(text, key, ANY_NUMBER)
        else:
            raise QuestionError(key, f"needs one number, or one for each weight: {', '.join(model.weights)}")
    return starts


def _own(stated: _Stated, model: Model) -> Optimizer:
    lines, key = stated.rule
    if not lines:
        raise QuestionError(key, "is missing. Write its lines, as in `w = w - lr*g`")
    if not model.weights:
        raise QuestionError(key, "needs `weights` to update")
    try:
        assigned = dict(assignments(lines))
    except QuestionError as error:
        raise QuestionError(f"{key}.{error.key}", error.cause) from None
    if "w" not in assigned:
        cause = "needs a line that sets `w`, as in `w = w - lr*g`."
        if model.weights != ("w",):
            cause += " In a rule, `w` stands for all the weights, whatever their names."
        raise QuestionError(key, cause)
    for name, (_, place) in stated.state.items():
        if name == "w" or name not in assigned:
            raise QuestionError(place, "must be the name of one of the rule's lines, other than `w`")
    for name, (_, place) in stated.settings.items():
        taken = (name in MEANINGS and name != "lr") or name in assigned
        if (taken or not NAME.fullmatch(name)) and name not in stated.inherited:
            raise QuestionError(
                place, "can't be the name of a setting, since it means something else in the rule"
            )
    letters = (name for name in (*stated.settings, *model.parameters) if name not in (*MEANINGS, *assigned))
    return Optimizer("", {"": Form(lines)}, tuple(dict.fromkeys(("lr", *letters))), tuple(stated.state))


def _own_settings(stated: _Stated, method: Method, model: Model, read: Read) -> dict[str, Expression]:
    """A parameter that the rule uses is a setting too, so the sheet states it."""
    rule, rule_key = method.rule, stated.rule[1]
    words = set(re.findall(r"\w+", " ".join(method.form.lines)))
    for name in model.parameters:
        meaning = MEANINGS.get(name) if name != "lr" else None
        meaning = meaning or ("a line" if name in rule else None)
        if stated.settings.get(name, (name,))[0] != name:
            meaning = "a setting"
        if meaning and (rule.uses(name) or name in words):
            raise QuestionError(
                rule_key, f"`{name}` is {meaning} here, and also a parameter. Rename the parameter"
            )
    settings: dict[str, Expression] = {}
    for name in method.optimizer.settings:
        value, key = stated.settings.get(name, (None, ""))
        if key and (rule.uses(name) or (name == "weight_decay" and value != 0 and not rule.uses("H"))):
            settings |= _setting(name, value, key, read)
        elif key and name not in stated.inherited:
            raise QuestionError(key, "is not used by the rule")
        elif name in model.parameters and rule.uses(name):
            settings[name] = Name(name)
    return settings


def _check_fits(stated: _Stated, method: Method, model: Model) -> None:
    rule_key = stated.rule[1] if method.is_own else f"{stated.key}.name"
    if any(line.losses for line in method.rule.lines) and model.loss is None:
        raise QuestionError(rule_key, "uses `L`, so the question needs a `loss`")
    if method.rule.uses("H") and model.update_cost * len(model.weights) > MAX_WORK:
        raise QuestionError(rule_key, "needs the Hessian, and this loss is too large for that")
    if not method.search:
        return
    key = stated.settings["lr"][1]
    if model.loss is None:
        raise QuestionError(key, "a line search needs a `loss`")
    if method.batches or "weight_decay" in method.settings:
        raise QuestionError(
            key, "a line search looks at the loss itself, so it takes no `batches` or `weight_decay`"
        )
    if method.rule.climbs:
        raise QuestionError(key, "a line search looks for a lower loss, but this rule climbs")
    if method.direction is None:
        raise QuestionError(
            key, "a line search needs a rule whose step is `lr` times a direction, as in `w - lr*g`"
        )


def _check_takes(name: str, setting: str, key: str) -> None:
    takes = [found for found in (*OPTIMIZERS[name].settings, OPTIMIZERS[name].switch) if found]
    if setting in takes:
        return
    if owners := [other for other, found in OPTIMIZERS.items() if setting in (*found.settings, found.switch)]:
        raise QuestionError(key, f"belongs to {', '.join(owners)}; `{name}` takes {', '.join(takes)}")
    raise QuestionError(key, unknown(setting, ["name", *takes, "batches"], f"a setting of `{name}`"))


def _choice(optimizer: Optimizer, value: Any, key: str) -> Choice:
    choices = " or ".join(str(choice).lower() for choice in optimizer.forms)
    if value is None:
        if optimizer.default_form is None:
            raise UnstatedError(key, f"must be stated ({choices}), since courses differ")
        return optimizer.default_form
    choice = validate(SWITCH, value, key) if True in optimizer.forms else str(value).lower()
    if choice not in optimizer.forms:
        raise QuestionError(key, f"must be {choices}")
    return choice


def _batches(batches: list[list[int]], rows: int, key: str) -> tuple[tuple[int, ...], ...]:
    if not rows:
        raise QuestionError(key, "needs `data` with values, to take its rows from")
    for index, batch in enumerate(batches):
        if max(batch) > rows:
            raise QuestionError(
                f"{key}.{index}", f"names row {max(batch)}, but the data has rows 1 to {rows}"
            )
    return tuple(tuple(row - 1 for row in batch) for batch in batches)
