"""Mark lines of working: credit is for the last, and the first that stops being equal is named."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from questions.engine.answers.derivations.array_derivations import AS_WRITTEN, ArrayWorking, shaped_readings
from questions.engine.answers.derivations.derivation_lines import (
    LOSS,
    Line,
    derivatives_in,
    main_lines,
    read_derivation,
)
from questions.engine.answers.derivations.restatements import Padding
from questions.engine.answers.formulas.formulas import FormulaKey, as_read
from questions.engine.answers.results import BLANK, FOR_STAFF, Reading, Result, Status
from questions.engine.answers.work import WorkBudget, WorkLimitError
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import put_in, size_of, transpose
from questions.engine.errors import InputError
from questions.engine.expressions import (
    Aggregate,
    Derivative,
    Expression,
    Multiply,
    Name,
    Scope,
    children,
    derivative_steps,
    simplify,
    substitute,
    work_out,
)
from questions.engine.expressions.syntax.spelling.characters import is_blank

PART_CREDIT = Fraction(1, 2)
RULES_TO_SHOW = ("chain rule", "product rule", "quotient rule")


def derivation_reading(text: str, scope: Scope, by: str = "") -> Reading:
    if is_blank(text):
        return Reading(blank=True)
    try:
        lines = read_derivation(text, scope, by)
    except InputError as error:
        return Reading(problem=str(error))

    def left_side(before: Line, line: Line) -> str:
        """A line that goes on from the one before needs none."""
        if line.subject:
            return as_read(line.subject, scope)
        if line.names_the_loss:
            return "L"
        return (
            as_read(Derivative(LOSS, by), scope) if by and (before.subject or before.names_the_loss) else ""
        )

    def right_side(line: Line) -> str:
        if not scope.arrays:
            return as_read(line.typed, scope)
        own = {
            each.subject.name: Shaped(each.shaped[0]).shape
            for each in lines
            if isinstance(each.subject, Name)
        }
        shown = line.shaped[0]
        with suppress(InputError):
            shown = shaped_readings(line.typed, replace(scope, per_row=True), by, own)[0]
        return Shaped(shown).latex(columns=scope.columns)

    rows = r" \\ ".join(
        f"{left_side(before, line)} &= {right_side(line)}".strip()
        for before, line in pairwise((lines[0], *lines))
    )
    return Reading(latex=rf"\begin{{aligned}} {rows} \end{{aligned}}")


def mark_derivation(
    text: str,
    key: FormulaKey,
    asked: Derivative,
    *,
    needs_working: bool = False,
    arrays: ArrayWorking = AS_WRITTEN,
) -> Result:
    """With `needs_working`, a right last line earns only part unless sound working leads to it."""
    if is_blank(text):
        return BLANK
    try:
        lines = read_derivation(text, key.scope, asked.name)
    except InputError as error:
        return Result(Status.INVALID, str(error))
    lines = tuple(replace(line, shaped=tuple(map(arrays.comparable, line.shaped))) for line in lines)
    work, main = WorkBudget(), main_lines(lines)
    verdict = key.judge(main[-1].formula, work=work)
    if verdict.status is Status.AWAITING_STAFF:
        return verdict
    right = verdict.status is Status.CORRECT
    try:
        steps = _without_restated_loss(main, key, asked, work)
        values = [_value(line, key, asked, work) for line in steps]
        slip = next(
            (place for place, value in enumerate(values[:-1]) if not key.equals(value, work)), len(steps) - 1
        )
        if not right:
            return _wrong(steps, values, slip, key, asked, verdict, work)
        fault = (
            _named(steps, slip) if slip < len(steps) - 1 else _false_claim(lines, key, asked, work, arrays)
        )
    except (WorkLimitError, InputError):
        return verdict if right else FOR_STAFF
    if fault:
        message = f"Your last line is right, but check your working. {fault}."
    elif needs_working and not _shows_a_step(lines, key, asked, arrays):
        message = "Your last line is right, but show the steps that lead to it."
    else:
        return verdict
    if needs_working:
        return Result(Status.INCORRECT, f"{message} It earns part of the marks.", part_credit=PART_CREDIT)
    return Result(Status.CORRECT, message)


def _named(lines: Sequence[Line], slip: int) -> str:
    number = lines[slip].number
    if slip == 0:
        return f"Line {number} is not equal to the derivative"
    if lines[slip - 1].number == number:
        return f"Line {number} is where the working stops being equal, at one of its `=` signs"
    return f"Line {number} is the first that is not equal to the line before"


def _false_claim(
    lines: Sequence[Line], key: FormulaKey, asked: Derivative, work: WorkBudget, arrays: ArrayWorking
) -> str:
    """Names a line such as `du/dw = 2` that doesn't hold."""
    for line in lines:
        if line.claim and not _holds(line.claim, line, key, asked, work, arrays):
            return f"The two sides of line {line.number} are not equal"
    return ""


