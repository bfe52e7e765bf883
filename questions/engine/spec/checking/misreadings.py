"""Places where valid YAML says something other than what its author meant."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import yaml

from questions.engine.errors import QuestionError, UnreadableError, at_key
from questions.engine.spec.yaml_text import composed

PROSE_KEYS = {"title", "topics", "prompt", "why", "hints", "label", "text", "rubric", "say", "solution"}
# `#3` and `# of rows` belong to a sentence. A comment has a space after its sign.
CUT_OFF = re.compile(r"[ \t]+(#(?:[^\s#]| of | [0-9]).*)")
LEADING_ZERO = re.compile(r"(?<![\w.])[0-9]+,0[0-9]+")
COMMA_NUMBER = re.compile(r"[-+−]?[0-9]+(,[0-9]+)?")
SEPARATOR = re.compile(r",\s+|\s*[;\t]\s*")
NUMBER = r"[-−]?[0-9]+(?:\.[0-9]+)?"
BETWEEN = r"(?:[ ,]+[A-Za-z]{2}[A-Za-z =]*[ :]*|\s*(?:too?|\.{2,}|…|:|->|→|~)\s*)"
NEAR_RANGE = re.compile(
    rf"(?:[A-Za-z]+ )?(?P<from>{NUMBER}){BETWEEN}(?P<to>{NUMBER})(?:{BETWEEN}(?P<step>{NUMBER}))?"
)
DASHED = re.compile(r"\s*([-−]?[0-9]*\.?[0-9]+)\s*[-–—−]\s*([0-9]*\.?[0-9]+)\s*")


def decimal_comma(values: str) -> str:
    """What to ask the author of a list such as `0,01, 0,05`, some of whose commas may be inside numbers; or ""."""
    pieces = SEPARATOR.split(values.strip())
    doubtful = LEADING_ZERO.findall(values)
    if len(pieces) > 1 and all(map(COMMA_NUMBER.fullmatch, pieces)):
        doubtful += [piece for piece in pieces if "," in piece]
    return two_readings(doubtful[0]) if doubtful else ""


def two_readings(pair: str) -> str:
    whole, _, rest = pair.partition(",")
    thousands = f" or `{whole}{rest}`" if len(rest) == 3 and whole.strip("-0") else ""
    return f"`{pair}` may be one number or two. Write `{whole}.{rest}`{thousands} for one, or `{whole}, {rest}` for two"


def misreadings(text: str | bytes) -> Iterator[QuestionError]:
    """For a file that `read_spec` has read."""
    if isinstance(text, bytes):
        text = text.decode(yaml.reader.Reader(text).encoding or "utf-8")
    text = text.removeprefix("\ufeff")
    yield from _under(composed(text), (), text)


def _under(node: yaml.Node | None, path: tuple[str, ...], text: str) -> Iterator[QuestionError]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _under(value, (*path, str(key.value)), text)
    elif isinstance(node, yaml.SequenceNode):
        plain = all(isinstance(item, yaml.ScalarNode) and not item.style for item in node.value)
        inside = text[node.start_mark.index + 1 : node.end_mark.index - 1]
        if node.flow_style and plain and "batches" not in path and (cause := decimal_comma(inside)):
            yield QuestionError(".".join(path), cause)
        for index, item in enumerate(node.value):
            yield from _under(item, (*path, str(index)), text)
    elif isinstance(node, yaml.ScalarNode) and node.value and not node.style:
        lost = CUT_OFF.match(text, node.end_mark.index)
        if lost and PROSE_KEYS.intersection(path[-2:]):
            yield QuestionError(
                ".".join(path),
                f"`{lost[1].strip()[:40]}` would be lost, since ` #` starts a comment. Put 'quotes' around the "
                "text that is to be shown",
            )


def dashed_range(value: object) -> str:
    """What to ask the author of a parameter such as `2-6`; or ""."""
    found = DASHED.fullmatch(str(value))
    if not found or float(found[1].replace("−", "-")) >= float(found[2]):
        return ""
    low, high = found.groups()
    return (
        f"`{value}` may be a range or a subtraction. For a range, write `{{from: {low}, to: {high}}}`. "
        f"For a subtraction, write `({low} - {high})`"
    )


@contextmanager
def formula_at(key: str, text: object) -> Iterator[None]:
    """As `at_key`, but unreadable text such as `2 too 6` or `2..6` is taken for an attempt at a range."""
    try:
        with at_key(key):
            yield
    except UnreadableError:
        if not (found := NEAR_RANGE.fullmatch(str(text).strip()[:200])):
            raise
        ends = ", ".join(f"{name}: {end}" for name, end in found.groupdict().items() if end)
        if re.fullmatch(r"parameters\.[^.]+", key):
            advice = f"For a range, write `{{{ends}}}`"
        else:
            advice = f"For a range, write `parameters: {{r: {{{ends}}}}}`, and use `r` here"
        raise UnreadableError(key, f"`{text}` can't be read. {advice}") from None
