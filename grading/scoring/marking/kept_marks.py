"""With fresh numbers, a field whose key the student could already know keeps the mark that it had before.

That mark is written into each later try's grade, so whatever reads a grade or adds up a total needs no special case.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef

from grading.models import Assignment, Grade, Submission
from grading.scoring.tries import Try, counting_try
from questions.engine.answers.results import Result, Status

from .grades import KEPT, grade_from

KEPT_FOR_STAFF = Result(Status.BLANK, "This gets the mark that your teacher gives your earlier answer.")


def with_kept_marks(grades: Sequence[Grade]) -> list[Grade]:
    """These unsaved grades with their kept marks, followed by a new grade for each later try that they move."""
    new = {grade.submission_id: grade for grade in grades}
    same_question = Submission.objects.filter(
        pk__in=new, item__attempt=OuterRef("item__attempt"), item__item=OuterRef("item__item")
    )
    attempts = Submission.objects.filter(pk__in=new).values("item__attempt")
    submissions = Submission.objects.filter(Exists(same_question), item__attempt__in=attempts)
    stored = {
        grade.submission_id: grade for grade in Grade.objects.counting().filter(submission__in=submissions)
    }
    by_question = defaultdict(list)
    for each in submissions.select_related("item__attempt__assignment").order_by("item__round", "pk"):
        if each.pk in new or each.pk in stored:
            by_question[each.item.attempt_id, each.item.item_id].append(each)
    for tries in by_question.values():
        _follow(tries, stored, new)
    return list(new.values())


def _follow(tries: Sequence[Submission], stored: Mapping[int, Grade], new: dict[int, Grade]) -> None:
    """Bring `new` up to date for one student's tries at one question, which come in order."""
    for submission in tries:
        go = submission.item
        earlier = [each for each in tries if each.item.round < go.round]
        causes = [new[each.pk] for each in (submission, *earlier) if each.pk in new]
        if not (go.kept and causes):
            continue
        before = {each: new.get(each.pk) or stored[each.pk] for each in earlier}
        marks = _marks_before(go.attempt.assignment, before, go.kept)
        own = new.get(submission.pk) or stored[submission.pk]
        grade = grade_from(submission.pk, own.version_id, own.results | marks, own.staff_fields)
        grade.engine_version = own.engine_version
        if submission.pk in new:
            grade.kind, new[submission.pk] = own.kind, grade
        elif grade.fields != own.fields:
            grade.kind = Grade.Kind.STAFF if causes[0].kind == Grade.Kind.STAFF else Grade.Kind.REGRADE
            new[submission.pk] = grade


def _marks_before(
    assignment: Assignment, earlier: Mapping[Submission, Grade], kept: Collection[str]
) -> dict[str, Result]:
    """From the one earlier try that counts for these fields: the best of each would add up to more than any had."""
    marks, tries = {}, []
    for submission, grade in earlier.items():
        results = grade.results
        marks[submission.pk] = {name: _as_kept(results[name]) for name in kept if name in results}
        alone = dict.fromkeys(results, Result(Status.BLANK)) | marks[submission.pk]
        partial = grade_from(submission.pk, grade.version_id, alone, ())
        tries.append(Try(submission.pk, submission.arrived_at, partial.score, partial.wrong_choices))
    return marks[counting_try(assignment, tries).submission] if tries else {}


def _as_kept(result: Result) -> Result:
    if result.status == Status.AWAITING_STAFF or result == KEPT_FOR_STAFF:
        return KEPT_FOR_STAFF
    return replace(result, message=KEPT.message, mistakes=(), reveal="")