def _holds(
    claim: Expression, line: Line, key: FormulaKey, asked: Derivative, work: WorkBudget, arrays: ArrayWorking
) -> bool:
    if not key.scope.arrays:
        sides = [_worked_out(side, key, asked, work) for side in (claim, line.expression)]
        if key.scope.columns:
            sides = [Aggregate("sum", side) for side in sides]
        return key.for_line(sides[0], work).equals(sides[1], work)
    # A shorthand such as ∂z/∂W = xᵀ has not the shape of what it stands for, and can't be checked.
    try:
        right = _with_loss(arrays.comparable(shaped_readings(claim, key.scope, asked.name)[0]), key, asked)
    except InputError:
        return True
    given = _value(line, key, asked, work)
    fitting = [each for each in (given, transpose(given)) if size_of(each) == size_of(right)]
    return not fitting or any(key.for_line(right, work).equals(each, work) for each in fitting)


def _shows_a_step(lines: Sequence[Line], key: FormulaKey, asked: Derivative, arrays: ArrayWorking) -> bool:
    """Whether there is more than the last line and a copy of the question. For a plain loss, the copy is enough."""

    def tidy(formula: Expression) -> Hashable:
        return Padding().without(simplify(substitute(key.spelt_out(formula), key.values)))

    *earlier, last = main_lines(lines)
    answer = _as_said(last.typed, key, asked)
    before = [line for line in earlier if _as_said(line.typed, key, asked) != answer]
    if (last.typed != last.expression and children(last.typed)) or any(
        (line.claim or line.shaped) and isinstance(line.subject, Derivative) for line in lines
    ):
        return True
    if key.scope.arrays:
        copies = {*last.shaped, *shaped_readings(Derivative(LOSS, asked.name), key.scope, asked.name)}
        if not arrays.is_plain:
            copies |= {asked.body, *shaped_readings(asked, key.scope, asked.name)}
        return any(copies.isdisjoint(line.shaped) for line in before)
    steps = {tidy(line.typed) for line in before}
    # exp(w + 1) is its own derivative, so a line that equals it need not be a copy.
    if not steps <= set(map(tidy, (asked, asked.body, Derivative(LOSS, asked.name)))) - {tidy(last.typed)}:
        return True
    rules = " ".join(step.rule for step in derivative_steps(asked.body, asked.name))
    return bool(steps) and not any(rule in rules for rule in RULES_TO_SHOW)


def _as_said(formula: Expression, key: FormulaKey, asked: Derivative) -> Hashable:
    """Equal for two lines of which one only restates the other."""
    if key.scope.arrays:
        return Padding.for_loss(asked.body, asked.name, arrays=True).without(formula)
    padding = Padding.for_loss(key.spelt_out(asked.body), asked.name, arrays=False)
    return padding.without(substitute(formula, key.values))


def _wrong(
    lines: Sequence[Line],
    values: Sequence[Expression],
    slip: int,
    key: FormulaKey,
    asked: Derivative,
    verdict: Result,
    work: WorkBudget,
) -> Result:
    failure = verdict if slip == len(lines) - 1 else key.judge(values[slip], work=work)
    message = (
        f"{_named(lines, slip)}. {failure.message if failure.status is Status.INCORRECT else ''}".strip()
    )
    if _shows_real_work(lines, slip, key, asked) and all(
        key.for_line(before, work).equals(after, work) for before, after in pairwise(values[slip:])
    ):
        message += " That is your only slip, so the working earns part of the marks."
        return Result(Status.INCORRECT, message, reveal=failure.reveal, part_credit=PART_CREDIT)
    return Result(Status.INCORRECT, message, reveal=failure.reveal)


def _shows_real_work(lines: Sequence[Line], slip: int, key: FormulaKey, asked: Derivative) -> bool:
    """A guess, alone or written twice or after a copy of the question, is not a slip in some working."""
    wanted = Shaped(key.reference).names.intersection(key.letters)
    used = Shaped(key.spelt_out(lines[slip].formula)).names
    if wanted and not used & wanted:
        return False
    if any(not isinstance(line.expression, Derivative) for line in lines[:slip]):
        return True
    carried = len({_as_said(line.typed, key, asked) for line in lines[slip:]}) > 1
    return carried and (slip > 0 or (wanted <= used and bool(children(lines[slip].expression))))


def _without_restated_loss(
    lines: tuple[Line, ...], key: FormulaKey, asked: Derivative, work: WorkBudget
) -> tuple[Line, ...]:
    if not lines[0].names_the_loss:
        return lines
    loss = key.for_line(asked.body, work)
    while len(lines) > 1 and loss.equals(_value(lines[0], key, asked, work), work):
        lines = lines[1:]
    return lines


def _value(line: Line, key: FormulaKey, asked: Derivative, work: WorkBudget) -> Expression:
    """Of a line that can be read in several ways, the one that is right, if any is."""
    if not key.scope.arrays:
        return _worked_out(line.expression, key, asked, work)
    first, *others = readings = [_with_loss(each, key, asked) for each in line.shaped]
    may_be_right = readings if others and line.subject is None else ()
    return next((each for each in may_be_right if key.equals(each, work)), first)


def _with_loss(formula: Expression, key: FormulaKey, asked: Derivative) -> Expression:
    return key.spelt_out(
        formula if LOSS.name in key.scope.declared else put_in(formula, {LOSS.name: asked.body})
    )


def _worked_out(formula: Expression, key: FormulaKey, asked: Derivative, work: WorkBudget) -> Expression:
    if any(derivative.body == LOSS for derivative in derivatives_in(formula)):
        formula = substitute(formula, {LOSS.name: asked.body})
    expression = key.spelt_out(formula)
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
