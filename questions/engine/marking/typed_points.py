"""Read a list of points and their kinds, as people type one: `w = 1: minimum`, or `saddle at (0, 2)`."""

import re
from collections.abc import Iterator, Sequence

from questions.engine.descent.minima.stationary import Kind
from questions.engine.errors import InputError
from questions.engine.expressions.syntax.spelling.characters import check_length
from questions.engine.expressions.syntax.spelling.vocabulary import spellings_of
from questions.engine.expressions.syntax.wording import quote

MOST_TYPED = 20
NONE = re.compile(r"(?:there (?:are|is) )?(?:none|no stationary points?)\.?", re.IGNORECASE)
KINDS = {
    Kind.MINIMUM: r"min(?:im(?:um|a|ums|i[sz]ers?))?",
    Kind.MAXIMUM: r"max(?:im(?:um|a|ums|i[sz]ers?))?",
    Kind.SADDLE: r"saddles?|infle(?:ct|x)ions?|neither",
}
KIND = re.compile(rf"\b({'|'.join(KINDS.values())})\b", re.IGNORECASE)
FILLER = re.compile(
    r"\b(?:a|an|the|at|is|are|there|local|global|strict|stationary|points?|of)\b(?!\s*=)"
    r"|->|=>|[→:$]|\\(?:left|right)|^\s*(?:[*•]|-(?=\s+[a-z(])|[0-9][.)](?=\s+[-\w(]))\s|\s[-–—]\s*$",
    re.IGNORECASE | re.MULTILINE,
)
BETWEEN = re.compile(r"[;\n]|\band\b|,")
EDGES = re.compile(r"^(?:[\s,;]|\.(?![0-9])|and\b)+|[\s,;.]+$")
BOTH_SIGNS = re.compile(r"±|\+/-|\\pm")


def _pieces(text: str) -> list[str]:
    """Split at the commas, semicolons, line breaks and `and`s that are outside any bracket."""
    pieces, start = [], 0
    for found in BETWEEN.finditer(text):
        before = text[: found.start()]
        if sum(map(before.count, "([{")) <= sum(map(before.count, ")]}")):
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip(" .\r\t")]


def _places(text: str, weights: Sequence[str]) -> Iterator[list[str]]:
    """The text of each point's coordinates, from `(1, 2)`, `x = 1, y = 2` or, for one weight, `-1 and 3` or `±2`."""
    if len(weights) == 1:
        if comma := re.search(r"[0-9]+,[0-9]+", text):
            raise InputError(
                f"{quote(comma[0])} has two readings. Write a decimal point, or a space after the comma."
            )
        for piece in _pieces(text):
            yield from ([BOTH_SIGNS.sub(sign, piece)] for sign in ("-+" if BOTH_SIGNS.search(piece) else "+"))
        return
    cells: list[str] = []
    for piece in _pieces(re.sub(r"\)\s*\(", "), (", re.sub(r"[(\[][^()\[\]=]*[)\]]\s*=", "", text))):
        inside = _pieces(piece.rstrip(".")[1:-1]) if piece[0] in "([" else []
        if len(inside) > 1 and len(inside) != len(weights):
            raise InputError(f"{quote(piece)} is not a point such as `(1, -2.5)`.")
        cells += inside if len(inside) > 1 else [piece]
    if len(cells) % len(weights):
        raise InputError(f"Each point needs a value for {' and '.join(weights)}, as in `(1, -2.5)`.")
    for first, second in zip(cells[::2], cells[1::2], strict=True):
        is_second = first.partition("=")[0].strip() in spellings_of(weights[1])
        yield [second, first] if is_second else [first, second]


def typed_points(text: str, weights: Sequence[str]) -> list[tuple[list[str], Kind]]:
    """A kind goes with the points before it on its line or, if the line starts with a kind, with those after it."""
    check_length(text)
    entries = []
    for line in () if NONE.fullmatch(text.strip()) else text.splitlines():
        line = re.sub(rf"\(\s*((?:\w+ )?{KIND.pattern}(?: \w+)?)\s*\)", r" \1", line, flags=re.IGNORECASE)
        chunks = KIND.split(line)
        texts, words = [EDGES.sub("", FILLER.sub(" ", chunk)) for chunk in chunks[::2]], chunks[1::2]
        if texts.pop(-1 if texts[0] else 0):
            raise InputError(
                f"Say what kind each point in {quote(line.strip())} is: `minimum`, `maximum` or `saddle`."
            )
        for places, word in zip(texts, words, strict=True):
            kind = next(kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, word.lower()))
            if not places:
                raise InputError(f"Say where the {word} is.")
            if not NONE.fullmatch(places.strip()):
                entries += [(place, kind) for place in _places(places, weights)]
    if len(entries) > MOST_TYPED:
        raise InputError(f"Give at most {MOST_TYPED} points.")
    if not entries and not NONE.search(text):
        raise InputError("Give each point and its kind, or write `none`.")
    return entries
