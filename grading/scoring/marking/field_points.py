"""What each field of one try earns, negative marks included."""

from collections.abc import Mapping
from fractions import Fraction

from grading.models import Assignment, AssignmentItem
from grading.scoring.tries import WRONG_CHOICE_COST, ZERO
from questions import engine
from questions.engine.answers.results import Result, Status
from questions.versions.variants import pools


def points_by_field(
    assignment: Assignment, item: AssignmentItem, results: Mapping[str, Result]
) -> dict[str, Fraction | None]:
    """Before lateness and overrides. None while it waits for staff."""
    question = pools.question_of(item.version_id)
    costly = wrong_choices(question, results) if assignment.negative_marking else []
    return {
        name: None
        if result.status == Status.AWAITING_STAFF
        else Fraction(item.points)
        * question.shares.get(name, ZERO)
        * (-WRONG_CHOICE_COST if name in costly else result.credit)
        for name, result in results.items()
    }


def wrong_choices(question: engine.Question, results: Mapping[str, Result]) -> list[str]:
    return [
        name
        for name, result in results.items()
        if question.kinds.get(name) == "choice" and result.status == Status.INCORRECT and not result.credit
    ]
