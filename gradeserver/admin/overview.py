"""The admin's first page: what needs a teacher's attention, in the same few queries however much there is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Range
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from gradeserver.accounts.membership.leaving import stranding
from gradeserver.accounts.models import User
from gradeserver.api.models import Delivery, Webhook
from gradeserver.api.webhooks import sending
from gradeserver.lti.grades import queueing
from gradeserver.lti.models import Delivery as LmsDelivery
from grading.courses.people.members import NO_WAY_IN
from grading.models import Assignment, AssignmentItem, Course, Membership, ProblemReport, Regrade, Submission
from grading.scoring.marking.manual_grading import stuck, to_mark
from questions.models import Question, QuestionVersion

MOST_SHOWN = 12
SOON = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    place: str
    url: str
    is_fault: bool = False


@dataclass(frozen=True, slots=True)
class CourseCard:
    course: Course
    students: int
    shut_out: int  # members who have no way to sign in yet
    assignments: int
    is_taught: bool  # and not only assisted


@dataclass(frozen=True, slots=True)
class Overview:
    notices: list[Notice]
    due: list[Assignment]
    drafts: list[Assignment]
    courses: list[CourseCard]
    all_archived: bool


def overview(user: User) -> Overview:
    now = timezone.now()
    assignments = Assignment.objects.for_staff(user).current().select_related("course")
    ends = Coalesce("due_at", "closes_at")
    due = assignments.filter(Range(ends, (now, now + SOON)), published=True)
    courses = _courses(user)
    return Overview(
        [
            *_waiting(user),
            *_failed_questions(user),
            *_problems(user),
            *_regrades(user),
            *_unreleased(user),
            *_deliveries(user),
            *_left_behind(user),
        ],
        due=list(due.order_by(ends)[:MOST_SHOWN]),
        drafts=list(assignments.for_teacher(user).filter(published=False).order_by("-pk")[:MOST_SHOWN]),
        courses=courses,
        all_archived=not courses and Course.objects.for_staff(user).exists(),
    )


def _waiting(user: User) -> Iterator[Notice]:
    submissions = Submission.objects.for_staff(user).current()
    reports = ProblemReport.objects.for_staff(user).current().of_class().filter(resolved=False)
    kinds: list[tuple[QuerySet[Any], str, dict[str, str]]] = [
        (stuck(submissions), "answer{} that the engine couldn't mark", {"show": "faults"}),
        (to_mark(submissions), "answer{} to mark", {}),
        (reports, "problem report{}", {}),
    ]
    for rows, words, query in kinds:
        course, page = rows.model.course_path, f"admin:grading_{rows.model._meta.model_name}_changelist"
        counts = (
            rows.values_list(course, f"{course}__title").annotate(count=Count("pk")).order_by(f"-{course}")
        )
        for course_id, title, count in counts[:MOST_SHOWN]:
            url = reverse(page, query={"course": course_id, **query})
            yield Notice(f"{count:,} {words.format(pluralize(count))}", title, url, is_fault=bool(query))


def _failed_questions(user: User) -> Iterator[Notice]:
    failed = Question.objects.editable_by(user).filter(
        bank__archived=False, newest__state=QuestionVersion.State.FAILED
    )
    for question in failed.select_related("bank")[:MOST_SHOWN]:
        url = reverse("admin:questions_question_change", args=[question.pk])
        yield Notice(f"“{question}” has no variants", question.bank.name, url, is_fault=True)


def _problems(user: User) -> Iterator[Notice]:
    """Questions in which an upgrade has found a fault, wherever they have been set."""
    items = AssignmentItem.objects.for_teacher(user).current().filter(repair="").exclude(version__problems=[])
    for item in items.select_related("assignment__course", "version__question").order_by("-pk")[:MOST_SHOWN]:
        fault = (
            "has keys that the engine now disagrees with" if item.version.keys_differ else "needs correcting"
        )
        url = reverse("admin:grading_regrade_begin", args=[item.pk])
        yield Notice(f"“{item}” {fault}", item.assignment.full_title, url, is_fault=True)


def _regrades(user: User) -> Iterator[Notice]:
    later = Regrade.objects.filter(
        assignment=OuterRef("assignment"),
        version__question=OuterRef("version__question"),
        pk__gt=OuterRef("pk"),
    )
    previewed = (
        Regrade.objects.for_teacher(user).current().filter(~Exists(later), state=Regrade.State.PREVIEWED)
    )
    for regrade in previewed.select_related("assignment__course", "version__question").order_by("-pk")[
        :MOST_SHOWN
    ]:
        url = reverse("admin:grading_regrade_change", args=[regrade.pk])
        yield Notice(
            f"A regrade of “{regrade.version.question}” is ready to apply", regrade.assignment.full_title, url
        )


def _unreleased(user: User) -> Iterator[Notice]:
    closed = (
        Assignment.objects.for_teacher(user)
        .current()
        .filter(published=True, last_close_at__lt=timezone.now(), release_at=None)
    )
    held = Q(feedback=Assignment.Feedback.ON_RELEASE) | Q(feedback="", mode=Assignment.Mode.EXAM)
    for assignment in closed.filter(held).select_related("course").order_by("-pk")[:MOST_SHOWN]:
        url = reverse("admin:grading_assignment_change", args=[assignment.pk])
        yield Notice(
            f"“{assignment}” has closed, and its results aren't released", assignment.course.title, url
        )


def _deliveries(user: User) -> Iterator[Notice]:
    to_lms = LmsDelivery.objects.filter(link__assignment__in=Assignment.objects.for_teacher(user).current())
    for failed, place, page in [
        (queueing.failing(to_lms), "Your LMS", "lti_lmscourse"),
        (sending.failing(Delivery.objects.for_teacher(user).current()), "Webhooks", "api_delivery"),
    ]:
        if count := failed.count():
            text = f"{count:,} total{pluralize(count)} that couldn't be sent"
            yield Notice(text, place, reverse(f"admin:{page}_changelist"), is_fault=True)


def _left_behind(user: User) -> Iterator[Notice]:
    for webhook in (
        Webhook.objects.for_teacher(user).current().stopped().select_related("course")[:MOST_SHOWN]
    ):
        url = reverse("admin:api_webhook_change", args=[webhook.pk])
        yield Notice(f"The webhook to {webhook.host} has stopped", webhook.course.title, url, is_fault=True)
    for teacher in stranding()[:MOST_SHOWN] if user.is_superuser else ():
        url = reverse("admin:accounts_user_hand_over", args=[teacher.pk])
        yield Notice(f"Hand over the courses and banks of {teacher}", "Deactivated", url)


def _courses(user: User) -> list[CourseCard]:
    courses = list(Course.objects.for_staff(user).current().order_by("-pk")[:MOST_SHOWN])
    students, shut_out, assignments = (
        dict(rows.filter(course__in=courses).values_list("course").annotate(Count("pk")))
        for rows in (
            Membership.objects.students(),
            Membership.objects.filter(NO_WAY_IN),
            Assignment.objects.all(),
        )
    )
    taught = set(Course.objects.for_teacher(user).filter(pk__in=[each.pk for each in courses]))
    return [
        CourseCard(
            each,
            students.get(each.pk, 0),
            shut_out.get(each.pk, 0),
            assignments.get(each.pk, 0),
            each in taught,
        )
        for each in courses
    ]
