"""Who may choose an account's password.

A teacher can use any link that they hand over, and can type any address into their class list. So a link
speaks only for that teacher's courses (and for those that list its address), and a password needs the word
of every course that has let the account in. From then on the account is no longer `Origin.OWN`, and `enrol`
locks it out of the courses of any teacher who isn't among its `sponsors`, until its holder brings that
course's link and a new password. That teacher is then a sponsor too, so their next course needs neither.
Only an administrator's word makes it `OWN` again: a second teacher's could be the first one's other account.
"""

from collections.abc import Collection, Iterable

from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.dispatch import Signal

from gradeserver.accounts.models import SignInLink, User, as_address
from gradeserver.core.errors import RefusedError
from grading.models import AuditRecord, Membership, Role

from . import sponsors

# Sent with `user` and `member` when every earlier way into an account must end. `member` is the membership
# whose LMS launch asked for it, if one did.
reclaimed = Signal()

ADMINISTRATORS_ONLY = "Only an administrator can make a sign-in link for this account."
INVITED_NAME_TAKEN = (
    "Another account has that username or email address, perhaps in other letter case. Choose another. "
    "If the account is this very person's, open it under Accounts and tick “Invited teacher”."
)


def is_protected(user: User) -> bool:
    """It holds more than places in courses, so no course speaks for it."""
    return user.can_create_courses or not user.is_active or user.banks.exists()


def address_of(member: Membership) -> str:
    """Where the course would write to, or nothing."""
    return as_address(member.email or member.user.username)


def opens_everything(link: SignInLink) -> bool:
    if link.issuer:
        return link.issuer.is_active and link.issuer.is_superuser
    return link.address == link.user.own_address


def _mailed(user: User, links: Iterable[SignInLink]) -> list[Membership]:
    """The places that list an address to which one of these links went."""
    addresses = {link.address for link in links if link.issuer is None}
    return [member for member in user.memberships.filter(dropped=False) if address_of(member) in addresses]


def _listers(user: User, links: Iterable[SignInLink]) -> set[int]:
    return {teacher for member in _mailed(user, links) for teacher in sponsors.for_address(member)}


def _taught_by(teachers: Collection[int]) -> Q:
    return Q(course__in=Membership.objects.teaching().filter(user__in=teachers).values("course"))


def _spoken_for(user: User, links: Collection[SignInLink]) -> set[Membership]:
    places = user.memberships.filter(dropped=False)
    spoken = {*_mailed(user, links), *places.filter(_taught_by(_listers(user, links)), locked=False)}
    for link in links:
        if link.issuer and link.issuer.is_active:
            spoken.update(places.for_teacher(link.issuer))
    return spoken


def _needed(user: User, links: Collection[SignInLink]) -> set[Membership]:
    """The places that have a say. If all had one, any teacher could stop a stranger's reset by listing them.

    So a link that was emailed for an open place passes over the locked ones. An `OWN` account enters any course
    unasked, so there it also passes over, and then locks, those that came after the address and hold no work.
    """
    places = user.memberships.filter(dropped=False)
    records = (sponsors.address_record(member) for member in _mailed(user, links) if not member.locked)
    if listed := [record.pk for record in records if record]:
        places = places.filter(locked=False)
    if listed and user.origin == User.Origin.OWN:
        earlier = Q(audit_records__pk__lte=min(listed))
        places = places.filter(earlier | Q(attempts__isnull=False) | ~Q(role=Role.STUDENT))
    return set(places)


def _sponsors(user: User, links: Collection[SignInLink]) -> set[int]:
    """The teachers who could have had these links."""
    issuers = {link.issuer_id for link in links if link.issuer_id and _spoken_for(user, [link])}
    return _listers(user, links) | issuers


def obstacle(user: User, links: Collection[SignInLink], signed_in: bool) -> RefusedError | None:
    """Why these links, held by one visitor, can't set the password. `signed_in` means as this account."""
    if user.is_active and any(map(opens_everything, links)):
        return None
    if is_protected(user):
        return RefusedError("protected", ADMINISTRATORS_ONLY)
    if not (spoken := _spoken_for(user, links)):
        return RefusedError("withdrawn", "This link no longer works. Ask your teacher for a new one.")
    unlocks = any(member.locked for member in spoken)
    if spoken >= _needed(user, links) or (unlocks and signed_in):
        return None
    if unlocks and user.last_login:
        return RefusedError("sign_in", "Sign in first, to show that the account is yours.")
    return RefusedError(
        "elsewhere", "This account is in another teacher's course too, so this link alone can't open it."
    )


