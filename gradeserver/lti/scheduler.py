"""Give each LMS that has work waiting a short turn, for one of its courses.

A course whose calls fail waits longer and longer for its next turn, and holds up no other.
"""

import time
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from gradeserver.core.workers.backoff import Backoff
from gradeserver.core.workers.leases import lease

from .calls import (
    CONNECT_SECONDS,
    BoundedSession,
    Connector,
    LmsOutageError,
    OutageError,
    ThrottledError,
    explained,
)
from .grades import results, sending
from .models import Delivery, Link, LmsCourse, Registration
from .people import roster

TURN_SECONDS = 1.0
LEASE_SECONDS = 120
PAUSE = Backoff(timedelta(seconds=15), longest=timedelta(minutes=10))


def take_turn() -> bool:
    """Returns whether more may be waiting."""
    waiting = Registration.objects.filter(pk__in=_waiting_courses().values("registration"), enabled=True)
    ids = lease(waiting.order_by(F("claimed_until").asc(nulls_first=True)), 1, LEASE_SECONDS)
    stored = Registration.objects.filter(pk__in=ids)
    if not ids or (registration := stored.first()) is None:
        return False
    courses = _waiting_courses().filter(registration=registration)
    lms_course = courses.order_by(F("paused_until").asc(nulls_first=True)).first()
    try:
        rest = _take_course_turn(registration, lms_course) if lms_course else timedelta()
    except LmsOutageError as error:
        stored.update(
            outage=str(error),
            claimed_until=timezone.now() + _pause(registration.claims - 1, error),
            throttled_at=timezone.now() if isinstance(error, ThrottledError) else registration.throttled_at,
        )
    else:
        stored.update(outage="", claims=0, claimed_until=timezone.now() + rest)  # which puts it last in line
    return True


def _waiting_courses() -> QuerySet[LmsCourse]:
    now = timezone.now()
    return LmsCourse.objects.exclude(paused_until__gt=now).filter(
        Q(roster_due_at__lte=now)
        | Q(pk__in=Delivery.objects.filter(due_at__lte=now).values("link__lms_course"))
        | Q(pk__in=Link.objects.filter(results_due_at__lte=now).values("lms_course"))
    )


def _take_course_turn(registration: Registration, lms_course: LmsCourse) -> timedelta:
    """Returns how long the whole LMS should rest."""
    stored, began = LmsCourse.objects.filter(pk=lms_course.pk), time.monotonic()
    lms_course.registration = registration
    stored.update(paused_until=timezone.now())  # last in line, whatever happens
    try:
        _serve(lms_course)
    except LmsOutageError:
        raise
    except OutageError as error:
        paused_until = timezone.now() + _pause(lms_course.failures, error)
        stored.update(outage=explained(error), failures=F("failures") + 1, paused_until=paused_until)
        # An LMS that is silent for all its courses would otherwise take up the worker with waiting.
        was_slow = time.monotonic() - began >= CONNECT_SECONDS
        if was_slow and registration.courses.filter(paused_until__gt=timezone.now()).count() > 1:
            return PAUSE.first
    else:
        stored.exclude(outage="", failures=0).update(outage="", failures=0)
    return timedelta()


def _serve(lms_course: LmsCourse) -> None:
    with BoundedSession() as session:
        connector = Connector(lms_course.registration, session)
        if roster.is_due(lms_course):
            roster.sync_some(lms_course, connector, time.monotonic() + TURN_SECONDS)
        if not sending.send_due(lms_course, connector, time.monotonic() + TURN_SECONDS):
            results.read_due(lms_course, connector, time.monotonic() + TURN_SECONDS)


def _pause(earlier_failures: int, error: OutageError) -> timedelta:
    asked = timedelta(seconds=min(error.retry_after, PAUSE.longest.total_seconds()))
    return max(PAUSE.wait(earlier_failures), asked)


def end_pause(registration_id: int, lms_course: LmsCourse | None = None) -> None:
    """For when someone has mended the cause: for one course, or for all of the LMS's."""
    Registration.objects.filter(pk=registration_id).exclude(outage="").update(claims=0, claimed_until=None)
    courses = LmsCourse.objects.filter(registration=registration_id)
    (courses.filter(pk=lms_course.pk) if lms_course else courses).update(failures=0, paused_until=None)
