"""A verified launch on its way in. It waits in the session while a page asks its person something."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache

from gradeserver.accounts.sessions import BACKEND
from gradeserver.accounts.signing_in.login import offer_unlock
from gradeserver.core.errors import RefusedError
from gradeserver.frames.framing import frame_origins, keep_origins, notice
from gradeserver.lti.grades import results
from gradeserver.lti.launches import linking
from gradeserver.lti.launches.handshake import AGAIN, enabled_registration
from gradeserver.lti.launches.messages import Launch
from gradeserver.lti.people import access, matching, roster
from gradeserver.lti.people.roles import TEST_USER
from grading.models import Role

from ..models import Link, LmsCourse, Participant

VISITS = "lti_visits"  # in the session
MOST_VISITS = 5
VISIT_SECONDS = 30 * 60
UNCHOSEN = (
    "That activity isn’t linked to an assignment yet. Ask your teacher to open it once, and choose one. "
    "Meanwhile, your assignments are listed here."
)

View = Callable[..., HttpResponse]


@dataclass(frozen=True, slots=True)
class Visit:
    launch: Launch
    account_id: int | None = None  # one whose password was given, before there is a course to join it in
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    began: float = field(default_factory=time.time)

    def wait_at(self, request: HttpRequest, page: str) -> str:
        kept = [each for each in request.session.get(VISITS, []) if each[2] != self.key]
        stored = [self.launch.model_dump(mode="json"), self.account_id, self.key, self.began]
        request.session[VISITS] = [*kept, stored][-MOST_VISITS:]
        return reverse(f"lti:{page}", args=[self.key])

    @classmethod
    def waiting(cls, request: HttpRequest, key: str) -> "Visit":
        for launch, account_id, its_key, began in request.session.get(VISITS, []):
            if its_key == key and time.time() - began < VISIT_SECONDS:
                enabled_registration(launch["registration_id"])
                return cls(Launch.model_validate(launch), account_id, key, began)
        raise RefusedError("expired", f"This page has expired. {AGAIN}")


def explains_refusals(view: View) -> View:
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except RefusedError as error:
            return notice("This can't be opened", str(error), 400 if error.code == "malformed" else 403)

    return page


def proceed(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Go as far as the launch can: to its assignment, or to the page that asks for what is missing."""
    launch = visit.launch
    origins = launch.origins | enabled_registration(launch.registration_id).origins
    if request.user.is_authenticated:
        origins.update(frame_origins(request))
    participant = participant_of(launch)
    if participant is None or not access.admit(participant):
        return keep_origins(redirect(visit.wait_at(request, "join" if participant else "set_up")), origins)

    member = participant.member
    if member.dropped or not member.user.is_active:
        raise RefusedError(
            "dropped", "You have been taken off this course's class list here. Ask your teacher."
        )
    link = None if launch.deep_link_url else linking.link_of(participant.lms_course, launch)
    is_teacher = member.role == Role.TEACHER
    if launch.deep_link_url and not is_teacher:
        raise RefusedError("not_teacher", "Only a teacher of the course can choose what an activity opens.")
    if link and link.assignment and not link.assignment.published and member.is_student:
        raise RefusedError("unpublished", "Your teacher hasn't published this assignment yet.")

    if request.user != member.user:  # signing in again would void the forms in their other tabs
        login(request, member.user, backend=BACKEND)
    access.name_account(member.user, participant)
    if is_teacher and participant.role == Role.TEACHER:
        access.invite(member.user)
    if is_teacher and link:
        if link.deliveries.exists():
            results.request_read(link)
        _tell_teacher(request, participant.lms_course)
    elif link is None and not is_teacher:
        messages.warning(request, UNCHOSEN)
    page = visit.wait_at(request, "choose") if is_teacher and link is None else page_of(link)
    return keep_origins(redirect(offer_unlock(request, member, page) if member.locked else page), origins)


def participant_of(launch: Launch) -> Participant | None:
    """None for an instructor whose LMS course isn't linked yet."""
    person = launch.person
    if TEST_USER in person.roles:
        raise RefusedError(
            "test_student", "Leave Student View and open this as yourself: staff get a preview."
        )
    if not person.role:
        raise RefusedError(
            "no_role", "Your LMS doesn't list you as a student, assistant or teacher of this course."
        )
    lms_course = linking.lms_course_of(launch)
    if lms_course is None:
        if person.role != Role.TEACHER:
            raise RefusedError(
                "not_set_up", "Your teacher needs to open this activity first, to set up the course."
            )
        return None

    # A role that is new to us is checked against the class list at once.
    known = lms_course.participants.filter(sub=person.sub).first()
    is_news = person.role != (known.launched_as or known.role if known else Role.STUDENT)
    linking.note_launch(lms_course, launch, refresh_roster=person.role == Role.TEACHER)
    if is_news and lms_course.syncs_roster and not roster.is_due(lms_course):
        roster.request_sync(lms_course)
    # Moodle lets only those pick content whom its class list calls instructors.
    listed = lms_course.is_moodle and launch.deep_link_url is not None
    return matching.match(lms_course, [person], listed=listed)[0]


def page_of(link: Link | None) -> str:
    return (
        reverse("assignment", args=[link.assignment_id]) if link and link.assignment_id else reverse("home")
    )


def _tell_teacher(request: HttpRequest, lms_course: LmsCourse) -> None:
    page = reverse("admin:lti_lmscourse_change", args=[lms_course.pk])
    if count := lms_course.participants.waiting().count():
        who = "1 person" if count == 1 else f"{count} people"
        text = '{} can’t get in until you <a href="{}">confirm who they are on your class list</a>.'
        messages.warning(request, format_html(text, who, page))
    else:
        messages.info(request, format_html('<a href="{}">See the grades sent to your LMS</a>.', page))
