"""Bring an LMS's gradebook columns up to date with the totals that are due."""

import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import partial
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade

from gradeserver.core.workers.backoff import Backoff
from gradeserver.lti.calls import CallError, Connector, LmsOutageError, OutageError, calling, explained
from gradeserver.lti.models import Delivery, Link, LmsCourse
from grading.models import Attempt
from grading.scoring.stored_totals import catch_up_loaded

from .columns import SCORE_SCOPE, find_column, replace_deleted_column
from .results import request_read

State = Delivery.State
BATCH = 100
AT_ONCE = 6
CAREFUL_FOR = timedelta(hours=1)  # one at a time, after the LMS has throttled us
LOCKED = "The LMS wouldn't store it, as happens when a grade or its column is locked. Unlock it in the LMS's gradebook."
SPACING = timedelta(seconds=1.1)  # Moodle refuses a student's second score within one second
RETRY = Backoff(timedelta(seconds=5), longest=timedelta(hours=6))


@dataclass(frozen=True, slots=True)
class Score:
    """With no points, it empties the student's cell."""

    points: Fraction | None = None
    max_points: Fraction | None = None


def score_of(attempt: Attempt) -> Score:
    """An earned 0 is a score. Opening the page, being excused and practising are not."""
    if attempt.points is None or attempt.max_points <= 0 or not (attempt.answered_at or attempt.points):
        return Score()
    return Score(max(attempt.points, Fraction(0)), attempt.max_points)


def send_due(lms_course: LmsCourse, connector: Connector, until: float) -> bool:
    """Send one column's scores for a moment, and at least one. Returns whether any was due.

    `OutageError` leaves the rest due.
    """
    due = Delivery.objects.filter(
        registration=lms_course.registration_id, link__lms_course=lms_course, due_at__lte=timezone.now()
    ).order_by("due_at")
    link = lms_course.links.filter(pk=due.values_list("link", flat=True).first() or 0).first()
    if link is None:
        return False
    deliveries = list(due.filter(link=link).select_related("attempt")[:BATCH])
    catch_up_loaded(*(each.attempt for each in deliveries))
    members = [each.attempt.member_id for each in deliveries]
    subs = dict(
        lms_course.participants.matched().filter(active=True, member__in=members).values_list("member", "sub")
    )

    resting, sending = defaultdict(list), []
    with transaction.atomic():
        for delivery in deliveries:
            if state := _reason_to_rest(delivery, subs.get(delivery.attempt.member_id, "")):
                resting[state, delivery.due_at].append(delivery)
            elif delivery.tried_at and timezone.now() < delivery.tried_at + SPACING:
                _reschedule([delivery], State.WAITING, delivery.tried_at + SPACING)
            else:
                sending.append(delivery)
        for (state, _), alike in resting.items():
            _rest(alike, state)
    if sending and link.column_url:
        _send_in_groups(link, sending, subs, connector, until)
    elif sending:
        _get_column(link, sending, connector)
    return True


def _reason_to_rest(delivery: Delivery, sub: str) -> State | None:
    score = score_of(delivery.attempt)
    if not delivery.unsure and score == Score(delivery.sent_points, delivery.sent_max_points):
        return delivery.settled_state
    if not sub:
        return State.UNMATCHED
    return State.HELD if score.points is not None and not delivery.attempt.released else None


def _rest(deliveries: Sequence[Delivery], state: State) -> None:
    _reschedule(deliveries, state, None, refusals=0, error="")


def _reschedule(deliveries: Sequence[Delivery], state: State, due_at: datetime | None, **fields: Any) -> None:
    """They share one due time. If it has moved since they were read, something changed, and they stay due."""
    as_read = Delivery.objects.filter(pk__in=[each.pk for each in deliveries], due_at=deliveries[0].due_at)
    as_read.update(state=state, due_at=due_at, **fields)


def _get_column(link: Link, deliveries: Sequence[Delivery], connector: Connector) -> None:
    """If there is one, they stay due."""
    try:
        if not find_column(link, connector):
            for delivery in deliveries:
                _rest([delivery], State.NO_COLUMN)
    except OutageError:
        raise
    except CallError as error:
        for delivery in deliveries:
            _note_failure(delivery, error)


