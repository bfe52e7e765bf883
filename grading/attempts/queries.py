"""Plain SQL for what every start, answer, question page and home page reads. None of it decides who may see what.

Each function has a test that compares it with the queryset that it stands for.
"""

import json
from collections.abc import Collection
from fractions import Fraction
from typing import cast

from gradeserver.core.database.rows import change, fetch, fetch_joined, only_row, select
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    Course,
    Draft,
    Grade,
    Membership,
    Role,
    Submission,
)
from grading.models.fields import read_fraction

Answers = dict[str, str]


def item_with_attempt(item_id: int) -> AttemptItem | None:
    """With its `item`, and its attempt's `member`, `assignment` and course. It may be anyone's."""
    sql = """
        JOIN grading_assignmentitem ON grading_assignmentitem.id = grading_attemptitem.item_id
        JOIN grading_attempt ON grading_attempt.id = grading_attemptitem.attempt_id
        JOIN grading_membership ON grading_membership.id = grading_attempt.member_id
        JOIN grading_assignment ON grading_assignment.id = grading_attempt.assignment_id
        JOIN grading_course ON grading_course.id = grading_assignment.course_id
        WHERE grading_attemptitem.id = %s
    """
    tables = [AttemptItem, AssignmentItem, Attempt, Membership, Assignment, Course]
    for dealt, item, attempt, member, assignment, course in fetch_joined(tables, sql, item_id):
        assignment.course = course
        attempt.assignment, attempt.member = assignment, member
        dealt.attempt, dealt.item = attempt, item
        return cast(AttemptItem, dealt)
    return None


def attempt_by_user(assignment_id: int, user_id: int) -> Attempt | None:
    """With its `member`, `assignment` and course, and unsaved if they have none. The member may be shut out."""
    sql = """
        JOIN grading_course ON grading_course.id = grading_assignment.course_id
        JOIN grading_membership ON grading_membership.course_id = grading_course.id
        LEFT JOIN grading_attempt ON assignment_id = grading_assignment.id AND member_id = grading_membership.id
        WHERE grading_assignment.id = %s AND grading_membership.user_id = %s
    """
    tables = [Assignment, Course, Membership, Attempt]
    for assignment, course, member, stored in fetch_joined(tables, sql, assignment_id, user_id):
        attempt: Attempt = stored or Attempt()
        assignment.course = course
        attempt.assignment, attempt.member = assignment, member
        return attempt
    return None


def submission_with_attempt(submission_id: int) -> Submission | None:
    """Its `item` is as `item_with_attempt` gives it. It may be anyone's."""
    submission = only_row(fetch(Submission, "WHERE id = %s", submission_id))
    if submission is None or (item := item_with_attempt(submission.item_id)) is None:
        return None
    submission.item = item
    return submission


def items_of(attempt_id: int) -> list[AttemptItem]:
    return fetch(AttemptItem, "WHERE attempt_id = %s", attempt_id)


def assignment_items(assignment_ids: Collection[int]) -> list[AssignmentItem]:
    """In the teacher's order."""
    sql = "WHERE assignment_id IN %s ORDER BY position, id"
    return fetch(AssignmentItem, sql, assignment_ids)


def unfinished_exams(user_ids: Collection[int]) -> list[Attempt]:
    """The published exams that these users have started as students, each with its `member` and `assignment`."""
    sql = """
        JOIN grading_membership ON grading_membership.id = grading_attempt.member_id
        JOIN grading_assignment ON grading_assignment.id = grading_attempt.assignment_id
        WHERE started_at IS NOT NULL AND finished_at IS NULL AND published AND mode = %s
            AND NOT dropped AND role = %s AND user_id IN %s
    """
    rows = fetch_joined(
        [Attempt, Membership, Assignment], sql, Assignment.Mode.EXAM.value, Role.STUDENT.value, user_ids
    )
    for attempt, member, assignment in rows:
        attempt.member, attempt.assignment = member, assignment
    return [attempt for attempt, *_ in rows]


def seen_fingerprints(user_id: int) -> set[int]:
    """Of every variant that the user has had, in any course."""
    sql = """
        SELECT variant.fingerprint FROM grading_membership member
        JOIN grading_attempt attempt ON attempt.member_id = member.id
        JOIN grading_attemptitem item ON item.attempt_id = attempt.id
        JOIN questions_variant variant ON variant.id = item.variant_id
        WHERE member.user_id = %s
    """
    return {fingerprint for (fingerprint,) in select(sql, user_id)}


def outline_rows(attempt_id: int) -> list[tuple[int, bool, Answers, Answers]]:
    """By number, each question's id, whether it has a submission, and its draft's `answers` and `readable`."""
    sql = """
        SELECT item.id, EXISTS (SELECT 1 FROM grading_submission WHERE item_id = item.id),
            CAST(draft.answers AS text), CAST(draft.readable AS text)
        FROM grading_attemptitem item LEFT JOIN grading_draft draft ON draft.item_id = item.id
        WHERE item.attempt_id = %s AND NOT item.replaced ORDER BY item.number, item.id
    """
    return [
        (
            pk,
            bool(submitted),
            json.loads(answers) if answers else {},
            json.loads(readable) if readable else {},
        )
        for pk, submitted, answers, readable in select(sql, attempt_id)
    ]


