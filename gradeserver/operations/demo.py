"""A sample course with some graded work, made through the same use cases as a real one."""

import secrets
from datetime import timedelta
from decimal import Decimal
from random import Random

from django.core.management import CommandError
from django.db import transaction
from django.utils import timezone

from gradeserver.accounts.models import User
from grading.assignments.publishing import assign_set
from grading.attempts.answering.answers import as_shown
from grading.attempts.answering.submissions import submit
from grading.attempts.lifecycle import start_attempt
from grading.courses.editing import create_course
from grading.courses.people.members import add_member
from grading.models import Assignment, AttemptItem, Course, Role
from grading.scoring.marking import grader
from questions.models import QuestionVersion
from questions.sets import Entry, QuestionSet, ready_made_sets
from questions.versions.variants.preparing import prepare

TEACHER, STUDENT = "sample-teacher", "sample-student"
CLASSMATES = 24
MATRIX, SLIP, EXPLANATION = "least-squares-step", "one-step-down-a-bowl", "explain-divergence"
TOUR = QuestionSet(
    slug="tour",
    title="A short tour",
    description="The questions that the demo's tour leads to.",
    mode=Assignment.Mode.HOMEWORK,
    questions=(Entry(MATRIX, Decimal(3)), Entry(SLIP, Decimal(2)), Entry(EXPLANATION, Decimal(3))),
)
EXPLANATIONS = (
    "The step is so long that it jumps over the minimum, and lands higher up on the other side.",
    "The learning rate is too big.",
    "The slope only holds near w. Each step overshoots to a steeper place, so the next one is longer still.",
)


def refuse_real_courses() -> None:
    """Whatever the sample teacher makes is part of the demo."""
    sample = Course.objects.filter(sample=True).exists()
    real = Course.objects.exclude(members__user__username=TEACHER) if sample else Course.objects.all()
    if real.exists():
        raise CommandError(
            "This database holds real courses, so no sample accounts are added to it. "
            "Run `gradeserver serve`, or point GRADESERVER_HOME at an empty folder."
        )


@transaction.atomic
def set_up_demo() -> dict[str, str]:
    """Make the sample course unless it is there, and return new passwords by username."""
    if not Course.objects.filter(sample=True).exists():
        _make_course()
    passwords = {name: secrets.token_hex(8) for name in (TEACHER, STUDENT)}
    for name, password in passwords.items():
        user, _ = User.objects.get_or_create(username=name)
        user.set_password(password)
        user.save()
    return passwords


def _make_course() -> None:
    teacher, _ = User.objects.get_or_create(
        username=TEACHER, defaults={"first_name": "Sample", "last_name": "Teacher", "is_staff": True}
    )
    course = create_course(teacher, Course(title="Sample course: gradient descent", sample=True))
    names = {STUDENT: "Student"} | {f"sample-{n:02}": f"Classmate {n:02}" for n in range(1, CLASSMATES + 1)}
    student, *classmates = (
        add_member(teacher, course, username, Role.STUDENT, given_name="Sample", family_name=name)
        for username, name in names.items()
    )

    sets = ready_made_sets()
    next_week = timezone.now().replace(hour=18, minute=0, second=0, microsecond=0) + timedelta(days=7)
    # Late work earns credit, so the demo never closes.
    lesson = assign_set(
        teacher, course, sets["first-lesson"], published=True, due_at=next_week, late_credit=80
    )
    tour = assign_set(teacher, course, TOUR, published=True, external_id=TOUR.slug)
    assign_set(teacher, course, sets["learning-rates"], published=True)
    assign_set(teacher, course, sets["momentum-and-adam"], published=True, mode=Assignment.Mode.PRACTICE)
    assign_set(teacher, course, sets["gate-test"], published=True)
    assigned = QuestionVersion.objects.filter(assignment_items__assignment__course=course).distinct()
    for version in assigned.filter(state=QuestionVersion.State.PREPARING):
        prepare(version)

    _, slip, explanation = start_attempt(tour, student)
    _submit(slip, _step_uphill(slip))
    _submit(explanation, {"why": EXPLANATIONS[0]})
    chance = Random(1)
    for number, classmate in enumerate(classmates, 1):
        skill = chance.uniform(0.4, 1)
        matrix, slip, explanation = start_attempt(tour, classmate)
        for item in (matrix, slip, *start_attempt(lesson, classmate)):
            _submit(item, {} if chance.random() < skill else _known_mistake(item, chance))
        if number < len(EXPLANATIONS):
            _submit(explanation, {"why": EXPLANATIONS[number]})
    while grader.grade_new():
        pass


def _submit(item: AttemptItem, changes: dict[str, str]) -> None:
    """The key, with these answers in its place."""
    submit(item, as_shown(item, item.solved.key | changes))


def _step_uphill(item: AttemptItem) -> dict[str, str]:
    """The gradient is added, and the loss is rightly worked out from there, so that it is carried forward."""
    a, c, k, w0, eta = (float(item.solved.parameters[name]) for name in ("a", "c", "k", "w0", "eta"))
    w1 = w0 + eta * 2 * a * (w0 - c)
    return {"next.w": f"{w1:g}", "after": f"{a * (w1 - c) ** 2 + k:.2f}"}


def _known_mistake(item: AttemptItem, chance: Random) -> dict[str, str]:
    """One mistake, made in every field that it affects. The first in the engine's list are the likeliest."""
    wrong = item.solved.mistaken()
    codes = list(dict.fromkeys(code for by_code in wrong.values() for code in by_code))
    code = codes[int(len(codes) * chance.random() ** 2)] if codes else None
    return {name: by_code[code] for name, by_code in wrong.items() if code in by_code}
