"""What a member may do and see in an attempt at one moment. Every door asks here, and decides none of it itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone

from questions.engine.results import Result

from .errors import RefusedError
from .models import Assignment, Attempt, AttemptItem, Grade
from .terms import Terms, load_terms


@dataclass(frozen=True, slots=True)
class Standing:
    attempt: Attempt  # unsaved, for a member who has none yet
    terms: Terms
    now: datetime

    @property
    def ends_at(self) -> datetime | None:
        return self.terms.ends_at(self.attempt.started_at)

    @property
    def refusal(self) -> RefusedError | None:
        """Why no answer is accepted now, if none is."""
        if self.attempt.finished_at and not self.attempt.timed_out:
            return RefusedError("closed", "This has been handed in.")
        if self.terms.opens_at and self.now < self.terms.opens_at:
            return RefusedError("not_open", "This hasn't opened yet.")
        if self.ends_at and self.now > self.ends_at:
            return RefusedError("closed", "This has closed.")
        return None

    @property
    def is_open(self) -> bool:
        return self.refusal is None

    @property
    def is_late(self) -> bool:
        return self.terms.due_at is not None and self.now > self.terms.due_at

    def require_open(self) -> None:
        if refusal := self.refusal:
            raise refusal

    def tries_allowed(self, item: AttemptItem) -> int | None:
        if item.item.tries is None or self.attempt.assignment.is_practice:
            return None
        return item.item.tries + self.terms.extra_tries

    def tries_left(self, item: AttemptItem) -> int | None:
        """None for no limit. It doesn't depend on any verdict, so it gives none away."""
        allowed = self.tries_allowed(item)
        return None if allowed is None else max(allowed - item.tries_used, 0)

    @property
    def shows_feedback(self) -> bool:
        """Whether verdicts, scores and the total may be shown, or sent to an LMS."""
        assignment = self.attempt.assignment
        if assignment.is_practice:
            return True
        if assignment.is_exam and self.is_open:
            return False
        return assignment.feedback_rule == Assignment.Feedback.INSTANT or self._reached(
            assignment.feedback_rule
        )

    @property
    def feedback_may_change_at(self) -> datetime | None:
        """The next moment at which time alone could change `shows_feedback`."""
        assignment = self.attempt.assignment
        if not assignment.is_exam and assignment.feedback_rule == Assignment.Feedback.INSTANT:
            return None
        last_moments = filter(None, [self.terms.due_at, self.ends_at, self._last_close_at])
        moments = [
            self.terms.opens_at,
            assignment.release_at,
            *(each + datetime.resolution for each in last_moments),
        ]
        return min((each for each in moments if each and each > self.now), default=None)

    @property
    def shows_hints(self) -> bool:
        return not self.attempt.assignment.is_exam or self.shows_feedback

    def shows_solution(self, item: AttemptItem, full_marks: bool) -> bool:
        """Whether the key, the worked solution and the true path may be shown."""
        assignment = self.attempt.assignment
        if assignment.is_practice:
            return True
        if not self.shows_feedback:
            return False
        if assignment.solutions_rule == Assignment.Solutions.WHEN_DONE:
            done = full_marks or self.tries_left(item) == 0 or self._is_over_for_good
            return done or self._reached(Assignment.Solutions.AFTER_CLOSE)
        return self._reached(assignment.solutions_rule)

    def shown_results(self, item: AttemptItem, grade: Grade) -> dict[str, Result] | None:
        """A grade's verdicts as far as the member may see them: None while they are hidden."""
        if not self.shows_feedback:
            return None
        if self.shows_solution(item, full_marks=grade.score == 1):
            return grade.results
        return {name: replace(result, reveal="") for name, result in grade.results.items()}

    @property
    def _is_over_for_good(self) -> bool:
        """The attempt has ended, and there is no closing time for everyone to wait for."""
        return self.attempt.finished_at is not None and not self.is_open and self._last_close_at is None

    @property
    def _last_close_at(self) -> datetime | None:
        return self.attempt.assignment.last_close_at if self.attempt.member.is_student else None

    def _reached(self, rule: str) -> bool:
        if not self.attempt.member.is_student:  # a preview doesn't wait for the calendar
            return rule != Assignment.Solutions.NEVER and self.attempt.finished_at is not None
        last_close_at, release_at = self._last_close_at, self.attempt.assignment.release_at
        if last_close_at is not None and (self.now <= last_close_at or self.is_open):
            return False
        if self.is_open and self.terms.due_at and not self.is_late:  # extended, where late work never closes
            return False
        if rule == Assignment.Feedback.AFTER_CLOSE:
            return last_close_at is not None
        return rule == Assignment.Feedback.ON_RELEASE and release_at is not None and self.now >= release_at


def standings(attempts: Sequence[Attempt], at: datetime | None = None) -> list[Standing]:
    """Now, or `at` an earlier moment. The attempts come with their `assignment` and `member` loaded."""
    now = at or timezone.now()
    terms = load_terms((attempt.assignment, attempt.member) for attempt in attempts)
    return [
        Standing(
            attempt, its_terms if attempt.member.is_student else Terms(time_limit=its_terms.time_limit), now
        )
        for attempt, its_terms in zip(attempts, terms, strict=True)
    ]


def standing_of(attempt: Attempt, at: datetime | None = None) -> Standing:
    return standings([attempt], at)[0]
