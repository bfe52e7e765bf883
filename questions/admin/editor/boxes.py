"""The boxes of the question form. Each shows one value of the file, and turns what is typed back into one."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import yaml
from django import forms
from django.core.exceptions import ValidationError

from questions.engine import QuestionError, read_spec
from questions.engine.spec.checking.misreadings import decimal_comma, two_readings

NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?")
RANGE = re.compile(r"(?:from )?(.+?) to (.+?)(?:,? (?:step|by|in steps of) (.+))?", re.IGNORECASE)
ONE_COMMA = re.compile(r"-?[0-9]+,[0-9]+")
NAMED = re.compile(r"([A-Za-z]+)[ :=]+(.+)")
SWITCHES = {"yes": True, "true": True, "no": False, "false": False}
# What a box that can't be read gives the engine, so that the other boxes can be checked. Nobody can type it.
UNREAD = " "


class LinesError(ValidationError):
    """For some of a box's lines. `rest` is its value, with UNREAD for those lines."""

    def __init__(self, errors: list[ValidationError], rest: Any) -> None:
        super().__init__(errors)
        self.rest = rest


def quoted(message: str) -> str:
    """The engine's `quotes`, as a form shows them."""
    return re.sub("`(.*?)`", r"“\1”", message)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def one_line(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(one_line, value))
    return "" if value is None else " ".join(str(value).split())


def scalar(text: str) -> Any:
    """A plain number is written in the file as one, without quotes."""
    return (float(text) if "." in text else int(text)) if NUMBER.fullmatch(text) else text


def listed(text: str) -> list[Any]:
    """Split at the commas, or a spreadsheet's tabs, that are outside any bracket: `max(a, b), 2` is two values."""
    values, depth = [""], 0
    for character in _unbracketed(text):
        depth += (character in "([{") - (character in ")]}")
        if character in ",\t" and depth <= 0:
            values.append("")
        else:
            values[-1] += character
    return [scalar(value.strip()) for value in values if value.strip()]


def number_list(text: str) -> list[Any]:
    """As `listed`, where a comma between two digits may have been meant as a decimal point."""
    inside = _unbracketed(text)
    if cause := two_readings(inside) if ONE_COMMA.fullmatch(inside) else decimal_comma(inside):
        raise ValidationError(quoted(cause) + ".")
    return listed(text)


def _unbracketed(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"\[[^][]*\]", text) else text


def parameter(text: str) -> Any:
    if found := RANGE.fullmatch(text):
        ends = zip(("from", "to", "step"), found.groups(), strict=True)
        return {key: scalar(end.strip()) for key, end in ends if end}
    return one_or_list(text)


def one_or_list(text: str) -> Any:
    values = number_list(text)
    return values[0] if len(values) == 1 else values


class Box(forms.CharField):
    """A number or a formula."""

    def __init__(self, label: str, help_text: str = "", example: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)
        if example:
            self.widget.attrs["placeholder"] = example

    def shown(self, value: Any) -> Any:
        return one_line(value)

    def value(self, typed: Any, before: Any) -> Any:
        """What the file is to hold, or None to leave the key out."""
        return scalar(typed) if typed else None

    def to_python(self, value: Any) -> Any:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Rate(Box):
    """A number, a formula or `exact`; or backtracking, as `backtrack 1, shrink 0.5, c 0.3`."""

    def shown(self, value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name} {one_line(each)}" for name, each in value.items())
        return one_line(value)

    def value(self, typed: str, before: Any) -> Any:
        if not re.match(r"\{? *backtrack\b", typed, re.IGNORECASE):
            return super().value(typed, before)
        pieces = [NAMED.fullmatch(str(piece)) for piece in listed(typed.strip("{} "))]
        if not all(pieces):
            raise ValidationError("Write backtracking as in “backtrack 1, shrink 0.5, c 0.3”.")
        return {found[1].lower(): scalar(found[2]) for found in pieces if found}


class Prose(Box):
    widget = forms.Textarea({"rows": 2})

    def shown(self, value: Any) -> str:
        return "" if value is None else str(value).replace("\r\n", "\n").strip()


class Truth(Box):
    """Yes, no, or a condition."""

    def shown(self, value: Any) -> str:
        return ("yes" if value else "no") if isinstance(value, bool) else one_line(value)

    def value(self, typed: str, before: Any) -> Any:
        return SWITCHES.get(typed.lower(), typed or None)


class Commas(Box):
    def value(self, typed: str, before: Any) -> Any:
        return number_list(typed) or None


