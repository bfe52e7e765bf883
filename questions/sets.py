"""Ready-made sets: shipped questions, chosen and ordered to be assigned as they are."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

SETS_FILE = Path(__file__).with_suffix(".toml")


@dataclass(frozen=True, slots=True)
class Entry:
    slug: str
    points: Decimal = Decimal(1)


@dataclass(frozen=True, slots=True)
class QuestionSet:
    slug: str
    title: str
    description: str
    mode: str
    questions: tuple[Entry, ...]
    time_limit: int | None = None
    negative_marking: bool = False
    tries: int | None = None  # each question's usual number


@cache
def ready_made_sets() -> dict[str, QuestionSet]:
    listed = tomllib.loads(SETS_FILE.read_text(encoding="utf-8"))["sets"]
    return {each.slug: each for each in TypeAdapter(list[QuestionSet]).validate_python(listed)}
