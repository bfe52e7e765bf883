"""Which teachers answer for the way by which someone came into an account.

Naming a teacher here lets that person into the teacher's next course. So a way in that one co-teacher
could have set up alone must never name another.
"""

from grading.courses.people.returning import willing_teachers
from grading.models import AuditRecord, Membership, Role

Kind = AuditRecord.Kind


def for_join_link(member: Membership) -> set[int]:
    """It is open to all, so no teacher has more of a hand in it than another."""
    return set(willing_teachers().filter(course=member.course_id).values_list("user", flat=True))


def for_lms(member: Membership) -> set[int]:
    """Any of a course's teachers may run its LMS course, so only a lone one is named."""
    teachers = Membership.objects.filter(course=member.course_id, role=Role.TEACHER)
    return for_join_link(member) if teachers.count() == 1 else set()


def for_address(member: Membership) -> set[int]:
    """The teacher who put the member's address on the class list."""
    record = address_record(member)
    if record is None or (record.actor is None and record.kind == Kind.EMAIL_CHANGED):  # in an LMS
        return set()
    if record.actor is None or record.actor == member.user:
        return for_lms(member)
    return for_join_link(member) if record.actor.is_superuser else {record.actor.pk}


def address_record(member: Membership) -> AuditRecord | None:
    """The audit record of the member being added, or last given another address."""
    records = member.audit_records.filter(kind__in=[Kind.MEMBER_ADDED, Kind.EMAIL_CHANGED])
    return records.select_related("actor").order_by("pk").last()
