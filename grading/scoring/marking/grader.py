"""Grade waiting submissions. It may run late, twice or out of order without changing any result."""

import logging
import time

from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from gradeserver.core.workers.leases import lease
from gradeserver.core.workers.turns import Job, Turns
from grading.models import Assignment, Grade, Submission
from grading.scoring import queries
from grading.scoring.locks import lock_attempts
from grading.scoring.stored_totals import refresh

from .grades import mark, record
from .kept_marks import with_kept_marks
from .manual_grading import carry_over

LEASE_SECONDS = 5
SLICE_SECONDS = 0.05  # of marking, after which the grades are committed and new arrivals get their turn
MOST_COMPARED = 1000  # from each end of a long queue
_RANKS = {Assignment.Mode.EXAM.value: -1, Assignment.Mode.PRACTICE.value: 1}

logger = logging.getLogger(__name__)
turns = Turns()


def grade_new() -> bool:
    """Grade one slice of the submissions that no worker has tried. Returns whether more may be waiting.

    Courses take turns. In a course, exams go before homework and practice goes last, and students take turns.
    """
    waiting = _jobs(queries.untried(MOST_COMPARED))
    if len(waiting) == MOST_COMPARED:
        waiting |= _jobs(queries.untried(MOST_COMPARED, newest=True))
    if not waiting:
        return False
    batch = turns.first_for(SLICE_SECONDS, waiting)
    untried = _pending().filter(claims=0, pk__in=[job.pk for job in batch])
    leased = set(lease(untried, len(batch), LEASE_SECONDS))
    return _grade([job for job in batch if job.pk in leased]) < len(waiting)


def grade_abandoned() -> bool:
    """Try again one whose worker failed or died. It goes alone, so a submission that kills workers takes no other."""
    ids = lease(_pending().filter(claims__gt=0).order_by("claims", "pk"), 1, LEASE_SECONDS)
    if ids:
        _grade(list(_jobs(queries.owners(ids))))
    return bool(ids)


def _pending() -> QuerySet[Submission]:
    return Submission.objects.filter(state=Submission.State.PENDING).order_by("pk")


def _jobs(rows: list[tuple[int, int, int, str]]) -> set[Job]:
    return {Job(pk, course, member, _RANKS.get(mode, 0)) for pk, course, member, mode in rows}


def _grade(jobs: list[Job]) -> int:
    """Mark leased submissions in order while the slice lasts, and give the rest back. Returns how many had a turn."""
    if not jobs:
        return 0
    stored = queries.pending([job.pk for job in jobs])
    grades, attempt_ids, done = [], set(), 0
    end = time.thread_time() + SLICE_SECONDS
    for job in jobs:
        # Those already marked don't wait for one that is likely to be slow.
        if done and time.thread_time() + turns.expected_seconds(job) > end:
            break
        done += 1
        if job.pk not in stored:
            continue
        each = stored[job.pk]
        try:
            with turns.charging(job):
                grades.append(
                    mark(
                        job.pk, each.answers, each.version_id, each.variant_id, each.last_readable, each.kept
                    )
                )
            attempt_ids.add(each.attempt_id)
        except DatabaseError:
            raise
        except Exception as error:  # a fault of ours is never the student's zero: it stays pending
            logger.exception("The engine failed on submission %s", job.pk)
            _pending().filter(pk=job.pk).update(fault=repr(error)[:1000])
    with transaction.atomic():
        _commit(grades, attempt_ids)
        if unmarked := [job.pk for job in jobs[done:]]:
            _pending().filter(pk__in=unmarked).update(claims=0, claimed_until=None)
    return done


def _commit(grades: list[Grade], attempt_ids: set[int]) -> None:
    attempts = lock_attempts(attempt_ids)
    # Meanwhile another worker may have graded it, or a regrade may have moved its question on.
    marked = queries.pending([grade.submission_id for grade in grades])
    current = {(pk, each.version_id) for pk, each in marked.items()}
    grades = carry_over([grade for grade in grades if (grade.submission_id, grade.version_id) in current])
    has_goes = any(each.replaced or each.kept for each in marked.values())
    record(with_kept_marks(grades) if has_goes else grades)
    refresh(attempts)
