"""Search text without regard to accents or case, alike on SQLite and PostgreSQL.

Each word becomes a regular expression that lists every way to write each of its letters. So no text is stored twice,
and nothing depends on the database's locale or extensions.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from django.db.models import Q

MOST_WORDS = 12
LONGEST_WORD = 100
# Accents, and the vowel points of Hebrew and Arabic. In other scripts, a mark makes another letter.
ACCENT = "[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f]"
# What Unicode doesn't split into a letter and an accent.
PLAIN = str.maketrans(dict(zip("øłđðħŧı’‘", "olddhti''", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})


def matching(search: str, fields: Collection[str]) -> Q:
    """The rows that have each word of `search` somewhere in these fields."""
    found = Q()
    for word in re.findall(r'[^\s,"\x00]+', _plain(search))[:MOST_WORDS]:
        pattern = _pattern(word[:LONGEST_WORD])
        found &= Q(*((f"{name}__regex", pattern) for name in fields), _connector=Q.OR)
    return found


def _plain(text: str) -> str:
    bare = re.sub(ACCENT, "", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(PLAIN)


@cache
def _spellings() -> dict[str, str]:
    """For a plain letter, or a pair such as ss, the other characters that stand for it."""
    spellings: dict[str, str] = defaultdict(str)
    for character in filter(str.isprintable, map(chr, range(0x2020))):
        if (plain := _plain(character)) != character:
            spellings[plain] += character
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
