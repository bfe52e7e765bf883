"""Work outside an attempt that its marks or solutions must wait for: classmates' attempts, and other assignments."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import F, Q
from django.utils.functional import cached_property

from grading.models import Assignment, AssignmentItem, Attempt, AttemptItem, Role
from questions.models import Question

from .exams import running_exams


def same_question(versions: Iterable[int]) -> Q:
    """For assignments' items. It goes by title, since a copy of a question has the same key."""
    return Q(version__question__title__in=Question.objects.filter(versions__in=versions).values("title"))


class OtherWork:
    """Attempts that are loaded together share one. It runs each query at most once, and only when asked."""

    def __init__(self, attempts: Sequence[Attempt], now: datetime) -> None:
        self._attempts, self._now = attempts, now
        self._takers: dict[int, list[tuple[int, int]]] = {}

    def is_being_sat(self, assignment: Assignment) -> bool:
        """Whether a student who started before its release is still working against the clock."""
        return assignment.is_timed and assignment.pk in self._being_sat

    def is_in_exam(self, attempt: Attempt) -> bool:
        """Whether the attempt's member is sitting an exam now."""
        return attempt.member.user_id in self._in_exam

    def has_exam_ahead(self, attempt: Attempt) -> bool:
        """Whether any of the member's courses has a published exam whose keys are still secret."""
        return attempt.member.user_id in self._with_exam_ahead

    def counts_elsewhere(self, item: AttemptItem) -> bool:
        """Whether its question is in another of the member's assignments, which has opened and is still secret."""
        version, attempt = item.item.version_id, item.attempt
        if version not in self._takers:
            holding = AssignmentItem.objects.filter(same_question([version])).values("assignment")
            opened = Q(opens_at=None) | Q(opens_at__lte=self._now)
            self._takers[version] = self._still_secret(opened & Q(pk__in=holding))
        return any(
            user == attempt.member.user_id and assignment != attempt.assignment_id
            for user, assignment in self._takers[version]
        )

    @cached_property
    def _users(self) -> set[int]:
        return {attempt.member.user_id for attempt in self._attempts}

    @cached_property
    def _in_exam(self) -> dict[int, str]:
        return running_exams(self._users)

    @cached_property
    def _with_exam_ahead(self) -> set[int]:
        return {user for user, _ in self._still_secret(Q(mode=Assignment.Mode.EXAM))}

    @cached_property
    def _being_sat(self) -> set[int]:
        sitting = Attempt.objects.filter(
            Q(ends_at=None) | Q(ends_at__gte=self._now),
            Q(started_at__lte=F("assignment__release_at")) | Q(started_at__lte=F("assignment__due_at")),
            assignment__in={attempt.assignment_id for attempt in self._attempts},
            member__role=Role.STUDENT,
            member__dropped=False,
            finished_at=None,
            excused=False,
        )
        return set(sitting.values_list("assignment", flat=True).distinct())

    def _still_secret(self, wanted: Q) -> list[tuple[int, int]]:
        """Each user with each of their marked assignments that hasn't closed for everyone, or awaits release."""
        exam_on_release = Q(mode=Assignment.Mode.EXAM, solutions__in=["", Assignment.Solutions.ON_RELEASE])
        unreleased = (Q(last_close_at=None) | exam_on_release) & ~Q(release_at__lte=self._now)
        assignments = Assignment.objects.exclude(mode=Assignment.Mode.PRACTICE).filter(
            wanted,
            unreleased | Q(last_close_at__gte=self._now),
            published=True,
            course__members__user__in=self._users,
            course__members__dropped=False,
        )
        return list(assignments.values_list("course__members__user", "pk"))