def use_links(user: User, links: Collection[SignInLink], password: str, signed_in: bool) -> User:
    """Set the password. That ends the account's other links, its sessions and its API tokens."""
    hashed = make_password(password)  # slow, so it is done before the transaction
    with transaction.atomic():
        user = _lock(user)
        if any(link.password_mark != user.get_session_auth_hash() for link in links):
            raise RefusedError("used", "This link has been used already.")
        if refusal := obstacle(user, links, signed_in):
            raise refusal
        if any(map(opens_everything, links)):
            return _make_own(user, hashed)
        spoken, teachers = _spoken_for(user, links), _sponsors(user, links)
        if obstacle(user, links, signed_in=False) is None:
            user.origin = User.Origin.COURSE
            user.sponsors.clear()
            # A course that dropped the account, or was passed over, had no say in who holds it now.
            unheard = user.memberships.exclude(pk__in=[member.pk for member in spoken])
            unheard.exclude(_taught_by(teachers)).update(locked=True)
        user.sponsors.add(*teachers)
        for member in spoken:
            AuditRecord.write(user, member.course_id, "Chose a password through a sign-in link", member)
        return _renew(user, hashed, spoken)


def unlock(member: Membership, password: str, *, launched: bool = False) -> User:
    """For the account's signed-in holder, whom the course has let in by its join link or from its LMS."""
    hashed = make_password(password)
    with transaction.atomic():
        user = _lock(member.user)
        if user.password != member.user.password:
            raise RefusedError("changed", "The password has just been changed. Sign in again.")
        user.sponsors.add(*(sponsors.for_lms(member) if launched else sponsors.for_join_link(member)))
        return _renew(user, hashed, [member], member if launched else None)


@transaction.atomic
def claim(member: Membership) -> None:
    """Give a class-list entry to someone who came from the course's LMS, where a teacher decides who that is."""
    user = _lock(member.user)
    used = user.has_usable_password() or user.last_login
    if used or is_protected(user) or user.memberships.exclude(pk=member.pk).exists():
        raise RefusedError("in_use", "This account is in use already, so joining it needs its password.")
    user.origin = member.user.origin = User.Origin.COURSE
    user.save(update_fields=["origin"])
    user.sponsors.set(sponsors.for_lms(member))


def invite_teacher(actor: User, username: str, **details: str) -> User:
    """Make a new account, and never touch one that exists. `details` are `email`, `first_name` and `last_name`."""
    if not actor.is_superuser:
        raise PermissionDenied("Only an administrator can invite a teacher.")
    user = User(username=User.normalize_username(username.strip()), is_staff=True, **details)
    if User.objects.meant_by(username).everyone:
        raise ValidationError({"username": INVITED_NAME_TAKEN})
    user.email = user.email or as_address(user.username)
    user.set_unusable_password()
    user.clean_fields(exclude=["folded_username"])
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise ValidationError({"username": INVITED_NAME_TAKEN}) from None
    return user


@transaction.atomic
def save_account(user: User) -> bool:
    """Save an administrator's changes. Returns whether the password was withdrawn.

    It is when an account that someone else may hold gains the right to create courses.
    """
    stored = _lock(user)
    user.password, user.origin = stored.password, stored.origin
    user.save()
    if withdrawn := user.can_create_courses and user.origin != User.Origin.OWN:
        _make_own(user, make_password(None))
    return withdrawn


def _make_own(user: User, hashed: str) -> User:
    user.origin = User.Origin.OWN
    user.sponsors.clear()
    return _renew(user, hashed, user.memberships.all())


def _renew(
    user: User, hashed: str, unlocked: Iterable[Membership], launched: Membership | None = None
) -> User:
    user.password = hashed
    user.save(update_fields=["password", "origin"])
    user.memberships.filter(pk__in=[member.pk for member in unlocked]).update(locked=False)
    user.sign_in_links.all().delete()
    reclaimed.send(User, user=user, member=launched)
    return user


def _lock(user: User) -> User:
    """`enrol` takes the same lock, so an account can't enter a course unseen while its password is set."""
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)
