"""Search and sort text without regard to accents or case, on SQLite and PostgreSQL.

Each word of a search becomes a regular expression that lists every way to write each of its letters.
So no text is stored twice, and no search depends on the database's locale or extensions.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from django.db.models import Func, Q

MOST_WORDS = 12
LONGEST_WORD = 100
# Accents, and the vowel points of Hebrew and Arabic. In other scripts, a mark makes another letter.
ACCENT = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]"
# What Unicode doesn't split into a letter and an accent.
PLAIN = str.maketrans(dict(zip("øłđðħŧı’‘", "olddhti''", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})


def matching(search: str, fields: Collection[str]) -> Q:
    """The rows that have each word of `search` somewhere in these fields."""
    found = Q()
    for word in re.findall(r'[^\s,"\x00]+', plain(search))[:MOST_WORDS]:
        pattern = _pattern(word[:LONGEST_WORD])
        found &= Q(*((f"{name}__regex", pattern) for name in fields), _connector=Q.OR)
    return found


class Alphabetical(Func):
    """Text as it is sorted: Álvarez comes before Baker, and de Vries before Zhou."""

    template = "LOWER(NORMALIZE(%(expressions)s, NFD))"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        """Our backend gives SQLite the function below."""
        return self.as_sql(compiler, connection, template="plain(%(expressions)s)", **extra)


def plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = re.sub(ACCENT, "", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(PLAIN)


@cache
def _spellings() -> dict[str, str]:
    """For a plain letter, or a pair such as ss, the other characters that stand for it."""
    spellings: dict[str, str] = defaultdict(str)
    for character in filter(str.isprintable, map(chr, range(0x2020))):
        if (bare := plain(character)) != character:
            spellings[bare] += character
    return dict(spellings)


def _pattern(word: str) -> str:
    spellings, pieces = _spellings(), []
    for place, letter in enumerate(word):
        starting = spellings.get(word[place : place + 2], "") if place + 1 < len(word) else ""
        ending = spellings.get(word[place - 1 : place + 1], "") if place else ""
        piece = f"[{re.escape(letter + spellings.get(letter, '') + starting)}]{ACCENT}*"
        # One character, such as ß, may have matched this letter along with the one before.
        pieces.append(f"(?:{piece}|(?<=[{ending}]))" if ending else piece)
    return "".join(pieces)
