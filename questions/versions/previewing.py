"""What a teacher sees of a question before any student does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from questions import engine
from questions.engine.answers.results import Marking
from questions.models import QuestionVersion

from .variants import pools

SAMPLES = 12


@dataclass(frozen=True, slots=True)
class Preview:
    variant: engine.Variant
    samples: int  # how many there are to step through
    warnings: tuple[str, ...]
    marking: Marking | None  # of the trial answer, if one was given


def preview(source: str, sample: int = 0, answers: Mapping[str, str] | None = None) -> Preview:
    """One of a file's fair variants, or `QuestionError`. Nothing is stored."""
    survey = _survey(source)
    variant = survey.variants[sample % len(survey.variants)]
    trial = {name: text for name, text in (answers or {}).items() if name in variant.key and text.strip()}
    return Preview(variant, len(survey.variants), survey.warnings, variant.mark(trial) if trial else None)


def sample_of(version: QuestionVersion) -> engine.Variant:
    """A variant from the version's pool, or while there is none, one drawn here."""
    stored = version.variants.order_by("-practice", "pk").first()
    if stored is None:
        return preview(version.source).variant
    return pools.question_of(version.pk).variant(stored.parameters).with_key(stored.key)


@lru_cache(16)  # a trial answer or another sample asks for the same file again
def _survey(source: str) -> engine.Survey:
    return engine.load_question(source).survey(SAMPLES, seed=0)
