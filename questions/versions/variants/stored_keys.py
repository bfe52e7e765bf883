"""The stored key is the record: it marks for as long as its version is in use, whatever a later engine makes of it."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from questions import engine
from questions.models import QuestionVersion, RegradedKey, Variant


@dataclass(frozen=True)
class StoredVariant:
    version_id: int
    computed: engine.Variant
    key: dict[str, str]  # of the fields that are still to be compared with the engine's

    @cached_property
    def variant(self) -> engine.Variant:
        """As students are marked on it. The keys are compared once, when it is first used."""
        variant = self.computed.with_key(self.key)
        if variant.stored:  # have a worker check the version, unless one has found this already
            QuestionVersion.objects.filter(pk=self.version_id, keys_differ=False).update(checked_with="")
        return variant


@dataclass(frozen=True, slots=True)
class Findings:
    problems: list[str]
    keys_differ: bool


def solve_pool(version_id: int, question: engine.Question, variant_id: int) -> dict[int, StoredVariant]:
    """The pool that holds a variant, under its own version or another. The first use under another stores its keys."""
    pool = Variant.objects.filter(version__variants=variant_id)
    rows = list(
        pool.values_list("pk", "version", "parameters", "key", "version__checked_with", "version__problems")
    )
    # The engine solves a pool for little more than the cost of one variant.
    solved = dict(zip((row[0] for row in rows), question.solve([row[2] for row in rows]), strict=True))
    keys = {pk: key for pk, own_version, _, key, *_ in rows if own_version == version_id}
    is_checked = keys and rows[0][4:] == (engine_build(), [])
    if is_checked and not solved[variant_id].with_key(keys[variant_id]).stored:
        # Formulas are slow to write out, and this very engine has written or checked them all. One stands for the rest.
        quick = [name for name, kind in question.kinds.items() if kind not in ("formula", "lines")]
        keys = {pk: {name: key[name] for name in quick if name in key} for pk, key in keys.items()}
    elif not keys:
        regraded = RegradedKey.objects.filter(version=version_id, variant__in=pool)
        if not regraded.exists():
            new = [
                RegradedKey(version_id=version_id, variant_id=pk, key=each.key) for pk, each in solved.items()
            ]
            RegradedKey.objects.bulk_create(new, ignore_conflicts=True)
        keys = dict(regraded.values_list("variant", "key"))
    return {pk: StoredVariant(version_id, variant, keys[pk]) for pk, variant in solved.items()}


def engine_build() -> str:
    """It changes with any edit to the engine, so that checking never waits on someone raising ENGINE_VERSION."""
    return f"{engine.ENGINE_VERSION}-{_source_digest()}"


def awaiting_engine(column: Literal["checked_with", "drawn_with"]) -> QuerySet[QuestionVersion]:
    """The ready versions that today's engine has yet to check, or to draw."""
    build = engine_build()
    # Unlike "not equal", these use the index.
    other = Q((f"{column}__lt", build)) | Q((f"{column}__gt", build))
    return QuestionVersion.objects.filter(other, state=QuestionVersion.State.READY)


@cache
def _source_digest() -> str:
    sources = (path.read_bytes() for path in sorted(Path(engine.__file__).parent.rglob("*.py")))
    return hashlib.blake2b(b"".join(sources), digest_size=8).hexdigest()


def file_problems(source: str) -> list[str]:
    return [f"This file could not be saved today. {problem}." for problem in engine.problems_in(source)]


def examine(version: QuestionVersion) -> Findings:
    """What today's engine finds wrong with a version: its file, and its stored keys."""
    try:
        differences = list(_differences(version))
        problems = file_problems(version.source)
    except engine.QuestionError as error:
        return Findings([f"It no longer loads. {error}."], keys_differ=False)
    if differences:
        problems.append(
            f"The engine now works out other keys than those stored for {len(differences):,} of its variants. "
            f"For example, {differences[0]}. Students are marked by the stored keys until it is regraded."
        )
    return Findings(problems, bool(differences))


def _differences(version: QuestionVersion) -> Iterator[str]:
    """One for each variant that has any."""
    rows = [
        *version.variants.order_by("pk").values_list("parameters", "key"),
        *version.regraded_keys.order_by("pk").values_list("variant__parameters", "key"),
    ]
    solved = engine.load_stored(version.source).solve([parameters for parameters, _ in rows])
    for variant, (parameters, key) in zip(solved, rows, strict=True):
        if differing := variant.with_key(key).stored:
            name = next(iter(differing))
            numbers = ", ".join(f"{letter} = {value}" for letter, value in parameters.items())
            where = f" where {numbers}" if numbers else ""
            yield f"`{name}`{where} is stored as `{key[name][:80]}`, and is now `{variant.key[name][:80]}`"
