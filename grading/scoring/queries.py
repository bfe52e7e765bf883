"""Plain SQL for what the grader reads and writes around each batch of answers, which is often a batch of one.

Each function has a test that compares it with the queryset that it stands for.
"""

import json
from collections.abc import Collection
from typing import NamedTuple

from gradeserver.core.database.rows import change, fetch, fetch_joined, in_utc, select
from grading.models import Assignment, Attempt, Membership, Override
from grading.models.fields import read_fraction

from .tries import Try


class Pending(NamedTuple):
    """A submission that waits to be graded, with what its question is now."""

    attempt_id: int
    version_id: int
    variant_id: int
    replaced: bool
    answers: dict[str, str]
    last_readable: dict[str, str]
    kept: list[str]


def untried(count: int, newest: bool = False) -> list[tuple[int, int, int, str]]:
    """The oldest or newest that no worker has tried: each submission's id, course, member and mode."""
    order = "DESC" if newest else "ASC"
    return _with_owners(
        f"SELECT id, item_id FROM {_PENDING} AND claims = 0 ORDER BY id {order} LIMIT {count}"
    )


def owners(submission_ids: Collection[int]) -> list[tuple[int, int, int, str]]:
    """The same, of those of these that are pending."""
    return _with_owners(f"SELECT id, item_id FROM {_PENDING} AND id IN %s", submission_ids)


_PENDING = "grading_submission WHERE state = 'pending'"  # as a parameter, it would hide the index from a plan


def _with_owners(submissions: str, *parameters: Collection[int]) -> list[tuple[int, int, int, str]]:
    sql = f"""
        SELECT submission.id, assignment.course_id, attempt.member_id, assignment.mode
        FROM ({submissions}) submission
        JOIN grading_attemptitem dealt ON dealt.id = submission.item_id
        JOIN grading_attempt attempt ON attempt.id = dealt.attempt_id
        JOIN grading_assignment assignment ON assignment.id = attempt.assignment_id
    """
    return select(sql, *parameters)


def pending(submission_ids: Collection[int]) -> dict[int, Pending]:
    sql = """
        SELECT submission.id, attempt_id, version_id, variant_id, replaced,
            CAST(answers AS text), CAST(last_readable AS text), CAST(kept AS text)
        FROM grading_submission submission
        JOIN grading_attemptitem dealt ON dealt.id = submission.item_id
        JOIN grading_assignmentitem item ON item.id = dealt.item_id
        WHERE state = 'pending' AND submission.id IN %s
    """
    return {
        pk: Pending(attempt, version, variant, bool(replaced), *map(json.loads, texts))
        for pk, attempt, version, variant, replaced, *texts in select(sql, submission_ids)
    }


def set_graded(submission_ids: Collection[int], awaiting_staff: bool) -> None:
    """A regrade leaves most submissions as they were, and those aren't written again."""
    sql = """
        UPDATE grading_submission SET state = 'graded', awaiting_staff = %s, fault = ''
        WHERE id IN %s AND NOT (state = 'graded' AND awaiting_staff = %s AND fault = '')
    """
    change(sql, awaiting_staff, submission_ids, awaiting_staff)


def locked_attempts(ids: Collection[int]) -> list[Attempt]:
    """By id, each with its `member` and `assignment`."""
    sql = """
        JOIN grading_membership ON grading_membership.id = grading_attempt.member_id
        WHERE grading_attempt.id IN %s ORDER BY grading_attempt.id
    """
    rows = fetch_joined([Attempt, Membership], sql, ids, lock=(Attempt, ids))
    wanted = {attempt.assignment_id for attempt, _ in rows}
    assignments = {each.pk: each for each in fetch(Assignment, "WHERE id IN %s", wanted)}
    for attempt, member in rows:
        attempt.member, attempt.assignment = member, assignments[attempt.assignment_id]
    return [attempt for attempt, _ in rows]


def unmarked(attempt_ids: Collection[int]) -> list[tuple[int, bool]]:
    """For each submission that waits for a worker or for staff, its attempt and whether it is for staff."""
    sql = """
        SELECT attempt_id, awaiting_staff FROM grading_attemptitem dealt
        JOIN grading_submission submission ON submission.item_id = dealt.id
        WHERE attempt_id IN %s AND (state = 'pending' OR awaiting_staff)
    """
    return [(attempt, bool(for_staff)) for attempt, for_staff in select(sql, attempt_ids)]


def graded_tries(attempt_ids: Collection[int]) -> list[tuple[int, int, str, Try]]:
    """Each grade, oldest first: its attempt, assignment item and kind, and its submission as it marks it."""
    sql = """
        SELECT dealt.attempt_id, dealt.item_id, kind, submission.id, arrived_at, score, wrong_choices, round, sitting
        FROM grading_attemptitem dealt
        JOIN grading_submission submission ON submission.item_id = dealt.id
        JOIN grading_grade grade ON grade.submission_id = submission.id
        WHERE dealt.attempt_id IN %s ORDER BY grade.id
    """
    return [
        (attempt, item, kind, Try(pk, in_utc(arrived_at), read_fraction(score), read_fraction(wrong), *go))
        for attempt, item, kind, pk, arrived_at, score, wrong, *go in select(sql, attempt_ids)
    ]


def overrides(attempt_ids: Collection[int]) -> list[Override]:
    """Oldest first."""
    return fetch(Override, "WHERE attempt_id IN %s ORDER BY id", attempt_ids)
