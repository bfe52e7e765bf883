"""Send a member straight in: an address that opens one assignment, once, with no password."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from gradeserver.api.models import Launch
from gradeserver.core.codes import digest_of
from gradeserver.frames import course_sessions
from gradeserver.frames.framing import notice
from grading.models import Assignment, Membership

from .caller import Caller
from .tokens import why_unusable

LIFE = timedelta(minutes=5)


@transaction.atomic
def make_launch(caller: Caller, assignment: Assignment, member: Membership) -> tuple[Launch, str]:
    """The launch and its path, which can't be had again."""
    if member.locked:
        raise ValidationError(
            {"student": "This member is locked until they open a sign-in link of the course."}
        )
    code, now = secrets.token_urlsafe(32), timezone.now()
    Launch.objects.filter(expires_at__lte=now).delete()
    launch = Launch.objects.create(
        member=member,
        assignment=assignment,
        token=caller.token,
        digest=digest_of(code),
        expires_at=now + LIFE,
    )
    if record := caller.audit_of("Launched", assignment, member):
        record.save()
    return launch, reverse("launch", args=[code])


@require_GET
@never_cache
def open_launch(request: HttpRequest, code: str) -> HttpResponse:
    live = Launch.objects.filter(
        digest=digest_of(code), expires_at__gt=timezone.now(), member__in=Membership.objects.usable()
    )
    launch = live.select_related("member__course", "token__user").first()
    # Of two requests at once, only one deletes it.
    if launch is None or why_unusable(launch.token) or not Launch.objects.filter(pk=launch.pk).delete()[0]:
        return notice(
            "This link has expired",
            "It works once, for a few minutes. Open the assignment again from where you came. Your work is saved.",
            404,
        )
    return course_sessions.begin(request, launch.member, redirect("assignment", launch.assignment_id))
