"""Tables of patterns in typed text, each with what to put in its place."""

import re
from collections.abc import Callable, Iterable

Replacement = str | Callable[[re.Match[str]], str]
Rewrites = list[tuple[re.Pattern[str], Replacement]]


def rewrite_table(*rows: tuple[str, Replacement], flags: int = 0) -> Rewrites:
    return [(re.compile(pattern, flags), replacement) for pattern, replacement in rows]


def apply_rewrites(table: Iterable[tuple[re.Pattern[str], Replacement]], text: str) -> str:
    """Each row works on what the rows before it have left."""
    for pattern, replacement in table:
        if pattern.search(text):  # `sub` prepares its replacement even where nothing matches
            text = pattern.sub(replacement, text)
    return text
