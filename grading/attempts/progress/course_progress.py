"""How far a member has got in each of their courses, and by topic. Points appear only where `AttemptState` allows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fractions import Fraction
from typing import TYPE_CHECKING

from grading.attempts import queries
from grading.attempts.state import AttemptState, states_of
from grading.attempts.trying_again.fresh_numbers import refusal_of_fresh_numbers
from grading.models import Assignment, Attempt, AttemptItem, Membership
from grading.scoring.course_total import CourseTotal, columns_for, shown_total
from grading.scoring.loading import load_total_inputs
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.tries import ZERO, counting_share

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class AssignmentProgress:
    state: AttemptState
    answered: int
    dealt: int
    unsubmitted: int  # questions with text that no try holds
    regraded: bool = False  # as far as the member may know
    can_improve: bool = False  # all is answered, and some question that lost marks may be tried again

    @property
    def assignment(self) -> Assignment:
        return self.state.attempt.assignment

    @property
    def adjusted(self) -> bool:
        return self.regraded or (self.state.attempt.overridden and self.state.shows_feedback)

    @property
    def points(self) -> Fraction | None:
        attempt = self.state.attempt
        marked = attempt.answered_at or attempt.points or not self.state.is_open
        return attempt.points if marked and self.state.shows_feedback else None

    @property
    def is_upcoming(self) -> bool:
        refusal = self.state.refusal
        return refusal is not None and refusal.code == "not_open"

    @property
    def is_to_do(self) -> bool:
        if not self.state.is_open or self.state.attempt.excused:
            return False
        return (
            self.assignment.is_timed or not self.dealt or self.answered < self.dealt or self.unsubmitted > 0
        )

    @property
    def deadline(self) -> datetime | None:
        """The next time that matters to the member."""
        state = self.state
        times = [None if state.is_late else state.deadlines.due_at, state.ends_at]
        return min(filter(None, times), default=state.deadlines.due_at)


@dataclass(frozen=True, slots=True)
class TopicProgress:
    name: str
    answered: int
    score: Fraction  # the mean of each question's best try


@dataclass(frozen=True, slots=True)
class CourseProgress:
    member: Membership
    assignments: Sequence[AssignmentProgress]  # the soonest deadline first
    unlisted: int  # assignments that were left out
    topics: Sequence[TopicProgress]  # the weakest first
    total: CourseTotal
    has_verdicts: bool


def course_progress(user: User, course_id: int | None = None) -> list[CourseProgress]:
    """One course in full, or else each in brief: no topics, little finished work, and nothing if it is archived."""
    memberships = user.memberships.usable().within_reach(user).select_related("course").order_by("-course")
    in_full = course_id is not None
    members = list(memberships.filter(course__pk=course_id) if course_id is not None else memberships)
    states = _states(user, [member for member in members if in_full or not member.course.archived])
    entries = _entries(states) if in_full else _brief_entries(states)
    shown = [each.state.attempt.pk for each in entries if each.state.attempt.pk and each.state.shows_feedback]
    regraded, improvable = set(queries.regraded_items(shown).values()), _improvable(entries)
    topics = _topics(shown) if in_full else {}
    entries = [
        replace(each, regraded=pk in regraded, can_improve=pk in improvable)
        for each in sorted(entries, key=_soonest)
        for pk in [each.state.attempt.pk]
    ]
    columns = columns_for(each.attempt.assignment for each in states if not each.attempt.pk)
    found = []
    for member in members:
        own = [each for each in states if each.attempt.member is member]
        listed = [each for each in entries if each.state.attempt.member is member]
        found.append(
            CourseProgress(
                member,
                listed,
                len(own) - len(listed),
                topics.get(member.course_id, []),
                shown_total(own, columns),
                has_verdicts=any(each.attempt.answered_at and each.shows_feedback for each in own),
            )
        )
    return found


def _states(user: User, members: Sequence[Membership]) -> list[AttemptState]:
    """Of every assignment, whether or not it was started."""
    by_course = {member.course_id: member for member in members}
    saved = {attempt.assignment_id: attempt for attempt in Attempt.objects.filter(member__in=members)}
    attempts = []
    for assignment in Assignment.objects.for_member(user).filter(course__in=by_course).order_by("pk"):
        member, attempt = by_course[assignment.course_id], saved.get(assignment.pk) or Attempt()
        assignment.course = member.course
        attempt.assignment, attempt.member = assignment, member
        attempts.append(attempt)
    catch_up_loaded(*attempts)
    return states_of(attempts)


def _entries(states: Sequence[AttemptState]) -> list[AssignmentProgress]:
    counts = queries.question_counts([each.attempt.pk for each in states if each.attempt.pk])
    return [AssignmentProgress(each, *counts.get(each.attempt.pk, (0, 0, 0))) for each in states]


def _brief_entries(states: Sequence[AttemptState]) -> list[AssignmentProgress]:
    """Of a course's finished work, only the last to close, and the last that was answered and is still open.

    An exam that can be sat again isn't finished.
    """
    closed: list[AttemptState] = []
    others: list[AttemptState] = []
    for state in states:
        refusal = state.refusal
        is_over = refusal and refusal.code == "closed" and state.refusal_of_retake
        (closed if is_over else others).append(state)
    last_closed = _last_in_each_course(closed, lambda each: each.attempt.finished_at or each.ends_at)
    entries = _entries([*others, *last_closed])
    finished = [
        each.state
        for each in entries
        if each.state.is_open and not (each.is_to_do or each.assignment.is_practice)
    ]
    last_finished = _last_in_each_course(finished, lambda each: each.attempt.answered_at)
    left_out = {each.attempt.assignment_id for each in finished}
    left_out -= {each.attempt.assignment_id for each in last_finished}
    return [each for each in entries if each.assignment.pk not in left_out]


def _last_in_each_course(
    states: Sequence[AttemptState], time_of: Callable[[AttemptState], datetime | None]
) -> list[AttemptState]:
    in_order = sorted(states, key=lambda each: time_of(each) or LONG_AGO)
    return list({each.attempt.member_id: each for each in in_order}.values())


def _improvable(entries: Sequence[AssignmentProgress]) -> set[int]:
    """The attempts in which another try or go could still raise a mark that the member can see."""
    states = {
        entry.state.attempt.pk: entry.state
        for entry in entries
        if entry.state.is_open
        and not entry.is_to_do
        and entry.points is not None
        and entry.points < entry.state.attempt.max_points
    }
    if not states:
        return set()
    inputs = {each.attempt.pk: each for each in load_total_inputs([each.attempt for each in states.values()])}
    items = AttemptItem.objects.filter(attempt__in=states, replaced=False, item__repair="")
    found = set()
    for item in items.exclude(submissions__awaiting_staff=True).select_related("item"):
        state, work = states[item.attempt_id], inputs[item.attempt_id]
        tries = work.tries.get(item.item_id, {}).values()
        lost_marks = tries and counting_share(state.attempt.assignment, tries) < 1
        may_try = state.can_answer(item) or not refusal_of_fresh_numbers(state, item)
        if lost_marks and may_try and work.overrides.keys().isdisjoint({None, item.item_id}):
            found.add(item.attempt_id)
    return found


def _soonest(entry: AssignmentProgress) -> tuple[bool, datetime]:
    return entry.deadline is None, entry.deadline or entry.state.now


def _topics(attempt_ids: Collection[int]) -> dict[int, list[TopicProgress]]:
    """By course. An answer that a person has yet to mark would count as a miss, so it is left out."""
    best: dict[tuple[int, str, int, int], Fraction] = {}
    for course, names, question, round, score in queries.topic_scores(attempt_ids):
        item = course, names, question, round
        best[item] = max(score, best.get(item, ZERO))
    by_topic = defaultdict(list)
    for (course, names, *_), score in best.items():
        for name in set(filter(None, names.split(","))):
            by_topic[course, name].append(score)
    topics = defaultdict(list)
    for (course, name), scores in by_topic.items():
        topics[course].append(TopicProgress(name, len(scores), sum(scores, ZERO) / len(scores)))
    return {pk: sorted(each, key=lambda topic: (topic.score, topic.name)) for pk, each in topics.items()}
