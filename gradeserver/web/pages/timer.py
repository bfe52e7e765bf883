"""What the timer on a page counts down from. The server's clock decides; the timer only shows it."""

from grading.attempts.state import AttemptState


def seconds_left(state: AttemptState) -> float | None:
    """None where no clock runs, and 0 once the attempt is over."""
    attempt = state.attempt
    if not attempt.assignment.is_timed or attempt.started_at is None:
        return None
    if not state.is_open:
        return 0
    return (state.ends_at - state.now).total_seconds() if state.ends_at else None


def attempt_context(state: AttemptState) -> dict[str, object]:
    """What the heading and the timer need, on any page of an attempt."""
    attempt = state.attempt
    return {
        "state": state,
        "attempt": attempt,
        "assignment": attempt.assignment,
        "zone": attempt.assignment.course.zone,
        "seconds_left": seconds_left(state),
    }