def question_counts(attempt_ids: Collection[int]) -> dict[int, list[int]]:
    """By attempt, how many of its questions are answered, are dealt, and have text that no try holds."""
    sql = """
        SELECT attempt_id, COUNT(*) FILTER (WHERE tries_used > 0), COUNT(*),
            COUNT(*) FILTER (WHERE CAST(draft.answers AS text) <> '{}')
        FROM grading_attemptitem item LEFT JOIN grading_draft draft ON draft.item_id = item.id
        WHERE attempt_id IN %s AND NOT replaced GROUP BY attempt_id
    """
    return {pk: counts for pk, *counts in select(sql, attempt_ids)}


def draft_of(item_id: int) -> Draft | None:
    return only_row(fetch(Draft, "WHERE item_id = %s", item_id))


def submissions_to(item_id: int) -> list[Submission]:
    """Oldest first."""
    return fetch(Submission, "WHERE item_id = %s ORDER BY id", item_id)


def locked_work(item: AttemptItem) -> tuple[Attempt, Draft | None, Submission | None]:
    """The question's attempt, held until the transaction ends, then its draft and its last submission."""
    sql = """
        LEFT JOIN grading_draft ON grading_draft.item_id = %s
        LEFT JOIN grading_submission
            ON grading_submission.id = (SELECT MAX(id) FROM grading_submission WHERE item_id = %s)
        WHERE grading_attempt.id = %s
    """
    tables, lock = [Attempt, Draft, Submission], (Attempt, [item.attempt_id])
    [[attempt, draft, last]] = fetch_joined(tables, sql, item.pk, item.pk, item.attempt_id, lock=lock)
    return attempt, draft, last


def submission_with_key(item_id: int, key: str) -> Submission | None:
    """The one that was sent with this key, or that a repeat with this key was answered with."""
    sql = """
        WHERE item_id = %s AND (idempotency_key = %s OR EXISTS (
            SELECT 1 FROM grading_repeatkey WHERE submission_id = grading_submission.id AND "key" = %s
        )) LIMIT 1
    """
    return only_row(fetch(Submission, sql, item_id, key, key))


def grades_of(item_id: int) -> list[Grade]:
    """Of all the question's submissions, oldest first."""
    sql = "WHERE submission_id IN (SELECT id FROM grading_submission WHERE item_id = %s) ORDER BY id"
    return fetch(Grade, sql, item_id)


def counting_grade(submission_id: int) -> Grade | None:
    return only_row(fetch(Grade, "WHERE submission_id = %s ORDER BY id DESC LIMIT 1", submission_id))


def regraded_items(attempt_ids: Collection[int]) -> dict[int, int]:
    """Each dealt question that has a try whose grade comes from a regrade, with its attempt."""
    sql = """
        SELECT dealt.id, dealt.attempt_id FROM grading_attemptitem dealt
        JOIN grading_submission submission ON submission.item_id = dealt.id
        JOIN grading_grade grade ON grade.id = (SELECT MAX(id) FROM grading_grade WHERE submission_id = submission.id)
        WHERE grade.kind = %s AND dealt.attempt_id IN %s
    """
    return dict(select(sql, Grade.Kind.REGRADE.value, attempt_ids))


def topic_scores(attempt_ids: Collection[int]) -> list[tuple[int, str, int, int, Fraction]]:
    """Each different score of a marked, unrepaired question, after its course, topics, assignment item and round.

    Outside practice the round is 0, since the goes at a question are one.
    """
    sql = """
        SELECT DISTINCT assignment.course_id, question.topics, item.id,
            CASE WHEN assignment.mode = %s THEN dealt.round ELSE 0 END, grade.score
        FROM grading_attemptitem dealt
        JOIN grading_assignmentitem item ON item.id = dealt.item_id
        JOIN grading_assignment assignment ON assignment.id = item.assignment_id
        JOIN questions_questionversion version ON version.id = item.version_id
        JOIN questions_question question ON question.id = version.question_id
        JOIN grading_submission submission ON submission.item_id = dealt.id
        JOIN grading_grade grade ON grade.id = (SELECT MAX(id) FROM grading_grade WHERE submission_id = submission.id)
        WHERE dealt.attempt_id IN %s AND item.repair = '' AND NOT submission.awaiting_staff
    """
    rows = select(sql, Assignment.Mode.PRACTICE.value, attempt_ids)
    return [
        (course, topics, item, round, read_fraction(score)) for course, topics, item, round, score in rows
    ]


def spend_try(item_id: int, allowed: int) -> bool:
    """Count one more try, unless `allowed` have been used. Returns whether it did."""
    sql = """
        UPDATE grading_attemptitem SET tries_used = tries_used + 1
        WHERE id = %s AND tries_used < %s AND NOT replaced
    """
    return bool(change(sql, item_id, allowed))
