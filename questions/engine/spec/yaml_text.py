"""YAML as people save it, to plain data and back."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import yaml

from questions.engine.errors import QuestionError, raise_together
from questions.engine.limits import MAX_FILE_SIZE, MAX_NESTING

# Plain words are read as in YAML 1.2, where `no` is text and `1e-3` is a number.
WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
INTEGER = re.compile(r"[-+]?[0-9]{1,100}$")
DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,3})?$")
PLAIN_TAGS = {f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map")}
# What is left of \alpha, \frac, \theta or \nabla after double quotes have taken the backslash for an escape.
LOST_BACKSLASH = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]|\t(heta|imes|ext{|anh|frac)|\nabla|\r(ho|ight)")
NEEDS_ESCAPES = re.compile("[\x85\u2028\u2029]")


def read_spec(text: str | bytes) -> dict[str, Any]:
    """The file's contents as JSON-able data, in the file's order."""
    spec, faults = read_what_can_be(text)
    raise_together(faults)
    return spec


def read_what_can_be(text: str | bytes) -> tuple[dict[str, Any], list[QuestionError]]:
    """With a fault for each key that is given twice, and for each value that had to be left as None."""
    if not isinstance(text, str | bytes):
        raise QuestionError("", "a question file is text")
    if len(text) > MAX_FILE_SIZE:
        raise QuestionError("", f"the file is longer than {MAX_FILE_SIZE:,} characters")
    try:
        root = composed(text)
    except yaml.MarkedYAMLError as error:
        raise QuestionError("", _syntax_fault(error)) from None
    except (yaml.YAMLError, UnicodeError):
        raise QuestionError("", "the file holds characters that aren't text; save it as UTF-8") from None
    if not isinstance(root, yaml.MappingNode):
        raise QuestionError(
            "", "a question file is a list of `key: value` lines, such as `slug: my-question`"
        )
    if cause := _misquoted(root):
        raise QuestionError("", cause)
    reader = _Reader()
    return reader.read(root, ()), reader.faults


def with_lines(text: str, faults: Iterable[QuestionError]) -> list[tuple[int | None, str]]:
    """Each fault in words and with its line, from the top of the file down."""
    try:
        root = composed(text) if len(text) <= MAX_FILE_SIZE else None
    except yaml.MarkedYAMLError as error:
        return [(_syntax_line(error), str(fault)) for fault in faults]
    except (yaml.YAMLError, UnicodeError, QuestionError):
        root = None
    placed = sorted(((_line_of(root, fault.key), fault) for fault in faults), key=lambda pair: pair[0] or 0)
    return [(line, f"line {line}: {fault}" if line else str(fault)) for line, fault in placed]


def _line_of(node: yaml.Node | None, key: str) -> int | None:
    """Where a key that is missing belongs to one that is there, the line of that one."""
    line = None
    for step in key.split("."):
        entries = {}
        if isinstance(node, yaml.MappingNode):
            entries = {str(name.value): (name, value) for name, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            entries = {str(index): (item, item) for index, item in enumerate(node.value)}
        if step not in entries:
            break
        line, node = entries[step][0].start_mark.line + 1, entries[step][1]
    return line


def composed(text: str | bytes) -> yaml.Node | None:
    """By LibYAML, which unlike the pure-Python parser reads `{prompt: Why?}`. It recurses, so depth comes first."""
    depth = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise QuestionError("", f"the file is nested more than {MAX_NESTING} deep")
    root: yaml.Node | None = yaml.compose(text, Loader=yaml.CBaseLoader)
    return root


def _syntax_line(error: yaml.MarkedYAMLError) -> int | None:
    """The parser notices an unclosed quote or bracket only further down, but the fault is where it opens."""
    is_open = re.search("quoted scalar|flow (mapping|sequence)|simple key", error.context or "")
    mark = error.context_mark if is_open and "escape" not in str(error.problem) else error.problem_mark
    return mark.line + 1 if mark else None


def _syntax_fault(error: yaml.MarkedYAMLError) -> str:
    line, problem, context = _syntax_line(error), error.problem or "", error.context or ""
    if "Unicode" in problem:
        advice = "Type the character itself"
    elif "escape" in problem:
        advice = "Put text that holds a backslash in 'single quotes'"
    elif "cannot start any token" in problem or "tab" in problem:
        advice = "Indent with spaces, not tabs, and put 'quotes' around text that starts with a sign"
    elif "another document" in problem:
        advice = "A file holds one question"
    elif "nesting" in problem:
        advice = f"It is nested more than {MAX_NESTING} deep"
    elif "quoted scalar" in context:
        advice = "Close the quote that opens on this line"
    elif "flow" in context:
        advice = "Close each { and [, put commas between the entries, and put 'quotes' around a formula"
    elif "simple key" in context:
        advice = "Write `key: value`, with a space after the colon, or indent a line that carries on"
    else:
        advice = (
            "Check the indentation, and put 'quotes' around text that holds a colon or starts with a sign"
        )
    return f"{f'line {line}' if line else 'the file'} is not valid YAML. {advice}"


class _Reader:
    """Counts what it reads, since a few aliases can stand for gigabytes."""

    def __init__(self) -> None:
        self.size = 0
        self.faults: list[QuestionError] = []

    def read(self, node: yaml.Node, path: tuple[str, ...]) -> Any:
        key = ".".join(path)
        self.size += 1 + len(node.value)
        if self.size > 2 * MAX_FILE_SIZE:
            raise QuestionError(key, "the file's aliases make it too large")
        if len(path) > MAX_NESTING:
            raise QuestionError(key, f"is nested more than {MAX_NESTING} deep")
        if node.tag not in PLAIN_TAGS:
            raise QuestionError(key, "YAML tags are not allowed; put quotes around text that starts with !")
        if cause := _misquoted(node):
            self.faults.append(QuestionError(key, cause))
            return None
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*path, str(index))) for index, item in enumerate(node.value)]
        return self._mapping(node, path)

    def _mapping(self, node: yaml.Node, path: tuple[str, ...]) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if cause := _misquoted(key_node):
                raise QuestionError(".".join(path), cause)
            if (name := key_node.value) in own:
                line = key_node.start_mark.line + 1
                self.faults.append(
                    QuestionError(".".join((*path, name)), f"is given twice (again on line {line})")
                )
            value = self.read(value_node, (*path, name))
            if name == "<<" and not key_node.style and isinstance(value, dict):
                merged |= value
            else:
                own[name] = value
        return merged | own


def _misquoted(node: yaml.Node) -> str:
    if isinstance(node, yaml.ScalarNode) and LOST_BACKSLASH.search(node.value):
        return "a backslash in \"double quotes\" starts an escape; use 'single quotes'"
    if isinstance(node, yaml.MappingNode) and not all(
        isinstance(key, yaml.ScalarNode) for key, _ in node.value
    ):
        return "put quotes around text that starts with {{"
    return ""


def _scalar(node: yaml.ScalarNode) -> str | int | float | bool | None:
    text: str = node.value
    if node.style:
        return text
    if text in WORDS:
        return WORDS[text]
    if INTEGER.match(text):
        return int(text)
    # A number with more figures than a float holds stays text, which every numeric key also takes.
    if DECIMAL.match(text) and Decimal(repr(float(text))) == Decimal(text):
        return float(text)
    return text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def text(self, text: str) -> yaml.ScalarNode:
        style = '"' if NEEDS_ESCAPES.search(text) else "|" if "\n" in text else None
        style = style or ("'" if DECIMAL.match(text) else None)
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def items(self, items: list[Any]) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=_fits_a_line(items))

    def entries(self, entries: dict[str, Any]) -> yaml.MappingNode:
        return self.represent_mapping("tag:yaml.org,2002:map", entries, flow_style=_fits_a_line(entries))


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(list, _Dumper.items)
_Dumper.add_representer(dict, _Dumper.entries)


def _fits_a_line(collection: list[Any] | dict[str, Any]) -> bool:
    values = collection.values() if isinstance(collection, dict) else collection
    flat = not any(isinstance(value, list | dict) or "\n" in str(value) for value in values)
    return flat and len(str(collection)) < 90


def dump_spec(spec: dict[str, Any]) -> str:
    """Tidy YAML that `read_spec` reads back to the same data."""
    if not isinstance(spec, dict):
        raise QuestionError("", "a question is a mapping of keys to values")
    try:
        return yaml.dump(spec, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    except RecursionError:
        raise QuestionError("", f"the question is nested more than {MAX_NESTING} deep") from None
    except (yaml.YAMLError, ValueError):
        raise QuestionError("", "a question holds only text, numbers, lists and mappings") from None
