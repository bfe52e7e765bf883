"""All that a course holds about one student, to hand to them."""

from typing import Any

from django.db.models import Prefetch
from django.dispatch import Signal

from grading.models import Attempt, AttemptItem, Grade, Membership, Submission
from grading.models.courses import DETAILS
from grading.scoring.stored_totals import catch_up

# For whatever else keeps a student's details. It is sent with the `member`, and the `data` to add to.
collecting = Signal()


def student_data(member: Membership) -> dict[str, Any]:
    """Ready for `DjangoJSONEncoder`. It holds no keys and no hidden parameters, which classmates may share."""
    user = member.user
    submissions = Submission.objects.order_by("pk").prefetch_related(
        Prefetch("grades", Grade.objects.select_related("version").order_by("pk"))
    )
    items = (
        AttemptItem.objects.select_related("item__version__question", "draft")
        .order_by("round", "number", "pk")
        .prefetch_related(Prefetch("submissions", submissions), "problem_reports", "slip_rounds")
    )
    catch_up(member.attempts.all())
    attempts = member.attempts.select_related("assignment").prefetch_related(
        Prefetch("items", items), "overrides__item__version__question"
    )
    data: dict[str, Any] = {
        "course": member.course.title,
        "username": user.username,
        "last_login": user.last_login,
        **_fields(member, *DETAILS, "external_id", "lms_ids", "dropped"),
        "time_factor": float(member.time_factor),
        "sections": sorted(section.name for section in member.sections.all()),
        "extensions": [
            {"assignment": each.assignment.title}
            | _fields(each, "days", "due_at", "extra_minutes", "extra_tries", "reason")
            for each in member.extensions.select_related("assignment").order_by("pk")
        ],
        "attempts": [_attempt(attempt) for attempt in attempts.order_by("pk")],
        "audit_trail": list(member.audit_records.order_by("pk").values("created_at", "text")),
    }
    collecting.send(Membership, member=member, data=data)
    return data


def _attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        "assignment": attempt.assignment.title,
        **_fields(attempt, "started_at", "finished_at", "sitting", "excused", "marks_shown"),
        "points": None if attempt.points is None else float(attempt.points),
        "max_points": float(attempt.max_points),
        "overrides": [
            {
                "question": str(each.item) if each.item else None,
                "points": None if each.points is None else float(each.points),
                "bonus": float(each.bonus),
                **_fields(each, "reason", "created_at"),
            }
            for each in sorted(attempt.overrides.all(), key=lambda each: each.pk)
        ],
        # Numbers that were dealt only to print or to override are still secret.
        "questions": [_item(item) for item in attempt.items.all()] if attempt.started_at else [],
    }


def _item(item: AttemptItem) -> dict[str, Any]:
    return {
        "question": str(item),
        "solution_opened": item.get_opened_display(),
        "solution_read": item.get_solution_read_display(),
        **_fields(item, "number", "sitting", "replaced", "kept"),
        "parameters": dict(item.solved.sheet.parameters),
        "draft": item.draft.answers if hasattr(item, "draft") else {},
        "submissions": [
            _fields(each, "arrived_at", "answers")
            | {"grades": [_grade(grade) for grade in each.grades.all()]}
            for each in item.submissions.all()
        ],
        "slip_practice": [
            _fields(each, "code", "answers", "avoided", "answered_at") for each in item.slip_rounds.all()
        ],
        "problem_reports": [_fields(each, "created_at", "text") for each in item.problem_reports.all()],
    }


def _grade(grade: Grade) -> dict[str, Any]:
    return {
        **_fields(grade, "created_at", "kind"),
        "version": grade.version.number,
        "score": float(grade.score),
        "fields": {
            name: _fields(each, "status", "message", "mistakes", "criteria_met")
            for name, each in grade.results.items()
        },
    }


def _fields(record: object, *names: str) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}
