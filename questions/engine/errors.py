"""The engine's errors, sorted by who has to act on them."""


class QuestionError(ValueError):
    """A fault in a question, worded for its author. `key` is its place in the file: `parts.1.ask`."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.key}: {self.cause}" if self.key else self.cause


class InputError(ValueError):
    """Typed text that can't be read, worded for whoever typed it."""