def _send_in_groups(
    link: Link, deliveries: list[Delivery], subs: dict[int, str], connector: Connector, until: float
) -> None:
    """The first goes alone, so that a fault costs one call. The threads only call: the database is this one's."""
    throttled_at = link.lms_course.registration.throttled_at
    most = 1 if throttled_at and timezone.now() < throttled_at + CAREFUL_FOR else AT_ONCE
    service = AssignmentsGradesService(connector, {"scope": [SCORE_SCOPE], "lineitem": link.column_url})
    send, size = partial(_send, service, subs), 1
    with ThreadPoolExecutor(most) as threads:
        while deliveries:
            group, deliveries = deliveries[:size], deliveries[size:]
            connector.get_access_token([SCORE_SCOPE])  # first, so that a score is stamped just as it leaves
            # In case this process dies before the replies.
            Delivery.objects.filter(pk__in=[each.pk for each in group]).update(
                unsure=True, tried_at=timezone.now()
            )
            replies = list(threads.map(send, group) if size > 1 else map(send, group))
            if not _record(link, group, replies, connector) or time.monotonic() >= until:
                break
            size = 1 if connector.session.near_limit else most


def _send(service: AssignmentsGradesService, subs: dict[int, str], delivery: Delivery) -> CallError | None:
    """Canvas records a submission, and its time, only if told that it is new. A regrade is none."""
    attempt = delivery.attempt
    score, sub = score_of(attempt), subs[attempt.member_id]
    is_new = score.points is not None and attempt.answered_at not in (None, delivery.sent_answered_at)

    def put(is_new: bool) -> CallError | None:
        try:
            with calling():
                service.put_grade(_grade(score, sub, attempt.answered_at, is_new))
        except CallError as error:
            return error
        return None

    error = put(is_new)
    # Canvas may allow fewer attempts than we do, and the grade must still get through.
    return put(False) if is_new and error and error.status == HTTPStatus.UNPROCESSABLE_ENTITY else error


def _record(
    link: Link, group: Sequence[Delivery], replies: Sequence[CallError | None], connector: Connector
) -> bool:
    """Returns whether the column is still there."""
    with transaction.atomic():
        for delivery, error in zip(group, replies, strict=True):
            if error:
                _note_failure(delivery, error)
            else:
                _note_sent(delivery)
        if not all(replies):
            request_read(link)
    errors = [error for error in replies if error]
    if outages := [error for error in errors if isinstance(error, OutageError)]:
        raise max(outages, key=lambda error: isinstance(error, LmsOutageError))
    if any(error.status == HTTPStatus.NOT_FOUND for error in errors):
        try:
            return not replace_deleted_column(link, connector)
        except OutageError:
            raise
        except CallError:  # the whole course may have gone. The refusal is on record, and is tried again
            return False
    return True


def _note_sent(delivery: Delivery) -> None:
    score, now = score_of(delivery.attempt), timezone.now()
    Delivery.objects.filter(pk=delivery.pk).update(
        sent_at=now,
        tried_at=now,
        sent_points=score.points,
        sent_max_points=score.max_points,
        sent_answered_at=delivery.sent_answered_at if score.points is None else delivery.attempt.answered_at,
        other_grade="",
    )
    state = State.NOTHING if score.points is None else State.SENT
    _reschedule([delivery], state, None, unsure=False, refusals=0, error="")


def _note_failure(delivery: Delivery, error: CallError) -> None:
    if isinstance(error, OutageError):
        _reschedule([delivery], State.WAITING, timezone.now())  # to the back, in case it is the cause
        return
    is_locked = error.status == HTTPStatus.INTERNAL_SERVER_ERROR and error.body.strip() == "[]"
    retry_at = timezone.now() + RETRY.wait(delivery.refusals)
    reason = LOCKED if is_locked else explained(error)
    _reschedule([delivery], State.FAILED, retry_at, refusals=delivery.refusals + 1, error=reason)


def _grade(score: Score, sub: str, answered_at: datetime | None, is_new: bool) -> Grade:
    grade = (
        Grade()
        .set_user_id(sub)
        .set_activity_progress("Completed")
        .set_grading_progress("FullyGraded")
        # An LMS refuses a timestamp older than its own last write, so the real time goes in `submittedAt`.
        .set_timestamp(timezone.now().isoformat(timespec="milliseconds"))
        .set_extra_claims({"https://canvas.instructure.com/lti/submission": {"new_submission": is_new}})
    )
    if score.points is not None and score.max_points is not None:
        grade.set_score_given(float(score.points)).set_score_maximum(float(score.max_points))
        if answered_at:
            grade.set_submitted_at(answered_at.isoformat(timespec="milliseconds"))
    return grade
