"""Tell the words of a pasted answer from its maths, and sum the text up as an outline.

In an outline the words are in lower case, and each span of maths is one capital that gives its kind. So
`The slope of w^2 + 1 at w = 3 is 6.` has the outline `the slope of V at N = D is D .`

N: a name or label    D: a decimal    Z: zero    C: a comparison    V: any other value
"""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from questions.engine.errors import InputError
from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.prose.surroundings import label_end
from questions.engine.expressions.syntax.spelling.characters import GREEK, VULGAR_FRACTIONS
from questions.engine.expressions.syntax.spelling.tokens import tokenize

SPAN = "[NDZCV]"

_LETTERS = re.compile(
    r"(?<![\w\\^'])(?<![\w)\]]\.)(?:(?:[a-z]\.){1,2}[a-z]\b(?![(\w])\.?|(?:approx|ans|sig|figs?|etc)\.(?!\w)|o/w"
    r"|(?>[A-Za-z]+(?:(?<=[a-z]{2})-[A-Za-z]{3,})*(?:'(?:[smdt]|ll|ve|re)\b)?)(?![\w(\[{^'†]|\.\w))",
    re.IGNORECASE,
)
_LOOKS_ENGLISH = re.compile(r"(?=.*[aeiouAEIOU.'/]).{3,}|[A-Z]{2,}|.{5,}")
# These don't look English, or may also be maths, as `by` is b times y.
_ALSO_WORDS = re.compile(
    r"a[mnst]?|i[mfnst]?|[bhmw]e|[bm]y|[dgnst]o|o[fhknr]|u[mps]|hi|ie|eg|dp|sf|vs|why|try|wrt|thx|ty|pls|tbh|btw|idk|hm+"
    r"|add|bad|see|way|new|any|may|eye|all|mean|average|sum|step|sign|logistic|m(?:in|ax)(?:imum)?|floor",
    re.IGNORECASE,
)
_JOINS_CASES = r"if|elif|else(?:if|where)?|otherwise|o/w|o\.w\.|for|when(?:ever)?|then|and|or|not"
_NEVER_AN_OPERAND = re.compile(
    rf"{_JOINS_CASES}|is|be|are|gets?|got|gives|equals|to|as|at|so|where", re.IGNORECASE
)
_OPERATOR_BEFORE = re.compile(r"(?:[-+*/^@⊙⋄]|(?<![=-])>|<|[<>]=) *$")
_OPERATOR_AFTER = re.compile(r" *(?:[*/^@⊙⋄]|[<>](?!-)|[-+] )|[-+](?!>)")
_MATHS_BEFORE = re.compile(r"(?:[0-9)\]}]|(?<![A-Za-z'])[^\W\d]) +$")
_MATHS_AFTER = re.compile(r" +(?:[0-9(\\]|[^\W\d](?![A-Za-z])|\w+[-+(_^*])")
_PUNCTUATION = re.compile(
    r"(?P<equals>(?<![<>!=])(?<![Σm]_[ijk]):?={1,2}(?![=>])|[≈≃≅←]|<-(?=\s)|\\(?:approx|simeq|leftarrow|gets)(?![a-z]))"
    r"|(?P<arrow>[=-]>|[⇒→⟹↦∴]|\\(?:[rR]ightarrow|to|implies|mapsto|therefore)(?![a-z]))"
    r"|,(?![0-9])|(?<![0-9]),|;|\?|(?<!\.)\.(?=\s|$)|:(?=\s|$)|(?<=[a-z]{3}):|(?<=[a-z]{2})\.{2,}"
    r"|!{2,}|(?<![0-9])!(?!=)|(?<=\.[0-9])!|(?<=\.[0-9]{2})!|(?<![-+*/(\s])\s*\n(?!\s*(?:[+*/=)]|- ))"
)
_PART_OF_A_CASE = rf"(?:(?:if|for|when) {SPAN} = {SPAN}|{SPAN})"
_CASES = re.compile(
    rf"(?:\b(?:if|for) )?{_PART_OF_A_CASE}(?:(?: (?:[,;:?\n]|{_JOINS_CASES})(?= ))*? {_PART_OF_A_CASE})+"
    r"(?:(?: ,| if)? (?:otherwise|else(?:where)?|o/w|o\.w\.))?"
)
_HAS_CASES = re.compile(r"\b(?:if|when|otherwise|else)|C.*C|C \?|(?:[^NDZV]*[NDZV]){2}|^[DZ]")
_DECIMAL = re.compile(r"[-+]? ?[0-9.,]+")
_NAMES_A_VALUE = re.compile(
    rf"[{VULGAR_FRACTIONS}]|\\?(?:{'|'.join(FUNCTIONS)}|log|[dt]?frac(?=[0-9])|pi|π|[σe](?=[(^]))(?![a-z'])"
)


@dataclass(frozen=True, slots=True)
class Piece:
    mark: str  # what stands for it in the outline
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Outline:
    marks: str  # with a space between each two
    spans: dict[int, str]  # the maths, by its place in the marks


def any_of(words: str) -> str:
    """A pattern for any one of these words."""
    return rf"\b(?:{'|'.join(words.split())})\b"


