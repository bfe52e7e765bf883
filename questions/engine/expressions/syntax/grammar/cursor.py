"""A place in a run of tokens, and the messages that point at it."""

from questions.engine.errors import InputError
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.spelling.tokens import Token, tokenize
from questions.engine.expressions.syntax.wording import quote

MAX_NESTING = 60
CLOSERS = {"(": ")", "[": "]", "{": "}", "⟦": "⟧", "|": "|"}


class Cursor:
    def __init__(self, text: str, scope: Scope, start: int = 0, *, wide: bool = False) -> None:
        self.text = text
        self.scope = scope
        self.tokens = tokenize(text, scope, start, wide=wide)
        self.index = 0
        self.token = self.tokens[0]
        self.nesting = 0

    def take(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.index += 1
            self.token = self.tokens[self.index]
        return token

    def go_back(self, index: int) -> None:
        self.index, self.token = index, self.tokens[index]

    @property
    def previous(self) -> Token:
        return self.tokens[self.index - 1]

    @property
    def following(self) -> Token:
        return self.tokens[min(self.index + 1, len(self.tokens) - 1)]

    @property
    def after_space(self) -> bool:
        return self.previous.end < self.token.start

    def descend(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise InputError(
                f"This is nested too deeply at {self.ahead()}: the limit is {MAX_NESTING} levels."
            )

    def close(self, opener: Token) -> None:
        """Step over the bracket that closes `opener`."""
        token = self.token
        if token.value == CLOSERS[opener.value]:
            self.take()
            return
        opened = self.show(opener.start, token.start)
        if token.kind == "close":
            raise InputError(
                f"The bracket opened at {opened} is closed by a {self.here()} that doesn't match it."
            )
        if token.kind == "end":
            raise InputError(f"The bracket opened at {opened} is never closed.")
        raise self.out_of_place()

    def show(self, start: int, end: int, *, keep_end: bool = False) -> str:
        return quote(self.text[start:end].replace("⟦", "|").replace("⟧", "|"), keep_end=keep_end)

    def here(self) -> str:
        return self.show(self.token.start, self.token.end)

    def ahead(self) -> str:
        return self.show(self.token.start, len(self.text))

    def behind(self) -> str:
        return self.show(0, self.token.start, keep_end=True)

    def missing_value(self) -> InputError:
        if self.index == 0:
            if self.token.kind == "end":
                return InputError("There is no formula here.")
            return InputError(f"Something is missing before {self.ahead()}.")
        if self.token.kind == "end":
            if self.previous.kind in ("open", "|"):
                return InputError(f"The bracket opened at the end of {self.behind()} is never closed.")
            return InputError(f"Something is missing after {self.behind()}.")
        return InputError(f"Something is missing between {self.behind()} and {self.ahead()}.")

    def is_decimal_comma(self, index: int) -> bool:
        """Whether the token is a comma with a digit on each side, as in `0,5`."""
        token = self.tokens[index]
        return (
            token.value == ","
            and self.tokens[index - 1].kind == "number"
            and self.text[token.start - 1 : token.end + 1].replace(",", "0").isdigit()
            and token.end < len(self.text)
        )

    def out_of_place(self) -> InputError:
        kind = self.token.kind
        if kind == "close":
            return InputError(
                f"The {self.here()} after {self.behind()} closes a bracket that was never opened."
            )
        if self.is_decimal_comma(self.index):
            return InputError(
                f"The comma after {self.behind()} has two readings. For a decimal, write a point."
            )
        if kind in ("relation", ",", "and", "or") or self.token.value == ";":
            return InputError(f"Give one formula: the {self.here()} after {self.behind()} starts another.")
        return InputError(f"{self.here()} can't follow {self.behind()}.")

    def two_readings(self, start: int, advice: str) -> InputError:
        """For the text from `start` to the end of the present token."""
        return InputError(f"{self.show(start, self.token.end, keep_end=True)} has two readings. {advice}")
