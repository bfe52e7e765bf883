"""A student who is sitting an exam gets no help from the rest of the site."""

from collections.abc import Collection

from django.db.models import Subquery
from django.utils import timezone

from gradeserver.core.errors import RefusedError
from grading.attempts import queries
from grading.models import Attempt, AttemptItem
from questions.models import QuestionVersion
from questions.versions.variants import pools


def _running(user_ids: Collection[int]) -> list[Attempt]:
    now = timezone.now()
    return [
        each for each in queries.unfinished_exams(user_ids) if each.ends_at is None or each.ends_at >= now
    ]


def running_exams(user_ids: Collection[int]) -> dict[int, str]:
    """For each of the users who has an exam running, in any course, its title."""
    return {each.member.user_id: each.assignment.title for each in _running(user_ids)}


def require_no_exam(user_id: int) -> None:
    for title in running_exams([user_id]).values():
        raise RefusedError(
            "sitting_exam", f"Practice and the playground are off until you have handed in “{title}”."
        )


def refusal_during_exam(item: AttemptItem) -> RefusedError | None:
    """A homework's verdicts, in any course, would let a student try out answers to an exam question with that key."""
    attempt, version = item.attempt, item.item.version_id
    pool = pools.pool_of(version)
    if attempt.assignment.is_exam or not (pool.shared_fields or pool.practice is pool.marked):
        return None
    for exam in _running([attempt.member.user_id]):
        # By title, since a copy of a question has the same key.
        title = Subquery(QuestionVersion.objects.filter(pk=version).values("question__title"))
        if exam.items.filter(item__version__question__title=title).exists():
            # This course's staff and apps may read the message, so it names no other course's exam.
            name = (
                f"“{exam.assignment.title}”" if exam.member_id == attempt.member_id else "your running exam"
            )
            return RefusedError(
                "sitting_exam", f"This question is also in {name}. Hand that in first, then submit here."
            )
    return None
