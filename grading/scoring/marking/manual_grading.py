"""Answers that wait for a person: explanations, formulas that couldn't be settled, and faults of the engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from gradeserver.core.errors import RefusedError
from grading.attempts.answering.answers import storable
from grading.models import AuditRecord, Grade, Submission
from grading.models.access import on_class_list
from grading.scoring.locks import lock_attempts
from grading.scoring.stored_totals import refresh
from questions.engine.answers.results import Result, Status

from .grades import grade_from, record
from .kept_marks import with_kept_marks

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

LONGEST_COMMENT = 2000

_AWAITING = Q(awaiting_staff=True)
_STUCK = Q(state=Submission.State.PENDING) & (~Q(fault="") | Q(claims__gt=2))


def to_mark(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return _students(submissions, _AWAITING)


def stuck(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those that the engine failed on, or that have stopped more than one worker."""
    return _students(submissions, _STUCK)


def waiting(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Both kinds."""
    return _students(submissions, _AWAITING, _STUCK)


def _students(submissions: QuerySet[Submission], *kinds: Q) -> QuerySet[Submission]:
    # Each kind is a subquery on its own small index, or SQLite would read all of the course's submissions.
    first, *rest = (Submission.objects.filter(kind).values("pk") for kind in kinds)
    return submissions.filter(on_class_list("item__attempt__member__"), pk__in=first.union(*rest))


def retry(submission: Submission) -> None:
    """Spare a stuck submission its wait, which doubles with each failure."""
    stuck(Submission.objects.filter(pk=submission.pk)).update(claimed_until=None)


@transaction.atomic
def mark_field(
    actor: User,
    submission: Submission,
    field: str,
    credit: Fraction,
    comment: str = "",
    criteria_met: Sequence[int] = (),
) -> Grade:
    """Give one field a share of its marks, from 0 to 1. The student's other tries with that text get it too."""
    [attempt] = lock_attempts([submission.item.attempt_id])
    tries = Grade.objects.counting().filter(submission__item=submission.item_id).select_related("submission")
    grades = {grade.submission_id: grade for grade in tries}
    current = grades.pop(submission.pk, None)
    if current is None:
        raise RefusedError("pending", "This answer hasn't been graded yet.")
    if field not in current.fields:
        raise ValidationError({"field": f"This question's fields are {', '.join(current.fields)}."})
    if field in submission.item.kept:
        raise ValidationError({"field": "This field keeps its mark from an earlier go. Change that one."})
    if not 0 <= credit <= 1:
        raise ValidationError({"credit": "Give a share from 0 to 1."})
    if len(comment) > LONGEST_COMMENT:
        raise ValidationError({"comment": f"A comment can have at most {LONGEST_COMMENT:,} characters."})
    result = Result(Status.CORRECT, storable(comment), criteria_met=tuple(criteria_met))
    if credit < 1:
        result = replace(result, status=Status.INCORRECT, part_credit=credit)
    repeats = [
        grade
        for grade in grades.values()
        if _text(grade.submission, field) == _text(submission, field)
        and field in (*grade.awaited_fields, *grade.staff_fields)
    ]
    marked = [_with(grade, {field: result}, Grade.Kind.STAFF) for grade in [current, *repeats]]
    record(with_kept_marks(marked))
    text = f"Gave {float(credit):.0%} for {field} of “{submission.item}” in {attempt.assignment}"
    AuditRecord.write(actor, attempt.member.course_id, text, attempt.member)
    refresh([attempt])
    return marked[0]


def carry_over(grades: Sequence[Grade]) -> list[Grade]:
    """New grades of locked attempts, with the marks that staff gave to the same text in an earlier try."""
    unmarked = [grade.submission_id for grade in grades if grade.awaited_fields]
    if not unmarked:
        return list(grades)
    submissions = Submission.objects.in_bulk(unmarked)
    earlier = Grade.objects.filter(
        kind=Grade.Kind.STAFF, submission__item__in={each.item_id for each in submissions.values()}
    )
    given = {
        (grade.submission.item_id, name, _text(grade.submission, name)): grade.results[name]
        for grade in earlier.select_related("submission").order_by("pk")
        for name in grade.staff_fields
    }
    carried = []
    for grade in grades:
        known = {}
        for name in grade.awaited_fields:
            submission = submissions[grade.submission_id]
            if result := given.get((submission.item_id, name, _text(submission, name))):
                known[name] = result
        carried.append(_with(grade, known, grade.kind) if known else grade)
    return carried


def _with(grade: Grade, marks: Mapping[str, Result], kind: str) -> Grade:
    new = grade_from(
        grade.submission_id, grade.version_id, {**grade.results, **marks}, {*grade.staff_fields, *marks}
    )
    new.kind = kind
    return new


def _text(submission: Submission, field: str) -> str:
    return " ".join(submission.answers.get(field, "").split())
