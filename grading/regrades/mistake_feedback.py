"""Give a mistake that the class made its own message or part marks. It is a correction, so it takes a regrade."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from grading.models import AssignmentItem, Grade, Regrade
from grading.reports.class_mistakes import mistakes_in
from questions import engine
from questions.models import Bank
from questions.versions.publishing import add_version
from questions.versions.rewriting import rewrite
from questions.versions.variants import pools

from .actions import preview_regrade, question_to_correct

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

LONGEST_MESSAGE = 2000


def parts_with(item: AssignmentItem, code: str) -> set[str]:
    """The names of the question's parts in which someone has made this mistake."""
    part_of = pools.question_of(item.version_id).part_of
    made = mistakes_in(item.assignment.course, Grade.objects.filter(submission__item__item=item))
    return {part_of[each.field].name for each in made if each.code == code and each.field in part_of}


def feedback_on(item: AssignmentItem, code: str) -> tuple[str, str]:
    """The message and the credit that the question's newest version gives the mistake."""
    parts = pools.question_of(item.latest_question.version.pk).spec.parts
    given = (entry for part in parts for entry in part.get("wrong") or [] if entry["code"] == code)
    return next(((entry.get("say") or "", str(entry.get("credit", 0))) for entry in given), ("", "0"))


@transaction.atomic
def give_feedback(
    actor: User,
    item: AssignmentItem,
    code: str,
    say: str,
    credit: Fraction,
    editable: QuerySet[Bank],
    own_bank: Callable[[], Bank],
) -> Regrade:
    """Write them into a new version of the question, or of the actor's copy, and begin its regrade's preview."""
    parts = parts_with(item, code)
    if not parts:
        raise ValidationError({"code": "Nobody has made this mistake in this question."})
    if not 0 <= credit <= 1:
        raise ValidationError({"credit": "Give a share from 0 to 1."})
    if not (say or credit) and feedback_on(item, code) == ("", "0"):
        raise ValidationError({"say": "Give a message, or part marks."})
    question = question_to_correct(actor, item, editable, own_bank)
    source = question.version.source
    spec = engine.read_spec(source)
    for part in spec["parts"]:
        if part["name"] in parts:
            _set_entry(part, code, {"say": say, "credit": str(credit) if credit else ""})
    try:
        add_version(question, rewrite(source, spec), actor)
    except engine.QuestionError as error:
        raise ValidationError({"say": f"The question can't be saved with this. {error}"}) from None
    question.refresh_from_db()
    return preview_regrade(item.assignment, question)


def _set_entry(part: dict[str, Any], code: str, feedback: dict[str, object]) -> None:
    """An author's entry keeps its `answer` and its place. An entry that would hold only a code goes."""
    by_code = {entry["code"]: entry for entry in part.get("wrong") or []}
    entry = by_code.get(code, {"code": code}) | feedback
    by_code[code] = {key: value for key, value in entry.items() if value or key not in feedback}
    part["wrong"] = [entry for entry in by_code.values() if len(entry) > 1]
    if not part["wrong"]:
        del part["wrong"]
