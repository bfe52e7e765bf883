"""Split plain text into tokens."""

import difflib
import re
from dataclasses import dataclass

from questions.engine.errors import InputError
from questions.engine.expressions.characters import GREEK, VULGAR_FRACTIONS
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.vocabulary import Vocabulary, initial, vocabulary
from questions.engine.expressions.wording import listed, quote


@dataclass(slots=True)  # not frozen, because that takes three times as long to make
class Token:
    kind: str
    value: str
    start: int
    end: int


_SYMBOLS = {
    **{symbol: symbol for symbol in "+-/^|,"},
    **dict.fromkeys("([{⟦", "open"),
    **dict.fromkeys(")]}⟧", "close"),
    **dict.fromkeys(VULGAR_FRACTIONS, "vulgar"),
}
_CONTINUES_A_NAME = frozenset("0123456789_")
_EXPONENT = r"(?:[eE][-+]?[0-9]+(?![0-9]*\.[0-9]))?"
_NUMBER = re.compile(rf"(?:[0-9]+(?:\.[0-9]+)*\.?|\.[0-9]+){_EXPONENT}")
_NUMBER_WITH_COMMAS = re.compile(rf"(?:[0-9]+(?:[.,][0-9]+)*\.?|\.[0-9]+){_EXPONENT}")
_TAKES_A_LIST = re.compile("max|min|pow", re.IGNORECASE)
_SPELLS_OUT_PRODUCTS = re.compile(r"[*/]\s*a\b|\ba\s*\*")
_RELATION = re.compile(r"[<>!=]=|[<>=]")
_WORD = re.compile(r"\\?[^\W\d_](?:\w|\.(?=\w)|(?<=_)\{[^{}]{0,12}\})*")
_D = r"(?:d|∂|\\partial)\s*"
# What comes before and after the letter, and the kind of token.
_DERIVATIVE = tuple(
    (re.compile(opening), re.compile(closing), kind)
    for opening, closing, kind in (
        (rf"\(\s*{_D}/\s*{_D}", r"\s*\)", "d/d"),
        (rf"{_D}/\s*{_D}", "", "d/d"),
        (rf"\\[dt]?frac\s*\{{\s*{_D}\}}\s*\{{\s*{_D}", r"\s*\}", "d/d"),
        (rf"/\s*{_D}", "", "/d"),
        (rf"\}}\s*\{{\s*{_D}", r"\s*\}", "/d"),
    )
)
_DIFFERENTIAL = re.compile(rf"(?:\\[dt]?frac\s*\{{\s*)?{_D}(?=[(\[])")
_MENTIONS_DERIVATIVE = re.compile(r"[/{]\s*(?:d|∂|\\partial)")
_ALL_ROWS = re.compile(
    r"""\s*_\s*(?:
        (?:[{(]\s*[ijk]\s*=\s*1\s*[})]|[ijk]=1) (?:\s*\^\s*(?:[{(]\s*[nN]\s*[})]|[nN]))?
      | [{(]\s*[ijk]\s*=\s*0\s*[})] \s*\^\s*[{(]\s*[nN]\s*-\s*1\s*[})]
      | (?:[{(]\s*[ijk]\s*[})]|[ijk]|\{1\}|1) (?:\s*\^\s*(?:[{(]\s*[nN]\s*[})]|[nN]))?
    )
    | \s*\^\s*(?:[{(][nN][})]|[nN])\s*_\s*[{(]\s*[ijk]\s*=\s*1\s*[})]
    | \s*[(\[]\s*[ijk]\s*=\s*1\s*(?:to|\.\.\.?|…|,)\s*[nN]\s*[)\]]""",
    re.VERBOSE,
)
_LOG_BASE = re.compile(r"_\{\s*([0-9]{1,9}|e)\s*\}|_([0-9]{1,9}|e)|(2|10)(?=\s*\()")
_ADVICE = {
    "'": "Write the derivative out in full.",
    "%": "Write a percentage as a decimal.",
    "±": "Give one answer.",
    ";": "Give one answer.",
    "_": "A subscript follows its letter directly, as in `w_1`.",
}


def tokenize(text: str, scope: Scope, start: int = 0) -> list[Token]:
    """The tokens from `start` on, and then one of the kind "end"."""
    words = _scope_vocabulary(scope)
    numbers = (
        _NUMBER_WITH_COMMAS if "," in text and not (scope.author or _TAKES_A_LIST.search(text)) else _NUMBER
    )
    derivatives = _MENTIONS_DERIVATIVE.search(text, start) is not None and (
        scope.derivatives or "d" not in scope.names
    )
    tokens: list[Token] = []
    position, length = start, len(text)
    while position < length:
        letter = text[position]
        if letter.isspace():
            position += 1
            continue
        if derivatives and (found := _derivative(text, position, words)):
            token = found
        elif letter in _SYMBOLS:
            token = Token(_SYMBOLS[letter], letter, position, position + 1)
        elif letter == "*":
            power = text.startswith("**", position)
            token = Token("^" if power else "*", letter, position, position + 1 + power)
        elif letter in "0123456789." and (digits := numbers.match(text, position)):
            token = Token("number", digits[0], position, digits.end())
        else:
            token = _word(text, position, words, scope) or _punctuation(text, position, scope)
        if token.kind != "library":
            tokens.append(token)
        position = token.end
    tokens.append(Token("end", "", length, length))
    return tokens


