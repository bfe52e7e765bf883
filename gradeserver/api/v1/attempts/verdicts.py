"""A submission with its verdicts, as every reply shows one."""

from collections.abc import Mapping
from datetime import datetime
from typing import NotRequired

from django.db.models import OuterRef, QuerySet, Subquery
from typing_extensions import TypedDict

from gradeserver.api.base.fields import number
from grading.attempts.answering.answers import as_shown
from grading.attempts.secrecy.solutions import shown_results
from grading.attempts.state import AttemptState
from grading.models import Grade, Submission
from grading.scoring.marking.field_points import points_by_field
from questions.engine.answers.results import Result, Status

WITH_ITEM = ("item", "attempt__assignment", "attempt__member")


class Verdict(TypedDict):
    """`credit` is the share of the field's marks. `reveal` gives the key away, so it waits for solutions.

    `points` is what it earns, before lateness: below 0 for a negative mark, and null while it waits for staff.
    """

    status: Status
    mistakes: tuple[str, ...]
    message: str
    reveal: str
    credit: float
    points: NotRequired[float | None]


class SubmittedAnswers(TypedDict):
    """`score` runs from 0 to 1. It, `points` and `fields` come once graded and `released`, or with `view=staff`.

    `last_readable` has the fields that were unreadable when the attempt ended, with the text that each had before.
    `points` counts negative marks, and is null while a field waits for staff. `item` is `attempt_item`'s older name.
    """

    id: str
    attempt_item: str
    assignment_item: str
    item: str
    attempt: str
    member: str
    state: Submission.State
    arrived_at: datetime
    answers: dict[str, str]
    last_readable: dict[str, str]
    released: bool
    score: NotRequired[float]
    points: NotRequired[float | None]
    fields: NotRequired[dict[str, Verdict]]


def verdicts(results: Mapping[str, Result]) -> dict[str, Verdict]:
    return {
        name: {
            "status": result.status,
            "mistakes": result.mistakes,
            "message": result.message,
            "reveal": result.reveal,
            "credit": float(result.credit),
        }
        for name, result in results.items()
    }


def with_grades(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """With all that `submitted_answers` reads, in one query."""
    newest = Grade.objects.filter(submission=OuterRef("pk")).order_by("-pk")[:1]
    return (
        submissions.select_related(*(f"item__{name}" for name in WITH_ITEM))
        .defer("item__attempt__assignment__instructions", "item__attempt__member__lms_ids")
        .annotate(score=Subquery(newest.values("score")), verdicts=Subquery(newest.values("fields")))
    )


def grade_of(submission: Submission) -> Grade | None:
    """Of a submission from `with_grades`."""
    score = vars(submission)["score"]
    return None if score is None else Grade(score=score, fields=vars(submission)["verdicts"])


def submitted_answers(
    submission: Submission, grade: Grade | None, state: AttemptState, as_staff: bool
) -> SubmittedAnswers:
    item = submission.item
    reply: SubmittedAnswers = {
        "id": str(submission.pk),
        "attempt_item": str(item.pk),
        "assignment_item": str(item.item_id),
        "item": str(item.pk),
        "attempt": str(item.attempt_id),
        "member": str(item.attempt.member_id),
        "state": Submission.State(submission.state),
        "arrived_at": submission.arrived_at,
        "answers": as_shown(item, submission.answers),
        "last_readable": as_shown(item, submission.last_readable),
        "released": state.shows_feedback,
    }
    if grade and (results := grade.results if as_staff else shown_results(state, item, grade)):
        reply["score"], reply["fields"] = float(grade.score), verdicts(results)
        earned = points_by_field(state.attempt.assignment, item.item, results)
        for name, points in earned.items():
            reply["fields"][name]["points"] = number(points)
        reply["points"] = None if None in earned.values() else float(sum(filter(None, earned.values())))
    return reply
