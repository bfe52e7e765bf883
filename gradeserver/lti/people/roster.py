"""Follow an LMS course's class list."""

import time
from datetime import datetime, timedelta
from typing import Any

import pydantic
from django.utils import timezone
from pylti1p3.names_roles import NamesRolesProvisioningService

from gradeserver.core.chunking import chunks
from gradeserver.core.errors import RefusedError
from gradeserver.lti.calls import CallError, Connector, LmsOutageError, calling, explained
from gradeserver.lti.launches.messages import Person, first_fault
from gradeserver.lti.models import LmsCourse
from grading.courses.people.members import MOST_MEMBERS
from grading.models import Role

from . import matching

SYNC_EVERY = timedelta(days=1)
RETRY_AFTER = timedelta(minutes=30)
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MOST_PAGES = 5000

_PAGE = pydantic.TypeAdapter(list[Person])


def request_sync(lms_course: LmsCourse, on: bool = True) -> None:
    """Start again from the first page, or stop for good."""
    due_at = timezone.now() if on and lms_course.roster_url else None
    _store(lms_course, syncs_roster=on, roster_due_at=due_at, roster_next_url="", roster_so_far=[])


def is_due(lms_course: LmsCourse) -> bool:
    return lms_course.roster_due_at is not None and lms_course.roster_due_at <= timezone.now()


def sync_some(lms_course: LmsCourse, connector: Connector, until: float) -> None:
    """Read pages for a moment. Nothing is changed before the last one, so a broken read drops nobody."""
    service = NamesRolesProvisioningService(connector, {})
    url, pages = lms_course.roster_next_url or lms_course.roster_url, lms_course.roster_so_far
    began_at = (lms_course.roster_next_url and lms_course.roster_began_at) or timezone.now()
    try:
        while url:
            people, url = _read_page(service, url)
            pages.append([person.model_dump(exclude_defaults=True) for person in people])
            if len(pages) > MOST_PAGES or sum(map(len, pages)) > MOST_MEMBERS:
                raise CallError(f"The class list has over {MOST_MEMBERS:,} people, or never ends.")
            if url and time.monotonic() >= until:
                _store(
                    lms_course,
                    roster_next_url=url,
                    roster_so_far=pages,
                    roster_began_at=began_at,
                    roster_due_at=timezone.now(),
                )
                return
        _apply(lms_course, [Person(**person) for page in pages for person in page], began_at)
    except (CallError, RefusedError) as error:
        _finish(
            lms_course,
            RETRY_AFTER,
            roster_error=explained(error) if isinstance(error, CallError) else str(error),
        )
        if isinstance(error, LmsOutageError):
            raise
    else:
        _finish(lms_course, SYNC_EVERY, roster_error="", roster_synced_at=timezone.now())


def _read_page(service: NamesRolesProvisioningService, url: str) -> tuple[list[Person], str]:
    with calling():
        page: Any = service.get_nrps_data(url)
        try:
            return _PAGE.validate_python(page["body"]["members"]), page["next_page_url"] or ""
        except pydantic.ValidationError as error:
            raise CallError(f"The LMS's class list can't be used: {first_fault(error)}.") from None


def _apply(lms_course: LmsCourse, listed: list[Person], began_at: datetime) -> None:
    people = {person.sub: person for person in listed if person.role}
    for chunk in chunks(people.values()):  # a transaction each, so that no submission waits long
        matching.match(lms_course, chunk, listed=True)
    # A course that has ended lists no students, and its gradebook here must stay as it was.
    if any(person.role == Role.STUDENT for person in people.values()):
        # Someone who arrived while the pages were being read may be on none of them.
        for participant in list(lms_course.participants.filter(active=True, arrived_at__lte=began_at)):
            if participant.sub not in people:
                matching.remove(participant)


def _finish(lms_course: LmsCourse, wait: timedelta, **fields: Any) -> None:
    _store(
        lms_course,
        roster_due_at=timezone.now() + wait if lms_course.in_use else None,
        roster_next_url="",
        roster_so_far=[],
        **fields,
    )


def _store(lms_course: LmsCourse, **fields: Any) -> None:
    """Unless a teacher has stopped the syncs meanwhile."""
    LmsCourse.objects.filter(pk=lms_course.pk, syncs_roster=lms_course.syncs_roster).update(**fields)
