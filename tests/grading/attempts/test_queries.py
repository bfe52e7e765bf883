"""Each piece of plain SQL gives what its queryset gives."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import transaction
from django.utils import timezone

from grading.attempts import queries
from grading.attempts.answering.drafts import save_draft
from grading.attempts.answering.submissions import submit
from grading.attempts.lifecycle import hand_in
from grading.models import (
    Assignment,
    AssignmentItem,
    Attempt,
    AttemptItem,
    Draft,
    Grade,
    Membership,
    RepeatKey,
    Submission,
)
from tests.support import specs
from tests.support.records import stored_values
from tests.support.school import work

pytestmark = pytest.mark.slow


@pytest.fixture
def items(school):
    """Two students' questions: answered twice, saved and untouched. One has handed in, and a grade was replaced."""
    question = school.question(specs.product("a*b"))
    due_at = timezone.now() + timedelta(days=1)
    assignment = school.assignment(*[question] * 3, points="2.675", time_limit=30, due_at=due_at)
    for member in (school.student, school.classmate):
        answered, saved, _ = school.start(assignment, member)
        submit(answered, {"p": "1"}, "first")
        submit(answered, {"p": "2"}, "second")
        save_draft(saved, {"p": "3"})
        save_draft(saved, {"p": "3 +"})
    hand_in(answered.attempt)
    work()
    newer = Grade.objects.earliest("pk")
    newer.pk, newer.kind = None, Grade.Kind.STAFF
    newer.save()
    AttemptItem.objects.filter(number=1).update(number=9)
    return list(AttemptItem.objects.order_by("pk"))


def belongings(item):
    attempt = item.attempt
    return stored_values(
        item, item.item, attempt, attempt.member, attempt.assignment, attempt.assignment.course
    )


def test_a_question_s_rows(items, django_assert_num_queries):
    assert AssignmentItem.objects.first().points == Decimal("2.675")
    for item in items:
        with django_assert_num_queries(1):
            found = belongings(queries.item_with_attempt(item.pk))
        assert found == belongings(item)
        submissions = item.submissions.order_by("pk")
        grades = Grade.objects.filter(submission__item=item).order_by("pk")
        draft = Draft.objects.filter(item=item).first()
        for plain, usual in [
            (queries.submissions_to(item.pk), submissions),
            (queries.grades_of(item.pk), grades),
            (queries.locked_work(item), [item.attempt, draft, submissions.last()]),
            ([queries.draft_of(item.pk)], [draft]),
            (
                [queries.submission_with_key(item.pk, "first")],
                [submissions.filter(idempotency_key="first").first()],
            ),
        ]:
            assert stored_values(*plain) == stored_values(*usual)


def test_a_submission_s_rows(items):
    for submission in Submission.objects.all():
        found = queries.submission_with_attempt(submission.pk)
        assert stored_values(found) == stored_values(submission)
        assert belongings(found.item) == belongings(submission.item)
        counting = Grade.objects.counting().get(submission=submission)
        assert stored_values(queries.counting_grade(submission.pk)) == stored_values(counting)


def test_an_attempt_s_rows(items):
    for attempt in Attempt.objects.all():
        found = queries.attempt_by_user(attempt.assignment_id, attempt.member.user_id)
        assert stored_values(found) == stored_values(attempt)
        held = sorted(queries.items_of(attempt.pk), key=lambda item: item.pk)
        assert stored_values(*held) == stored_values(*attempt.items.order_by("pk"))
        seen = attempt.items.values_list("variant__fingerprint", flat=True)
        assert queries.seen_fingerprints(attempt.member.user_id) == set(seen)
        ordered = (
            attempt.items.filter(replaced=False)
            .order_by("number", "pk")
            .values_list("pk", "draft__answers", "draft__readable")
        )
        assert queries.outline_rows(attempt.pk) == [
            (pk, Submission.objects.filter(item=pk).exists(), answers or {}, readable or {})
            for pk, answers, readable in ordered
        ]


def test_a_member_who_has_not_begun_has_an_unsaved_attempt(school):
    assignment = Assignment.objects.get(pk=school.assignment().pk)
    for member in school.course.members.all():
        found = queries.attempt_by_user(assignment.pk, member.user_id)
        assert found.pk is None
        assert stored_values(found.assignment, found.assignment.course, found.member) == stored_values(
            assignment, assignment.course, member
        )
    assert queries.attempt_by_user(assignment.pk, school.outsider.user_id) is None


