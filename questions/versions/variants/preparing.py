"""Make a version's pool of variants, with their reference answers."""

from __future__ import annotations

import hashlib
import json
import logging
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from gradeserver.core.workers.leases import lease, unleased
from gradeserver.core.workers.turns import Job, Turns
from questions import engine
from questions.engine.limits import POOL_SIZE
from questions.models import QuestionVersion, Variant

from .pools import shared_fields
from .stored_keys import engine_build, file_problems

PRACTICE_ONE_IN = 4
SMALLEST_SPLIT_POOL = 12
MOST_LEASES = 4
SLICE_SECONDS = 0.5  # and then to the end of the step that it has reached
MOST_BEGUN = 3  # of one bank's versions at once
BETWEEN_SLICES = timedelta(minutes=1)  # how long a begun version stays this worker's

logger = logging.getLogger(__name__)
turns = Turns()
_begun: dict[int, Iterator[None]] = {}  # the steps that are left of each version that this process has leased


def prepare_next(*among: Q) -> bool:
    """Work on one waiting version for a slice. Returns whether there was one.

    Banks take turns, and so do the versions in each.
    """
    waiting = QuestionVersion.objects.filter(state=QuestionVersion.State.PREPARING)
    if _begun:
        for pk in _begun.keys() - waiting.filter(pk__in=_begun).values_list("pk", flat=True):
            del _begun[pk]
    rows = waiting.filter(unleased() | Q(pk__in=_begun), *among).values_list("pk", "question__bank")
    busy = Counter(bank for pk, bank in rows if pk in _begun)
    jobs = [Job(pk, bank, pk) for pk, bank in rows if pk in _begun or busy[bank] < MOST_BEGUN]
    if not jobs:
        return False
    job = turns.in_order(jobs)[0]
    if job.pk not in _begun:
        for version in waiting.filter(pk__in=lease(waiting.filter(pk=job.pk), count=1, seconds=15)):
            _begun[version.pk] = _steps(version)
    end, steps = time.thread_time() + SLICE_SECONDS, _begun.pop(job.pk, iter(()))
    with turns.charging(job):
        if any(time.thread_time() >= end for _ in steps):
            _begun[job.pk] = steps
    waiting.filter(pk__in=_begun).update(claimed_until=timezone.now() + BETWEEN_SLICES)
    return True


def prepare(version: QuestionVersion) -> None:
    """All at once."""
    list(_steps(version))


def _steps(version: QuestionVersion) -> Iterator[None]:
    waiting = QuestionVersion.objects.filter(pk=version.pk, state=QuestionVersion.State.PREPARING)
    if version.claims > MOST_LEASES:
        waiting.update(state=QuestionVersion.State.FAILED, error="Making its variants stopped the worker.")
        return
    try:
        steps = engine.load_stored(version.source).survey_steps(POOL_SIZE, seed=version.seed)
        while (survey := next(steps)) is None:
            yield
        pool = _pool(version, survey.variants)
        problems = file_problems(version.source)
    except engine.QuestionError as error:
        waiting.update(state=QuestionVersion.State.FAILED, error=str(error))
        return
    except Exception:
        logger.exception("The engine failed on question version %s", version.pk)
        waiting.update(
            state=QuestionVersion.State.FAILED, error="The engine failed; the server's log says where."
        )
        return
    with transaction.atomic():
        if waiting.update(
            state=QuestionVersion.State.READY,
            warnings=list(survey.warnings),
            problems=problems,
            checked_with=engine_build(),
            claims=0,  # so that it can be leased for checking
            claimed_until=None,
            single_key=_has_single_key(pool),
        ):
            Variant.objects.bulk_create(pool)


def _pool(version: QuestionVersion, variants: Sequence[engine.Variant]) -> list[Variant]:
    """The numbers alone decide which are for practice, so that versions and copies of a question agree."""
    fingerprints = [_fingerprint(variant.identity) for variant in variants]
    split = len(variants) >= SMALLEST_SPLIT_POOL and any(each % PRACTICE_ONE_IN for each in fingerprints)
    return [
        Variant(
            version=version,
            parameters=dict(variant.parameters),
            key=dict(variant.key),
            fingerprint=fingerprint,
            practice=split and fingerprint % PRACTICE_ONE_IN == 0,
        )
        for variant, fingerprint in zip(variants, fingerprints, strict=True)
    ]


def _fingerprint(parameters: Mapping[str, str]) -> int:
    digest = hashlib.blake2b(json.dumps(sorted(parameters.items())).encode(), digest_size=7)
    return int.from_bytes(digest.digest())


def _has_single_key(pool: list[Variant]) -> bool:
    """Whether no variants are set aside for practice, or some field has the same answer in all of them."""
    if not any(variant.practice for variant in pool):
        return True
    return bool(shared_fields([variant.key for variant in pool if not variant.practice]))
