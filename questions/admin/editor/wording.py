"""The engine words a fault for a file, by its keys. This words it for the form, by its boxes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import capfirst

from questions.engine import QuestionError, read_spec

from .boxes import Box, Equations, Lines, Pick, Tick, one_line, quoted

# A cause that begins so has its key for a subject.
VERB = re.compile(r"(is|has|have|must|may|can|can't|needs|doesn't|takes|fits|uses|names|comes|belongs)\b")


def in_form_words(fault: QuestionError, boxes: Mapping[str, Box]) -> tuple[str | None, str]:
    """The path of the box that holds the fault's key, or failing that the nearest; and what to say there."""
    steps = fault.key.split(".")
    places = (
        (path, steps[length:])
        for length in range(len(steps), 0, -1)
        for end in ([], ["ask"], ["name"], ["text"], ["code"])
        if (path := ".".join(steps[:length] + end)) in boxes
    )
    path, inner = next(places, ("", steps))
    cause = quoted(re.sub("`(.*?)`", lambda found: _reworded(found[1], path, boxes), fault.cause))
    if isinstance(boxes.get(path), Equations) and not inner and "`key: value`" in fault.cause:
        cause = "needs a name, “=” and a value on each line, as in “a = 2”"
    subject = _subject(inner, boxes.get(path))
    if VERB.match(cause):
        cause = f"{subject or 'This'} {cause}"
    else:
        cause = f"{subject}: {capfirst(cause)}" if subject else str(capfirst(cause))
    return path or None, cause if cause.endswith((".", "?")) else f"{cause}."


def _subject(inner: list[str], box: Box | None) -> str:
    """What in a box is meant, where it holds several things."""
    match inner:
        case [] | [""]:
            return ""
        case ["options"]:
            return "This part"
        case [index, *_] if index.isdecimal():
            return f"{'Line' if isinstance(box, Lines) else 'Value'} {int(index) + 1}"
        case [name, index, *_] if index.isdecimal():
            return f"Value {int(index) + 1} of “{name}”"
        case [name, "step" | "shape" as what]:
            return f"The {what} of “{name}”"
    return f"“{inner[0]}”"


def _reworded(code: str, path: str, boxes: Mapping[str, Box]) -> str:
    """A key becomes its box's label, and an example from a file becomes what to type, and where."""
    for pick in (boxes.get(path), boxes.get("optimizer.name")):
        if isinstance(pick, Pick) and code and code in pick.values:
            return f"“{str(dict(pick.widget.choices)[code]).partition(':')[0]}”"
    if (near := _nearest(code, path, boxes)) and near != path and boxes[near].label != code:
        return f"“{boxes[near].label}”"
    try:
        example = read_spec(code) if re.match(r"\{?\w+: ", code) else {}
    except QuestionError:
        example = {}
    if "from" in example:
        return f"“{Equations('').equation('', example).removeprefix(' = ')}”"
    return " and ".join(_typed(example, "", path, boxes)) or f"`{code}`"


def _typed(example: dict[str, Any], under: str, path: str, boxes: Mapping[str, Box]) -> Iterator[str]:
    for key, value in example.items():
        near = _nearest(under + key, path, boxes)
        box = boxes.get(near)
        if isinstance(box, Tick):
            yield f"a tick in “{box.label}”"
        elif box:
            text = dict(box.widget.choices).get(value, value) if isinstance(box, Pick) else box.shown(value)
            shown = " and ".join(f"“{one_line(line)}”" for line in str(text).splitlines())
            yield shown if near == path else f"{shown} in “{box.label}”"
        elif isinstance(value, dict):
            yield from _typed(value, f"{under}{key}.", path, boxes)


def _nearest(key: str, path: str, boxes: Mapping[str, Box]) -> str:
    """The path of the box for this key, beside the box at `path` or above it; or ""."""
    steps = path.split(".")
    holders = [*(steps[:length] for length in range(len(steps) - 1, -1, -1)), [*steps[:2], "options", "0"]]
    return next((near for holder in holders if (near := ".".join([*holder, key])) in boxes), "")