def test_a_repeat_s_key_finds_its_submission_only_within_its_question(items):
    submission = Submission.objects.filter(idempotency_key="second").earliest("pk")
    RepeatKey.objects.create(submission=submission, key="again")
    found = [queries.submission_with_key(item.pk, "again") for item in items]
    assert found == [submission if item == submission.item else None for item in items]


def test_question_counts(items):
    AttemptItem.objects.filter(pk=items[2].pk).update(replaced=True)
    Draft.objects.update_or_create(item=items[0], defaults={"answers": {}, "saved_at": timezone.now()})
    for attempt in Attempt.objects.all():
        dealt = attempt.items.filter(replaced=False)
        unsubmitted = Draft.objects.filter(item__in=dealt).exclude(answers={})
        usual = [dealt.filter(tries_used__gt=0).count(), dealt.count(), unsubmitted.count()]
        assert queries.question_counts([attempt.pk]) == {attempt.pk: usual}
    assert queries.question_counts([]) == {}


def test_regraded_items(items):
    ids = list(Attempt.objects.values_list("pk", flat=True))
    counts = set()
    for grade in Grade.objects.all():  # one of them has been replaced
        Grade.objects.update(kind=Grade.Kind.STAFF)
        Grade.objects.filter(pk=grade.pk).update(kind=Grade.Kind.REGRADE)
        regraded = Grade.objects.counting().filter(kind=Grade.Kind.REGRADE)
        usual = dict(regraded.values_list("submission__item", "submission__item__attempt"))
        assert queries.regraded_items(ids) == usual
        assert queries.regraded_items([]) == {}
        counts.add(len(usual))
    assert counts == {0, 1}


def test_assignments_items(school):
    question = school.question()
    ids = [school.assignment(question, question).pk for _ in range(3)]
    AssignmentItem.objects.filter(pk=AssignmentItem.objects.first().pk).update(position=9)
    for some in ([], ids[:1], ids[:2]):
        usual = AssignmentItem.objects.filter(assignment__in=some)
        assert stored_values(*queries.assignment_items(some)) == stored_values(*usual)


@pytest.mark.parametrize(("mode", "round"), [("homework", 0), ("practice", 2)])
def test_scores_by_topic(items, mode, round):
    Assignment.objects.update(mode=mode)
    AttemptItem.objects.update(round=2)
    for grade in Grade.objects.all():
        Grade.objects.filter(pk=grade.pk).update(score=grade.pk)
    Submission.objects.filter(pk=Submission.objects.order_by("pk")[1].pk).update(awaiting_staff=True)
    AssignmentItem.objects.filter(pk=items[1].item_id).update(repair=AssignmentItem.Repair.DROPPED)
    for attempt in Attempt.objects.all():
        marked = Grade.objects.counting().filter(
            submission__item__attempt=attempt,
            submission__awaiting_staff=False,
            submission__item__item__repair="",
        )
        usual = [
            (attempt.member.course_id, item.version.question.topics, item.pk, round, grade.score)
            for grade in marked
            for item in [grade.submission.item.item]
        ]
        assert sorted(queries.topic_scores([attempt.pk])) == sorted(usual) != []


def test_unfinished_exams(school):
    exam = school.assignment(mode="exam", time_limit=30)
    for member in (school.student, school.classmate):
        school.start(exam, member)
    usual = Attempt.objects.filter(
        member__user=school.student.user,
        member__role="student",
        member__dropped=False,
        assignment__mode="exam",
        assignment__published=True,
        started_at__isnull=False,
        finished_at=None,
    )
    assert queries.unfinished_exams([school.student.user_id]) == [usual.get()]
    for model, change in [
        (Membership, {"role": "assistant"}),
        (Membership, {"dropped": True}),
        (Assignment, {"mode": "homework"}),
        (Assignment, {"published": False}),
        (Attempt, {"started_at": None}),
        (Attempt, {"finished_at": timezone.now()}),
    ]:
        with transaction.atomic():
            model.objects.update(**change)
            assert queries.unfinished_exams([school.student.user_id]) == list(usual.all()) == []
            transaction.set_rollback(True)


def test_a_try_is_spent_only_while_one_is_left(school):
    item, other = school.start(school.assignment(*[school.question()] * 2))
    assert [queries.spend_try(item.pk, allowed=2) for _ in range(3)] == [True, True, False]
    assert dict(AttemptItem.objects.values_list("pk", "tries_used")) == {item.pk: 2, other.pk: 0}


@pytest.mark.parametrize("pk", [0, 2**63 - 1, 2**63, 10**30])
def test_an_id_that_no_row_has_finds_nothing(db, pk):
    assert queries.item_with_attempt(pk) is None
    assert queries.submission_with_attempt(pk) is None
