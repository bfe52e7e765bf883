"""How far a member has got in one attempt.

Whether a question is answered never depends on a verdict. Points appear only where `AttemptState` allows.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from grading.attempts import queries
from grading.attempts.answering.answers import filled
from grading.attempts.lifecycle import items_of
from grading.attempts.state import AttemptState
from grading.attempts.trying_again.fresh_numbers import refusal_of_fresh_numbers
from grading.models import Attempt, AttemptItem, Submission
from grading.scoring.loading import load_total_inputs
from grading.scoring.totals import Sitting, total
from questions.models import QuestionVersion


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
    pending: bool  # marks that the member may see are on the way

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


def submission_states(attempt: Attempt) -> list[tuple[int, str, bool]]:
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
    states = submission_states(attempt)
    submitted = {pk for pk, _, _ in states}
    pending = {pk for pk, state, _ in states if state == Submission.State.PENDING}
    with_staff = {pk for pk, _, awaiting in states if awaiting}
    [work] = load_total_inputs([attempt])
    earned = total(work)
    sittings = earned.sittings if shown else ()
    regraded = queries.regraded_items([attempt.pk]) if shown else {}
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
        shown and bool(pending),
    )
