"""Limits on guessing passwords, on top of django-axes.

A classroom shares one address, and behind a proxy so does everyone, so addresses count for nothing. Each
browser has its own few tries at each account. Browsers that are strangers to the account also share a larger
allowance, since a script can pose as a new one every time. Using that up doesn't touch a browser in which the
account has signed in before, or in which one of its sign-in links has been opened. Nor does the last
limit: a password that has failed at many accounts is refused from strangers at every account.

An account's username and addresses share its tries. But the page that tells of a pause counts only the tries
under the name that was typed, or it would show that two names are one account's, and so that the account exists.
Under its other names, a paused account replies as to a wrong password.
"""

import secrets
from collections import Counter
from datetime import timedelta
from typing import Any

from axes.handlers.database import AxesDatabaseHandler
from axes.models import AccessAttempt
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet, Sum
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from gradeserver.accounts.models import User, WrongPassword
from gradeserver.core.errors import RefusedError
from grading.courses.people.erasure import erasing
from grading.models import AuditRecord, Membership

from .ownership import is_protected

COOKIE = "known_browser"
COOKIE_LIFE = timedelta(days=365)
MOST_ACCOUNTS = 40  # that one browser remembers: a lab's machine sees many
STRANGERS = 10  # together they get this many browsers' tries
BY_LINK = "link"  # one name for all such browsers, or a teacher could make links to get more tries
ACCOUNTS_FOR_ONE_PASSWORD = 20
WRONG_PASSWORD_LIFE = timedelta(days=1)
LIFTS_AN_HOUR = 5  # for one account, or lifting would give a teacher any number of guesses
LIFTED = AuditRecord.Kind.PAUSE_LIFTED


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
    """The name under which axes counts a try: the account, the browser, then the name that was typed."""
    account = User.fold(str((credentials or {}).get("username") or ""))
    if browser := _known(request).get(_digest(account)):
        return f"{account[:200]} known {browser}/{_typed(request)}"
    browser = _digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""))
    return f"{account[:200]} stranger {browser}/{_typed(request)}"


def _typed(request: HttpRequest) -> str:
    return _digest(User.fold(request.POST.get("username", "").strip()))


def _failures(name: str, tries: QuerySet[AccessAttempt]) -> int:
    """Of these tries, how many count against the browser and account in a `guesser` name."""
    account, kind, _ = name.rsplit(" ", 2)
    browser = Q(username__startswith=name.rpartition("/")[0] + "/")
    sums = tries.filter(username__startswith=f"{account} {kind} ").aggregate(
        own=Sum("failures_since_start", filter=browser, default=0), all=Sum("failures_since_start", default=0)
    )
    return int(sums["own"] if kind == "known" else max(sums["own"], sums["all"] // STRANGERS))


def is_paused(request: HttpRequest, credentials: dict[str, Any]) -> bool:
    return _failures(guesser(request, credentials), _recent_tries()) >= int(settings.AXES_FAILURE_LIMIT)


def counted_by(*args: object) -> list[str]:
    return ["username"]


class Limits(AxesDatabaseHandler):
    def get_failures(self, request: HttpRequest, credentials: dict[str, Any] | None = None) -> int:
        name = guesser(request, credentials)
        same = WrongPassword.objects.filter(
            digest=_password_digest(request), tried_at__gte=timezone.now() - WRONG_PASSWORD_LIFE
        )
        if name.rsplit(" ", 2)[1] == "stranger" and same.count() >= ACCOUNTS_FOR_ONE_PASSWORD:
            return int(settings.AXES_FAILURE_LIMIT)
        return _failures(name, _recent_tries().filter(username__endswith=f"/{_typed(request)}"))

    def user_login_failed(
        self, sender: Any, credentials: dict[str, Any], request: Any = None, **kwargs: Any
    ) -> None:
        if request is not None and not request.axes_locked_out:
            WrongPassword.objects.filter(tried_at__lt=timezone.now() - WRONG_PASSWORD_LIFE).delete()
            WrongPassword.objects.get_or_create(digest=_password_digest(request), account=_typed(request))
        super().user_login_failed(sender, credentials, request, **kwargs)


def _password_digest(request: HttpRequest) -> str:
    return _digest(request.POST.get("password", ""))[:6]


def _recent_tries() -> QuerySet[AccessAttempt]:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    tries: QuerySet[AccessAttempt] = AccessAttempt.objects.filter(attempt_time__gte=since)
    return tries


def paused_accounts() -> set[str]:
    """The folded usernames at which some browser, or every new one, is paused."""
    paused, browsers, strangers = set(), Counter[str](), Counter[str]()
    for name, tries in _recent_tries().values_list("username").annotate(Sum("failures_since_start")):
        account, kind, _ = name.rsplit(" ", 2)
        browsers[browser := name.rpartition("/")[0]] += tries
        if kind == "stranger":
            strangers[account] += tries
        if max(browsers[browser], strangers[account] // STRANGERS) >= settings.AXES_FAILURE_LIMIT:
            paused.add(account)
    return paused


@transaction.atomic
def lift_pause(teacher: User, member: Membership) -> None:
    if member.user.folded_username not in paused_accounts():
        return
    if not teacher.is_superuser:
        if is_protected(member.user):
            raise RefusedError("protected", "Only an administrator can lift this account's pause.")
        since = timezone.now() - timedelta(hours=1)
        lifts = AuditRecord.objects.filter(member__user=member.user, kind=LIFTED, created_at__gt=since)
        if lifts.count() >= LIFTS_AN_HOUR:
            raise RefusedError(
                "too_many", "Someone keeps guessing. Make a sign-in link, and open it on their machine."
            )
    _forget_tries(member.user)
    AuditRecord.write(teacher, member.course_id, "Lifted a pause on signing in", member, LIFTED)


@receiver(erasing)
def forget_erased(member: Membership, with_account: bool, **kwargs: Any) -> None:
    if with_account:
        _forget_tries(member.user)


def _forget_tries(user: User) -> None:
    AccessAttempt.objects.filter(username__startswith=f"{user.folded_username} ").delete()
