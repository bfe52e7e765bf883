"""Mark a choice among the things that a run can do in the end."""

from collections.abc import Mapping
from dataclasses import replace

from questions.engine.answers.results import CORRECT, FOR_STAFF, Reading, Result, Status
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arithmetic.numerals import UNDEFINED
from questions.engine.descent.convergence.convergence import UNSETTLED, Behaviour, convergence_of
from questions.engine.expressions.syntax.wording import listed, quote
from questions.engine.follow_through.earlier_answers import follow_through
from questions.engine.parts.part import Marker, Part, Response
from questions.engine.parts.reading.context import key_of
from questions.engine.sheets.sheet import Field, Option

WORDS: Mapping[str, str] = {
    Behaviour.CONVERGES: "converges without overshooting",
    Behaviour.OSCILLATES: "converges, after overshooting at least once",
    Behaviour.CYCLES: "ends in a cycle, and neither settles nor diverges",
    Behaviour.DIVERGES: "diverges",
}
OPTIONS = tuple(Option(str(behaviour), f"It {words}") for behaviour, words in WORDS.items())
CODES = (UNSETTLED, *WORDS)  # a batch holds only numbers, so it keeps a behaviour's place in this list


def right_behaviour(part: Part, variant: BatchVariant) -> str:
    return str(CODES[key_of(variant, part.name)])


class BehaviourMarker(Marker):
    kind = "choice"

    def instruction(self, part: Part, variant: BatchVariant, name: str) -> str:
        return "Choose one"

    def input(self, part: Part, variant: BatchVariant, name: str) -> Field:
        return replace(super().input(part, variant, name), options=OPTIONS)

    def right_answer(self, part: Part, variant: BatchVariant, name: str) -> str:
        return right_behaviour(part, variant) or UNDEFINED

    def read(self, part: Part, name: str, text: str) -> Reading:
        if text.strip().lower() in WORDS:
            return Reading()
        return Reading(
            problem=f"{quote(text)} is not one of {listed([f'`{option.id}`' for option in OPTIONS])}."
        )

    def mark(self, part: Part, response: Response, name: str, text: str) -> Result:
        if problem := self.read(part, name, text).problem:
            return Result(Status.INVALID, problem)
        right, chosen = right_behaviour(part, response.variant), text.strip().lower()
        if not right:
            return FOR_STAFF
        if chosen == right:
            return CORRECT
        if followed := follow_through(
            part, response, lambda own: chosen in convergence_of(own.descent, own.batch).behaviours
        ):
            return followed
        return Result(Status.INCORRECT, "That is not what this run does.", reveal=f"It {WORDS[right]}.")
