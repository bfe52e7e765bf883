"""How far a member has got: in one attempt, in each of their courses, and by topic.

Whether a question is answered never depends on a verdict. Points appear only where `AttemptState` allows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import TYPE_CHECKING

from django.db.models import Count, Q

from grading.models import Assignment, Attempt, AttemptItem, Grade, Membership, Submission
from grading.scoring.course_total import CourseTotal, columns_for, shown_total
from grading.scoring.loading import load_total_inputs
from grading.scoring.stored_totals import catch_up_loaded
from grading.scoring.totals import Sitting, total
from grading.scoring.tries import counting_share
from questions.models import QuestionVersion

from . import queries
from .answering.answers import filled
from .lifecycle import items_of
from .state import AttemptState, states_of
from .trying_again.fresh_numbers import refusal_of_fresh_numbers

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

ZERO = Fraction(0)


class Stage(StrEnum):
    """How far one question has got."""

    UNTOUCHED = "untouched"
    PARTLY_SAVED = "partly_saved"
    UNREADABLE = "unreadable"
    SAVED = "saved"
    SUBMITTED = "submitted"
    CHANGED = "changed"  # since its last try


def stage_of(submitted: bool, answers: Mapping[str, str] | None, readable: Mapping[str, str] | None) -> Stage:
    """`answers` and `readable` are the draft's, if there is one."""
    if not answers:
        return Stage.SUBMITTED if submitted else Stage.UNTOUCHED
    if answers != readable:
        return Stage.UNREADABLE
    if submitted:
        return Stage.CHANGED
    return Stage.SAVED if filled(answers) == answers else Stage.PARTLY_SAVED


def outline(attempt: Attempt) -> list[tuple[int, Stage]]:
    """The id and the stage of each dealt question, in page order. Every question page asks, so it is one query."""
    found = queries.outline_rows(attempt.pk)
    return [(pk, stage_of(submitted, *draft)) for pk, submitted, *draft in found]


@dataclass(frozen=True, slots=True)
class QuestionProgress:
    item: AttemptItem
    title: str
    stage: Stage
    submitted: bool
    mark_may_change: bool  # it has a mark, and a draft that the attempt's end will hand in
    tries_left: int | None
    points: Fraction | None  # None while hidden, and for a dropped question
    may_have_fresh_numbers: bool
    pending: bool
    awaiting_staff: bool
    regraded: bool
    overridden: bool


@dataclass(frozen=True, slots=True)
class AttemptProgress:
    questions: Sequence[QuestionProgress]
    points: Fraction | None  # None while hidden, and where `total` gives none
    max_points: Fraction
    overridden: bool
    sittings: Sequence[Sitting]  # empty while hidden

    @property
    def unfinished(self) -> list[QuestionProgress]:
        return [
            each for each in self.questions if each.stage not in (Stage.SAVED, Stage.SUBMITTED, Stage.CHANGED)
        ]

    @property
    def next_question(self) -> QuestionProgress | None:
        waiting = self.unfinished or [each for each in self.questions if each.stage != Stage.SUBMITTED]
        return waiting[0] if waiting else None

    @property
    def answered(self) -> int:
        return sum(each.submitted for each in self.questions)

    @property
    def latest_rounds(self) -> list[QuestionProgress]:
        """In practice, each question's newest numbers."""
        return list({each.item.item_id: each for each in self.questions}.values())


def states_in(attempt: Attempt) -> list[tuple[int, str, bool]]:
    """Of each submission: its question, its state, and whether it waits for staff."""
    return list(
        Submission.objects.filter(item__attempt=attempt).values_list("item", "state", "awaiting_staff")
    )


