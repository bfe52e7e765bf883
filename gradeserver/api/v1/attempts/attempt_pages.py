"""An attempt as its student sees it, with all that a program needs to draw its page."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction

from django.db.models import Max
from django.urls import reverse
from rest_framework.request import Request
from typing_extensions import TypedDict

from gradeserver.api.base.fields import id_text, number
from gradeserver.core.views.public_urls import path_with_id, public_url
from grading.attempts.answering.answers import as_shown
from grading.attempts.state import AttemptState
from grading.models import Assignment, AttemptItem, Draft, Submission
from grading.scoring.loading import load_total_inputs
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.totals import total

from .sheets import DealtItem, dealt_item
from .verdicts import SubmittedAnswers, grade_of, submitted_answers, with_grades


class AttemptStanding(TypedDict):
    """A member's own dates and total. `attempt` is null until they have one.

    `released` says whether they may see their marks. Until then `points` is null, whoever asks.
    `awaiting_staff` counts the answers that `points` still lacks, and `final` says that only staff can change it.
    """

    attempt: str | None
    assignment: str
    member: str
    open: bool
    opens_at: datetime | None
    due_at: datetime | None
    ends_at: datetime | None
    started_at: datetime | None
    finished_at: datetime | None
    sitting: int
    may_retake: bool
    needs_access_code: bool
    excused: bool
    released: bool
    awaiting_staff: int | None
    final: bool
    points: float | None
    max_points: float | None


class Rules(TypedDict):
    """Those in force for this member. `time_limit` is in minutes, with any extra time."""

    mode: Assignment.Mode
    counts: Assignment.Counts
    feedback: Assignment.Feedback
    solutions: Assignment.Solutions
    negative_marking: bool
    late_credit: int
    time_limit: float | None


class WorkedItem(DealtItem):
    """`answers` is what belongs in the boxes: the draft, or else the latest `submission`.

    `unsubmitted` says that the two differ. When a timed attempt ends, `answers` is what is marked.
    `points` is what the question counts for, once released. `url` is its page on this site.
    """

    url: str
    answers: dict[str, str]
    unsubmitted: bool
    submission: SubmittedAnswers | None
    points: float | None


class FullAttempt(AttemptStanding):
    """An attempt, with its questions in the member's own order. `url` is its page on this site."""

    id: str
    title: str
    instructions: str
    url: str
    rules: Rules
    items: list[WorkedItem]


def attempt_standing(state: AttemptState) -> AttemptStanding:
    catch_up_loaded(state.attempt)
    attempt, released = state.attempt, state.shows_feedback
    may_retake = state.refusal_of_retake is None
    return {
        "attempt": id_text(attempt.pk),
        "assignment": str(attempt.assignment_id),
        "member": str(attempt.member_id),
        "open": state.takes_work,
        "opens_at": state.deadlines.opens_at,
        "due_at": state.deadlines.due_at,
        "ends_at": state.ends_at,
        "started_at": attempt.started_at,
        "finished_at": attempt.finished_at,
        "sitting": attempt.sitting,
        "may_retake": may_retake,
        "needs_access_code": bool(attempt.assignment.access_code.strip())
        and (attempt.started_at is None or may_retake),
        "excused": attempt.excused,
        "released": released,
        "awaiting_staff": attempt.entry.get("awaiting_staff", 0) if released else None,
        "final": released and attempt.entry.get("final", False),
        "points": number(attempt.points) if released else None,
        "max_points": number(attempt.max_points) if attempt.pk else None,
    }


def full_attempt(request: Request, state: AttemptState, items: Sequence[AttemptItem]) -> FullAttempt:
    assignment, time_limit = state.attempt.assignment, state.deadlines.time_limit
    return {
        "id": str(state.attempt.pk),
        "title": assignment.title,
        "instructions": assignment.instructions,
        "url": public_url(request, reverse("assignment", args=[assignment.pk])),
        **attempt_standing(state),
        "rules": {
            "mode": Assignment.Mode(assignment.mode),
            "counts": Assignment.Counts(assignment.counts_rule),
            "feedback": Assignment.Feedback(assignment.feedback_rule),
            "solutions": Assignment.Solutions(assignment.solutions_rule),
            "negative_marking": assignment.negative_marking,
            "late_credit": assignment.late_credit,
            "time_limit": time_limit / timedelta(minutes=1) if time_limit else None,
        },
        "items": worked_items(request, state, items),
    }


def worked_items(request: Request, state: AttemptState, items: Sequence[AttemptItem]) -> list[WorkedItem]:
    is_new = state.attempt.started_at == state.now  # a whole class starts at once, with nothing to look up
    drafts = {} if is_new else dict(Draft.objects.filter(item__in=items).values_list("item", "answers"))
    latest = {} if is_new else _latest(state, items)
    points, site = _points(state, items), public_url(request, "/").removesuffix("/")
    worked: list[WorkedItem] = []
    for item in items:
        draft, submission = as_shown(item, drafts[item.pk]) if item.pk in drafts else {}, latest.get(item.pk)
        worked.append(
            {
                **dealt_item(state, item),
                "url": site + path_with_id("question", item.pk),
                "answers": draft or (submission["answers"] if submission else {}),
                "unsubmitted": bool(draft),
                "submission": submission,
                "points": number(points.get(item.item_id)),
            }
        )
    return worked


def _latest(state: AttemptState, items: Sequence[AttemptItem]) -> dict[int, SubmittedAnswers]:
    last = Submission.objects.filter(item__in=items).values("item").annotate(last=Max("pk")).values("last")
    return {
        each.item_id: submitted_answers(each, grade_of(each), state, as_staff=False)
        for each in with_grades(Submission.objects.filter(pk__in=last))
    }


def _points(state: AttemptState, items: Sequence[AttemptItem]) -> Mapping[int, Fraction]:
    attempt = state.attempt
    if not state.shows_feedback or attempt.assignment.is_practice:
        return {}
    if not (attempt.answered_at or attempt.points):
        return {each.item_id: Fraction(0) for each in items if not each.item.repair}
    return total(load_total_inputs([attempt])[0]).sittings[-1].by_item
