"""What screening finds in a batch of candidates, for the survey to judge."""

from dataclasses import dataclass

from questions.engine.arithmetic.batch import Mask
from questions.engine.expressions import Expression


@dataclass(frozen=True, slots=True)
class Flaw:
    """A reason not to serve some of the candidates."""

    key: str  # the place in the file to look at
    reason: str
    variants: Mask
    fatal: bool = False  # it can't be marked at all, so even a question with fixed numbers is refused
    # A file with such fixed numbers can't be saved, though a stored one is still served.
    refused: bool = False


@dataclass(frozen=True, slots=True)
class Requirement:
    """One of the author's own conditions."""

    key: str
    text: str
    condition: Expression
