"""Accept an answer. Once this returns, it is in the database and will be graded, whatever else fails."""

from collections.abc import Mapping
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F

from . import tasks
from .answers import read_answers
from .compiled import CompiledUpdate, Slot
from .errors import RefusedError
from .models import AttemptItem, AuditRecord, Submission
from .practice import require_offered
from .standing import Standing, standing_of
from .storing import insert

MOST_TRIES = 1000  # on one question that has no limit of its own

_SPEND = CompiledUpdate(
    lambda: AttemptItem.objects.filter(pk=Slot("item"), tries_used__lt=Slot("allowed")),
    tries_used=F("tries_used") + 1,
)


def submit(
    item: AttemptItem,
    answers: Mapping[str, str],
    idempotency_key: str = "",
    audit: AuditRecord | None = None,
    arrived_at: datetime | None = None,
) -> Submission:
    """Spend a try. The item comes with its `item` and its attempt's `assignment` and `member` loaded.

    Unreadable or wholly blank answers raise `ValidationError`, and cost nothing. A repeated key returns the
    first submission, even once the assignment has closed. `audit` is saved with it, when staff act for the member.
    """
    standing = standing_of(item.attempt, arrived_at)
    stored, readings = read_answers(item, answers)
    try:
        require_answerable(standing, item)
        if problems := {name: reading.problem for name, reading in readings.items() if reading.problem}:
            raise ValidationError(problems)
        if all(reading.blank for reading in readings.values()):
            raise ValidationError("Every field is blank, so nothing was submitted.", code="blank")
        submission = Submission(
            item=item, answers=stored, arrived_at=standing.now, idempotency_key=idempotency_key
        )
        _spend_try(submission, standing.tries_allowed(item) or MOST_TRIES, audit)
    except (RefusedError, IntegrityError):
        first = item.submissions.filter(idempotency_key=idempotency_key).first() if idempotency_key else None
        if first is None:
            raise
        if first.answers != stored:
            raise RefusedError("key_reused", "This key was already used for other answers.") from None
        return first
    item.tries_used += 1
    tasks.grade_submissions.delay()
    return submission


@transaction.atomic
def _spend_try(submission: Submission, allowed: int, audit: AuditRecord | None) -> None:
    # The update takes the row's lock and checks the count under it.
    if not _SPEND.run(item=submission.item_id, allowed=allowed):
        raise _no_tries()
    insert([submission])
    if audit:
        audit.save()


def require_answerable(standing: Standing, item: AttemptItem) -> None:
    standing.require_open()
    require_offered(item)
    if item.attempt.started_at is None:
        raise RefusedError("not_open", "This attempt hasn't been started.")
    if standing.tries_left(item) == 0:
        raise _no_tries()


def _no_tries() -> RefusedError:
    return RefusedError("no_tries", "There are no tries left on this question.")
