"""Queue the totals to send. Every change and release is in the feed, so nothing can forget to come here."""

from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from gradeserver.core.chunking import CHUNK
from gradeserver.lti.models import Delivery, FeedPosition, Link, Registration
from grading.models import Attempt, FeedCounter, Role
from grading.scoring.feed.following import follow_feed

State = Delivery.State


def count_failing() -> int:
    return failing(Delivery.objects.all()).count()


def failing(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """Grades that an LMS refused, or that wait for one that can't be reached."""
    enabled = Registration.objects.filter(enabled=True)
    due = deliveries.filter(registration__in=enabled, due_at__isnull=False)
    return due.filter(Q(state=State.FAILED) | ~Q(registration__outage="") | ~Q(link__lms_course__outage=""))


def follow_results() -> bool:
    """Returns whether more may be waiting. With no link, there is no position to read from."""
    attempts = Attempt.objects.only("sequence", "assignment")
    return follow_feed(FeedPosition.objects.all(), "last", attempts, _queue_changed)


def _queue_changed(positions: list[FeedPosition], changed: list[Attempt]) -> None:
    attempts: dict[int | None, list[int]] = defaultdict(list)
    for attempt in changed:
        attempts[attempt.assignment_id].append(attempt.pk)
    for link in Link.objects.filter(assignment__in=attempts, sends_grades=True).select_related("lms_course"):
        _queue(link, attempts[link.assignment_id])


def _queue(link: Link, attempts: Iterable[int]) -> None:
    registration, now = link.lms_course.registration_id, timezone.now()
    Delivery.objects.bulk_create(
        [Delivery(link=link, attempt_id=each, registration_id=registration, due_at=now) for each in attempts],
        batch_size=CHUNK,
        update_conflicts=True,
        unique_fields=["link", "attempt"],
        update_fields=["due_at", "state"],
    )


@transaction.atomic
def start_link(link: Link) -> None:
    """Look at every student's total."""
    if link.assignment_id is None or not link.sends_grades:
        return
    # Under the feed's lock, or its reader could pass a new attempt while this link is still unseen.
    last = FeedCounter.objects.values_list("last", flat=True).first() or 0
    FeedPosition.objects.select_for_update().get_or_create(pk=1, defaults={"last": last})
    attempts = Attempt.objects.filter(assignment=link.assignment_id, member__role=Role.STUDENT)
    _queue(link, attempts.values_list("pk", flat=True))


@transaction.atomic
def move_column(link: Link, url: str) -> None:
    """The new column holds nothing that the old one was sent."""
    link.column_url = url
    Link.objects.filter(pk=link.pk).update(column_url=url, results_next_url="", results_error="")
    _send_anew(link.deliveries.all())


@transaction.atomic
def set_sending(link: Link, on: bool) -> None:
    link.sends_grades = on
    link.save(update_fields=["sends_grades"])
    link.deliveries.update(due_at=None)
    start_link(link)
    _forget_sent(link.deliveries.all())


def resend_member(*member_ids: int) -> None:
    """After a change to who they are in the LMS."""
    _send_anew(Delivery.objects.filter(attempt__member__in=member_ids))


def retry_without_column(links: QuerySet[Link]) -> None:
    _wake(Delivery.objects.filter(link__in=links, state=State.NO_COLUMN))


def _send_anew(deliveries: QuerySet[Delivery]) -> None:
    deliveries.update(sent_answered_at=None, other_grade="")
    _forget_sent(deliveries)
    _wake(deliveries)


def _forget_sent(deliveries: QuerySet[Delivery]) -> None:
    deliveries.exclude(sent_points=None).update(unsure=True)


def _wake(deliveries: QuerySet[Delivery]) -> None:
    deliveries.filter(link__sends_grades=True).update(state=State.WAITING, due_at=timezone.now())
