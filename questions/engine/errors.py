"""The engine's errors, sorted by who has to act on them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class QuestionError(ValueError):
    """A fault in a question, worded for its author. `key` is its place in the file: `parts.1.ask`."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause
        self.faults: Sequence[QuestionError] = (self,)  # with the others that were found in the same file

    def __str__(self) -> str:
        return f"{self.key}: {self.cause}" if self.key else self.cause


class UnreadableError(QuestionError):
    """A value of the wrong kind, or a formula that can't be read."""


def raise_together(faults: Sequence[QuestionError]) -> None:
    """Raise the first, if there are any, with all of them as its `faults`."""
    if faults:
        faults[0].faults = faults
        raise faults[0]


class InputError(ValueError):
    """Typed text that can't be read, worded for whoever typed it."""


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Text that can't be read here is the author's, at this place in the file."""
    try:
        yield
    except InputError as error:
        raise UnreadableError(key, str(error)) from None
