"""The limit on the work spent on one answer. It counts operations, never time, so a verdict is repeatable."""

WORK_LIMIT = 20_000  # a unit is about a microsecond on a laptop


class WorkLimitError(Exception):
    """The answer can't be settled within the limit."""


class Work:
    def __init__(self, units: float = WORK_LIMIT) -> None:
        self.left = units

    def spend(self, units: float) -> None:
        if units > self.left:
            raise WorkLimitError
        self.left -= units