def _scope_vocabulary(scope: Scope) -> Vocabulary:
    keywords = (
        ("and", "or", "not") * scope.conditions + ("diff",) * scope.author + ("L",) * (scope.loss is not None)
    )
    return vocabulary(scope.declared, scope.columns, keywords)


def _look_up(text: str, position: int, words: Vocabulary) -> Token | None:
    for spelling, (kind, value) in words.get(initial(text, position), ()):
        if text.startswith(spelling, position):
            return Token(kind, value, position, position + len(spelling))
    return None


def _word(text: str, position: int, words: Vocabulary, scope: Scope) -> Token | None:
    token = _look_up(text, position, words)
    if token is None:
        return None
    kind, value, end = token.kind, token.value, token.end
    if kind != "name" and not scope.author and _is_also_a_product(text, token, scope):
        spelt = text[position:end]
        raise InputError(f"`{spelt}` has two readings here. Write `{'*'.join(spelt)}`, or give it a bracket.")
    if kind == "name" or kind == "constant":
        # `w2` could be w², 2w or a name, so it is none of them.
        return None if text[end : end + 1] in _CONTINUES_A_NAME and text[end - 1] not in "})]" else token
    if kind == "Σ" or value == "sum":
        if limits := _ALL_ROWS.match(text, end):
            token = Token("Σ", "", position, limits.end())
        if text[token.end : token.end + 1] in ("_", "^", "="):
            raise InputError(
                f"The sum at {quote(text[position:])} must run over all the rows, from i = 1 to n."
            )
    elif value == "ln" and text[end - 1] in "gG" and (base := _LOG_BASE.match(text, end)):
        return Token("function", f"log {base[1] or base[2] or base[3]}", position, base.end())
    elif kind == "a-or-arc":
        if scope.author or _SPELLS_OUT_PRODUCTS.search(text):
            return Token("function", f"arc{value}", position, end)
        raise InputError(f"`a{value}` has two readings here. Write `a*{value}` or `arc{value}`.")
    elif kind == "unknown" or (value in ("floor", "ceil") and not scope.author):
        return None
    return token


def _is_also_a_product(text: str, token: Token, scope: Scope) -> bool:
    """As `ln` is in `lnw`, when the question has an l and an n."""
    spelt = text[token.start : token.end]
    return (
        spelt[0] in scope.declared
        and set(scope.declared).issuperset(spelt)
        and text[token.end :].lstrip()[:1] not in ("(", "[")
    )


def _derivative(text: str, position: int, words: Vocabulary) -> Token | None:
    """`d/dw`, or one of the two halves of `d(...)/dw`."""
    for opening, closing, kind in _DERIVATIVE:
        found = opening.match(text, position)
        name = found and _look_up(text, found.end(), words)
        if name and name.kind == "name" and (closed := closing.match(text, name.end)):
            return Token(kind, name.value, position, closed.end())
    found = _DIFFERENTIAL.match(text, position)
    return Token("d", "", position, found.end()) if found else None


def _punctuation(text: str, position: int, scope: Scope) -> Token:
    letter = text[position]
    if relation := _RELATION.match(text, position):
        return Token("relation", relation[0], position, relation.end())
    if letter == "." and position and not scope.author and text[position - 1] != ".":
        return Token("*", letter, position, position + 1)
    if _WORD.match(text, position):
        raise InputError(_unknown_name(text, position, scope))
    shown = quote(letter) if letter.isprintable() else f"The character U+{ord(letter):04X}"
    place = f"after {quote(text[:position], keep_end=True)}" if position else "at the start"
    raise InputError(f"{shown} {place} can't be used in a formula. {_ADVICE.get(letter, '')}".strip())


def _unknown_name(text: str, position: int, scope: Scope) -> str:
    word = next(found[0] for found in _WORD.finditer(text) if found.end() > position)
    if word.startswith("\\") and len(word) > 2 and word[1:] not in GREEK:
        return f"The LaTeX command {quote(word)} can't be used here."
    if word in ("or", "and") and not scope.author:
        return f"Give one formula: the `{word}` after {quote(text[:position], keep_end=True)} starts another."
    declared = scope.declared
    piece = re.match(r"\\?[A-Za-z]{3,}|.(?:_?[0-9]+|_\{[^{}]{0,12}\}|_\w?)?", text[position:])
    # In `2wt`, only the t is unknown; a longer run of letters is more likely a misspelt word.
    unknown = word if scope.author or len(word) > 3 or piece is None else piece[0]
    uses = [name if name.isalnum() else f"`{name}`" for name in declared]
    message = f"This question has no {quote(unknown)}; it uses {listed(uses) or 'only numbers here'}."
    known = [name for name in (*declared, *FUNCTIONS, "mean", "sum", "max", "min") if name != unknown]
    close = [name for name in declared if name.lower() == unknown.lower()]
    if not close and (scope.author or len(unknown) > 2):
        close = difflib.get_close_matches(unknown[:40], known, n=1, cutoff=0.5 if scope.author else 0.7)
    if unknown[:-1] in declared and unknown[:-1].isalpha() and unknown[-1].isdigit() and not scope.author:
        return f"{message} For a power, write {quote(f'{unknown[:-1]}^{unknown[-1]}')}."
    if unknown in ("x", "X") and not close:
        return f"{message} To multiply, write `*`."
    return f"{message} Did you mean `{close[0]}`?" if close else message
