"""A teacher who leaves hands their courses and banks to a colleague, in one step."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import Signal

from gradeserver.accounts.models import User
from grading.courses.people.members import change_member, enrol, lock_course, teachers_place
from grading.models import Course, Membership, Role
from questions.models import Bank

# For whatever else a teacher owns in a course. It is sent with `actor`, `leaver`, `successor` and `courses`.
handed_over = Signal()


def courses_of(teacher: User) -> QuerySet[Course]:
    """A deactivated teacher's too."""
    places = teacher.memberships.filter(role=Role.TEACHER).usable()
    return Course.objects.filter(pk__in=places.values("course")).order_by("pk")


def banks_of(teacher: User) -> QuerySet[Bank]:
    """Those that they own. One that a colleague shared is the colleague's."""
    owned = [bank.pk for bank in teacher.banks.all() if bank.owner == teacher]
    return Bank.objects.filter(pk__in=owned).order_by("pk")


def stranding() -> QuerySet[User]:
    """The deactivated teachers who own a bank, or a course that has no other teacher. Archived ones can wait."""
    taught = Membership.objects.teaching().values("course")
    alone = Membership.objects.usable().current().filter(role=Role.TEACHER).exclude(course__in=taught)
    shares = Bank.editors.through.objects.filter(bank__archived=False)
    owners = shares.exclude(Exists(shares.filter(bank=OuterRef("bank"), pk__lt=OuterRef("pk"))))
    stranded = Q(pk__in=alone.values("user")) | Q(pk__in=owners.values("user"))
    return User.objects.filter(stranded, is_active=False).order_by("pk")


@transaction.atomic
def hand_over(
    actor: User, leaver: User, successor: User, courses: Collection[Course], banks: Collection[Bank]
) -> None:
    """`successor` is an invited teacher. The leaver is dropped from the courses, and loses the banks."""
    if actor != leaver and not actor.is_superuser:
        raise PermissionDenied("Only an administrator can hand over someone else's work.")
    if successor == leaver:
        raise ValidationError("Name someone other than the teacher who is leaving.")
    for course in courses:
        _pass_course(actor, leaver, successor, lock_course(course))
    for bank in banks:
        _pass_bank(leaver, successor, bank)
    handed_over.send(User, actor=actor, leaver=leaver, successor=successor, courses=courses)


def _pass_course(actor: User, leaver: User, successor: User, course: Course) -> None:
    if place := course.members.filter(user=successor).first():
        if place.is_student and place.attempts.exists():
            raise ValidationError(f"{successor} has work as a student in {course}, so can't teach it.")
        place.role, place.dropped = Role.TEACHER, False
        change_member(actor, place)
    else:
        enrol(actor, course, [teachers_place(successor)])
    leaving = course.members.get(user=leaver)
    leaving.dropped = True
    change_member(actor, leaving)


def _pass_bank(leaver: User, successor: User, bank: Bank) -> None:
    """A bank's owner is its earliest editor, so the others are added again after the successor."""
    Bank.objects.select_for_update(no_key=True).get(pk=bank.pk)
    others = list(bank.editors.exclude(pk__in=[leaver.pk, successor.pk]))
    bank.editors.clear()
    bank.editors.add(successor)
    bank.editors.add(*others)
