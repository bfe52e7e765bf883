"""Tie an LMS course to one of ours, and its activities to assignments."""

import re
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from gradeserver.accounts.models import User
from gradeserver.core.assigning import assign
from gradeserver.lti.grades import queueing
from gradeserver.lti.models import Link, LmsCourse, Registration
from gradeserver.lti.people.access import invite, join_account, new_accounts, usual_accounts
from grading.courses.editing import create_course
from grading.courses.people.members import enrol, lock_course
from grading.models import Assignment, AssignmentItem, AuditRecord, Course, Membership, Role

from .messages import Launch

ALL_ASSIGNMENTS = "all"
ROSTER_FRESH = timedelta(minutes=10)


def lms_course_of(launch: Launch) -> LmsCourse | None:
    return LmsCourse.objects.filter(**_key(launch)).select_related("course").first()


def _key(launch: Launch) -> dict[str, Any]:
    return launch.model_dump(include={"registration_id", "deployment_id", "context_id"})


@transaction.atomic
def link_course(launch: Launch, course: Course, proven: User | None = None) -> None:
    """On an instructor's first launch. An unsaved course is created. `proven` is an account they signed in to."""
    Registration.objects.select_for_update(no_key=True).get(pk=launch.registration_id)
    if lms_course_of(launch):  # a colleague, or a second click, got there first
        return
    person, registration_id = launch.person, launch.registration_id
    if proven:
        join_account(registration_id, person.sub, proven)
    user = (
        proven
        or usual_accounts(registration_id, [person.sub]).get(person.sub)
        or new_accounts(registration_id, [person.sub])[person.sub]
    )
    invite(user)

    if is_new := course.pk is None:
        create_course(user, course)
        course.members.update(**{name: value for name, value in person.details.items() if value})
    elif not Course.objects.for_teacher(user).contains(course):
        raise PermissionDenied("Only a course's teacher can link it to an LMS.")
    member = course.members.filter(user=user).first()
    if member is None:  # an administrator, who teaches every course
        [member] = enrol(user, course, [Membership(user=user, role=Role.TEACHER, **person.details)])

    lms_course = LmsCourse.objects.create(
        course=course, title=launch.context_title or course.title, product=launch.product, **_key(launch)
    )
    lms_course.participants.create(
        sub=person.sub,
        role=person.role,
        launched_as=person.role,
        role_given=member.role if is_new else "",
        member=member,
        confirmed=True,
        arrived_at=timezone.now(),
        **person.details,
    )
    AuditRecord.write(user, course.pk, f"Linked to “{lms_course}” in {lms_course.registration}")


@transaction.atomic
def unlink_course(actor: User, lms_course: LmsCourse) -> None:
    AuditRecord.write(
        actor, lms_course.course_id, f"Unlinked from “{lms_course}” in {lms_course.registration}"
    )
    lms_course.delete()


def note_launch(lms_course: LmsCourse, launch: Launch, refresh_roster: bool) -> None:
    """Keep what the launch says of the course's services. Most launches say nothing new, and write nothing."""
    now = timezone.now()
    facts: dict[str, Any] = {
        "title": launch.context_title,
        "product": launch.product,
        "columns_url": launch.columns_url,
        "grade_scopes": sorted(launch.grade_scopes),
        "roster_url": launch.roster_url,
    }
    changes = {name: value for name, value in facts.items() if value and value != getattr(lms_course, name)}
    if lms_course.launched_at is None or now - lms_course.launched_at > timedelta(days=1):
        changes["launched_at"] = now
    if lms_course.syncs_roster and (launch.roster_url or lms_course.roster_url):
        stale = lms_course.roster_synced_at is None or now - lms_course.roster_synced_at > ROSTER_FRESH
        due_at = lms_course.roster_due_at
        if due_at is None or (refresh_roster and due_at > now):
            soonest = now if stale else (lms_course.roster_synced_at or now) + ROSTER_FRESH
            changes |= {} if soonest == due_at else {"roster_due_at": soonest}
    if changes:
        _save(lms_course, changes)
    if changes.keys() & {"columns_url", "grade_scopes"}:
        queueing.retry_without_column(lms_course.links.all())


def link_of(lms_course: LmsCourse, launch: Launch) -> Link | None:
    """The launched activity, or None if a teacher has yet to say what it opens."""
    link = lms_course.links.filter(resource_link_id=launch.link_id).select_related("assignment").first()
    if launch.assignment == ALL_ASSIGNMENTS:
        return tie(lms_course, launch, None, link)
    if link and launch.assignment in ("", str(link.assignment_id)):
        return tie(lms_course, launch, link.assignment, link)
    assignments = list(lms_course.course.assignments.all())
    named = [each for each in assignments if str(each.pk) == launch.assignment]
    if launch.assignment and not named and not link:
        named = _copies(assignments, launch)
    if len(named) == 1:
        return tie(lms_course, launch, named[0], link)
    return link and tie(lms_course, launch, link.assignment, link)


def _copies(assignments: list[Assignment], launch: Launch) -> list[Assignment]:
    """In a copied LMS course the id is still that of an earlier term's assignment. Either may have a new name."""
    is_id = re.fullmatch("[0-9]{1,18}", launch.assignment)
    original = Assignment.objects.filter(pk=launch.assignment).first() if is_id else None
    likenesses = [[each for each in assignments if each.title == launch.link_title]]
    if original:
        questions = defaultdict(set)
        items = AssignmentItem.objects.filter(assignment__in=[original, *assignments])
        for assignment, question in items.values_list("assignment", "version__question"):
            questions[assignment].add(question)
        same_questions = [
            each
            for each in assignments
            if each.mode == original.mode and questions[each.pk] == questions.get(original.pk)
        ]
        likenesses = [
            [each for each in assignments if each.title == original.title],
            *likenesses,
            same_questions,
        ]
    return next((found for found in likenesses if len(found) == 1), [])


def tie(
    lms_course: LmsCourse, launch: Launch, assignment: Assignment | None, link: Link | None = None
) -> Link:
    """Have the launched activity open this assignment, and take its grades."""
    if link and link.assignment == assignment and launch.column_url in (None, link.column_url):
        if launch.link_title not in ("", link.title):
            _save(link, {"title": launch.link_title})
        return link
    with transaction.atomic():
        lock_course(lms_course.course)
        links = lms_course.links
        link = (
            links.filter(resource_link_id=launch.link_id).first()
            or links.filter(resource_link_id="", assignment=assignment).first()
            or Link(lms_course=lms_course)
        )
        column_url = launch.column_url or (link.column_url if link.assignment == assignment else "")
        if link.resource_link_id and link.assignment != assignment:
            link.deliveries.all().delete()
            links.filter(resource_link_id="", assignment=assignment).delete()
        moved = link.column_url != column_url
        link.resource_link_id, link.title = launch.link_id or "", launch.link_title
        link.assignment, link.column_url = assignment, column_url
        link.save()
        if column_url:  # an activity with no column of its own may have borrowed this one
            links.filter(column_url=column_url).exclude(pk=link.pk).update(column_url="")
        queueing.start_link(link)
        if moved:
            queueing.move_column(link, column_url)
    return link


@transaction.atomic
def expect_link(lms_course: LmsCourse, assignment: Assignment) -> None:
    """A teacher has picked it. Its grades can then flow even if students come by another way."""
    lock_course(lms_course.course)
    if not lms_course.links.filter(assignment=assignment).exists():
        queueing.start_link(lms_course.links.create(assignment=assignment))


def _save(record: LmsCourse | Link, changes: dict[str, Any]) -> None:
    assign(record, changes).save(update_fields=list(changes))
