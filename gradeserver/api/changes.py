"""A changed total, as the feed and webhooks both tell it."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from typing_extensions import TypedDict

from grading.models import Attempt
from grading.scoring.feed.entries import Event


class ExternalIds(TypedDict):
    """Each one's `external_id`, or an empty string."""

    course: str
    assignment: str
    member: str


class PastEvent(TypedDict):
    """The last time that this happened to the attempt, and the `revision` that it came with."""

    type: Event
    revision: int
    at: datetime


class ChangedResult(TypedDict):
    """A student's total as staff see it, as of one `revision`. That rises with each change, so keep the highest.

    `released` says whether the student could see it. `finished` says that they can answer no more, and `final`
    that all their answers are marked too, so that only staff can change it.
    """

    course: str
    assignment: str
    attempt: str
    member: str
    student: str
    student_id: str
    external_ids: ExternalIds
    points: float | None
    max_points: float
    excused: bool
    released: bool
    finished: bool
    awaiting_staff: int
    final: bool
    answered_at: datetime | None
    revision: int
    events: list[PastEvent]


class Message(TypedDict):
    """What a webhook is sent. `data` is the attempt's entry in the feed."""

    type: Literal["result.changed"] | Event
    timestamp: datetime
    data: ChangedResult


def with_students(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    return attempts.select_related("member__user", "member__course", "assignment").defer(
        "assignment__instructions"
    )


def changed_result(attempt: Attempt) -> ChangedResult:
    """The attempt comes from `with_students`."""
    member, entry = attempt.member, attempt.entry
    return {
        "course": str(member.course_id),
        "assignment": str(attempt.assignment_id),
        "attempt": str(attempt.pk),
        "member": str(member.pk),
        "student": member.user.username,
        "student_id": member.student_id,
        "external_ids": {
            "course": member.course.external_id,
            "assignment": attempt.assignment.external_id,
            "member": member.external_id,
        },
        "points": entry["points"],
        "max_points": entry["max_points"],
        "excused": entry["excused"],
        "released": entry["released"],
        "finished": entry["finished"],
        "awaiting_staff": entry["awaiting_staff"],
        "final": entry["final"],
        "answered_at": entry["answered_at"] and datetime.fromisoformat(entry["answered_at"]),
        "revision": attempt.revision,
        "events": [
            {"type": event, "revision": last["revision"], "at": datetime.fromisoformat(last["at"])}
            for event in Event
            if (last := entry["events"].get(event))
        ],
    }
