"""Make sign-in links, and find one again. Only a hash of each link's code is kept."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from gradeserver.accounts.models import SignInLink, User
from gradeserver.accounts.passwords.ownership import address_of, is_protected
from gradeserver.core.codes import digest_of, new_code
from gradeserver.core.views.public_urls import public_url
from gradeserver.core.workers.queues import wake_after_commit
from grading.models import AuditRecord, Course, Membership

GIVEN_LIFE = timedelta(days=14)
ASKED_LIFE = timedelta(hours=2)
EMAILS_AN_HOUR = 3


def _hash(code: str) -> str:
    return digest_of(code.lower().replace("-", ""))


def give_code(link: SignInLink) -> str:
    """The link's path, which can't be had again."""
    code = new_code()
    link.code_hash = _hash(code)
    return reverse("welcome", args=[code])


def live_links(which: Q) -> list[SignInLink]:
    links = SignInLink.objects.filter(which, expires_at__gt=timezone.now(), user__is_active=True)
    return [
        link
        for link in links.select_related("user", "issuer")
        if link.password_mark == link.user.get_session_auth_hash()
    ]


def find_link(code: str) -> SignInLink | None:
    return next(iter(live_links(Q(code_hash=_hash(code)))), None)


def in_other_courses(teacher: User, members: QuerySet[Membership]) -> set[int]:
    """The ids of those members' accounts that the teacher's link can't open alone."""
    places = Membership.objects.filter(user__in=members.values("user"), dropped=False)
    return set(places.exclude(course__in=Course.objects.for_teacher(teacher)).values_list("user", flat=True))


def _new_link(user: User, life: timedelta, **fields: object) -> SignInLink:
    mark = user.get_session_auth_hash()
    return SignInLink(user=user, password_mark=mark, expires_at=timezone.now() + life, **fields)


def _store(links: Sequence[SignInLink]) -> None:
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    SignInLink.objects.bulk_create(links)


def make_links(issuer: User, users: Iterable[User]) -> list[str]:
    """A link's path for each account. What a link may do is decided when it is used."""
    links = [_new_link(user, GIVEN_LIFE, issuer=issuer) for user in users]
    paths = [give_code(link) for link in links]
    _store(links)
    return paths


@transaction.atomic
def replace_link(issuer: User, user: User) -> str:
    """For when an earlier one went astray."""
    earlier = user.sign_in_links.all()
    (earlier if issuer.is_superuser else earlier.filter(issuer=issuer)).delete()
    return make_links(issuer, [user])[0]


@transaction.atomic
def replace_members_link(teacher: User, member: Membership) -> str:
    """The same, with a line in the course's audit trail."""
    record_links(teacher, [member], "Made")
    return replace_link(teacher, member.user)


def record_links(teacher: User, members: Iterable[Membership], verb: str) -> None:
    AuditRecord.objects.bulk_create(
        AuditRecord(actor=teacher, course_id=member.course_id, member=member, text=f"{verb} a sign-in link")
        for member in members
    )


def mailbox(member: Membership) -> str:
    """The address that an administrator gave, or else the course's."""
    return member.user.own_address or ("" if member.user.can_create_courses else address_of(member))


@transaction.atomic
def email_links(
    recipients: Sequence[tuple[User, str]],
    request: HttpRequest,
    life: timedelta = GIVEN_LIFE,
    course: Course | None = None,
) -> set[User]:
    """Queue a link to each account's address. Returns the accounts that weren't over their hourly limit."""
    recent = SignInLink.objects.filter(
        user__in=[user for user, _ in recipients], created_at__gt=timezone.now() - timedelta(hours=1)
    )
    full = set(
        recent.values("user", "address")
        .annotate(count=Count("pk"))
        .filter(count__gte=EMAILS_AN_HOUR)
        .values_list("user", "address")
    )
    site = public_url(request, "/").removesuffix("/")
    links = [
        _new_link(user, life, address=address, course=course, site=site, mail=SignInLink.Mail.WAITING)
        for user, address in recipients
        if address and (user.pk, address) not in full
    ]
    _store(links)
    wake_after_commit("gradeserver.accounts.tasks.send_links")
    return {link.user for link in links}


def mail_states(course: Course, members: Sequence[Membership]) -> dict[Membership, str]:
    """How the course's latest email to each member's present address went, for those who have had one."""
    sent = SignInLink.objects.filter(course=course, expires_at__gt=timezone.now()).order_by("pk")
    latest = {(user, address): mail for user, address, mail in sent.values_list("user", "address", "mail")}
    return {member: mail for member in members if (mail := latest.get((member.user_id, mailbox(member))))}


def ask_for_reset(name: str, request: HttpRequest) -> None:
    """`name` is a username or an address. Each account that it fits gets a link, and the asker is told nothing."""
    found = User.objects.meant_by(name, Q(is_active=True), Membership.objects.filter(dropped=False))
    recipients: set[tuple[User, str]] = set()
    for user in found.everyone[:10]:
        if user.own_address:
            recipients.add((user, user.own_address))
        elif not is_protected(user):
            recipients.update((user, address_of(member)) for member in user.memberships.filter(dropped=False))
    email_links(list(recipients), request, ASKED_LIFE)
