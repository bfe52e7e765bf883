"""Share a worker's time: whoever has had least of it lately goes first."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

HALF_LIFE_SECONDS = 5.0
USUAL_SECONDS = 0.001  # what a job is expected to take. Anyone who has had less than this lately is forgotten


@dataclass(frozen=True, slots=True)
class Job:
    pk: int
    group: Hashable  # such as a course
    owner: Hashable  # such as one of its students
    rank: int = 0  # in a group, a lower one always goes first


class Turns:
    """Each process keeps its own account. It decides only the order, so losing it does no harm."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, float] = {}
        self._owners: dict[Hashable, float] = {}
        self._latest: dict[Hashable, float] = {}
        self._faded_at = time.monotonic()

    def in_order(self, jobs: Iterable[Job]) -> list[Job]:
        """Groups take turns, and so do the owners in each group. An owner's jobs go oldest first."""
        self._fade()
        places: dict[Hashable, list[tuple[int, float, int, Job]]] = defaultdict(list)
        ahead: Counter[Hashable] = Counter()
        for job in sorted(jobs, key=lambda job: job.pk):
            used = self._owners.get(job.owner, 0) + ahead[job.owner] * self.expected_seconds(job)
            places[job.group].append((job.rank, used, job.pk, job))
            ahead[job.owner] += 1
        starts = []
        for group, queue in places.items():
            used = self._groups.get(group, 0)
            for rank, _, pk, job in sorted(queue):
                starts.append((used, rank, pk, job))
                used += self.expected_seconds(job)
        return [job for *_, job in sorted(starts)]

    def first_for(self, seconds: float, jobs: Iterable[Job]) -> list[Job]:
        """As many, in order, as are expected to begin within this time."""
        ordered = self.in_order(jobs)
        starts = accumulate(map(self.expected_seconds, ordered), initial=0.0)
        return [job for job, start in zip(ordered, starts, strict=False) if start <= seconds]

    def expected_seconds(self, job: Job) -> float:
        """As long as its owner's last job took."""
        return max(self._latest.get(job.owner, 0), USUAL_SECONDS)

    @contextmanager
    def charging(self, job: Job) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            spent = self._latest[job.owner] = time.thread_time() - began
            self._groups[job.group] = self._groups.get(job.group, 0) + spent
            self._owners[job.owner] = self._owners.get(job.owner, 0) + spent

    def _fade(self) -> None:
        now = time.monotonic()
        left, self._faded_at = 0.5 ** ((now - self._faded_at) / HALF_LIFE_SECONDS), now
        self._groups, self._owners = (
            {key: used * left for key, used in account.items() if used * left >= USUAL_SECONDS}
            for account in (self._groups, self._owners)
        )
        self._latest = {owner: self._latest[owner] for owner in self._owners}
