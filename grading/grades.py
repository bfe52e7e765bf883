"""Make grades: the engine's marks, with any that staff gave."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType

from questions import engine, pools
from questions.engine.results import Result, Status

from .models import Grade, Submission


def mark(
    submission_id: int,
    answers: Mapping[str, str],
    version_id: int,
    variant_id: int,
    by_staff: Mapping[str, Result] = MappingProxyType({}),
) -> Grade:
    """An unsaved grade for stored answers under a version. What staff marked stands."""
    results = pools.solved(version_id, variant_id).mark(answers).fields
    return grade_from(submission_id, version_id, {**results, **by_staff}, by_staff)


def grade_from(
    submission_id: int, version_id: int, results: Mapping[str, Result], staff_fields: Collection[str]
) -> Grade:
    question = pools.question_of(version_id)
    score = wrong_choices = Fraction(0)
    for name, share in question.shares.items():
        result = results[name]
        if credit := result.credit:
            score += share * credit
        elif result.status == Status.INCORRECT and question.kinds[name] == "choice":
            wrong_choices += share
    return Grade(
        submission_id=submission_id,
        kind=Grade.Kind.FIRST,
        score=score,
        wrong_choices=wrong_choices,
        fields=Grade.store(results),
        staff_fields=sorted(staff_fields),
        version_id=version_id,
        engine_version=engine.ENGINE_VERSION,
    )


def record(grades: Sequence[Grade]) -> None:
    """Make these the counting grades of their submissions, whose attempts are locked."""
    Grade.objects.bulk_create(grades)
    for awaiting in (False, True):
        if ids := [grade.submission_id for grade in grades if _awaits_staff(grade) == awaiting]:
            Submission.objects.filter(pk__in=ids).update(
                state=Submission.State.GRADED, awaiting_staff=awaiting, fault=""
            )


def _awaits_staff(grade: Grade) -> bool:
    return any(field["status"] == Status.AWAITING_STAFF for field in grade.fields.values())
