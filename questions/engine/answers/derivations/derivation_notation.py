"""What only lines of working hold: notes in words, primes, and derivatives written as `du/dw`."""

import re
import unicodedata
from collections.abc import Callable, Collection

from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.syntax.spelling.characters import GREEK, check_length
from questions.engine.expressions.syntax.spelling.vocabulary import ARRAY_FUNCTIONS

NAME = r"(?:\\hat\s?\{\w\}|\\?[^\W\d_]{1,8}+\u0302?)(?:_hat)?(?:_\{\w\}|_?\d|_\w)?"
_LETTER = r"[^\W\d_](?:_\{\w\}|_?\d|_\w)?"
_D = r"(?:d|∂|\\partial)\s*"
_SLOPE = re.compile(
    rf"""\\[dt]?frac\s*\{{\s*{_D}({NAME})\s*\}}\s*\{{\s*{_D}({NAME})\s*\}}
    | {_D}({NAME})\s*/\s*{_D}({NAME})
    | ({_LETTER})'(?:\(\s*({_LETTER})\s*\))?""",
    re.VERBOSE,
)
_FUNCTION_NAMES = {word for name, each in FUNCTIONS.items() for word in (name, *each.aliases.split())}
_FUNCTION = "|".join(map(re.escape, sorted({*_FUNCTION_NAMES, "max", "min", "sum", "mean"}, key=len)[::-1]))
_FUNCTION_PRIME = re.compile(rf"(\\?(?:{_FUNCTION}))'\s*(?=\()")
_ENDS_IN_FUNCTION = re.compile(rf"\\?(?:{_FUNCTION})$")
_COMMENT = re.compile(
    r"""(?:\#|//|(?<=\s)(?:--|<-|←)\s+(?=[a-z]{3})|[\s,]\b(?:by|using|since|because|from|via)\s
    |[\s,]\b(?:the\s)?(?:chain|power|product|quotient)\srule\W*$).*""",
    re.VERBOSE | re.IGNORECASE,
)
_LAST_BRACKET = re.compile(
    r"[(\[]\s*([A-Za-z]{2,}(?=[ ,:]+[A-Za-z0-9])|[A-Za-z]{6,})(?:[^()\[\]]|\([^()]*\))*[)\]]\.?$"
)
_OPENING_WORDS = re.compile(r"([A-Za-z]{2,})(?:[ ,]+[A-Za-z]+)*\s*(?:[:,](?!=)|(?<=\s[A-Za-z]{4})\.?$)")
_ONLY_WORDS = re.compile(r"([A-Za-z]{2,})(?:[ ,]+[A-Za-z]+)+[.:]?")


def without_notes(line: str, declared: Collection[str]) -> str:
    """Drops "By the chain rule:" before a formula, "(chain rule)" after it, and a line of nothing but words."""

    def is_prose(found: re.Match[str]) -> bool:
        word = found[1]
        known = word.lower() in _FUNCTION_NAMES or word in GREEK or word in ("sum", "mean", *declared)
        known |= word in ARRAY_FUNCTIONS and found.string[found.end(1) :].startswith("(")
        return not known and not set(word) <= set(declared)

    if (found := _ONLY_WORDS.fullmatch(line)) and is_prose(found):
        return ""
    if (found := _OPENING_WORDS.match(line)) and is_prose(found):
        line = line[found.end() :].strip()
    if (found := _LAST_BRACKET.search(line)) and is_prose(found):
        line = line[: found.start()]
    return _COMMENT.sub("", line).strip(" ,")


def declared_as(spelling: str) -> str:
    """The name to declare, so that every spelling of this one is read: `e` for `e_i`, and `yhat` for `ŷ`."""
    name = re.sub(r"_\{?[ijk]\}?$", "", unicodedata.normalize("NFD", spelling))
    name = re.sub(r"\\hat\s?\{(\w)\}|(\w)(?:\u0302|_hat)", r"\1\2hat", name)
    name = re.sub(r"[\\{}]", "", name)
    return next((word for word, letter in GREEK.items() if letter == name), name)


def leading_slope(clause: str, by: str) -> tuple[str, str, str] | None:
    """For `du/dw = 2` or `u' = 2`: what is differentiated, by what, and the text after the `=`."""
    found = _SLOPE.match(clause)
    rest = clause[found.end() :].lstrip() if found else ""
    return (*_top_and_bottom(found, by), rest[1:]) if found and rest.startswith("=") else None


def _top_and_bottom(found: re.Match[str], by: str) -> tuple[str, str]:
    top, bottom, *_ = *filter(None, found.groups()), by
    return declared_as(top), declared_as(bottom)


def with_operators(text: str, by: str, name_of: Callable[[str], str | None]) -> str:
    """Each prime and `du/dw` as `d(...)/dw`, which the parser reads. A prime is by the letter `by`."""
    while found := _FUNCTION_PRIME.search(text):
        end = _other_bracket(text, found.end(), 1)
        if end is None:
            break
        inside = text[found.end() : end + 1]
        if "'" in inside:
            break
        text = f"{text[: found.start()]}((d({found[1]}{inside})/d{by})/(d{inside}/d{by})){text[end + 1 :]}"
    while found := re.search(r"[)\]]'", text):
        check_length(text)
        start = _other_bracket(text, found.start(), -1)
        if start is None:
            break
        function = _ENDS_IN_FUNCTION.search(text[:start])
        start = function.start() if function else start
        text = f"{text[:start]}(d({text[start : found.start() + 1]})/d{by}){text[found.end() :]}"

    return with_named_slopes(text, by, name_of)


def with_named_slopes(
    text: str, by: str, name_of: Callable[[str], str | None], primed: Collection[str] | None = None
) -> str:
    """Each `du/dw` as `d(u)/dw`, and so each `u'`, unless `primed` leaves that name out."""

    def operator(found: re.Match[str]) -> str:
        top, bottom = _top_and_bottom(found, by)
        name = None if found[5] and primed is not None and top not in primed else name_of(top)
        return f"(d({name})/d{bottom})" if name else found[0]

    return _SLOPE.sub(operator, text)


def _other_bracket(text: str, place: int, direction: int) -> int | None:
    depth = 0
    while 0 <= place < len(text):
        depth += (text[place] in "([") - (text[place] in ")]")
        if not depth:
            return place
        place += direction
    return None
