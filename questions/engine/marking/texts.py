"""Hand a written explanation to staff."""

from dataclasses import dataclass

from questions.engine.answers.results import Reading, Result, Status
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.parts.part import Marker, Part, Response

LONGEST = 20_000


@dataclass(frozen=True)
class TextMarker(Marker):
    kind = "text"

    rubric: tuple[str, ...] = ()

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        return "A few sentences"

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return "\n".join(self.rubric)[:LONGEST] or "Marked by staff"

    def read(self, part: Part, name: str, text: str) -> Reading:
        return (
            Reading(problem=f"This is longer than {LONGEST:,} characters.")
            if len(text) > LONGEST
            else Reading()
        )

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        if problem := self.read(part, name, text).problem:
            return Result(Status.INVALID, problem)
        return Result(Status.AWAITING_STAFF, "Your teacher will mark this.")
