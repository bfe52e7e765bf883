"""Split plain text into tokens."""

import difflib
import re
from dataclasses import dataclass

from questions.engine.errors import InputError
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.spelling.characters import GREEK, VULGAR_FRACTIONS
from questions.engine.expressions.syntax.spelling.shorthands import SHORTHANDS
from questions.engine.expressions.syntax.spelling.vocabulary import Meaning, Vocabulary, initial, vocabulary
from questions.engine.expressions.syntax.wording import listed, quote
from questions.engine.expressions.tree import ROW_COUNT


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
_FOLLOWS_A_VALUE = frozenset({"+", "-", "*", "/", "^", ",", "close", "relation", "end"})
_CONTINUES_A_NAME = frozenset("0123456789_")
_EXPONENT = r"(?:[eE][-+]?[0-9]+(?![0-9]*\.[0-9]))?"
_NUMBER = re.compile(rf"(?:[0-9]+(?:\.[0-9]+)*\.?|\.[0-9]+){_EXPONENT}")
_NUMBER_WITH_COMMAS = re.compile(rf"(?:[0-9]+(?:[.,][0-9]+)*\.?|\.[0-9]+){_EXPONENT}")
_COMPARES = re.compile(r"[<>]|\\[lg][et]")
_OPENS = re.compile(r"\s*\\?[(\[{]")
_M_AS_A_SLOPE = re.compile(r"(?<!/)(?<!/ )m\s*\*?\s*x")
_ONE_AS_INDICATOR = re.compile(r"1[\[{][^\[\]{}]*[<>]")
_METHOD = re.compile(r"\.(?=[a-z][a-z0-9_]+\()")
_NO_PRODUCT = re.compile(r"\.\.| \.[-+]")  # the second is Julia's `x .- y`
_TIMES_OR_X = re.compile(r"[0-9)]\s*X\s*[0-9]|\)X\(|[0-9]X\([^A-Z]*$|[\w)]\s+X\s+[\w(]")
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
        (?:[{(]\s*[ijk]\s*=\s*1\s*[})]|[ijk]=1) (?:\s*\^\s*(?:[{(]\s*[nNmM]\s*[})]|[nNmM]))?
      | [{(]\s*[ijk]\s*=\s*1\s*(?:to|\.\.\.?|…|:)\s*[nNmM]\s*[})]
      | [{(]\s*[ijk]\s*=\s*0\s*[})] \s*\^\s*[{(]\s*[nNmM]\s*-\s*1\s*[})]
      | (?:[{(]\s*[ijk]\s*[})]|[ijk]|\{1\}|1) (?:\s*\^\s*(?:[{(]\s*[nNmM]\s*[})]|[nNmM]))?
    )
    | \s*\^\s*(?:[{(][nNmM][})]|[nNmM])\s*_\s*[{(]\s*[ijk]\s*=\s*1\s*[})]
    | \s*[(\[]\s*[ijk]\s*=\s*1\s*(?:to|\.\.\.?|…|,)\s*[nNmM]\s*[)\]]""",
    re.VERBOSE,
)
_EARLIER_STEP = re.compile("-1|prev")
_LOG_BASE = re.compile(r"_\{\s*([0-9]{1,9}|e)\s*\}|_([0-9]{1,9}|e)|(2|10)(?=\s*\()")
_ADVICE = {
    "'": "Write the derivative out in full.",
    "%": "Write a percentage as a decimal.",
    "±": "Give one answer.",
    "_": "A subscript follows its letter directly, as in `w_1`.",
}


def tokenize(text: str, scope: Scope, start: int = 0, *, wide: bool = False) -> list[Token]:
    """The tokens from `start` on, and then one of the kind "end"."""
    words = _scope_vocabulary(scope, wide)
    decimal_commas = "," in text and not (scope.author or _COMPARES.search(text, start))
    in_list = [False]  # for each open bracket, whether its commas part a function's arguments
    derivatives = _MENTIONS_DERIVATIVE.search(text, start) is not None and (
        scope.derivatives or "d" not in scope.declared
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
        elif letter in "0123456789." and (
            digits := (_NUMBER_WITH_COMMAS if decimal_commas and not in_list[-1] else _NUMBER).match(
                text, position
            )
        ):
            token = Token("number", digits[0], position, digits.end())
        elif (
            letter == "."
            and _METHOD.match(text, position)
            and (scope.arrays or not scope.author)
            and (method := _look_up(text, position + 1, words))
            and method.kind == "function"
            and _is_method(text, method)
        ):
            token = Token("method", method.value, position, method.end)
        else:
            token = _word(text, position, words, scope) or _punctuation(text, position, scope)
        if decimal_commas and token.kind == "open":
            in_list.append((scope.arrays and letter != "{") or (bool(tokens) and _takes_a_list(tokens[-1])))
        elif decimal_commas and token.kind == "close" and len(in_list) > 1:
            in_list.pop()
        if token.kind != "library":
            tokens.append(token)
        position = token.end
    tokens.append(Token("end", "", length, length))
    if "|" in text and not scope.author:
        _open_inner_bars(tokens)
    if wide:
        _check_one_step(text, tokens)
    return tokens


def _check_one_step(text: str, tokens: list[Token]) -> None:
    """Either `w_t` or `w_{t-1}` may stand for w, but together they are two values."""
    earlier: dict[str, bool] = {}
    for token in tokens:
        is_earlier = _EARLIER_STEP.search(text, token.start, token.end) is not None
        if token.kind == "name" and earlier.setdefault(token.value, is_earlier) != is_earlier:
            raise InputError(
                f"This uses `{token.value}` at two different steps, but the question has only one."
            )


def _is_method(text: str, function: Token) -> bool:
    """`x.f(y)` is f(x, y) if f takes two arguments. In `w.exp(w)` and `w.log(w)`, the dot multiplies."""
    return text.startswith("()", function.end) or (_takes_a_list(function) and function.value != "log")


def _takes_a_list(token: Token) -> bool:
    return (
        token.kind in ("function", "method")
        and token.value in SHORTHANDS
        and SHORTHANDS[token.value].most > 1
    )


def _open_inner_bars(tokens: list[Token]) -> None:
    """A bar after a value closes, unless that would leave later bars nothing to close, as in `|w - 2|x||`."""
    needed: dict[int, int] = {}  # for each bar that could open, how many must be open after it
    closing: set[int] = set()
    depth = 0
    bars = [place for place, token in enumerate(tokens) if token.kind == "|"]
    for place in reversed(bars):
        after_value = place > 0 and tokens[place - 1].kind in ("name", "number", "constant", "close", "|")
        if after_value and (tokens[place + 1].kind in _FOLLOWS_A_VALUE or place + 1 in closing):
            closing.add(place)
            depth += 1
        else:
            needed[place], depth = depth, max(depth - 1, 0)
    depth = 0
    for place in bars:
        if depth and needed.get(place, 0) > depth:
            tokens[place].kind = "open"
        after_sign = tokens[place - 1].kind in ("+", "-", "*", "/", "^", "open", "function")
        depth += 1 if tokens[place].kind == "open" or after_sign or not depth else -1


def _scope_vocabulary(scope: Scope, wide: bool) -> Vocabulary:
    keywords = (
        ("and", "or", "not") * scope.conditions + ("diff",) * scope.author + ("L",) * (scope.loss is not None)
    )
    if wide and scope.prediction is not None:
        keywords += ("prediction",)
    aliases: tuple[tuple[str, Meaning], ...] = ()
    if scope.loss is not None and scope.loss_letter != "L":
        aliases += ((scope.loss_letter, ("L", "L")),)
    if scope.columns and scope.row_count != ROW_COUNT:
        aliases += ((scope.row_count, ("name", ROW_COUNT)),)
    return vocabulary(scope.declared, scope.columns, keywords, scope.author, wide, scope.arrays, aliases)


def _look_up(text: str, position: int, words: Vocabulary) -> Token | None:
    for spelling, (kind, value) in words.get(initial(text, position), ()):
        if text.startswith(spelling, position):
            end = position + len(spelling)
            if kind != "call":
                return Token(kind, value, position, end)
            if _OPENS.match(text, end):
                return Token("function", value, position, end)
    return None


def _word(text: str, position: int, words: Vocabulary, scope: Scope) -> Token | None:
    token = _look_up(text, position, words)
    if token is None:
        return None
    kind, value, end = token.kind, token.value, token.end
    if (
        kind in ("function", "constant", "a-or-arc", "unknown", "Σ")
        and not scope.author
        and _is_also_a_product(text, token, scope)
    ):
        spelt = text[position:end]
        raise InputError(f"`{spelt}` has two readings here. Write `{'*'.join(spelt)}`, or give it a bracket.")
    if text[position] == "X" and value == "x" and _TIMES_OR_X.search(text):
        raise InputError("`X` has two readings here. Write `x` for the letter, or `*` to multiply.")
    if text[position] == "m" and value == ROW_COUNT and _M_AS_A_SLOPE.match(text, position):
        return None
    if kind == "name" or kind == "constant":
        if _ONE_AS_INDICATOR.match(text, end):
            return token
        # `w2` could be w², 2w or a name, so it is none of them.
        return None if text[end : end + 1] in _CONTINUES_A_NAME and text[end - 1] not in "})]" else token
    if kind == "Σ" or value == "sum":
        limits = _ALL_ROWS.match(text, end)
        if limits and not {"m", "M"}.intersection(limits[0], scope.declared):
            token = Token("Σ", "", position, limits.end())
        if text[token.end : token.end + 1] in ("_", "^", "="):
            raise InputError(
                f"The sum at {quote(text[position:])} must run over all the rows, from i = 1 to n."
            )
    elif value == "log" and (base := _LOG_BASE.match(text, end)):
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
    if letter == "." and position and not scope.author and not _NO_PRODUCT.match(text, position - 1):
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
    declared = scope.declared
    piece = re.match(r"\\?[A-Za-z]{3,}|.(?:_?[0-9]+|_\{[^{}]{0,12}\}|_\w?)?", text[position:])
    # In `2wt`, only the t is unknown; a longer run of letters is more likely a misspelt word.
    unknown = word if scope.author or len(word) > 3 or piece is None else piece[0]
    uses = [name if name.isalnum() else f"`{name}`" for name in declared]
    message = f"This question has no {quote(unknown)}; it uses {listed(uses) or 'only numbers here'}."
    known = [name for name in (*declared, *FUNCTIONS, "log", "mean", "sum", "max", "min") if name != unknown]
    close = [name for name in declared if name.lower() == unknown.lower()]
    if not close and (scope.author or len(unknown) > 2):
        close = difflib.get_close_matches(unknown[:40], known, n=1, cutoff=0.65 if scope.author else 0.7)
    if unknown[:-1] in declared and unknown[:-1].isalpha() and unknown[-1].isdigit() and not scope.author:
        return f"{message} For a power, write {quote(f'{unknown[:-1]}^{unknown[-1]}')}."
    if unknown in ("x", "X") and not close:
        return f"{message} To multiply, write `*`."
    return f"{message} Did you mean `{close[0]}`?" if close else message
