"""Stored versions as the engine's objects. Versions and their pools never change, so each process keeps them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from threading import Lock
from typing import NamedTuple

from django.db import transaction

from questions import engine
from questions.models import QuestionVersion, Variant

from .figures import stored_figure
from .stored_keys import StoredVariant, solve_pool

KEPT_VERSIONS = 256


class PoolEntry(NamedTuple):
    """As much of a variant as dealing needs."""

    variant_id: int
    fingerprint: int


@dataclass(frozen=True)
class Pool:
    marked: tuple[PoolEntry, ...]
    practice: tuple[PoolEntry, ...]
    shared_fields: frozenset[str]  # those whose key is the same for everyone who is marked


class NotReadyError(LookupError):
    """The version has no variants, because they are still being made or can't be."""


@lru_cache(KEPT_VERSIONS)
def question_of(version_id: int) -> engine.Question:
    return engine.load_stored(QuestionVersion.objects.values_list("source", flat=True).get(pk=version_id))


@lru_cache(KEPT_VERSIONS)
def pool_of(version_id: int) -> Pool:
    variants = Variant.objects.filter(version_id=version_id).order_by("pk")
    rows = list(variants.values_list("pk", "fingerprint", "practice", "key"))
    if not rows:
        raise NotReadyError(version_id)
    marked = tuple(PoolEntry(pk, fingerprint) for pk, fingerprint, practice, _ in rows if not practice)
    practice = tuple(PoolEntry(pk, fingerprint) for pk, fingerprint, practice, _ in rows if practice)
    return Pool(
        marked, practice or marked, shared_fields([key for *_, practice, key in rows if not practice])
    )


def shared_fields(keys: Sequence[Mapping[str, str]]) -> frozenset[str]:
    """The fields that have the same answer in all of these keys."""
    return frozenset(name for name, text in keys[0].items() if all(key.get(name) == text for key in keys))


def is_ready(version_id: int) -> bool:
    try:
        pool_of(version_id)
    except NotReadyError:
        return False
    return True


def solved(version_id: int, variant_id: int) -> engine.Variant:
    """A stored variant's numbers under a version: its own, or a correction of it. It marks by its stored key."""
    return _stored(version_id, variant_id).variant


def posed(version_id: int, variant_id: int) -> engine.Variant:
    """The same, only to show its sheet and read answers: its key is neither worked out nor checked."""
    return _stored(version_id, variant_id).computed


def _stored(version_id: int, variant_id: int) -> StoredVariant:
    known, solving = _solved(version_id)
    if variant_id not in known:
        # One thread solves for all. A transaction doesn't wait for it, since that thread may need its locks.
        with solving if transaction.get_autocommit() else nullcontext():
            if variant_id not in known:
                for pk, each in solve_pool(version_id, question_of(version_id), variant_id).items():
                    computed = replace(each.computed, find_figure=partial(stored_figure, version_id, pk))
                    known[pk] = replace(each, computed=computed)
    return known[variant_id]


@lru_cache(KEPT_VERSIONS)
def _solved(version_id: int) -> tuple[dict[int, StoredVariant], Lock]:
    return {}, Lock()


def forget() -> None:
    for cache in (question_of, pool_of, _solved):
        cache.cache_clear()
