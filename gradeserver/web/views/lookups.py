"""Find what an address names, among the things that the user may open."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from gradeserver.accounts.models import User
from gradeserver.core.errors import RefusedError
from gradeserver.frames.course_sessions import course_page
from grading.attempts.queries import attempt_by_user, item_with_attempt
from grading.attempts.state import AttemptState, state_of
from grading.attempts.trying_again.practice import require_offered
from grading.models import Assignment, AttemptItem

View = Callable[..., HttpResponseBase]
LOCKED = "To enter this course, open the link that its teacher gave you."


class SignedInRequest(HttpRequest):
    user: User


def student_page(view: View) -> View:
    """Needs a login, is kept out of a shared computer's cache, and explains a refusal."""

    @wraps(view)
    def explaining(request: SignedInRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except RefusedError as refusal:
            return refused(request, refusal)

    return course_page(never_cache(login_required(explaining)))


def refused(request: HttpRequest, refusal: RefusedError) -> HttpResponse:
    return render(request, "web/refused.html", {"refusal": refusal}, status=409)


def find_state(user: User, assignment_id: int) -> AttemptState:
    attempt = attempt_by_user(assignment_id, user.pk)
    if attempt is None or not attempt.is_owned_by(user):
        assignments = Assignment.objects.filter(pk=assignment_id)
        if user.memberships.within_reach(user).filter(
            locked=True, dropped=False, course__in=assignments.values("course")
        ):
            raise PermissionDenied(LOCKED)
        if assignments.for_staff(user).exists():
            raise PermissionDenied(
                "To preview this, add yourself to its course as a teacher or an assistant."
            )
        raise Http404
    return state_of(attempt)


def find_item(user: User, item_id: int) -> AttemptItem:
    """A question of an attempt that the user has started. One that was only dealt, to print, is not yet theirs."""
    item = item_with_attempt(item_id)
    if item is None or item.attempt.started_at is None or not item.attempt.is_owned_by(user):
        raise Http404
    require_offered(item)
    return item
