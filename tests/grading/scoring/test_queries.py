"""Each piece of plain SQL gives what its queryset gives."""

from decimal import Decimal
from fractions import Fraction

import pytest
from django.db.models import Q

from grading.attempts.answering.submissions import submit
from grading.models import Attempt, AttemptItem, Grade, Override, Submission
from grading.scoring import queries
from grading.scoring.tries import Try
from tests.support import specs
from tests.support.records import stored_values
from tests.support.school import work

PENDING = Submission.objects.filter(state="pending")
OWNERS = (
    "pk",
    "item__attempt__assignment__course",
    "item__attempt__member",
    "item__attempt__assignment__mode",
)


@pytest.fixture
def attempts(school):
    """Of two students, in two assignments. Each has a graded try and a pending one, and no two rows are alike."""
    question = school.question(specs.product("a*b"))
    assignments = [school.assignment(question), school.assignment(question, mode="practice")]
    items = [
        school.start(each, member)[0] for each in assignments for member in (school.student, school.classmate)
    ]
    for item in items:
        submit(item, {"p": "1"})
    work()
    waiting = [submit(item, {"p": f"{item.pk}½"}).pk for item in items]
    Submission.objects.filter(pk=waiting[0]).update(claims=1, last_readable={"p": "2"})
    Submission.objects.filter(pk=waiting[1] - len(items)).update(awaiting_staff=True)
    AttemptItem.objects.filter(pk=items[1].pk).update(replaced=True, kept=["p"], round=2, sitting=3)
    newer = Grade.objects.earliest("pk")
    newer.pk, newer.kind, newer.score, newer.wrong_choices = None, "regrade", Fraction(2, 3), Fraction(1, 7)
    newer.save()
    for item, points in [(items[0], Decimal("0.125")), (items[3], 1), (items[0], None)]:
        Override.objects.create(attempt=item.attempt, item=item.item, points=points, reason="Sample")
    return [item.attempt_id for item in items]


def test_waiting_submissions(attempts):
    untried = list(PENDING.filter(claims=0).order_by("pk").values_list(*OWNERS))
    assert len(untried) == 3
    assert sorted(queries.untried(2)) == untried[:2]
    assert sorted(queries.untried(2, newest=True)) == untried[-2:]
    ids = list(Submission.objects.order_by("pk").values_list("pk", flat=True))[:-1]
    usual = PENDING.filter(pk__in=ids).order_by("pk")
    assert sorted(queries.owners(ids)) == list(usual.values_list(*OWNERS))
    of_item = ("item__attempt", "item__item__version", "item__variant", "item__replaced")
    rows = usual.values_list("pk", *of_item, "answers", "last_readable", "item__kept")
    assert queries.pending(ids) == {pk: tuple(rest) for pk, *rest in rows}


def test_attempts_work(attempts):
    for ids in ([], attempts[:2], attempts[::-1]):
        usual = Attempt.objects.filter(pk__in=ids).order_by("pk")
        assert [
            stored_values(each, each.member, each.assignment) for each in queries.locked_attempts(ids)
        ] == [stored_values(each, each.member, each.assignment) for each in usual]
        unmarked = Submission.objects.filter(
            Q(state="pending") | Q(awaiting_staff=True), item__attempt__in=ids
        )
        assert sorted(queries.unmarked(ids)) == sorted(
            unmarked.values_list("item__attempt", "awaiting_staff")
        )
        overrides = Override.objects.filter(attempt__in=ids).order_by("pk")
        assert stored_values(*queries.overrides(ids)) == stored_values(*overrides)
        assert queries.graded_tries(ids) == [
            as_try(grade) for grade in Grade.objects.filter(submission__item__attempt__in=ids).order_by("pk")
        ]


def as_try(grade):
    submission, item = grade.submission, grade.submission.item
    marked = Try(
        submission.pk, submission.arrived_at, grade.score, grade.wrong_choices, item.round, item.sitting
    )
    return item.attempt_id, item.item_id, grade.kind, marked


@pytest.mark.parametrize("awaiting", [False, True])
def test_only_the_named_submissions_are_set_as_graded(attempts, awaiting):
    Submission.objects.update(fault="Sample")
    rows = Submission.objects.order_by("pk").values_list("pk", "state", "awaiting_staff", "fault")
    *named, other = list(rows)
    queries.set_graded([pk for pk, *_ in named], awaiting)
    assert list(rows.all()) == [*((pk, "graded", awaiting, "") for pk, *_ in named), other]
