"""A member's answers as they send them, and as they are stored.

An author's option ids may hint at the key (`right`, `trap`), so each member gets ids of their own.
Sorting by those ids is also what shuffles the options.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace

from grading.models import AttemptItem
from questions import engine
from questions.engine.answers.results import Reading
from questions.engine.sheets.sheet import Field, Option, Sheet
from questions.versions.variants import pools

# Well past what the engine accepts, so that a draft which is too long can be shortened.
LONGEST_SAVED = 50_000
CUT_SHORT = Reading(
    problem=f"This is far too long. Only its first {LONGEST_SAVED:,} characters can be saved."
)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # PostgreSQL's JSON holds neither


def sheet_for(item: AttemptItem) -> Sheet:
    """The sheet as its member sees it."""
    sheet = item.posed.sheet
    if not _question(item).shuffled_options:
        return sheet
    parts = [
        replace(part, fields=tuple(_disguised(item, field) for field in part.fields)) for part in sheet.parts
    ]
    return replace(sheet, parts=tuple(parts))


def as_shown(item: AttemptItem, stored: Mapping[str, str]) -> dict[str, str]:
    """Stored answers, or a key, with the member's own option ids."""
    shown = dict(stored)
    for name in _question(item).shuffled_options:
        if stored.get(name):
            shown[name] = ",".join(sorted(_alias(item, name, each) for each in _ids(stored[name])))
    return shown


def as_stored(item: AttemptItem, sent: Mapping[str, str]) -> dict[str, str]:
    """The reverse of `as_shown`. Ids that aren't the member's are left out."""
    stored = {storable(name): storable(text) for name, text in sent.items()}
    for name, options in _question(item).shuffled_options.items():
        if picked := _ids(stored.get(name, "")):
            known = sorted((_alias(item, name, option_id), option_id) for option_id in options)
            stored[name] = ",".join(option_id for alias, option_id in known if alias in picked)
    return stored


def read_answers(item: AttemptItem, sent: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Reading]]:
    """The answers as they would be stored, and how each was read. Nothing here depends on the key."""
    stored = as_stored(item, sent)
    refused = {storable(name): CUT_SHORT for name, text in sent.items() if len(text) > LONGEST_SAVED}
    question = _question(item)
    for name in question.shuffled_options:
        picked = _ids(sent.get(name, ""))
        if len(picked) > len(_ids(stored.get(name, ""))):
            refused[name] = Reading(problem="That isn't one of the options.")
        elif question.kinds[name] == "choice" and len(picked) > 1:
            refused[name] = Reading(problem="Choose just one option.")
    return stored, {**item.posed.read(stored), **refused}


def filled(answers: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in answers.items() if text.strip()}


def same_answers(first: Mapping[str, str], second: Mapping[str, str]) -> bool:
    """An empty field is a missing one. Spaces around an answer, and how its lines end, make no difference."""
    return all(
        first.get(name, "").strip().splitlines() == second.get(name, "").strip().splitlines()
        for name in {*first, *second}
    )


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text[:LONGEST_SAVED])


def _question(item: AttemptItem) -> engine.Question:
    return pools.question_of(item.item.version_id)


def _disguised(item: AttemptItem, field: Field) -> Field:
    if not field.shuffle:
        return field
    options = [Option(_alias(item, field.name, option.id), option.text) for option in field.options]
    return replace(field, options=tuple(sorted(options, key=lambda option: option.id)))


def _alias(item: AttemptItem, name: str, option_id: str) -> str:
    text = f"{item.pk} {name} {option_id}".encode()
    return hashlib.blake2b(text, key=item.attempt.seed.to_bytes(8), digest_size=6).hexdigest()


def _ids(text: str) -> list[str]:
    return list(dict.fromkeys(each.strip() for each in text.split(",") if each.strip()))
