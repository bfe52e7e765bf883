"""Limits on the work spent on one answer and on a submission. They count operations, so a verdict is repeatable."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WORK_LIMIT = 20_000  # a unit is about a microsecond on a laptop
SUBMISSION_LIMIT = 100_000
CHARACTER_COST = 10  # of reading an answer
FREE_CHARACTERS = 40  # in each field, so that the largest table can be pasted in with every digit


class WorkLimitError(Exception):
    """The answer can't be settled within the limit."""


class SubmissionBudget:
    """A whole submission's work. A field that is begun is finished, so the budget never changes its verdict."""

    def __init__(self) -> None:
        self.spent = 0.0

    def begin(self, text: str) -> bool:
        """Pay for reading one more field, unless the budget is used up."""
        if self.spent >= SUBMISSION_LIMIT:
            return False
        self.spent += CHARACTER_COST * max(len(text) - FREE_CHARACTERS, 0)
        return True


_budget: ContextVar[SubmissionBudget | None] = ContextVar("budget", default=None)


@contextmanager
def submission_budget() -> Iterator[SubmissionBudget]:
    """All work on answers inside the block counts against one budget."""
    budget = SubmissionBudget()
    token = _budget.set(budget)
    try:
        yield budget
    finally:
        _budget.reset(token)


class WorkBudget:
    """The operations that are left for one answer."""

    def __init__(self, units: float = WORK_LIMIT, *, on_key: bool = False, share: float = 1) -> None:
        """The submission pays a `share` of it. Work `on_key` is kept for later answers, so no submission pays."""
        self._share = share
        self.left = units
        self._budget = None if on_key else _budget.get()

    def spend(self, units: float) -> None:
        if units > self.left:
            raise WorkLimitError
        self.left -= units
        if self._budget:
            self._budget.spent += units * self._share
