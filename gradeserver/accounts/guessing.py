"""Limits on guessing passwords, on top of django-axes.

A classroom shares one address, and behind a proxy so does everyone, so addresses count for nothing. Each
browser has its own few tries at each account. Browsers that are strangers to the account also share a larger
allowance, since a script can pose as a new one every time. Using that up doesn't touch a browser in which the
account has signed in before, or in which one of its sign-in links has been opened.
"""

import secrets
from datetime import timedelta
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from grading.erasing import erasing
from grading.models import Membership

from .models import User

COOKIE = "known_browser"
COOKIE_LIFE = timedelta(days=365)
MOST_ACCOUNTS = 40  # that one browser remembers: a lab's machine sees many
STRANGERS = 10  # together they get this many browsers' tries
BY_LINK = "link"  # one name for all such browsers, or a teacher could make links to get more tries


def _digest(text: str) -> str:
    return salted_hmac(COOKIE, text, algorithm="sha256").hexdigest()[:16]


def _known(request: HttpRequest) -> dict[str, str]:
    """This browser's name, for each account that knows it."""
    entries = request.get_signed_cookie(COOKIE, default="", max_age=COOKIE_LIFE) or ""
    return dict(entry.split("-") for entry in entries.split(".") if entry)


def remember_browser(request: HttpRequest, response: HttpResponse, user: User, name: str = "") -> None:
    known, account = _known(request), _digest(user.folded_username)
    earlier = known.pop(account, "")
    known[account] = earlier if earlier not in ("", BY_LINK) else name or secrets.token_hex(4)
    response.set_signed_cookie(
        COOKIE,
        ".".join("-".join(entry) for entry in list(known.items())[-MOST_ACCOUNTS:]),
        max_age=COOKIE_LIFE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def guesser(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name under which axes counts a try: the account, then the browser."""
    account = User.fold(str((credentials or {}).get("username") or ""))
    if browser := _known(request).get(_digest(account)):
        return f"{account[:200]} known {browser}"
    return f"{account[:200]} stranger {_digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME, ''))}"


def counted_by(*args: object) -> list[str]:
    return ["username"]


class Limits(AxesDatabaseHandler):
    def get_failures(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> int:
        own: int = super().get_failures(request, credentials)
        account, kind, _ = guesser(request, credentials).rsplit(" ", 2)
        if kind == "known":
            return own
        recent = AccessAttempt.objects.filter(
            username__startswith=f"{account} stranger ",
            attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
        )
        return max(
            own, int(recent.aggregate(tries=Sum("failures_since_start", default=0))["tries"]) // STRANGERS
        )


@receiver(erasing)
def forget_tries(member: Membership, with_account: bool, **kwargs: Any) -> None:
    if with_account:
        AccessAttempt.objects.filter(username__startswith=f"{member.user.folded_username} ").delete()
