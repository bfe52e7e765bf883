"""What a member may do and see in an attempt at one moment. Every door asks here, and decides none of it itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.utils import timezone

from gradeserver.core.errors import RefusedError
from grading.assignments.deadlines import Deadlines, load_deadlines
from grading.models import Assignment, Attempt, AttemptItem, Opened

from .secrecy.other_work import OtherWork
from .secrecy.shared_keys import gives_a_key

# No clock says when the last student will hand in, so a release that waits for them looks this often.
LOOK_AGAIN = timedelta(minutes=1)
ARCHIVED = "This course is archived, so it takes no more work."


@dataclass(frozen=True, slots=True)
class AttemptState:
    attempt: Attempt  # unsaved, for a member who has none yet
    deadlines: Deadlines
    now: datetime
    others: OtherWork

    @property
    def ends_at(self) -> datetime | None:
        if self._is_closed_by_release:
            return self.release_closes_at
        return self.deadlines.ends_at(self.attempt.started_at)

    @property
    def release_closes_at(self) -> datetime | None:
        """Where the release closes the assignment, it never does so before the member's due time."""
        return max(filter(None, [self.attempt.assignment.release_at, self.deadlines.due_at]), default=None)

    @property
    def refusal(self) -> RefusedError | None:
        """Why its dates or a hand-in allow no answer now, if they don't."""
        if self.attempt.finished_at and not self.attempt.timed_out:
            return RefusedError("closed", "This has been handed in.")
        if self._is_closed_by_release:
            return RefusedError("closed", "This closed when its results were released.")
        if self.ends_at and self.now > self.ends_at:
            return RefusedError("closed", "This has closed.")
        if self.deadlines.opens_at and self.now < self.deadlines.opens_at:
            return RefusedError("not_open", "This hasn't opened yet.")
        return None

    @property
    def is_open(self) -> bool:
        return self.refusal is None

    @property
    def is_late(self) -> bool:
        return self.deadlines.due_at is not None and self.now > self.deadlines.due_at

    @property
    def is_archived(self) -> bool:
        """Whether the course's archiving stops this member. Those who are working against the clock may finish."""
        attempt = self.attempt
        is_running = attempt.assignment.is_timed and attempt.started_at
        return attempt.member.is_student and not is_running and attempt.assignment.course.archived

    @property
    def refusal_of_work(self) -> RefusedError | None:
        """`refusal`, or archiving. That is no part of `refusal`, since closing shows results, which can't be undone."""
        if self.is_archived:
            return RefusedError("archived", ARCHIVED)
        return self.refusal

    @property
    def takes_work(self) -> bool:
        return self.refusal_of_work is None

    def require_open(self) -> None:
        if refusal := self.refusal_of_work:
            raise refusal

    def tries_allowed(self, item: AttemptItem) -> int | None:
        if item.item.tries is None or self.attempt.assignment.is_practice:
            return None
        return item.item.tries + self.deadlines.extra_tries

    def tries_left(self, item: AttemptItem) -> int | None:
        """None for no limit. It doesn't depend on any verdict, so it gives none away."""
        return 0 if item.replaced or self.is_owed_fresh_numbers(item) else self._unspent_tries(item)

    def _unspent_tries(self, item: AttemptItem) -> int | None:
        allowed = self.tries_allowed(item)
        return None if allowed is None else max(allowed - item.tries_used, 0)

    def is_owed_fresh_numbers(self, item: AttemptItem) -> bool:
        """Staff gave more time or tries after its solution was read, so they are for new numbers only."""
        if item.replaced or not self.attempt.assignment.deals_fresh_numbers:
            return False
        return self.may_know_a_key(item) and self._unspent_tries(item) != 0

    def may_know_a_key(self, item: AttemptItem) -> bool:
        """Fresh numbers freeze the marks of choices, so there a solution counts only once it has been read."""
        only_if_read = self.attempt.assignment.deals_fresh_numbers
        return gives_a_key(item, min(item.opened, item.solution_read) if only_if_read else item.opened)

    def goes_left(self, item: AttemptItem) -> int:
        """After this one."""
        assignment = self.attempt.assignment
        return max(assignment.goes - item.go, 0) if assignment.deals_fresh_numbers else 0

    @property
    def sittings_left(self) -> int:
        """After this one."""
        assignment = self.attempt.assignment
        return max(assignment.sittings - self.attempt.sitting, 0) if assignment.is_exam else 0

    @property
    def refusal_of_retake(self) -> RefusedError | None:
        """Why the member can't sit it again now, if they can't."""
        attempt = self.attempt
        if not self.sittings_left:
            return RefusedError("no_sittings", "This can't be sat again.")
        if attempt.started_at is None or self.is_open:
            return RefusedError("wrong_state", "This can be sat again once you have handed it in.")
        return self.before_starting.refusal_of_work

    @property
    def before_starting(self) -> "AttemptState":
        """As it would be now if the member had no attempt."""
        return replace(self, attempt=Attempt(assignment=self.attempt.assignment, member=self.attempt.member))

    def can_answer(self, item: AttemptItem) -> bool:
        """Now, or once it opens."""
        refusal = self.refusal
        return (refusal is None or refusal.code == "not_open") and self.tries_left(item) != 0

    @property
    def shows_feedback(self) -> bool:
        """Whether verdicts, scores and the total may be shown, or sent to an LMS."""
        assignment = self.attempt.assignment
        if assignment.is_practice:
            return True
        if assignment.is_exam and self.is_open:
            return False
        rule = assignment.feedback_rule
        return self.attempt.marks_shown or rule == Assignment.Feedback.INSTANT or self._reached(rule)

    @property
    def shows_marks(self) -> bool:
        """Whether the member has marks to see, which from now on must stay shown."""
        attempt = self.attempt
        has_marks = attempt.answered_at or (attempt.started_at and not self.is_open)
        return bool(has_marks) and attempt.assignment.published and self.shows_feedback

    @property
    def feedback_may_change_at(self) -> datetime | None:
        """The next moment at which `shows_feedback` could change with nothing done to this attempt."""
        assignment = self.attempt.assignment
        if not assignment.is_exam and assignment.feedback_rule == Assignment.Feedback.INSTANT:
            return None
        last_moments = filter(
            None, [assignment.due_at, self.deadlines.due_at, self.ends_at, self._last_close_at]
        )
        moments = [
            self.deadlines.opens_at,
            assignment.release_at,
            *(each + datetime.resolution for each in last_moments),
        ]
        if self._release_has_come and not self.is_open and not self.shows_feedback:
            moments.append(self.now + LOOK_AGAIN if self.others.is_being_sat(assignment) else None)
        return min((each for each in moments if each and each > self.now), default=None)

    @property
    def shows_hints(self) -> bool:
        return not self.attempt.assignment.is_exam or self.shows_feedback

    def solution_opened(self, item: AttemptItem, full_marks: bool = False) -> Opened:
        """How much of a marked question's solution its assignment has opened. `secrecy/` decides the rest."""
        rule = self.attempt.assignment.solutions_rule
        when_done = rule == Assignment.Solutions.WHEN_DONE
        if rule == Assignment.Solutions.NEVER or not self.shows_feedback:
            return Opened.NOTHING
        if when_done and full_marks:
            return Opened.ALL
        if self.can_answer(item):
            return Opened.NOTHING
        if self._reached(Assignment.Solutions.AFTER_CLOSE if when_done else rule):
            return Opened.ALL
        if when_done and not item.replaced and (self._unspent_tries(item) == 0 or self._is_over_for_good):
            return Opened.ALL if self._reached(Assignment.Solutions.ON_RELEASE) else Opened.OWN_PARTS
        # It has reopened for someone else, or has a later go, so the keys that are shared wait.
        return Opened(min(item.opened, Opened.OWN_PARTS))

    def ever_opened(self, item: AttemptItem) -> Opened:
        reachable = self.attempt.started_at and self.attempt.assignment.published
        return Opened(max(self.solution_opened(item) if reachable else Opened.NOTHING, item.opened))

    @property
    def _release_has_come(self) -> bool:
        """Of an assignment that has nothing but its release to close it."""
        assignment = self.attempt.assignment
        if not (assignment.closes_on_release and assignment.release_at and self.attempt.member.is_student):
            return False
        return self.now >= assignment.release_at and (
            assignment.due_at is None or self.now > assignment.due_at
        )

    @property
    def _is_closed_by_release(self) -> bool:
        """Those who are working against the clock may finish, and so may those whose due time was extended."""
        if not self._release_has_come or (self.attempt.assignment.is_timed and self.attempt.started_at):
            return False
        return self.deadlines.due_at is None or self.is_late

    @property
    def _is_over_for_good(self) -> bool:
        """The attempt has ended, and there is no closing time for everyone to wait for."""
        return self.attempt.finished_at is not None and not self.is_open and self._last_close_at is None

    @property
    def _last_close_at(self) -> datetime | None:
        return self.attempt.assignment.last_close_at if self.attempt.member.is_student else None

    def _reached(self, rule: str) -> bool:
        if not self.attempt.member.is_student:  # a preview doesn't wait for the calendar
            return self.attempt.finished_at is not None
        assignment, last_close_at = self.attempt.assignment, self._last_close_at
        if last_close_at is not None and (self.now <= last_close_at or self.is_open):
            return False
        if (
            self.is_open and self.deadlines.due_at and not self.is_late
        ):  # extended, where late work never closes
            return False
        if rule == Assignment.Feedback.AFTER_CLOSE:
            return last_close_at is not None
        if assignment.closes_on_release:
            return self._release_has_come and not self.is_open and not self.others.is_being_sat(assignment)
        return assignment.release_at is not None and self.now >= assignment.release_at


def states_of(attempts: Sequence[Attempt], at: datetime | None = None) -> list[AttemptState]:
    """Now, or `at` an earlier moment. The attempts come with their `assignment` and `member` loaded."""
    now = at or timezone.now()
    others = OtherWork(attempts, now)
    deadlines = load_deadlines((attempt.assignment, attempt.member) for attempt in attempts)
    return [
        AttemptState(
            attempt,
            its_deadlines if attempt.member.is_student else Deadlines(time_limit=its_deadlines.time_limit),
            now,
            others,
        )
        for attempt, its_deadlines in zip(attempts, deadlines, strict=True)
    ]


def state_of(attempt: Attempt, at: datetime | None = None) -> AttemptState:
    return states_of([attempt], at)[0]
