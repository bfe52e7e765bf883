"""Make grades: the engine's marks, with any that staff gave."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType

from gradeserver.core.database.storing import insert
from grading.models import Grade
from grading.scoring.queries import set_graded
from grading.scoring.tries import ZERO
from questions import engine
from questions.engine.answers.results import Result, Status
from questions.versions.variants import pools

from .field_points import wrong_choices

UNREADABLE = Result(
    Status.AWAITING_STAFF, "This couldn't be read when it was handed in, so a teacher marks it."
)
KEPT = Result(Status.BLANK, "This keeps the mark that it had before.")


def mark(
    submission_id: int,
    answers: Mapping[str, str],
    version_id: int,
    variant_id: int,
    unreadable: Collection[str] = (),
    kept: Collection[str] = (),
    by_staff: Mapping[str, Result] = MappingProxyType({}),
) -> Grade:
    """An unsaved grade for stored answers under a version. What staff marked stands.

    The `unreadable` fields were handed in with no chance to correct them, so they wait for staff.
    The `kept` fields earn nothing until `with_kept_marks` has filled them in.
    """
    variant = pools.solved(version_id, variant_id)
    # A wrong answer costs nothing there, so it must not earn follow-through in other fields.
    answers = {**answers, **{name: variant.key.get(name, "") for name in kept}}
    results = variant.results(answers) | dict.fromkeys(unreadable, UNREADABLE) | dict.fromkeys(kept, KEPT)
    return grade_from(submission_id, version_id, {**results, **by_staff}, by_staff)


def grade_from(
    submission_id: int, version_id: int, results: Mapping[str, Result], staff_fields: Collection[str]
) -> Grade:
    question = pools.question_of(version_id)
    return Grade(
        submission_id=submission_id,
        kind=Grade.Kind.FIRST,
        score=question.score(results),
        wrong_choices=sum((question.shares[name] for name in wrong_choices(question, results)), ZERO),
        fields=Grade.store(results),
        staff_fields=sorted(staff_fields),
        version_id=version_id,
        engine_version=engine.ENGINE_VERSION,
    )


def record(grades: Sequence[Grade]) -> None:
    """Make these the counting grades of their submissions, whose attempts are locked."""
    insert(grades)
    for awaiting in (False, True):
        if ids := [grade.submission_id for grade in grades if bool(grade.awaited_fields) == awaiting]:
            set_graded(ids, awaiting)
