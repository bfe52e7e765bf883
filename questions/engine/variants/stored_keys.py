"""Marking by a key that an earlier engine stored, in the fields where this engine has come to another."""

from collections.abc import Mapping
from fractions import Fraction

from questions.engine.answers import read_number
from questions.engine.answers.results import CORRECT, FOR_STAFF, Result, Status
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.marking.formulas.formulas import FormulaMarker
from questions.engine.marking.numbers.number_keys import right_value
from questions.engine.marking.numbers.numbers import NumberMarker
from questions.engine.marking.rates import RateMarker
from questions.engine.parts.display.pages import worked_solution
from questions.engine.parts.part import Part, Response
from questions.engine.sheets.sheet import PartSolution

NOISE = Fraction(1, 10**12)  # of a key's size: what writing it to 16 figures, or in floats, can change
WRONG = Result(Status.INCORRECT, "This is not the right answer.")
NO_WORKING = "The worked solution of this part is held back until your teacher has checked its answer."


def agrees(part: Part, variant: BatchVariant, name: str, stored: str) -> bool:
    """Whether the stored key is this engine's, however it is spelt."""
    if part.marker.kind == "text":
        return True
    if part.marker.read(part, name, stored).problem:
        return False
    response = Response(variant, {name: stored}, [part])
    if isinstance(part.marker, NumberMarker):
        right = right_value(part, variant, name)
        return right is not None and abs(part.marker.own_answer(part, response, name) - right) <= NOISE * abs(
            right
        )
    if isinstance(part.marker, FormulaMarker):  # only its value counts, and not its form or its working
        result = part.marker.key(part, variant, variant.alone, name).judge(
            part.marker.own_answer(part, response, name)
        )
    else:
        result = part.marker.mark(part, response, name, stored)
    return result.status is not Status.INCORRECT


def mark_against(part: Part, response: Response, name: str, stored: str) -> Result:
    """The verdict on a field that isn't blank. No mistake is named, since those are worked out from the other key."""
    own = part.marker.mark(part, response, name, response.answers[name])
    if own.status is Status.INVALID:
        return own
    if part.marker.read(part, name, stored).problem:
        return FOR_STAFF
    result = _compared(part, response, name, stored)
    # Neither of these rests on the key: a stored rate is only one example of those that work.
    stands = own.status is Status.FOLLOW_THROUGH or (isinstance(part.marker, RateMarker) and bool(own.credit))
    return own if stands and not result.credit else result


def _compared(part: Part, response: Response, name: str, stored: str) -> Result:
    variant, text = response.variant, response.answers[name]
    if isinstance(part.marker, FormulaMarker):
        reference = part.marker.own_answer(part, Response(variant, {name: stored}, [part]), name)
        key = part.marker.key(part, variant, variant.alone, name, reference)
        return key.judge(part.marker.own_answer(part, response, name), part.marker.form)
    if isinstance(part.marker, NumberMarker):
        right = part.marker.own_answer(part, Response(variant, {name: stored}, [part]), name)
        same = (
            part.precision(name).about(variant).accepts(part.marker.own_answer(part, response, name), right)
        )
    elif part.marker.kind == "number":
        same = read_number(text) == read_number(stored)
    else:
        same = _options(text) == _options(stored)
    return CORRECT if same else WRONG


def _options(text: str) -> set[str]:
    return {option.strip().lower() for option in text.split(",")} - {""}


def solution_under(part: Part, variant: BatchVariant, stored: Mapping[str, str]) -> PartSolution:
    """The part's worked solution, unless it would end in an answer that is marked wrong."""
    if stored.keys().isdisjoint(part.names):
        return worked_solution(part, variant)
    return PartSolution(part.name, (NO_WORKING,))