def attempt_progress(state: AttemptState) -> AttemptProgress:
    """Of a started attempt."""
    attempt, shown = state.attempt, state.shows_feedback
    items = items_of(state)
    versions = QuestionVersion.objects.filter(pk__in={each.item.version_id for each in items})
    titles = dict(versions.values_list("pk", "question__title"))
    drafts = {pk: (answers, readable) for pk, _, answers, readable in queries.outline_rows(attempt.pk)}
    # Read before the total, so that "none pending" never comes with a total from before the grade.
    states = states_in(attempt)
    submitted = {pk for pk, _, _ in states}
    pending = {pk for pk, state, _ in states if state == Submission.State.PENDING}
    with_staff = {pk for pk, _, awaiting in states if awaiting}
    [work] = load_total_inputs([attempt])
    earned = total(work)
    sittings = earned.sittings if shown else ()
    regraded = _regraded([attempt.pk]) if shown else {}
    collects = attempt.assignment.is_timed and attempt.finished_at is None
    to_collect = {pk for pk, (answers, _) in drafts.items() if answers and collects}
    questions = [
        QuestionProgress(
            each,
            titles[each.item.version_id],
            stage_of(each.pk in submitted, *drafts.get(each.pk, (None, None))),
            submitted=each.pk in submitted,
            mark_may_change=each.pk in submitted and each.pk in to_collect,
            tries_left=state.tries_left(each),
            points=sittings[-1].by_item.get(each.item_id) if sittings else None,
            may_have_fresh_numbers=not refusal_of_fresh_numbers(state, each),
            pending=shown and each.pk in pending,
            awaiting_staff=shown and each.pk in with_staff,
            regraded=each.pk in regraded,
            overridden=shown and each.item_id in work.overrides,
        )
        for each in items
    ]
    return AttemptProgress(
        questions,
        earned.points if shown else None,
        earned.max_points,
        shown and None in work.overrides,
        sittings,
    )


@dataclass(frozen=True, slots=True)
class AssignmentProgress:
    state: AttemptState
    answered: int
    dealt: int
    unsubmitted: int  # questions with text that no try holds
    adjusted: bool  # a regrade or an override that the member may know of
    can_improve: bool = False  # all is answered, and some question that lost marks may be tried again

    @property
    def assignment(self) -> Assignment:
        return self.state.attempt.assignment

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
    topics: Sequence[TopicProgress]  # the weakest first
    total: CourseTotal

    @property
    def has_verdicts(self) -> bool:
        return any(each.state.attempt.answered_at and each.state.shows_feedback for each in self.assignments)


def course_progress(user: User) -> list[CourseProgress]:
    memberships = user.memberships.usable().within_reach(user).select_related("course").order_by("-course")
    members = {member.course_id: member for member in memberships}
    latest = Q(items__replaced=False)
    own = Attempt.objects.filter(member__in=members.values()).annotate(
        dealt=Count("items", filter=latest),
        answered=Count("items", filter=latest & Q(items__tries_used__gt=0)),
        unsubmitted=Count("items__draft", filter=latest & ~Q(items__draft__answers={})),
    )
    saved = {attempt.assignment_id: attempt for attempt in own}
    attempts = []
    for assignment in Assignment.objects.for_member(user).filter(course__in=members).order_by("pk"):
        member = members[assignment.course_id]
        attempt: Attempt = saved.get(assignment.pk) or Attempt()
        assignment.course = member.course
        attempt.assignment, attempt.member = assignment, member
        attempts.append(attempt)

    catch_up_loaded(*attempts)
    found = states_of(attempts)
    shown = [each.attempt.pk for each in found if each.attempt.pk and each.shows_feedback]
    regraded, topics = set(_regraded(shown).values()), _topics(shown)
    listed = []
    for state in found:
        counted = saved.get(state.attempt.assignment_id)
        counts = (counted.answered, counted.dealt, counted.unsubmitted) if counted else (0, 0, 0)
        adjusted = state.attempt.pk in regraded or (state.attempt.overridden and state.shows_feedback)
        listed.append(AssignmentProgress(state, *counts, adjusted))
    entries = defaultdict(list)
    improvable = _improvable(listed)
    for entry in listed:
        can_improve = entry.state.attempt.pk in improvable
        entries[entry.assignment.course_id].append(replace(entry, can_improve=True) if can_improve else entry)
    columns = columns_for(attempt.assignment for attempt in attempts if not attempt.pk)
    return [
        CourseProgress(
            member,
            sorted(entries[pk], key=_soonest),
            topics.get(pk, []),
            shown_total([each.state for each in entries[pk]], columns),
        )
        for pk, member in members.items()
    ]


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


def _regraded(attempt_ids: Collection[int]) -> dict[int, int]:
    """Each dealt question whose grade comes from a regrade, with its attempt."""
    grades = Grade.objects.counting().filter(
        submission__item__attempt__in=attempt_ids, kind=Grade.Kind.REGRADE
    )
    return dict(grades.values_list("submission__item", "submission__item__attempt"))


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