def outline_of(text: str, scope: Scope, *, cases: bool) -> Outline:
    """With `cases`, a run such as `1 if z > 0 and 0 otherwise` is one span."""
    pieces = list(_pieces(text, scope))
    marks, places = _joined(pieces)
    for run in reversed(list(_CASES.finditer(marks)) if cases and "C" in marks else ()):
        if "C" in run[0] and _HAS_CASES.search(run[0]):
            inside = [index for index, place in enumerate(places) if run.start() <= place < run.end()]
            first, last = inside[0], inside[-1]
            pieces[first : last + 1] = [Piece("V", pieces[first].start, pieces[last].end)]
    marks, places = _joined(pieces)
    spans = zip(places, pieces, strict=True)
    return Outline(
        marks, {place: text[each.start : each.end] for place, each in spans if each.mark.isupper()}
    )


def _joined(pieces: list[Piece]) -> tuple[str, list[int]]:
    places = [0]
    for piece in pieces:
        places.append(places[-1] + len(piece.mark) + 1)
    return " ".join(piece.mark for piece in pieces), places[:-1]


def _pieces(text: str, scope: Scope) -> Iterator[Piece]:
    words = [
        Piece(found[0].lower(), *found.span()) for found in _LETTERS.finditer(text) if _is_word(found, scope)
    ]
    remarks = [word.start for word in words if not re.fullmatch(_JOINS_CASES, word.mark)]
    hedges = [word.start for word in words if word.mark in ("or", "not")]
    marks, outside = [], list(text)
    for start, end in _brackets(text):
        has_words = any(start < place < end for place in remarks) or start + 1 in hedges
        if has_words and text[start] in "([" and not text[start - 1 : start].strip():
            marks += [Piece("(", start, start + 1), Piece(")", end, end + 1)]
        else:
            outside[start + 1 : end] = "#" * (end - start - 1)
    bare = "".join(outside)
    for found in _PUNCTUATION.finditer(bare):
        mark = "=" if found["equals"] else ">" if found["arrow"] else found[0].strip()[:1] or "\n"
        marks.append(Piece(mark, *found.span()))
    position = 0
    for piece in (*sorted(words + marks, key=lambda each: each.start), Piece("", len(text) + 1, 0)):
        if piece.start < position or bare[piece.start : piece.start + 1] == "#":
            continue
        if maths := bare[position : piece.start].strip():
            start = bare.index(maths, position)
            yield Piece(_kind(text[start : start + len(maths)], maths), start, start + len(maths))
        if piece.mark:
            yield piece
        position = piece.end


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    """Each pair, inner ones first. One that is never closed runs to the end."""
    opened = []
    for place, letter in enumerate(text):
        if letter in "([{":
            opened.append(place)
        elif letter in ")]}" and opened:
            yield opened.pop(), place
    yield from ((place, len(text)) for place in opened[:1])


def _kind(maths: str, outside_brackets: str) -> str:
    if _DECIMAL.fullmatch(maths):
        return "Z" if maths == "0" else "D"
    if re.search(r"[<>∈]|!=|\\(?:[lgn]eq?|[lg]t|in)\b", outside_brackets) or re.fullmatch(
        r"\([^()]*[<>][^(),]*\)", maths
    ):
        return "C"
    is_label = label_end(f"{maths} =") > len(maths) and not _NAMES_A_VALUE.match(maths)
    return "N" if is_label or maths in (*FUNCTIONS, "log") or maths.endswith(".grad") else "V"


def _is_word(found: re.Match[str], scope: Scope) -> bool:
    word, text = found[0], found.string
    before, after = text[max(found.start() - 12, 0) : found.start()], text[found.end() : found.end() + 30]
    if _NEVER_AN_OPERAND.fullmatch(word) and not _is_maths(word, scope):
        return True
    if _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(after):
        return False
    leads = _MATHS_AFTER.match(after) and not re.match(r" +[aiI] [a-z]{2}", after)
    if not _ALSO_WORDS.fullmatch(word):
        misspelt = leads and difflib.get_close_matches(word.lower(), FUNCTIONS, 1, 0.86)
        call = "(" if word != "where" and after.lstrip()[:1] in ("(", "[") else ""
        return bool(_LOOKS_ENGLISH.fullmatch(word)) and not misspelt and not _is_maths(word, scope, call)
    if word == "a" and re.match(r" [0-9]", after):
        return word not in scope.declared
    if len(word) == 1:
        return bool(re.match(r" +(?!is\b)[A-Za-z]{2,}(?![\w(^])", after)) and not (
            _is_maths(word, scope) and _is_maths(after.split()[0], scope) and not _ALSO_WORDS.match(after[1:])
        )
    in_a_product = _MATHS_BEFORE.search(before) and (leads or not re.match(r" +\w", after))
    return not (in_a_product and _is_maths(word, scope))


def _is_maths(word: str, scope: Scope, bracket: str = "") -> bool:
    """Whether it is one of the question's names or functions, or a product of its letters."""
    try:
        tokens = [each for each in tokenize(word + bracket, scope, wide=True) if each.start < len(word)]
    except InputError:
        return word in GREEK
    kinds = {token.kind for token in tokens}
    if len(tokens) == 1:
        return kinds <= {"name", "function", "constant", "prediction", "Σ"}
    return kinds == {"name"} and (word.islower() or word.isupper())
