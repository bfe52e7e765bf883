"""What the feed says of an attempt. It is written once for each revision, so every follower is told the same."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from grading.attempts.secrecy.shared_keys import changes_with_numbers
from grading.attempts.state import AttemptState
from grading.models import AssignmentItem
from grading.scoring import queries
from grading.scoring.totals import TotalInputs

# An answer that arrived just before the end may still be waiting for its turn to be stored.
LAST_ANSWERS = timedelta(seconds=5)


class Event(StrEnum):
    FINISHED = "attempt.finished"
    AWAITING_STAFF = "answer.awaiting_staff"
    RELEASED = "marks.released"


# Each happens when this value of the entry rises.
_CAUSES = {Event.FINISHED: "finished", Event.AWAITING_STAFF: "awaiting_staff", Event.RELEASED: "released"}


@dataclass(frozen=True, slots=True)
class Unmarked:
    """How many of an attempt's answers wait for a worker, and how many for a person."""

    pending: int = 0
    awaiting_staff: int = 0


ALL_MARKED = Unmarked()


def count_unmarked(attempt_ids: Collection[int]) -> dict[int, Unmarked]:
    counts = Counter(queries.unmarked(attempt_ids))
    return {pk: Unmarked(counts[pk, False], counts[pk, True]) for pk in attempt_ids}


def revise(work: TotalInputs, state: AttemptState, unmarked: Unmarked) -> None:
    """Give the attempt a new entry and revision, if there is anything new to tell."""
    attempt = work.attempt
    told, facts = attempt.entry, _facts(work, state, unmarked)
    if told and _same(told, facts):
        return
    attempt.revision, attempt.sequence = attempt.revision + 1, None
    events = told.get("events", {})
    if told and (told["points"] is not None or told["excused"]):  # a first total is no release
        happened = [event for event, name in _CAUSES.items() if facts[name] > told[name]]
        latest = {"revision": attempt.revision, "at": state.now.isoformat()}
        events = events | dict.fromkeys(happened, latest)
    attempt.entry = facts | {"events": events}


def finishes_at(state: AttemptState) -> datetime | None:
    """When the clock will finish an attempt that nobody hands in, or end the chance to retake it."""
    assignment = state.attempt.assignment
    if not state.refusal_of_retake:  # its total is final once it is too late to begin another sitting
        state = state.before_starting
    if assignment.is_practice or (assignment.is_timed and state.attempt.started_at):
        return None
    by_release = assignment.closes_on_release and assignment.release_at
    end = state.release_closes_at if by_release else state.ends_at
    return end + LAST_ANSWERS if end else None


def _facts(work: TotalInputs, state: AttemptState, unmarked: Unmarked) -> dict[str, Any]:
    attempt = work.attempt
    counts = (
        attempt.points is not None or attempt.excused
    )  # unlike practice, or a paper that was only printed
    # Handing in leaves answers to be graded, and the event should carry their marks.
    is_graded = not unmarked.pending or attempt.entry.get("finished", False)
    finished = counts and is_graded and _is_finished(work, state)
    return {
        "points": None if attempt.points is None else float(attempt.points),
        "max_points": float(attempt.max_points),
        "excused": attempt.excused,
        "released": counts and attempt.released,
        "answered_at": attempt.answered_at and attempt.answered_at.isoformat(),
        "finished": finished,
        "awaiting_staff": unmarked.awaiting_staff if counts else 0,
        "final": attempt.excused or (finished and unmarked == ALL_MARKED and bool(state.refusal_of_retake)),
    }


def _same(told: Mapping[str, Any], facts: Mapping[str, Any]) -> bool:
    """A later answer that changes nothing else is no news."""
    return all(
        bool(told[name]) == bool(value) if name == "answered_at" else told[name] == value
        for name, value in facts.items()
    )


def _is_finished(work: TotalInputs, state: AttemptState) -> bool:
    attempt = work.attempt
    if attempt.assignment.is_timed and attempt.started_at:
        return attempt.finished_at is not None
    if (end := finishes_at(state)) and state.now >= end:
        return True
    counting = [item for item in work.items if item.repair != AssignmentItem.Repair.DROPPED]
    return bool(counting) and all(_is_used_up(work, item) for item in counting)


def _is_used_up(work: TotalInputs, item: AssignmentItem) -> bool:
    """Whether its last go has had all of its tries."""
    assignment = work.attempt.assignment
    tries = Counter(each.round for each in work.tries.get(item.pk, {}).values())
    if not (item.tries and tries) or tries[max(tries)] < item.tries + work.deadlines.extra_tries:
        return False
    has_goes_left = assignment.deals_fresh_numbers and max(tries) + 1 < assignment.goes
    return not (has_goes_left and changes_with_numbers(item))
