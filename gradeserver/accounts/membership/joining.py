"""Enter a course by its join link."""

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F

from gradeserver.accounts.models import User
from gradeserver.accounts.passwords import sponsors
from gradeserver.accounts.passwords.ownership import unlock
from gradeserver.core.errors import RefusedError
from grading.courses.people.members import MOST_BY_ONE_LINK, enrol, lock_course
from grading.models import Course, Membership

TAKEN = "That username is taken. If the account is yours, sign in."


def check_chosen_name(username: str) -> None:
    """Class lists name accounts by email address, and nobody has checked that this visitor owns one."""
    if "@" in User.fold(username):
        raise ValidationError("Choose a username without an @. Your email address has its own box.")
    if User.objects.named([username]).exists():
        raise ValidationError(TAKEN)


def needs_new_password(user: User, course: Course) -> bool:
    """Whether a teacher from elsewhere could know the present one."""
    teachers = set(course.members.teaching().values_list("user", flat=True))
    return user.origin == User.Origin.COURSE and not User.objects.trusted_by(teachers).contains(user)


def require_room(course: Course) -> None:
    """Anyone with the link can make accounts, so each link makes only so many."""
    if course.joined >= MOST_BY_ONE_LINK:
        raise RefusedError(
            "too_many", f"{MOST_BY_ONE_LINK:,} people have joined by this link. Ask your teacher to renew it."
        )


def join_as_new(course: Course, member: Membership, username: str, password: str) -> User:
    check_chosen_name(username)
    require_room(course)  # before the slow hashing
    user = User(username=username, password=make_password(password), origin=User.Origin.JOINED)
    try:
        with transaction.atomic():
            user.save()
            return join(course, member, user)
    except IntegrityError:
        raise ValidationError({"username": TAKEN}) from None


@transaction.atomic
def join(course: Course, member: Membership, user: User, new_password: str = "") -> User:
    """The link gives a new place only: the whole class holds it, so it opens nobody's place on the list."""
    require_room(lock_course(course))
    if course.members.filter(user=user).exists():
        raise RefusedError("member", "You are on this course's class list already.")
    if course.members.filter(email__iexact=member.email).exists() or course.members.filter(
        user__folded_username=User.fold(member.email)
    ):
        raise ValidationError(
            {
                "email": "This address is on the class list already. Ask your teacher for your own sign-in link."
            }
        )
    member.user = user
    enrol(user, course, [member])
    Course.objects.filter(pk=course.pk).update(joined=F("joined") + 1)
    if new_password:
        return unlock(member, new_password)
    if member.locked and member.user.origin == User.Origin.JOINED:  # its holder chose the password unseen
        course.members.filter(pk=member.pk).update(locked=False)
        user.sponsors.add(*sponsors.for_join_link(member))
    return user
