"""Start a signed-in visit, and say where it lands."""

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords.lockout import remember_browser
from gradeserver.accounts.sessions import BACKEND
from grading.courses.people.identity import is_known_to_hold
from grading.models import Membership

UNLOCK_OFFER = "unlock_offer"


def landing_page(user: User) -> str:
    """An assistant who is also a student somewhere starts as a student."""
    places = set(user.memberships.usable().values_list("role", flat=True))
    teaches = user.can_create_courses or "teacher" in places or places == {"assistant"}
    return reverse("admin:index" if teaches else "home")


def sign_in(request: HttpRequest, user: User, next_url: str = "") -> HttpResponse:
    login(request, user, backend=BACKEND)
    for member in user.memberships.filter(locked=True, dropped=False).select_related("course"):
        if is_known_to_hold(user, member):  # otherwise the place may be a namesake's
            text = f"You have been added to {member.course}. To enter, ask its teacher for your sign-in link."
            messages.info(request, text)
    response = HttpResponseRedirect(next_url or landing_page(user))
    remember_browser(request, response, user)
    return response


def offer_unlock(request: HttpRequest, member: Membership, next_url: str) -> str:
    """The page at which a locked member, just signed in from the course's own LMS, chooses a new password."""
    request.session[UNLOCK_OFFER] = [member.pk, next_url]
    return reverse("unlock")
