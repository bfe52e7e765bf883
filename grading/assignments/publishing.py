"""What a teacher does to an assignment in one action."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from grading.models import Assignment, AssignmentItem, Course
from questions.models import Question, QuestionVersion
from questions.sets import QuestionSet

from .deadlines import deadlines_for
from .editing import changing, create_assignment

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def assign_set(actor: User | None, course: Course, chosen: QuestionSet, **fields: Any) -> Assignment:
    """A new assignment of a ready-made set's questions. `fields` replace or add to the set's own settings."""
    slugs = [entry.slug for entry in chosen.questions]
    shipped = Question.objects.filter(bank__shipped=True, slug__in=slugs).select_related("newest")
    newest = {question.slug: question.version for question in shipped}
    if missing := [slug for slug in slugs if slug not in newest]:
        raise ValidationError({"set": f"The shipped bank has no question “{missing[0]}” yet."})
    settings = {name: getattr(chosen, name) for name in ("title", "mode", "time_limit", "negative_marking")}
    items = [
        AssignmentItem(
            version=newest[entry.slug],
            points=entry.points,
            tries=chosen.tries or newest[entry.slug].usual_tries,
        )
        for entry in chosen.questions
    ]
    return create_assignment(actor, Assignment(course=course, **settings | fields), items)


def set_published(actor: User | None, assignment: Assignment, published: bool) -> None:
    with changing(actor, assignment):
        assignment.published = published
        assignment.save(update_fields=["published"])


def past_dates(assignment: Assignment) -> str:
    """What to tell whoever publishes it after it is due. It is empty if there is nothing to tell."""
    deadlines, now = deadlines_for(assignment), timezone.now()
    for time, words in [
        (deadlines.closes_at, "It closed on {}, so students can't answer it."),
        (deadlines.due_at, "It was due on {}, so every answer will be late."),
    ]:
        if time and time < now:
            return words.format(assignment.course.local_time(time, weekday=True))
    return ""


def release_now(actor: User | None, assignment: Assignment) -> None:
    """Show what waits for release. It still waits until the assignment has closed for everyone."""
    with changing(actor, assignment):
        assignment.release_at = timezone.now()
        assignment.save(update_fields=["release_at"])


def move_to_newest(actor: User | None, item: AssignmentItem) -> None:
    """For a question that no student has been dealt. Any other takes a regrade."""
    with changing(actor, item.assignment):
        newest = Question.objects.get(pk=item.latest_question.pk).version
        if newest.state == QuestionVersion.State.FAILED:
            raise ValidationError(
                {"items": f"The newest version of “{item}” has no variants: {newest.error}"}
            )
        item.version = newest
        item.save(update_fields=["version"])
