"""Mark lines of working: credit is for the last, and the first that stops being equal is named."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from questions.engine.answers.formulas import FormulaKey, as_read
from questions.engine.answers.work import Work, WorkLimitError
from questions.engine.errors import InputError
from questions.engine.expressions import (
    Derivative,
    Expression,
    Multiply,
    Scope,
    children,
    names,
    walk,
    work_out,
)
from questions.engine.expressions.characters import check_length, is_blank, plain_text
from questions.engine.expressions.parsing import label_end, parse_chain
from questions.engine.results import BLANK, FOR_STAFF, Reading, Result, Status

MAX_LINES = 30
SLIP_CREDIT = Fraction(1, 2)

_LINE_BREAK = re.compile(r"\\\\[ \t]*(?:\r\n|\n)?|\r\n|[\n\r\u2028\u2029]")
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{[a-z]+\*?\}|&|^\s*(?:=>|[⇒⟹→∴]|\\(?:implies|Rightarrow|therefore)|[Ss]o\b,?)"
)
_NUMBERING = re.compile(r"^\s*(?:[Ss]tep |[Ll]ine )?([0-9]{1,2})[.):]\s")
_NAMES_THE_LOSS = re.compile(r"[A-Zfl](?:oss)?\s*(?:\([^()]*\))?\s*=")


@dataclass(frozen=True, slots=True)
class Line:
    """One formula of the working. Several share a number when `=` joins them on one line."""

    number: int
    expression: Expression
    names_the_loss: bool = False  # it begins `L =`, so it may only restate the question


def read_derivation(text: str, scope: Scope) -> tuple[Line, ...]:
    """Raises InputError, which names the line, the cause and the place."""
    check_length(text)
    scope = replace(scope, derivatives=True)
    numbered = (first := _NUMBERING.match(text)) is not None and first[1] == "1"
    lines: list[Line] = []
    for number, typed in enumerate(_LINE_BREAK.split(text), start=1):
        typed = _LAYOUT.sub(" ", _NUMBERING.sub("", typed) if numbered else typed).strip()
        if _holds_no_formula(typed):
            continue
        try:
            lines += [
                Line(number, part, bool(_NAMES_THE_LOSS.match(typed))) for part in parse_chain(typed, scope)
            ]
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
        if len(lines) > MAX_LINES:
            raise InputError(f"This working is too long: the limit is {MAX_LINES} steps.")
    if not lines:
        raise InputError("There is no formula here.")
    if _derivatives(lines[-1].expression):
        raise InputError(f"Line {lines[-1].number} still holds a derivative. Work it out in a last line.")
    for line in lines:
        if any(_derivatives(derivative.body) for derivative in _derivatives(line.expression)):
            raise InputError(f"Line {line.number} has one derivative inside another. Work out the inner one.")
    return tuple(lines)


def derivation_reading(text: str, scope: Scope) -> Reading:
    if is_blank(text):
        return Reading(blank=True)
    try:
        lines = read_derivation(text, scope)
    except InputError as error:
        return Reading(problem=str(error))
    rows = r" \\ ".join(f"&= {as_read(line.expression, scope)}" for line in lines)
    return Reading(latex=rf"\begin{{aligned}} {rows} \end{{aligned}}")


def mark_derivation(text: str, key: FormulaKey, start: Expression | None = None) -> Result:
    """`start` is the derivative that was asked for; with it, the working may open by restating the loss."""
    if is_blank(text):
        return BLANK
    try:
        lines = read_derivation(text, key.scope)
    except InputError as error:
        return Result(Status.INVALID, str(error))
    work = Work()
    verdict = key.judge(lines[-1].expression, work=work)
    if verdict.status is Status.AWAITING_STAFF:
        return verdict
    try:
        return _follow(_without_restated_loss(lines, key, start, work), key, verdict, work)
    except WorkLimitError:
        return verdict if verdict.status is Status.CORRECT else FOR_STAFF


def _follow(lines: tuple[Line, ...], key: FormulaKey, verdict: Result, work: Work) -> Result:
    right = verdict.status is Status.CORRECT
    values = [_worked_out(line, key, work) for line in lines]
    slip = next(
        (place for place, value in enumerate(values[:-1]) if not key.equals(value, work)), len(lines) - 1
    )
    if slip == len(lines) - 1 and right:
        return verdict
    number = lines[slip].number
    if slip == 0:
        named = f"Line {number} is not equal to the derivative"
    elif lines[slip - 1].number == number:
        named = f"Line {number} is where the working stops being equal, at one of its `=` signs"
    else:
        named = f"Line {number} is the first that is not equal to the line before"
    if right:
        return Result(Status.CORRECT, f"Your last line is right, but check your working. {named}.")
    failure = verdict if slip == len(lines) - 1 else key.judge(values[slip], work=work)
    message = f"{named}. {failure.message if failure.status is Status.INCORRECT else ''}".strip()
    if _shows_real_work(lines, slip, key) and all(
        key.for_line(before, work).equals(after, work) for before, after in pairwise(values[slip:])
    ):
        message += " That is your only slip, so the working earns part of the marks."
        return Result(Status.INCORRECT, message, reveal=failure.reveal, part_credit=SLIP_CREDIT)
    return Result(Status.INCORRECT, message, reveal=failure.reveal)


def _shows_real_work(lines: tuple[Line, ...], slip: int, key: FormulaKey) -> bool:
    """A guess, alone or written twice or after a copy of the question, is not a slip in some working."""
    wanted = names(key.reference).intersection(key.letters)
    used = names(key.spelt_out(lines[slip].expression))
    if wanted and not used & wanted:
        return False
    if any(not isinstance(line.expression, Derivative) for line in lines[:slip]):
        return True
    carried = len({line.expression for line in lines[slip:]}) > 1
    return carried and (slip > 0 or (wanted <= used and bool(children(lines[slip].expression))))


def _without_restated_loss(
    lines: tuple[Line, ...], key: FormulaKey, start: Expression | None, work: Work
) -> tuple[Line, ...]:
    if not isinstance(start, Derivative) or not lines[0].names_the_loss:
        return lines
    loss = key.for_line(start.body, work)
    while len(lines) > 1 and loss.equals(_worked_out(lines[0], key, work), work):
        lines = lines[1:]
    return lines


def _holds_no_formula(typed: str) -> bool:
    """Whether a line is empty, or only a heading such as `dL/dw =`."""
    plain = plain_text(typed)
    if re.fullmatch(r"[d∂][A-Z]\s*/\s*[d∂]\w+", plain):
        return True
    return label_end(plain) == len(plain)


def _derivatives(expression: Expression) -> list[Derivative]:
    return [node for node in walk(expression) if isinstance(node, Derivative)]


def _worked_out(line: Line, key: FormulaKey, work: Work) -> Expression:
    expression = key.spelt_out(line.expression)
    # The chain and product rules copy their operands, so a derivative can be far larger than what was typed.
    waiting = [(expression, 1)]
    while waiting:
        node, copies = waiting.pop()
        work.spend(4 * copies)
        parts = children(node)
        if copies > 1 or isinstance(node, Derivative):
            copies += len(parts) if isinstance(node, Multiply) else 1
        waiting += [(part, copies) for part in parts]
    return work_out(expression)
