"""Markdown with `{{ formula }}` in it. This is plain substitution, never a template engine."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.numerals import UNDEFINED, for_display
from questions.engine.arithmetic.symbolic.closed_forms import closed_form, is_rational
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Name, Number, to_latex, to_text
from questions.engine.expressions.syntax.spelling.characters import GREEK
from questions.engine.sheets.notation.matrices import laid_out
from questions.engine.sheets.notation.notation import numeral
from questions.engine.spec.parameters.array_values import Value, array_text

GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
SLOT = re.compile(r"\{\{([^{}]*)\}\}")
CODE = re.compile(r"```.*?(?:```|\Z)|`[^`]*(?:`|\Z)", re.DOTALL)
DOLLARS = re.compile(r"(?<!\\)\$+")
CODE_OR_DOLLARS = re.compile(f"{CODE.pattern}|{DOLLARS.pattern}", re.DOTALL)
AMOUNT = re.compile(r"\.?[0-9]|\{\{")
# What a slot may come straight after, in maths. Any number would run into the first of these, and a minus
# sign would turn a product with the second into a subtraction.
GAP = r"(?:\s|\\[,;! ])*\Z"
LETTER = rf"(?<![\\A-Za-z])[A-Za-z]+|[α-ω]|\\(?:{'|'.join(GREEK)})"
AFTER_NUMBER = re.compile(rf"(?:[0-9]|\\[dt]?frac(?:{GROUP}){{2}}|\^{GROUP}){GAP}")
AFTER_FACTOR = re.compile(rf"(?:{LETTER}|[)\]']|(?:_|\\(?:sqrt|hat|bar|math[a-z]+)){GROUP}){GAP}")
BEFORE_NUMBER = re.compile(r"\s*(?:[0-9]|\\[dt]?frac)")
IN_COMMAND = re.compile(rf"(?:[_^]|\\sqrt|\\(?:[dt]?frac|binom)\s*(?:[0-9]|{GROUP})?)\s*\Z")
LOOK_BACK = 80  # characters
AFTER_OPERATOR = re.compile(r"(?:[-+*×·−]|\\times|\\cdot)\s*\Z")
AS_ARGUMENT = re.compile(r"(?:[_^}]\s*|\\[A-Za-z]+)\Z")
UNCLOSED = re.compile(r"\{\{\s[^{}]*(?:\}(?!\})|\Z)")


@dataclass(frozen=True, slots=True)
class Slot:
    value: Value
    in_maths: bool
    follows_operator: bool  # or a factor
    touches_number: bool
    is_base: bool
    is_argument: bool

    def fill(self, variant: BatchVariant) -> str:
        values = [value for value in map(variant.number, self.value.entries) if value is not None]
        if len(values) < len(self.value.entries):
            return UNDEFINED
        texts = [numeral(value) if self.in_maths else to_text(Number(for_display(value))) for value in values]
        if self.value.shape:
            return (laid_out if self.in_maths else array_text)(texts, self.value.shape)
        [value], [text] = values, texts
        # A parameter is something that the student is given, so it isn't rounded.
        if (
            isinstance(self.value.entries[0], Name)
            and not is_rational(value)
            and (closed := closed_form(value))
        ):
            text = to_latex(closed) if self.in_maths else to_text(closed)
        # Without brackets, these would read as `80.5` for 8 times 0.5, `w - -3` and `-3^2`.
        is_plain = text.replace(".", "").isdigit()
        is_signed = value < 0 or " + " in text or " - " in text
        if self.touches_number or (is_signed and self.follows_operator) or (self.is_base and not is_plain):
            text = f"({text})"
        return f"{{{text}}}" if self.is_argument else text


@dataclass(frozen=True, slots=True)
class Template:
    key: str
    pieces: tuple[str | Slot, ...]

    @property
    def formulas(self) -> list[Expression]:
        return [entry for piece in self.pieces if isinstance(piece, Slot) for entry in piece.value.entries]

    def fill(self, variant: BatchVariant) -> str:
        return "".join(piece if isinstance(piece, str) else piece.fill(variant) for piece in self.pieces)


def read_template(text: str, key: str, read: Callable[[str, str], Value]) -> Template:
    """`read(text, key)` parses one formula."""
    pieces: list[str | Slot] = []
    text, end = _with_prices_escaped(text), 0
    for found in SLOT.finditer(text):
        slot = _slot(read(found[1], key), text[: found.start()], text[found.end() :])
        pieces += [text[end : found.start()], slot]
        end = found.end()
    if UNCLOSED.search(SLOT.sub("", text)):
        raise QuestionError(key, "has a `{{` that is never closed with `}}`")
    return Template(key, (*pieces, text[end:]))


def _slot(value: Value, before: str, after: str) -> Slot:
    in_maths = len(DOLLARS.findall(CODE.sub("", before))) % 2 == 1
    near = SLOT.sub("0", before[-LOOK_BACK:])
    is_base = after.startswith("^")
    if not in_maths:
        return Slot(value, False, False, before[-1:].isdigit(), is_base, is_argument=False)
    # In `\\frac{{ a }}{{ b }}` and `x^{{ a }}2`, the slot is an argument and stands apart already.
    stands_apart = bool(IN_COMMAND.search(near))
    return Slot(
        value,
        in_maths,
        follows_operator=not stands_apart and bool(AFTER_OPERATOR.search(near) or AFTER_FACTOR.search(near)),
        touches_number=not stands_apart and bool(AFTER_NUMBER.search(near) or BEFORE_NUMBER.match(after)),
        is_base=is_base,
        is_argument=bool(AS_ARGUMENT.search(before[-LOOK_BACK:])),
    )


def _with_prices_escaped(text: str) -> str:
    """`costs $5 or $10` holds no maths, so its dollar signs get the backslash that says so."""
    signs = [found for found in CODE_OR_DOLLARS.finditer(text) if found[0].startswith("$")]
    prices, index = [], 0
    while index < len(signs):
        sign, closer = signs[index], signs[index + 1] if index + 1 < len(signs) else None
        if sign[0] == "$" and _is_price(text, sign.start(), closer.start() if closer else None):
            prices.append(sign.start())
            index += 1
        else:
            index += 2
    return "\\".join(text[start:end] for start, end in pairwise([0, *prices, len(text)]))


def _is_price(text: str, sign: int, closer: int | None) -> bool:
    """Whether the `$` at `sign` stands by an amount, and the next one doesn't look like the end of some maths."""
    leads = AMOUNT.match(text, sign + 1)
    trails = text[:sign].endswith((*"0123456789", "}}")) and not text[sign + 1 : sign + 2].strip(" \n.,;:)?!")
    if trails or not leads or closer is None:
        return bool(trails or leads)
    opens_maths = text[closer - 1] in " \n(" and bool(text[closer + 1 : closer + 2].strip(" \n.,;:)?!"))
    return opens_maths or bool(AMOUNT.match(text, closer + 1)) or "\n\n" in text[sign:closer]