class Lines(Box):
    """A list, with one entry on each line. A line that wasn't touched keeps its entry exactly."""

    widget = forms.Textarea({"rows": 2})

    def __init__(self, *args: str, read: Callable[[str], Any] = str) -> None:
        super().__init__(*args)
        self.read = read

    def shown(self, value: Any) -> str:
        return "\n".join(map(one_line, as_list(value)))

    def value(self, typed: str, before: Any) -> Any:
        known = {one_line(entry): entry for entry in as_list(before)}
        return [known.get(line) or self.read(line) for line in _lines(typed)] or None


class Equations(Lines):
    """Named values, as `name = value` on each line. Letters alone declare names that have no value."""

    def shown(self, value: Any) -> str:
        if not isinstance(value, dict):
            return super().shown(value)
        return "\n".join(self.equation(name, each) for name, each in value.items())

    def value(self, typed: str, before: Any) -> Any:
        named: dict[str, Any] = {}
        errors = []
        for line in _lines(typed):
            left, _, right = (side.strip() for side in line.partition("="))
            for given in [left] if right else map(str, listed(left)):
                if (name := self.name_in(given)) in named:
                    errors.append(ValidationError(f"“{name}” is given twice."))
                known = isinstance(before, dict) and name in before
                untouched = known and self.equation(name, before[name]) == line
                try:
                    named[name] = before[name] if untouched else self.read_line(given, right, typed)
                except ValidationError as error:
                    named[name] = UNREAD
                    errors.append(error)
        if errors:
            raise LinesError(errors, named)
        return (named if any(each is not None for each in named.values()) else list(named)) or None

    def equation(self, name: str, value: Any) -> str:
        if isinstance(value, dict):
            step = f" step {one_line(value['step'])}" if value.get("step") is not None else ""
            value = f"{one_line(value.get('from'))} to {one_line(value.get('to'))}{step}"
        return name if value is None else f"{name} = {one_line(value)}"

    def name_in(self, left: str) -> str:
        return left

    def read_line(self, left: str, right: str, typed: str) -> Any:
        """`typed` is the whole box."""
        return self.read(right) if right else None


class FormulaOrEquations(Equations):
    """One formula, or `name = formula` on each line."""

    def value(self, typed: str, before: Any) -> Any:
        if re.match(r"[^=<>!()]+=(?!=)", typed):
            return super().value(typed, before)
        return scalar(one_line(typed)) if typed else None


class Runs(Equations):
    """Each run's learning rate, or its optimizer's settings in braces, as a file has them."""

    def __init__(self, *args: str) -> None:
        super().__init__(*args, read=_run)

    def shown(self, value: Any) -> str:
        if isinstance(value, dict):
            value = {name: _braced(each) for name, each in value.items()}
        return super().shown(value)


def _braced(value: Any) -> Any:
    return (
        one_line(yaml.safe_dump(value, default_flow_style=True, sort_keys=False))
        if isinstance(value, dict)
        else value
    )


def _run(text: str) -> Any:
    try:
        return read_spec(text) if text.startswith("{") else scalar(text)
    except QuestionError:
        raise ValidationError(f"“{text}” can't be read. Write it like {{name: momentum, lr: 0.1}}.") from None


class Pick(Box):
    """A dropdown. `choices` maps each value in the file to its label, and None to the label for leaving it out."""

    widget = forms.Select

    def __init__(
        self, label: str, choices: Mapping[Any, str], help_text: str = "", reshapes: bool = False
    ) -> None:
        super().__init__(label, help_text)
        self.values = {one_line(value).lower(): value for value in choices}
        self.widget.choices = list(zip(self.values, choices.values(), strict=True))
        self.widget.attrs["data-reshape"] = reshapes

    def shown(self, value: Any) -> str:
        text = one_line(value).lower()
        if text not in self.values:  # the file's own word stays, for the engine to judge
            self.values[text] = value
            self.widget.choices = [*self.widget.choices, (text, one_line(value))]
        return text

    def value(self, typed: str, before: Any) -> Any:
        return self.values.get(typed, typed)


class Tick(Box):
    widget = forms.CheckboxInput

    def shown(self, value: Any) -> bool:
        return SWITCHES.get(one_line(value).lower(), bool(value))

    def value(self, typed: bool, before: Any) -> Any:
        return typed or None

    def to_python(self, value: Any) -> Any:
        return bool(value)


class Ticks(Box):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, choices: list[str], help_text: str = "") -> None:
        super().__init__(label, help_text)
        self.choices = choices
        self.widget.choices = [(choice, choice) for choice in choices]

    def shown(self, value: Any) -> list[str]:
        return [choice for choice in self.choices if choice in as_list(value)]

    def value(self, typed: list[str], before: Any) -> Any:
        return typed or None

    def to_python(self, value: Any) -> Any:
        return self.shown(value)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
